"""Cuts a large library down to the pictures worth scoring exactly."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Pictures, Rows
from core.index.codebook import dots
from core.index.codes import Estimates
from core.index.features import View
from core.processors import usable_cores
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

# `benchmarks.recall` measures the recall that these leave.
SIZE = 3000
"""Up to this many pictures are all scored exactly."""
LONGLIST = 12_000
"""How many pictures are scored from their codes."""
FROM_LONGLIST = 400
"""How many of those are then scored exactly."""

_BLOCK = 65_536
# Below this share of a block, copying out the rows that pass is quicker than scanning them all.
_SPARSE = 0.2
# A threshold that this many of a sample pass lets through what was meant, give or take 10%.
_PASSING_IN_SAMPLE = 100
_MARGIN = 1.35
_SCANNERS = ThreadPoolExecutor(usable_cores(), "scanner")


def depths(view: View, wanted: int) -> list[int]:
    """How many pictures to score for the best `wanted`: at first, and if too many are alike."""
    deep, quick = max(SIZE, 2 * wanted), FROM_LONGLIST + 4 * wanted
    return [quick, deep] if view.codes and quick < deep else [deep]


def shortlist(
    signals: Sequence[Signal],
    weights: Sequence[float],
    score: Callable[[Pictures], Floats],
    view: View,
    size: int,
    passing: Mask,
) -> Rows:
    """Picks `size` of the passing rows that are likely to score highest, in the order of ids.

    One pass adds up the signals' stand-ins. Where it runs over codes, it keeps a longer list,
    which `score` then judges from estimates.
    """
    count = int(np.count_nonzero(passing))
    if count <= max(size, SIZE):
        return np.flatnonzero(passing)
    if view.codes is None:
        rows = _Scan(signals, weights, view).best(passing, count, size)
    else:
        rows = _Scan(signals, weights, view).best(passing, count, max(LONGLIST, 4 * size))
        rows = _top(rows, score(Estimates(view.codes, rows)), size)[0]
    favoured = [s.favours[s.favours < len(passing)] for s in signals if s.favours is not None]
    return np.unique(np.concatenate([rows, *(ids[passing[ids]] for ids in favoured)]))


def along(view: View, direction: Floats, passing: Mask, size: int) -> Rows:
    """Picks about the `size` passing rows that lie furthest along a direction among embeddings."""
    signal = Signal(Reason("likeness"), lambda p: p.along(direction), direction=direction)
    return shortlist([signal], [1], signal.score, view, size, passing)


class _Scan:
    """One pass over a view, with the signals' directions added into one."""

    def __init__(self, signals: Sequence[Signal], weights: Sequence[float], view: View) -> None:
        weighted = list(zip(weights, signals, strict=True))
        self._roughs = [(weight, signal.rough) for weight, signal in weighted if signal.rough]
        self._view = view
        line = np.zeros(view.pictures.embeddings.shape[1], np.float32)
        for weight, signal in weighted:
            line += 0 if signal.direction is None else weight * signal.direction
        if view.codes is None:
            self._line: Floats = line / np.float32(EMBEDDING_SCALE)
            self._points = view.pictures.embeddings
        else:
            self._line = view.codes.codebook.first_line(line)
            self._points = view.codes.records["coordinates"]

    def best(self, passing: Mask, count: int, size: int) -> Rows:
        """The top `size` of the `count` passing rows."""
        if count <= size:
            return np.flatnonzero(passing)
        # A threshold from a sample spares keeping, and partitioning, all the scores.
        stride = max(1, size // _PASSING_IN_SAMPLE)
        sample = np.sort(self._scores(np.flatnonzero(passing[::stride]) * stride))
        place = int(_MARGIN * size / stride)
        rows, scores = self._above(
            sample[-place] if place < len(sample) else -np.inf, passing, size
        )
        if len(rows) < size:
            rows, scores = self._above(-np.inf, passing, size)
        return np.sort(_top(rows, scores, size)[0])

    def _above(self, threshold: float, passing: Mask, size: int) -> tuple[Rows, Floats]:
        def scan(start: int) -> tuple[Rows, Floats]:
            block = slice(start, min(start + _BLOCK, len(passing)))
            visible = passing[block]
            if np.count_nonzero(visible) > _SPARSE * len(visible):
                scores = self._scores(block)
                kept = np.flatnonzero((scores >= threshold) & visible)
                return _top(kept + start, scores[kept], size)
            rows = np.flatnonzero(visible) + start
            scores = self._scores(rows)
            kept = np.flatnonzero(scores >= threshold)
            return _top(rows[kept], scores[kept], size)

        rows, scores = zip(*_SCANNERS.map(scan, range(0, len(passing), _BLOCK)), strict=True)
        return np.concatenate(rows), np.concatenate(scores)

    def _scores(self, rows: Rows | slice) -> Floats:
        view, points = self._view, self._points
        scores = dots(self._line, points[rows] if isinstance(rows, slice) else points.take(rows, 0))
        if self._roughs and len(scores):
            codes = view.codes
            pictures = Estimates(codes, rows) if codes else view.pictures[rows]
            for weight, rough in self._roughs:
                scores += np.float32(weight) * rough(pictures)
        return scores


def _top(rows: Rows, scores: Floats, size: int) -> tuple[Rows, Floats]:
    if len(rows) <= size:
        return rows, scores
    kept = np.argpartition(scores, -size)[-size:]
    return rows[kept], scores[kept]
