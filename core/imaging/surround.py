"""Finds the photo inside black bars, a white frame or another plain surround."""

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
    corners = np.array(
        [image.getpixel((x, y)) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    )
    if np.ptp(corners, axis=0).max() > _SAME:
        return None
    pixels = np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.NEAREST), np.int16)
    change = np.abs(pixels - np.median(corners, axis=0).astype(np.int16))
    differs = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]) > _SAME
    (top, bottom), (left, right) = _span(differs), _span(differs.T)
    if not _LEAST_PHOTO < (bottom - top) * (right - left) / _SIDE**2 < 1 - _LEAST_SURROUND:
        return None
    inside = differs[top:bottom, left:right]
    edges = [inside[[0, -1]]] * (top > 0) + [inside.T[[0, -1]]] * (left > 0)
    shares = np.concatenate([pair.mean(axis=1) for pair in edges])
    # Centred bars are evidence in themselves, so a dark photo may merge with one of them.
    is_centred = max(abs(top + bottom - _SIDE), abs(left + right - _SIDE)) <= 2
    straight = shares.mean() if is_centred else shares.min()
    if straight < _STRAIGHT or _is_artwork(pixels[top:bottom, left:right]):
        return None
    across, down = image.width / _SIDE, image.height / _SIDE
    return round(left * across), round(top * down), round(right * across), round(bottom * down)


def _span(differs: NDArray[np.bool_]) -> tuple[int, int]:
    """The lines between two plain bands, less the blurred one at each end; else all of them."""
    lines = np.flatnonzero(differs.mean(axis=1) > _STRAY)
    if len(lines) < 4 or lines[0] == 0 or lines[-1] == _SIDE - 1:
        return 0, _SIDE
    return int(lines[0]) + 1, int(lines[-1])


def _is_artwork(pixels: NDArray[np.int16]) -> bool:
    _, counts = np.unique(pixels @ np.array([1, 1 << 8, 1 << 16]), return_counts=True)
    return bool(np.sort(counts)[-_INKS:].sum() > _INKED * counts.sum())
