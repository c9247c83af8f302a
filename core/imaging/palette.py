"""A picture's colours: the three-colour signature and a five-colour palette for designers."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.imaging.colour import to_lab, to_rgb

SAMPLE_SIDE = 100
SIGNATURE_COLOURS = 3
DESIGN_COLOURS = 5

_ENOUGH_BINS = 150
_MAX_ROUNDS = 20
_CANDIDATES = 20
_SAME_COLOUR = 3.0  # CIELAB distance
_MAX_INKS = 12

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Swatch:
    rgb: tuple[int, int, int]
    share: float

    @property
    def hex(self) -> str:
        return "#" + bytes(self.rgb).hex()


Palette = tuple[Swatch, ...]
"""Largest share first; the shares sum to 1."""


@dataclass(frozen=True)
class _Histogram:
    lab: Floats
    shares: Floats
    inks: Floats
    """The exact colours of flat artwork, in CIELAB. A photograph has none."""


def signature(image: Image.Image) -> Palette:
    """The paper's three colours, by k-means in CIELAB; fewer if the picture has fewer."""
    histogram = _histogram(image)
    centres = _k_means(histogram.lab, histogram.shares, SIGNATURE_COLOURS, starts=5)
    return _palette(centres, histogram)


def design_palette(image: Image.Image) -> Palette:
    """Up to five colours that are really in the picture, small vivid accents included.

    Means of five large clusters would be muddy, so this picks among many small ones.
    """
    histogram = _histogram(image)
    vividness = 1 + np.hypot(histogram.lab[:, 1], histogram.lab[:, 2]) / 20
    weights = (histogram.shares * vividness).astype(np.float32)
    candidates = _k_means(histogram.lab, weights, _CANDIDATES, starts=2)
    shares = _shares(candidates, histogram)
    # A new hue adds more to a palette than another shade of the same one.
    stretched = candidates * np.array([1, 1.6, 1.6], dtype=np.float32)
    gaps = np.sqrt(_squared_distances(stretched, stretched))
    appeal = shares**0.35 * (1 + np.hypot(candidates[:, 1], candidates[:, 2]) / 60)
    appeal[shares < 0.003] = 0

    chosen = [int(np.argmax((gaps < 12) @ shares * appeal))]
    while len(chosen) < DESIGN_COLOURS:
        scores = appeal * gaps[chosen].min(axis=0) ** 1.3
        if not scores.any():
            break
        chosen.append(int(scores.argmax()))
    return _palette(candidates[chosen], histogram)


def _histogram(image: Image.Image) -> _Histogram:
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    # Averaging four points for each pixel is several times quicker than averaging them all.
    sample = image.resize((2 * SAMPLE_SIDE,) * 2, Image.Resampling.NEAREST).reduce(2)
    grid = np.asarray(sample.convert("RGBA"))
    alpha = grid[..., 3]
    if not alpha.any():
        white = to_lab([(255, 255, 255)])
        return _Histogram(white, np.ones(1, dtype=np.float32), white)
    visible = alpha > alpha.max() // 2
    codes = grid.view("<u4")[..., 0] & 0xFFFFFF

    inks = _inks(codes, visible)
    pixels = codes[visible].astype(np.int64)
    if len(inks):
        colours, counts = np.unique(pixels, return_counts=True)
        pixels = np.repeat(_without_blends(_unpack(colours), inks) @ (1, 1 << 8, 1 << 16), counts)

    # Sorting by bin puts each bin's pixels in one run. Subtle pictures get finer bins.
    for bin_mask in (0xF0F0F0, 0xF8F8F8, 0xFCFCFC):
        ordered = np.sort((pixels & bin_mask) << 24 | pixels)
        starts = np.flatnonzero(np.diff(ordered >> 24, prepend=-1) != 0)
        if len(starts) >= _ENOUGH_BINS:
            break
    counts = np.diff(starts, append=len(pixels))
    means = np.add.reduceat(_unpack(ordered), starts) / counts[:, None]
    shares = (counts / len(pixels)).astype(np.float32)
    return _Histogram(to_lab(np.rint(means)), shares, to_lab(inks))


def _unpack(codes: NDArray[np.integer]) -> NDArray[np.int32]:
    return codes.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)


