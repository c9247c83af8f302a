"""A picture's colours: the three-colour signature and a five-colour palette for designers."""

import struct
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from itertools import combinations

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from PIL import Image

from core.imaging.colour import to_lab, to_rgb
from core.imaging.surround import without_surround

SAMPLE_SIDE = 100
SIGNATURE_COLOURS = 3
DESIGN_COLOURS = 5

_ENOUGH_BINS = 150
_MAX_ROUNDS = 20
_SAME_COLOUR = 3.0  # CIELAB distance
_MAX_INKS = 12

# Set on a third of the gallery, for the best accents at which copies still agree nine times in
# ten (benchmarks/palettes.py). Widths are CIELAB distances.
_AVERAGED_SIDE = 64
_DENSITY_WIDTH, _PICK_WIDTH, _SHIFT_WIDTH, _BORDER_WIDTH = 10, 25, 14, 5
_SHIFTS = 5
_SPECK = 0.001
"""A colour with less of the picture than this is noise."""
_HUE_STRETCH = np.array([1, 1.5, 1.5], dtype=np.float32)
"""A new hue adds more to a palette than another shade of the same one."""
_POOLED_BIN = 8
_BLOCK = 64
_REMEMBERED = 512
"""Histograms, of about 5 kB each. Follow-ups and inline queries show the same pictures again."""

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Swatch:
    """One colour of a palette, with its share of the area."""

    rgb: tuple[int, int, int]
    share: float

    @property
    def hex(self) -> str:
        return "#" + bytes(self.rgb).hex()

    @property
    def values(self) -> tuple[str, str]:
        """As RGB, and as CMYK by the plain formula, which knows nothing of paper or press."""
        top = max(self.rgb)
        inks = *(1 - level / top if top else 0 for level in self.rgb), 1 - top / 255
        cmyk = ", ".join(str(round(100 * ink)) for ink in inks)
        return f"RGB {', '.join(map(str, self.rgb))}", f"CMYK {cmyk}"


Palette = tuple[Swatch, ...]
"""Largest share first; the shares sum to 1."""


@dataclass(frozen=True)
class Histogram:
    """A picture's colours in bins, from which palettes are picked."""

    lab: Floats
    shares: Floats
    inks: Floats
    """The exact colours of flat artwork, in CIELAB. A photograph has none."""


def packed(palette: Palette) -> str:
    """Red, green, blue and share as eight hex digits a colour: short enough for a button."""
    return b"".join(bytes([*swatch.rgb, round(swatch.share * 255)]) for swatch in palette).hex()


def unpacked(text: str) -> Palette:
    rows = list(struct.iter_unpack("4B", bytes.fromhex(text)))
    total = sum(row[3] for row in rows)
    return tuple(
        Swatch((red, green, blue), share / total if total else 1 / len(rows))
        for red, green, blue, share in rows
    )


def signature(image: Image.Image) -> Palette:
    """The paper's three colours, by k-means in CIELAB; fewer if the picture has fewer."""
    histogram = _histogram(_sampled(without_surround(image)))
    centres = _k_means(histogram.lab, histogram.shares, SIGNATURE_COLOURS, starts=5)
    return _palette(centres, histogram)


def design_palette(image: Image.Image, size: int = DESIGN_COLOURS) -> Palette:
    """Up to `size` colours that are really in the picture, small vivid accents included."""
    return shared_palette([histogram_of(image)], size)


def histogram_of(image: Image.Image) -> Histogram:
    return _histogram(_averaged(without_surround(image)))


@cached(LRUCache(_REMEMBERED), lambda jpeg, side: (sha256(jpeg).digest(), side), threading.Lock())
def jpeg_histogram(jpeg: bytes, side: int) -> Histogram:
    """From a preview that is decoded at a reduced size, of at least `side` pixels."""
    image = Image.open(BytesIO(jpeg))
    image.draft("RGB", (side, side))
    return histogram_of(image)


def shared_palette(parts: Sequence[Histogram], size: int = DESIGN_COLOURS) -> Palette:
    """Up to `size` colours of several pictures, each of which has an equal say."""
    histogram = _joined(parts)
    return _palette(_peaks(histogram, size), histogram)


def prevailing_colours(parts: Sequence[Histogram], size: int = DESIGN_COLOURS) -> Palette:
    """The colours that cover most of several pictures. Unlike a palette, it has no accents."""
    histogram = _joined(parts)
    return _palette(_k_means(histogram.lab, histogram.shares, size, starts=3), histogram)


def _joined(parts: Sequence[Histogram]) -> Histogram:
    histogram = Histogram(
        np.concatenate([part.lab for part in parts]),
        np.concatenate([part.shares for part in parts]) / len(parts),
        np.concatenate([part.inks for part in parts]),
    )
    return _pooled(histogram) if len(parts) > 1 else histogram


