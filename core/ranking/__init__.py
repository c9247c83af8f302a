"""Ranking: each signal scores pictures, and the finder adds them up. Start at finder.py."""
