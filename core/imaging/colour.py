"""sRGB, CIELAB and CIELUV (D65). Colours lie along an array's last axis."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor

from lexicon.errors import Problem

_XYZ_FROM_RGB = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.0721750],
        [0.0193339, 0.1191920, 0.9503041],
    ]
)
# Relative to white, so that greys have no chroma.
_TO_XYZ = (_XYZ_FROM_RGB.T / _XYZ_FROM_RGB.sum(axis=1)).astype(np.float32)
_FROM_XYZ = np.linalg.inv(_TO_XYZ)
_TO_LAB = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200]], dtype=np.float32)
_FROM_LAB = np.linalg.inv(_TO_LAB)
_KNEE = 6 / 29
_TOE = 4 / 29

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)

_HEX = re.compile(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})")


def to_lab(rgb: ArrayLike) -> NDArray[np.float32]:
    """Converts 8-bit sRGB to CIELAB."""
    xyz = _LINEAR[np.asarray(rgb, dtype=np.uint8)] @ _TO_XYZ
    curved = np.where(xyz > _KNEE**3, np.cbrt(xyz) - _TOE, xyz / (3 * _KNEE**2))
    return np.asarray(curved @ _TO_LAB, dtype=np.float32)


def to_luv(rgb: ArrayLike) -> NDArray[np.float32]:
    """Converts 8-bit sRGB to CIELUV."""

    def chromaticity(linear: NDArray[np.floating]) -> NDArray[np.floating]:
        xyz = linear @ _XYZ_FROM_RGB.T
        return np.asarray(xyz[..., :2] * (4, 9) / np.maximum(xyz @ [[1], [15], [3]], 1e-9))

    lightness = to_lab(rgb)[..., :1]
    tint = chromaticity(_LINEAR[np.asarray(rgb, dtype=np.uint8)]) - chromaticity(np.ones(3))
    return np.concatenate([lightness, 13 * lightness * tint], axis=-1, dtype=np.float32)


def to_rgb(lab: ArrayLike) -> NDArray[np.uint8]:
    """Converts CIELAB to 8-bit sRGB, clipping colours outside it."""
    curved = np.asarray(lab, dtype=np.float32) @ _FROM_LAB
    xyz = np.where(curved > _KNEE - _TOE, (curved + _TOE) ** 3, curved * (3 * _KNEE**2))
    linear = np.clip(xyz @ _FROM_XYZ, 0, 1)
    levels = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(levels * 255), dtype=np.uint8)


def parse_hex(text: str) -> tuple[int, int, int]:
    """Read #rrggbb or #rgb, in either case, with or without the #."""
    match = _HEX.fullmatch(text.strip())
    if not match:
        raise Problem("not_hex", text=text[:20])
    return ImageColor.getrgb(f"#{match[1]}")[:3]
