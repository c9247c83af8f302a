"""Image Collector (Yanai 2001): keep what resembles a large colour cluster of group A."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from PIL import Image

from core.gather.filters import Mask
from core.gather.filters.clustering import complete_linkage, distances
from core.imaging.colour import to_luv
from lexicon.mood import Floats

BINS = 6
LARGE_SHARE = 0.05
# Our copy of the paper has lost these three, so they were set on benchmarks.gathering's themes.
FALL_OFF = 8.0
CLUSTER_DIAMETER = 0.5
NEAR = 0.28
_MIN_GROUP_A = 5
_SIDE = 64
_SRGB_IN_LUV = ((0, 100), (-84, 176), (-135, 108))


class CollectorFilter:
    """Keeps the pictures near a large cluster of colour histograms."""

    sample_size = 40

    def __init__(self) -> None:
        axes = [np.linspace(low, high, 2 * BINS + 1)[1::2] for low, high in _SRGB_IN_LUV]
        centres = list(product(*axes))
        apart = distances(centres, centres)
        # With A = L Lt, the quadratic form (g - h) A (g - h) is the squared length of (g - h) L.
        self._root = np.linalg.cholesky(np.exp(-FALL_OFF * apart / apart.max()))

    def describe(self, image: Image.Image) -> Floats:
        pixels = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST))
        luv = to_luv(pixels).reshape(-1, 3).clip(*np.transpose(_SRGB_IN_LUV))
        counts, _ = np.histogramdd(luv, BINS, _SRGB_IN_LUV)
        return np.asarray(counts.ravel() / len(luv) @ self._root, np.float32)

    def select(self, features: Sequence[Floats], strong: Mask) -> Mask:
        if len(features) < _MIN_GROUP_A:
            return np.ones_like(strong)
        points = np.stack(features)
        group_a = strong if strong.sum() >= _MIN_GROUP_A else np.ones_like(strong)
        clusters = np.zeros(len(points), int)
        clusters[group_a] = 1 + complete_linkage(points[group_a], CLUSTER_DIAMETER)
        sizes = np.bincount(clusters[group_a])
        is_large = (sizes > max(1, LARGE_SHARE * group_a.sum())) | (sizes == sizes.max())
        means = [points[clusters == cluster].mean(axis=0) for cluster in np.flatnonzero(is_large)]
        is_near = distances(points, means).min(axis=1) < NEAR
        return np.asarray(is_near & (is_large[clusters] | ~group_a))
