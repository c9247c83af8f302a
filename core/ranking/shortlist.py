"""Cuts a large library down to the pictures worth scoring exactly."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import simsimd
from numpy.typing import NDArray

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Rows
from core.index.features import View
from core.processors import usable_cores
from core.ranking.signal import Signal
from lexicon.mood import Floats

# `benchmarks.speed` measures the recall that this leaves.
SIZE = 3000
_BLOCK = 65_536
# Below this share of a block, copying out the rows that pass is quicker than scanning them all.
_SPARSE = 0.3
_GATHERED_AT_ONCE = 512
_PENALTIES = np.array([-np.inf, 0], np.float32)
_SCANNERS = ThreadPoolExecutor(usable_cores(), "scanner")


def shortlist(
    signals: Sequence[Signal], weights: Sequence[float], view: View, size: int, passing: Mask
) -> Rows:
    """Picks the best of the passing rows by the signals' cheap approximations, in one int8 pass."""
    if np.count_nonzero(passing) <= size:
        return np.flatnonzero(passing)
    weighted = list(zip(weights, signals, strict=True))
    lines = [weight * s.direction for weight, s in weighted if s.direction is not None]
    line = np.sum(lines, axis=0) if lines else np.zeros(1)
    peak = float(np.abs(line).max())
    levels = np.rint(line / (peak or 1) * 127).astype(np.int8)[np.newaxis]
    scores = np.zeros(len(view.pictures), np.float32)

    def dots(embeddings: NDArray[np.int8], out: Floats) -> None:
        simsimd.cdist(levels, embeddings, "dot", out=out[np.newaxis])
        out *= peak / 127 / EMBEDDING_SCALE

    def scan(start: int) -> None:
        block = slice(start, start + _BLOCK)
        pictures, visible, totals = view.pictures[block], passing[block], scores[block]
        count = np.count_nonzero(visible)
        if peak and count > _SPARSE * len(visible):
            dots(pictures.embeddings, totals)
        elif peak and count:
            rows, found = np.flatnonzero(visible), np.empty(count, np.float32)
            for at in range(0, count, _GATHERED_AT_ONCE):
                some = slice(at, at + _GATHERED_AT_ONCE)
                dots(pictures.embeddings.take(rows[some], axis=0), found[some])
            totals[rows] = found
        for weight, signal in weighted if count else ():
            if signal.rough:
                totals += weight * signal.rough(pictures)
        if count < len(visible):
            totals += _PENALTIES.take(visible.view(np.uint8))

    list(_SCANNERS.map(scan, range(0, len(scores), _BLOCK)))
    return _best(scores, size)


def _best(scores: Floats, size: int) -> Rows:
    """The rows of the top scores. A threshold from a sample spares partitioning them all."""
    stride = max(1, min(size // 200, len(scores) // (4 * size)))
    sample = scores[::stride]
    place = len(sample) - min(len(sample), 2 * size // stride)
    rows = np.flatnonzero(scores > np.partition(sample, place)[place])
    if len(rows) < size:
        rows = np.flatnonzero(scores > -np.inf)
    return np.sort(rows[np.argpartition(scores[rows], -size)[-size:]])