def _inks(codes: NDArray[np.integer], visible: NDArray[np.bool_]) -> NDArray[np.int32]:
    """The few colours that fill most of a flag, logo or chart, commonest first."""
    corner = codes[:-1, :-1]
    flat = visible[:-1, :-1] & (corner == codes[1:, :-1]) & (corner == codes[:-1, 1:])
    colours, counts = np.unique(corner[flat], return_counts=True)
    area = np.count_nonzero(visible)
    common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 0.003 * area)]
    common = common[:_MAX_INKS]
    inks = _unpack(colours[common])
    if counts[common].sum() < 0.1 * area:
        return inks[:0]
    # Between inks there are only thin edges; a photograph on plain black has patches of tone.
    pixels = _unpack(codes).astype(np.float32)
    gaps = _squared_distances(inks.astype(np.float32), pixels).min(axis=0)
    toned = visible & (gaps.reshape(codes.shape) > 40**2)
    toned = toned[:-2] & toned[1:-1] & toned[2:]
    patches = toned[:, :-2] & toned[:, 1:-1] & toned[:, 2:]
    return inks if np.count_nonzero(patches) < 0.005 * area else inks[:0]


def _without_blends(rgb: NDArray[np.int32], inks: NDArray[np.int32]) -> NDArray[np.int32]:
    """Give the mixtures that smoothing and JPEG leave between two inks to the nearer ink."""
    blended = np.zeros(len(rgb), dtype=bool)
    for start, end in combinations(inks, 2):
        span, offsets = end - start, rgb - start
        along = np.clip(offsets @ span / (span @ span), 0, 1)
        aside = np.square(offsets - along[:, None] * span).sum(axis=1)
        blended |= aside <= 0.2**2 * (span @ span)
    nearest = _squared_distances(inks.astype(np.float32), rgb.astype(np.float32)).argmin(axis=0)
    return np.where(blended[:, None], inks[nearest], rgb)


def _squared_distances(centres: Floats, points: Floats) -> Floats:
    """Shaped (..., centre, point)."""
    offsets = centres[..., None] - np.ascontiguousarray(points.T)
    return np.asarray(np.einsum("...cp,...cp->...p", offsets, offsets))


def _k_means(points: Floats, weights: Floats, count: int, starts: int) -> Floats:
    """Weighted k-means from several seeded k-means++ starts, all run in the same arrays."""
    if len(points) <= count:
        return points
    draws = np.random.default_rng(0).random((count, starts, 1))
    centres = np.empty((starts, count, 3), dtype=np.float32)
    gaps = np.ones((starts, len(points)), dtype=np.float32)
    for index, draw in enumerate(draws):
        odds = np.cumsum(gaps * weights, axis=1)
        centres[:, index] = points[(odds < draw * odds[:, -1:]).sum(axis=1)]
        to_newest = _squared_distances(centres[:, index], points)
        gaps = np.minimum(gaps, to_newest) if index else to_newest

    moments = np.column_stack([points * weights[:, None], weights])
    for _ in range(_MAX_ROUNDS):
        distances = _squared_distances(centres, points)
        nearest = distances.min(axis=1, keepdims=True)
        sums = (distances == nearest).astype(np.float32) @ moments
        previous, mass = centres, sums[..., 3:]
        centres = np.divide(sums[..., :3], mass, out=centres.copy(), where=mass > 0)
        if np.abs(centres - previous).max() < 0.3:
            break
    return np.asarray(centres[np.argmin(nearest[:, 0] @ weights)])


def _shares(centres: Floats, histogram: _Histogram) -> NDArray[np.float64]:
    nearest = _squared_distances(centres, histogram.lab).argmin(axis=0)
    totals = np.bincount(nearest, histogram.shares, len(centres))
    return np.asarray(totals / totals.sum())


def _palette(centres: Floats, histogram: _Histogram) -> Palette:
    """Drop centres that look like a larger one, and give flat artwork its exact colours."""
    shares = _shares(centres, histogram)
    alike = _squared_distances(centres, centres) < _SAME_COLOUR**2
    kept: list[int] = []
    for index in np.argsort(-shares, kind="stable"):
        if shares[index] > 0.001 and not alike[index, kept].any():
            kept.append(int(index))
    centres = centres[kept]
    if len(histogram.inks):
        exact = _squared_distances(centres, histogram.inks) < _SAME_COLOUR**2
        inks = histogram.inks[exact.argmax(axis=1)]
        centres = np.where(exact.any(axis=1, keepdims=True), inks, centres)
    swatches = [
        Swatch(tuple(rgb), float(share))
        for rgb, share in zip(to_rgb(centres).tolist(), _shares(centres, histogram), strict=True)
        if share
    ]
    return tuple(sorted(swatches, key=lambda swatch: -swatch.share))
