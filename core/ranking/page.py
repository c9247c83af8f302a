"""From a ranking to a page on which no two pictures look the same."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.analysis.pictures import Mask, Pictures, Rows
from core.imaging.palette import Palette
from core.index.features import View
from core.ranking.signal import Reason
from lexicon.mood import Floats, Mood

PAGE_SIZE = 9
_BATCH, _SPARE = 48, 8
# Both by eye: how far down the ranking a thumbnail's original may lie, and how much larger it is.
_COPY_REACH = 240
_LARGER = 1.2


@dataclass(frozen=True, eq=False)
class Result:
    """One picture found, with its score and the reasons for it."""

    id: int
    hash: str
    score: float
    mood: Mood
    palette: Palette
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Page:
    """The results to show at once."""

    results: tuple[Result, ...]
    weak: bool
    has_more: bool
    subjects_ignored: bool = False
    """A subject was named, which the colour engine cannot see."""
    set_aside: int = 0
    """How many screenshots and blank frames would otherwise have been on it."""


def places_of(rows: Rows, ranked: Rows) -> Rows:
    """Where some of a ranking's rows lie in it, given in its order."""
    remaining = enumerate(ranked.tolist())
    places = [next(at for at, each in remaining if each == row) for row in rows.tolist()]
    return np.array(places, np.intp)


def distinct(ranked: Rows, view: View, count: int, taken: Pictures, documents: Mask) -> Rows:
    """The first `count` showable rows that resemble neither each other nor those `taken`."""
    chosen: list[int] = []
    # A few more than are wanted usually suffice, and the work grows with the square.
    starts = [0, *range(min(count + _SPARE, _BATCH), len(ranked), _BATCH)]
    for start, end in pairwise([*starts, len(ranked)]):
        batch = view.pictures[view.showable(ranked[start:end])]
        may_repeat, blocked = ~documents[batch.ids], np.zeros(len(batch), bool)
        if len(taken):
            blocked = batch.near_duplicates(taken).any(axis=1) & may_repeat
            blocked |= np.isin(batch.ids, taken.ids)
        duplicates, fresh = batch.near_duplicates(batch) & may_repeat, []
        for row in range(len(batch)):
            if not blocked[row]:
                fresh.append(row)
                blocked |= duplicates[row]
        chosen += batch.ids[fresh].tolist()
        if len(chosen) >= count:
            break
        taken = Pictures.joined([taken, batch[fresh]])
    return np.array(chosen[:count], dtype=np.intp)


def largest_copies(places: Rows, ranked: Rows, view: View, area: Floats, taken: Pictures) -> Rows:
    """Picks for each of these places in a ranking the largest of the copies that rank near it."""
    chosen, best = ranked[places], ranked[places]
    for start in range(0, len(chosen), _BATCH):
        own = chosen[start : start + _BATCH]
        if not area[own].any():
            continue
        near = ranked[places[start] : places[start + len(own) - 1] + _COPY_REACH]
        near = near[area[near] > _LARGER * area[own][area[own] > 0].min()]
        near = near[~np.isin(near, taken.ids)]
        alike = view.pictures[own].near_duplicates(view.pictures[near])
        for row in np.flatnonzero(alike.any(axis=1) & (area[own] > 0)):
            copies = view.showable(near[alike[row]])
            copies = copies[(area[copies] > _LARGER * area[own[row]]) & ~np.isin(copies, best)]
            if len(copies):
                best[start + row] = copies[area[copies].argmax()]
    return best
