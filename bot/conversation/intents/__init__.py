"""Reads what a message asks for. A classifier decides; rules give it cues, and find arguments.

Start at reader.py. The classifier learns from messages/, which a language model wrote and
labelled: a file for each kind of wording, a message a line, with {mood} and {subject} for any
such word. `python -m tools.intents` refits it.
"""
