"""Region re-ranking (Chandra Sekhar et al., retracted), with a cut-off of our own.

Pictures are segmented by Felzenszwalb's method, and the top results' large regions are clustered by
mean shift. A picture is kept if one of its regions is as near, by chi-squared distance, to the
cluster that spans most pictures as that cluster's members are, plus one standard deviation.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from core.gather.filters import Mask
from core.gather.filters.clustering import distances, felzenszwalb, mean_shift
from lexicon.mood import Floats

TOP_RESULTS = 10
MIN_AREA = 0.05
WINDOW_QUANTILE = 0.15
SPREADS = 1.0
_SIDE = 96
_HSV_BINS = (12, 4, 4)
_TEXTURE_WEIGHT = 4


class RegionFilter:
    """Keeps the pictures with a region like the one that recurs in the top results."""

    sample_size = TOP_RESULTS

    def describe(self, image: Image.Image) -> Floats:
        """A row for each large region: its H, S and V histograms, then three Haar energies."""
        small = image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
        labels = felzenszwalb(np.asarray(small), scale=200, sigma=0.5, min_size=10)
        areas = np.bincount(labels.ravel())
        large = np.flatnonzero(areas >= min(MIN_AREA * labels.size, areas.max()))
        bins = np.asarray(small.convert("HSV"), int) * _HSV_BINS // 256
        detail = _haar_detail(np.asarray(small.convert("L")) / 255)
        rows = []
        for label in large:
            inside = labels == label
            histograms = [
                np.bincount(bins[inside, channel], minlength=count) / areas[label]
                for channel, count in enumerate(_HSV_BINS)
            ]
            energies = np.sqrt(np.square(detail[inside]).mean(axis=0))
            rows.append(np.concatenate([*histograms, _TEXTURE_WEIGHT * energies]))
        return np.asarray(rows, np.float32)

    def select(self, features: Sequence[Floats], strong: Mask) -> Mask:
        top = features[:TOP_RESULTS]
        regions = np.concatenate(top)
        parents = np.repeat(np.arange(len(top)), [len(rows) for rows in top])
        neighbours = max(int(len(regions) * WINDOW_QUANTILE), 1)
        window = np.sort(distances(regions, regions))[:, neighbours - 1].mean()
        clusters = mean_shift(regions, max(window, 1e-3))
        widest = max(set(clusters), key=lambda cluster: len(set(parents[clusters == cluster])))
        members = regions[clusters == widest]
        if len(members) < 2:  # Nothing recurs, so there is nothing to judge by.
            return np.ones_like(strong)
        mean = members.mean(axis=0)
        spread = chi_squared(members, mean)
        cut_off = spread.mean() + SPREADS * spread.std() + 1e-6
        return np.array([chi_squared(rows, mean).min() <= cut_off for rows in features])


def chi_squared(rows: Floats, other: Floats) -> Floats:
    terms = np.square(rows - other) / np.maximum(rows + other, 1e-9)
    return np.asarray(terms.sum(axis=1) / 2, np.float32)


def _haar_detail(grey: Floats) -> Floats:
    """The HL, LH and HH coefficients of the 2 x 2 block that each pixel lies in."""
    a, b, c, d = grey[::2, ::2], grey[::2, 1::2], grey[1::2, ::2], grey[1::2, 1::2]
    bands = np.stack([a - b + c - d, a + b - c - d, a - b - c + d], axis=-1) / 2
    return np.asarray(bands.repeat(2, axis=0).repeat(2, axis=1), np.float32)
