"""Compares pictures by their 8 x 8 grey sketches, however they were turned or cropped."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from lexicon.mood import Floats

SKETCH_SIDE = 8
TURNS = 8
"""Four quarter turns, each also mirrored."""

# A crop takes up to 15% from an edge, and 20% of the width or height in all. The whole comes first.
_SPANS = [(start / 20, 1 - end / 20) for start in range(4) for end in range(4) if start + end <= 4]
_OUTLINE_WAVES = 4
_DETAIL_WAVES = 7  # The eighth does not survive a crop.
_ROUNDING = 0.1  # What rounding to whole grey levels leaves in a wave.
_FEATURELESS = 1.0


def turned(sketches: Floats) -> Floats:
    """Every turn and mirror image of (n, 8, 8) sketches, as (n, TURNS, 8, 8)."""
    sides = sketches, sketches.swapaxes(1, 2)
    return np.stack([np.rot90(side, turn, (1, 2)) for side in sides for turn in range(4)], axis=1)


def outlines(sketches: Floats) -> Floats:
    """Unit vectors of the broadest shapes, which a modest crop hardly changes."""
    whole = _transforms()[0, :_OUTLINE_WAVES]
    return _unit(_weighted(whole @ sketches @ whole.T))


def details(sketches: Floats) -> Floats:
    """Unit vectors in which faint shapes count too, or all horizons would look the same."""
    whole = _transforms()[0]
    return _evened(whole @ sketches @ whole.T)


def cropped_likeness(first: Floats, second: Floats) -> Floats:
    """For each pair, the cosine of their details under the crop of either that fits best."""
    return np.maximum(_as_crop(first, second), _as_crop(second, first))


def _as_crop(parts: Floats, wholes: Floats) -> Floats:
    stacked, spans = _transforms().reshape(-1, SKETCH_SIDE), len(_SPANS)
    waves = (stacked @ wholes @ stacked.T).reshape(-1, spans, _DETAIL_WAVES, spans, _DETAIL_WAVES)
    crops = _evened(waves.swapaxes(2, 3))
    return np.asarray(np.einsum("nabd,nd->nab", crops, details(parts)).max(axis=(1, 2)))


def _evened(waves: Floats) -> Floats:
    weighted = _weighted(waves - waves.clip(-_ROUNDING, _ROUNDING))
    return _unit(np.copysign(np.sqrt(np.abs(weighted)), weighted))


def _weighted(waves: Floats) -> Floats:
    """Flattens waves and weighs them by frequency, as photos are strongest in the broadest."""
    steps = np.arange(waves.shape[-1], dtype=np.float32)
    weighted = waves * np.hypot(steps[:, np.newaxis], steps)
    return np.asarray(weighted.reshape(*waves.shape[:-2], len(steps) ** 2))


def _unit(vectors: Floats) -> Floats:
    # In place of the mean brightness, a constant that makes featureless sketches match each other.
    vectors[..., 0] = _FEATURELESS
    return np.asarray(vectors / np.sqrt(np.einsum("...d,...d", vectors, vectors))[..., np.newaxis])


@cache
def _transforms() -> Floats:
    """For each span, the matrix from a row of a sketch to the cosine transform of that span."""

    def cosines(places: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.cos(np.pi * np.outer(np.arange(SKETCH_SIDE), places))

    cells, fine = (np.arange(0.5, n) / n for n in (SKETCH_SIDE, 64))
    to_waves, of_span = np.linalg.inv(cosines(cells).T), cosines(fine)[:_DETAIL_WAVES] / len(fine)
    spans = [of_span @ cosines(start + (end - start) * fine).T @ to_waves for start, end in _SPANS]
    return np.array(spans, dtype=np.float32)
