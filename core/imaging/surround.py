"""Finds the photo inside black bars, a white frame or another plain surround."""

from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# Set by judgement, then checked on the benchmark libraries and on drawn flags and logos.
_SIDE = 160
_SAME = 12
"""Levels by which JPEG may change a flat colour."""
_STRAY = 0.03
"""The share of a line of the surround that may differ, as a small mark does."""
_LEAST_SURROUND, _LEAST_PHOTO = 0.08, 0.08
_STRAIGHT = 0.4
"""The share of the photo's edges that must stand out from the surround."""
_INKS, _INKED = 12, 0.7
"""Flat artwork has so few exact colours over so much of it."""
_STRIPED = 0.85
"""Or so many of its pixels repeat their neighbours, in one direction."""
_RINGING = 3
"""Lines of the surround that JPEG may stain."""
_MOST_LAYERS = 2


def without_surround(image: Image.Image) -> Image.Image:
    """Crops to a photo that has a plain surround on opposite sides; else returns `image` itself.

    A sky lies on one side only, a logo or a moon has no straight edges, and a flag is no photo.
    """
    for _ in range(_MOST_LAYERS):
        if not (box := _photo(image)):
            break
        image = image.crop(box)
    return image


def _photo(image: Image.Image) -> tuple[int, int, int, int] | None:
    if image.mode != "RGB" or min(image.size) < 32:
        return None
    places = [(x, y) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    corners = cast(list[tuple[int, ...]], [image.getpixel(place) for place in places])
    if any(max(band) - min(band) > _SAME for band in zip(*corners, strict=True)):
        return None
    pixels = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST), np.int16)
    change = np.abs(pixels - np.median(corners, axis=0).astype(np.int16))
    change = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
    (top, bottom), (left, right) = _span(change), _span(change.T)
    if not _LEAST_PHOTO < (bottom - top) * (right - left) / _SIDE**2 < 1 - _LEAST_SURROUND:
        return None
    inside = change[top:bottom, left:right] > _SAME
    edges = [inside[[0, -1]]] * (top > 0) + [inside.T[[0, -1]]] * (left > 0)
    shares = np.concatenate([pair.mean(axis=1) for pair in edges])
    # Centred bars are evidence in themselves, so a dark photo may merge with one of them.
    is_centred = max(abs(top + bottom - _SIDE), abs(left + right - _SIDE)) <= 2
    straight = shares.mean() if is_centred else shares.min()
    if straight < _STRAIGHT or _is_artwork(pixels[top:bottom, left:right]):
        return None
    across, down = image.width / _SIDE, image.height / _SIDE
    return round(left * across), round(top * down), round(right * across), round(bottom * down)


def _span(change: NDArray[np.int16]) -> tuple[int, int]:
    """The lines between two plain bands, less the blurred ones at each end; else all of them."""
    lines = np.flatnonzero((change > _SAME).mean(axis=1) > _STRAY)
    if len(lines) < 4 * _RINGING or lines[0] == 0 or lines[-1] == _SIDE - 1:
        return 0, _SIDE
    levels = change[lines[0] : lines[-1] + 1].mean(axis=1)
    first, last = (np.argmax(run >= run[_RINGING] / 2) + 1 for run in (levels, levels[::-1]))
    return int(lines[0] + first), int(lines[-1] + 1 - last)


def _is_artwork(pixels: NDArray[np.int16]) -> bool:
    colours = pixels @ np.array([1, 1 << 8, 1 << 16])
    _, counts = np.unique(colours, return_counts=True)
    is_striped = any((np.diff(colours, axis=axis) == 0).mean() > _STRIPED for axis in (0, 1))
    return is_striped or bool(np.sort(counts)[-_INKS:].sum() > _INKED * counts.sum())
