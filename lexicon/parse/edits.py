"""A search's steps to one query, where a step is words or an exact edit of one term."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from lexicon.parse.composition import REPEAT_GAIN, continued, refine, weighted
from lexicon.query import Denial, Query, Term

Change: TypeAlias = Literal["remove", "strengthen", "reverse"]

# Searches and votes are stored with these marks, so they never change.
_MARKS: dict[Change, str] = {"remove": "✕", "strengthen": "⇈", "reverse": "⇄"}
_CHANGES = {mark: change for change, mark in _MARKS.items()}


def step(text: str) -> str:
    """Puts a text on one line, since lines part the steps of a stored search.

    A semicolon stands for each line end, or the items of a list would run together.
    """
    return "; ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def edit_step(term: Term, change: Change) -> str:
    """Returns the step that makes this change to a term."""
    return f"{_MARKS[change]} {term.match}"


def read_steps(read: Callable[[str], Query], steps: Sequence[str]) -> Query:
    """Reads the first step, and applies each later one to it."""
    query = read(steps[0] if steps else "")
    for text in steps[1:]:
        mark, _, match = text.partition(" ")
        if change := _CHANGES.get(mark):
            query = _edited(query, match.casefold(), change, text)
        else:
            query = refine(query, read(text))
    return query


def _edited(query: Query, match: str, change: Change, text: str) -> Query:
    terms = []
    for term in query.terms:
        if term.match.casefold() != match:
            terms.append(term)
        elif change == "strengthen":
            # Whoever asks for more of a hint wants it met.
            weight = term.weight * (1 + REPEAT_GAIN)
            terms.append(weighted(replace(term, optional=False), weight))
        elif change == "reverse":
            plain = replace(term, excess=False, optional=False, denial=Denial.NOT)
            terms.append(weighted(plain, -1 if term.weight > 0 else 1))
    return continued(query, text, terms)
