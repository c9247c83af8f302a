"""Finds a large library's best pictures without scoring them all exactly."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import numpy as np

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Pictures, Rows
from core.index.codebook import dots
from core.index.codes import Estimates
from core.index.features import View
from core.processors import usable_cores
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

# Each is about the least that costs no recall in `benchmarks.recall`, with some to spare.
SIZE = 3000
"""How many pictures are scored exactly where there are no codes."""
LONGLIST, MOST_ESTIMATED = 3000, 20_000
"""How many pictures are judged from their codes: at first, and at most."""
PER_WANTED = 8
"""How many of those are first scored exactly, for each picture that is wanted."""
MOST_IN_DOUBT = 1500
"""The most that are scored besides, since their estimates may be too low."""
_STANDARD_ERRORS = 3.5

_SCORED_AT_ONCE = 1024
_ESTIMATED_AT_ONCE = 5000
_BLOCK = 65_536
# Below this share of a block, copying out the rows that pass is quicker than scanning them all.
_SPARSE = 0.2
# A threshold that this many of a sample pass lets through what was meant, give or take 12%.
_PASSING_IN_SAMPLE = 64
_LEEWAY = 1.4
_SCANNERS = ThreadPoolExecutor(usable_cores(), "scanner")

T = TypeVar("T")
R = TypeVar("R")
Score = Callable[[Pictures], Floats]


def depths(view: View, wanted: int) -> list[int]:
    """How many pictures to score for the best `wanted`: at first, and if too many are alike."""
    deep, quick = max(SIZE, 2 * wanted), PER_WANTED * (wanted + 2)
    return [quick, deep] if view.codes and quick < deep else [deep]


def scored(score: Score, view: View, rows: Rows) -> Floats:
    """Scores rows exactly, in batches that fit the processor's cache."""
    batches = np.array_split(rows, len(rows) // _SCORED_AT_ONCE + 1)
    return np.concatenate([score(view.pictures[batch]) for batch in batches])


def shortlist(
    signals: Sequence[Signal],
    weights: Sequence[float],
    score: Score,
    view: View,
    size: int,
    passing: Mask,
) -> tuple[Rows, Floats]:
    """Picks at least `size` passing rows, among which the best lie, with their exact scores.

    One pass adds up the signals' stand-ins. Where it runs over codes, it keeps a longer list,
    which `score` judges from estimates first.
    """
    exact, codes = partial(scored, score, view), view.codes
    if np.count_nonzero(passing) <= size:
        rows = np.flatnonzero(passing)
        return rows, exact(rows)
    scan = _Scan(signals, weights, view, passing)
    if codes is None:
        rows = np.sort(_top(*scan.best(math.ceil(_LEEWAY * size)), size)[0])
        scores = exact(rows)
    else:

        def estimated(rows: Rows) -> Floats:
            batches = np.array_split(rows, len(rows) // _ESTIMATED_AT_ONCE + 1)
            return np.concatenate(
                _on_all_cores(lambda some: score(Estimates(codes, some)), batches)
            )

        first, most, wanted = (
            max(LONGLIST, 2 * size),
            max(MOST_ESTIMATED, 4 * size),
            size // PER_WANTED + 1,
        )
        rows, scores = _refined(estimated, *scan.best(most), first, 2 * wanted, most)
        rows, scores = _refined(exact, rows, scores, size, wanted, MOST_IN_DOUBT)
    for ids in (signal.favours for signal in signals if signal.favours is not None):
        ids = ids[ids < len(passing)]
        missed = np.setdiff1d(ids[passing[ids]], rows)
        rows, scores = np.append(rows, missed), np.append(scores, exact(missed))
    order = np.argsort(rows)
    return rows[order], scores[order]


def along(view: View, direction: Floats, passing: Mask, size: int) -> Rows:
    """Picks about the `size` passing rows that lie furthest along a direction among embeddings."""
    signal = Signal(Reason("likeness"), lambda p: p.along(direction), direction=direction)
    return np.sort(_top(*shortlist([signal], [1], signal.score, view, size, passing), size)[0])


def _refined(
    judge: Callable[[Rows], Floats], rows: Rows, guesses: Floats, size: int, wanted: int, most: int
) -> tuple[Rows, Floats]:
    """Judges the `size` best guesses, then up to `most` that may yet be among the best `wanted`.

    The first lot shows how far off the guesses are, so a hard query gets more work.
    """
    first = np.sort(_top(np.arange(len(rows)), guesses, size)[0])
    scores = judge(rows[first])
    errors, place = scores - guesses[first], min(wanted, len(scores))
    bar = np.partition(scores, -place)[-place]
    # Pictures unlike the rest of the library are guessed far worse, so the worst error counts too.
    spread = errors.std()
    doubtful = guesses > bar - max(errors.mean() + _STANDARD_ERRORS * spread, errors.max() + spread)
    doubtful[first] = False
    more = np.sort(_top(rows[doubtful], guesses[doubtful], most)[0])
    if not len(more):
        return rows[first], scores
    return np.append(rows[first], more), np.append(scores, judge(more))


class _Scan:
    """One pass over a view's passing rows, with the signals' directions added into one."""

    def __init__(
        self, signals: Sequence[Signal], weights: Sequence[float], view: View, passing: Mask
    ) -> None:
        weighted = list(zip(weights, signals, strict=True))
        self._roughs = [(weight, signal.rough) for weight, signal in weighted if signal.rough]
        self._view, self._passing = view, passing
        line = np.zeros(view.pictures.embeddings.shape[1], np.float32)
        for weight, signal in weighted:
            line += 0 if signal.direction is None else weight * signal.direction
        if view.codes is None:
            self._line: Floats = line / np.float32(EMBEDDING_SCALE)
            self._points = view.pictures.embeddings
        else:
            self._line = view.codes.codebook.first_line(line)
            self._points = view.codes.records["coordinates"]

    def best(self, size: int) -> tuple[Rows, Floats]:
        """The top `size` rows, give or take `_LEEWAY`, and their scores."""
        # A threshold from a sample spares keeping, and partitioning, all the scores.
        stride, most = max(1, size // _PASSING_IN_SAMPLE), int(_LEEWAY * size)
        sample, place = (
            self._scores(np.flatnonzero(self._passing[::stride]) * stride),
            size // stride,
        )
        if place < len(sample):
            rows, scores = self._above(np.partition(sample, -place)[-place], most)
            if len(rows) >= size / _LEEWAY:
                return rows, scores
        return self._above(-np.inf, most)

    def _above(self, threshold: float, most: int) -> tuple[Rows, Floats]:
        def scan(start: int) -> tuple[Rows, Floats]:
            block = slice(start, min(start + _BLOCK, len(self._passing)))
            visible = self._passing[block]
            if np.count_nonzero(visible) > _SPARSE * len(visible):
                scores = self._scores(block)
                kept = np.flatnonzero((scores >= threshold) & visible)
                return _top(kept + start, scores[kept], most)
            rows = np.flatnonzero(visible) + start
            scores = self._scores(rows)
            kept = np.flatnonzero(scores >= threshold)
            return _top(rows[kept], scores[kept], most)

        rows, scores = zip(*_on_all_cores(scan, range(0, len(self._passing), _BLOCK)), strict=True)
        return _top(np.concatenate(rows), np.concatenate(scores), most)

    def _scores(self, rows: Rows | slice) -> Floats:
        view, points = self._view, self._points
        scores = dots(self._line, points[rows] if isinstance(rows, slice) else points.take(rows, 0))
        if self._roughs and len(scores):
            pictures = Estimates(view.codes, rows) if view.codes else view.pictures[rows]
            for weight, rough in self._roughs:
                scores += np.float32(weight) * rough(pictures)
        return scores


def _on_all_cores(work: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
    """Like `Executor.map`, but the caller works too, and so never waits for a busy pool."""
    waiting = enumerate(tasks)

    def drain() -> dict[int, R]:
        return {at: work(task) for at, task in waiting}

    helpers = [_SCANNERS.submit(drain) for _ in range(min(len(tasks), usable_cores()) - 1)]
    done = drain()
    for helper in helpers:
        done |= {} if helper.cancel() else helper.result()
    return [done[at] for at in range(len(tasks))]


def _top(rows: Rows, scores: Floats, size: int) -> tuple[Rows, Floats]:
    if len(rows) <= size:
        return rows, scores
    kept = np.argpartition(scores, -size)[-size:]
    return rows[kept], scores[kept]