def _peaks(histogram: Histogram, count: int) -> Floats:
    """Picks dense, vivid and mutually distant places in the histogram.

    Nothing is random and each pick is an average, so a copy of a picture gives the same colours.
    """
    points, shares = histogram.lab * _HUE_STRETCH, histogram.shares
    density = _density(points, shares)
    vividness = 1 + np.hypot(histogram.lab[:, 1], histogram.lab[:, 2]) / 60
    appeal = vividness * density**1.25 / (density + _SPECK)

    centres = np.empty((0, 3), dtype=np.float32)
    scores = density * vividness
    while len(centres) < count and scores.max() > 0:
        best = scores.argmax()
        weights = (scores / scores[best]) ** 7 * shares / density
        weights *= _bell(_squared_distances(points[best], points), _PICK_WIDTH)
        centres = np.vstack([centres, weights @ points / weights.sum()])
        gaps = np.sqrt(_squared_distances(centres, points).min(axis=0))
        scores = appeal * np.maximum(gaps - 1, 0) ** 1.3

    # Mean shift. Rare and vivid colours weigh more, or accents would drift into their ground.
    weights = shares * vividness**2 / (density + _SPECK) ** 0.8
    for _ in range(_SHIFTS):
        distances = _squared_distances(centres, points)
        claims = _bell(distances - distances.min(axis=0), _BORDER_WIDTH)
        claims *= weights * _bell(distances, _SHIFT_WIDTH) / claims.sum(axis=0)
        centres = claims @ points / claims.sum(axis=1, keepdims=True)
    return np.asarray(centres / _HUE_STRETCH, dtype=np.float32)


def _density(points: Floats, shares: Floats) -> Floats:
    """How much of the picture lies near each point."""
    lengths, ones = np.square(points).sum(axis=1), np.ones(len(points), np.float32)
    # One product gives the squared distances, in blocks that fit the processor's cache.
    left, right = (
        np.column_stack([points, lengths, ones]),
        np.vstack([-2 * points.T, ones, lengths]),
    )
    blocks = (left[start : start + _BLOCK] @ right for start in range(0, len(points), _BLOCK))
    return np.concatenate([_bell(block, _DENSITY_WIDTH) @ shares for block in blocks])


def _bell(squared_distances: Floats, width: float) -> Floats:
    # The floor keeps clear of denormal numbers, which are slow, and of sums of zero.
    return np.asarray(np.exp(np.maximum(squared_distances * np.float32(-0.5 / width**2), -30)))


def _pooled(histogram: Histogram) -> Histogram:
    """Merges the bins that several pictures share."""
    # One number for each cell sorts many times faster than its three.
    codes = np.rint(histogram.lab / _POOLED_BIN).astype(np.int64) @ (1 << 16, 1 << 8, 1)
    _, cells = np.unique(codes, return_inverse=True)
    sums = np.zeros((cells.max() + 1, 4), dtype=np.float32)
    moments = np.column_stack([histogram.lab * histogram.shares[:, None], histogram.shares])
    np.add.at(sums, cells, moments)
    lab = np.asarray(sums[:, :3] / sums[:, 3:], dtype=np.float32)
    return Histogram(lab, sums[:, 3], histogram.inks)


def _sampled(image: Image.Image) -> Image.Image:
    """Averaging four points for each pixel is several times quicker than averaging them all."""
    return _in_colour(image).resize((2 * SAMPLE_SIDE,) * 2, Image.Resampling.NEAREST).reduce(2)


def _averaged(image: Image.Image) -> Image.Image:
    """Averages enough points for each pixel that the picture's size makes no difference."""
    image = _in_colour(image)
    if max(image.size) > 8 * _AVERAGED_SIDE:
        image = image.resize((6 * _AVERAGED_SIDE,) * 2, Image.Resampling.NEAREST)
    return image.resize((_AVERAGED_SIDE,) * 2, Image.Resampling.BOX, reducing_gap=2)


def _in_colour(image: Image.Image) -> Image.Image:
    return image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")


def _histogram(sample: Image.Image) -> Histogram:
    grid = np.asarray(sample.convert("RGBA"))
    alpha = grid[..., 3]
    if not alpha.any():
        white = to_lab([(255, 255, 255)])
        return Histogram(white, np.ones(1, dtype=np.float32), white)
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
    return Histogram(to_lab(np.rint(means)), shares, to_lab(inks))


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


def _shares(centres: Floats, histogram: Histogram) -> NDArray[np.float64]:
    nearest = _squared_distances(centres, histogram.lab).argmin(axis=0)
    totals = np.bincount(nearest, histogram.shares, len(centres))
    return np.asarray(totals / totals.sum())


def _palette(centres: Floats, histogram: Histogram) -> Palette:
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
