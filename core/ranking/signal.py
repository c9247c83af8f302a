"""Signals: the separate scores that a ranking blends."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from core.analysis.pictures import Pictures, Rows
from core.index.features import View
from lexicon.mood import Floats
from lexicon.query import Query, Term

NOTABLE = 1.0
"""The evidence above which a signal is given as a reason."""


@dataclass(frozen=True)
class Reason:
    """What a signal stands for, to tell people why a picture was found."""

    kind: Literal[
        "word",
        "subject",
        "look",
        "colour",
        "palette",
        "mood",
        "likeness",
        "votes",
        "ratings",
        "filter",
    ]
    term: Term | None = None


@dataclass(frozen=True, eq=False)
class Signal:
    """One way of scoring pictures for a search.

    Scores share one scale, whatever the library holds: about 0 for an unrelated picture, with a
    spread of about 1, and from about 2 up for a good match.

    A large library is first cut to a shortlist by cheap stand-ins for `score`, which may be off by
    a constant: `direction` if it is about linear in the embedding, or else `rough`. In a
    very large one both `rough` and `score` are also given `Estimates`, which are slow if
    asked for `vectors` or `features`.
    """

    reason: Reason
    score: Callable[[Pictures], Floats]
    weight: float = 1.0
    required: bool = False
    """Required signals are not added up: the one that a picture meets least counts most."""
    direction: Floats | None = None
    rough: Callable[[Pictures], Floats] | None = None
    evidence: Callable[[Pictures], Floats] | None = None
    """For judging whether a match is good, where `score` leans on the rest of the library."""
    explains: bool = True
    """False if it ranks well, but is too often wrong to be given as a reason."""
    favours: Rows | None = None
    """Pictures that it raises by their ids, which the stand-ins would miss."""


class SignalSource(Protocol):
    """Turns a query into signals for one person's search."""

    def signals(self, query: Query, view: View, person: int) -> list[Signal]: ...
