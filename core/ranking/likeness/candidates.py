"""Cuts a large view down to the pictures that are worth comparing in full."""

from collections import defaultdict

import numpy as np
import simsimd
from numpy.typing import NDArray

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Pictures, Rows
from core.imaging.descriptors import Descriptors
from core.index.descriptors import DescriptorStore
from core.index.features import View
from core.ranking.likeness import metrics
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.metrics import Metric, Weights
from lexicon.mood import Floats

# Chosen for speed: describing a picture takes 3 to 4 ms, so a search waits about a second at most.
SHORTLIST = 1500
DESCRIBED_ON_DEMAND = 240
"""The most that one search describes for its shortlist."""

_LONGLIST = 20_000
_WORTH_A_SCAN = 0.12
_GUESSED_AT_ONCE = 8192


def candidates(
    examples: Examples, view: View, weights: Weights, store: DescriptorStore, passing: Mask
) -> Rows:
    """The nearest of the described pictures, and the most promising of the rest."""
    table, held = store.stored(len(view.pictures))
    missing = np.flatnonzero(passing & ~held)
    described = np.flatnonzero(passing & held)
    if len(described) > SHORTLIST:
        described = _nearest(described, examples, view.pictures, table, weights)
    if len(missing) > DESCRIBED_ON_DEMAND:
        missing = _promising(examples.pictures, view, weights, np.flatnonzero(passing))
    return np.union1d(described, missing)


def _nearest(
    rows: Rows, examples: Examples, pictures: Pictures, table: Descriptors, weights: Weights
) -> Rows:
    """Finds the nearest rows. The weightiest metric scans all, the others what it lets through."""
    scannable = _scannable(weights, pictures.embedded)
    gaps = np.zeros(len(table), np.float32)
    for turn, metric in enumerate(sorted(scannable, key=scannable.__getitem__, reverse=True)):
        rate = scannable[metric] / (metric.usual_distance * metric.usual_spread)
        if metric.is_descriptor:
            points, targets = table[metric.name], examples.descriptors[metric.name]
        else:
            points, targets = pictures.embeddings, examples.pictures.embeddings
            rate /= EMBEDDING_SCALE**2
        if turn:
            gaps[rows] += rate * _scan(points[rows], targets)
        else:
            gaps = rate * _scan(points, targets)
            rows = _least(rows, gaps[rows], min(len(rows), _LONGLIST))
    return _least(rows, gaps[rows], SHORTLIST)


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


def _promising(examples: Pictures, view: View, weights: Weights, rows: Rows) -> Rows:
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
    chosen = []
    for gaps_of, share in shares.items():
        if places := int(share * DESCRIBED_ON_DEMAND):
            gaps = [
                gaps_of(view.pictures[start : start + _GUESSED_AT_ONCE], examples)
                for start in range(0, len(view.pictures), _GUESSED_AT_ONCE)
            ]
            chosen.append(_least(rows, np.concatenate(gaps)[rows], places))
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


def _least(rows: Rows, gaps: Floats, count: int) -> Rows:
    return rows[np.argpartition(gaps, count - 1)[:count]]
