"""Cuts a large view down to the pictures that are worth comparing in full."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import simsimd
from numpy.typing import NDArray

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Pictures, Rows
from core.index.descriptors import HELD, DescriptorStore
from core.index.features import View
from core.ranking.likeness import metrics
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.metrics import Metric, Weights
from core.ranking.shortlist import along
from core.store.records import Records
from lexicon.mood import Floats

# Chosen for speed: describing a picture takes 3 to 4 ms, so a search waits about a second at most.
SHORTLIST = 1500
DESCRIBED_ON_DEMAND = 240
"""The most that one search describes for its shortlist."""

_LONGLIST = 20_000
_RELATED = 6000
_WORTH_A_SCAN = 0.12
_GUESSED_AT_ONCE = 4096
_SCANNED_AT_ONCE = 1 << 17
# Copying a row out costs about as much as scanning this many where they lie.
_SPARSE = 20


def candidates(
    examples: Examples, view: View, weights: Weights, store: DescriptorStore, passing: Mask
) -> Rows:
    """The nearest of the described pictures, and the most promising of the rest."""
    table = store.stored()
    held = is_held(table, len(passing))
    described = _nearest(passing & held, examples, view, table, weights)
    if np.count_nonzero(missing := passing & ~held) > DESCRIBED_ON_DEMAND:
        return np.union1d(described, _promising(examples.pictures, view, weights, passing))
    return np.union1d(described, np.flatnonzero(missing))


def is_held(table: Records, size: int) -> Mask:
    """Which of the ids below `size` have descriptors."""
    return np.pad(table[HELD][:size], (0, max(0, size - table.size)))


def _nearest(
    passing: Mask, examples: Examples, view: View, table: Records, weights: Weights
) -> Rows:
    """Finds the nearest rows. The weightiest metric scans all, the others what it lets through."""
    if np.count_nonzero(passing) <= SHORTLIST:
        return np.flatnonzero(passing)
    scannable = _scannable(weights, view.pictures.embedded)
    order = sorted(scannable, key=scannable.__getitem__, reverse=True)
    by_content = order[0] is metrics.EMBEDDING
    rows = _related(examples.pictures, view, passing) if by_content else np.flatnonzero(passing)
    gaps = np.zeros(len(rows), np.float32)
    for metric in order:
        rate = scannable[metric] / (metric.usual_distance * metric.usual_spread)
        if metric.is_descriptor:
            gaps += rate * _descriptor_gaps(table, metric.name, rows, examples)
        else:
            found = _gaps_at(rows, view.pictures, _embedding_gaps, examples.pictures)
            gaps += rate / EMBEDDING_SCALE**2 * found
        kept = _least(gaps, _LONGLIST)
        rows, gaps = rows[kept], gaps[kept]
    return rows[_least(gaps, SHORTLIST)]


def _related(examples: Pictures, view: View, passing: Mask) -> Rows:
    """The passing rows or, where a pass over the features would be slow, the nearest in content."""
    if view.codes is None:
        return np.flatnonzero(passing)
    return along(view, examples.vectors.mean(axis=0), passing, _RELATED)


def _descriptor_gaps(table: Records, name: str, rows: Rows, examples: Examples) -> Floats:
    targets = examples.descriptors[name]
    if _SPARSE * len(rows) < table.size:
        return _scan(table.take(name, rows), targets)
    gaps = np.empty(table.size, np.float32)
    for start in range(0, table.size, _SCANNED_AT_ONCE):
        some = slice(start, start + _SCANNED_AT_ONCE)
        gaps[some] = _scan(table[name][some], targets)
        table.release(name)
    return gaps[rows]


def _gaps_at(
    rows: Rows,
    pictures: Pictures,
    gaps_of: Callable[[Pictures, Pictures], Floats],
    examples: Pictures,
) -> Floats:
    if _SPARSE * len(rows) < len(pictures):
        batches = np.array_split(rows, len(rows) // _GUESSED_AT_ONCE + 1)
        return np.concatenate([gaps_of(pictures[batch], examples) for batch in batches])
    return np.concatenate([gaps_of(block, examples) for block in pictures.blocks()])[rows]


def _scannable(weights: Weights, embedded: bool) -> Weights:
    """Only bytes are quick to scan, so the other metrics hand their weight to a proxy."""
    proxies = {
        metrics.PALETTE: metrics.COLOUR_STRUCTURE,
        metrics.MOOD: metrics.EMBEDDING if embedded else metrics.COLOUR_STRUCTURE,
    }
    merged: dict[Metric, float] = defaultdict(float)
    for metric, weight in weights.items():
        merged[proxies.get(metric, metric)] += weight
    return {metric: weight for metric, weight in merged.items() if weight >= _WORTH_A_SCAN}


def _promising(examples: Pictures, view: View, weights: Weights, passing: Mask) -> Rows:
    """Guesses the nearest rows from indexed features, with places shared out by weight.

    Described pictures compete too, so that a search that is repeated describes no more.
    """
    proxies = {
        metrics.PALETTE: _palette_gaps,
        metrics.COLOUR_STRUCTURE: _palette_gaps,
        metrics.COLOUR_LAYOUT: _sketch_gaps,
        metrics.EDGE_HISTOGRAM: _embedding_gaps if examples.embedded else _sketch_gaps,
    }
    otherwise = _embedding_gaps if examples.embedded else _palette_gaps
    shares = dict.fromkeys((_palette_gaps, _sketch_gaps, _embedding_gaps), 0.0)
    for metric, weight in weights.items():
        shares[proxies.get(metric, otherwise)] += weight
    chosen, rows = [], _related(examples, view, passing)
    for gaps_of, share in shares.items():
        if places := int(share * DESCRIBED_ON_DEMAND):
            chosen.append(rows[_least(_gaps_at(rows, view.pictures, gaps_of, examples), places)])
    return np.concatenate(chosen)


def _palette_gaps(pictures: Pictures, examples: Pictures) -> Floats:
    centre = metrics.palette_points(examples).mean(axis=0, keepdims=True)
    return metrics.distances(metrics.palette_points(pictures), centre)[:, 0]


def _sketch_gaps(pictures: Pictures, examples: Pictures) -> Floats:
    own, theirs = (part.features["sketch"].astype(np.float32) for part in (pictures, examples))
    own -= own.mean(axis=1, keepdims=True)
    return metrics.distances(own, theirs.mean(axis=0, keepdims=True) - theirs.mean())[:, 0]


def _embedding_gaps(pictures: Pictures, examples: Pictures) -> Floats:
    return _scan(pictures.embeddings, examples.embeddings)


def _scan(points: NDArray[np.int8], examples: NDArray[np.int8]) -> Floats:
    """Squared distances from the examples' centre."""
    centre = np.rint(examples.mean(axis=0, keepdims=True)).astype(np.int8)
    return np.asarray(simsimd.cdist(points, centre, "sqeuclidean", out_dtype="float32")).ravel()


def _least(gaps: Floats, count: int) -> Rows:
    """The places of the smallest gaps, in order of place."""
    if len(gaps) <= count:
        return np.arange(len(gaps))
    return np.sort(np.argpartition(gaps, count - 1)[:count])
