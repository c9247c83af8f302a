"""From a ranking to a page on which no two pictures look the same."""

from dataclasses import dataclass

import numpy as np

from core.analysis.pictures import Mask, Pictures, Rows
from core.imaging.palette import Palette
from core.index.features import View
from core.ranking.signal import Reason
from lexicon.mood import Floats, Mood

PAGE_SIZE = 9
_BATCH = 48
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


def distinct(ranked: Rows, view: View, count: int, taken: Pictures, documents: Mask) -> Rows:
    """The first `count` showable rows that resemble neither each other nor those `taken`."""
    chosen: list[int] = []
    for start in range(0, len(ranked), _BATCH):
        batch = view.pictures[view.showable(ranked[start : start + _BATCH])]
        may_repeat = ~documents[batch.ids]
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


def largest_copies(chosen: Rows, ranked: Rows, view: View, area: Floats, taken: Pictures) -> Rows:
    """Puts in each chosen picture's place the largest of the copies that rank near it."""
    best, places = chosen.copy(), np.flatnonzero(np.isin(ranked, chosen))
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
