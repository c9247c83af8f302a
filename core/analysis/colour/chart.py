"""A chart of twelve hues in thirteen tones, and ten neutrals, laid out in CIE LCh.

A code is a hue and a tone, such as `Rv` for vivid red, or runs from `N0`, black, to `N9`, white.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core.imaging.colour import to_lab, to_rgb


@dataclass(frozen=True)
class Hue:
    """A column of the chart: an LCh hue angle."""

    name: str
    angle: float
    lightness: float
    """Where the hue is at its purest: high for yellow, low for violet."""


@dataclass(frozen=True)
class ChartTone:
    """A row of the chart: a lightness and a chroma."""

    name: str
    lightness: float
    pull: float
    """How far the lightness follows the hue's own, from 0 to 1."""
    chroma: float


HUES = {
    "R": Hue("red", 32, 48),
    "O": Hue("orange", 55, 65),
    "A": Hue("amber", 76, 77),
    "Y": Hue("yellow", 94, 88),
    "L": Hue("lime", 120, 77),
    "G": Hue("green", 150, 59),
    "T": Hue("teal", 192, 63),
    "S": Hue("sky", 245, 62),
    "B": Hue("blue", 280, 43),
    "V": Hue("violet", 308, 40),
    "M": Hue("magenta", 335, 48),
    "P": Hue("pink", 2, 53),
}
TONES = {
    "w": ChartTone("whitish", 94, 0.05, 8),
    "p": ChartTone("pale", 86, 0.2, 21),
    "l": ChartTone("light", 77, 0.35, 37),
    "b": ChartTone("bright", 68, 0.65, 58),
    "v": ChartTone("vivid", 60, 1, 85),
    "s": ChartTone("strong", 50, 0.65, 55),
    "d": ChartTone("deep", 36, 0.4, 46),
    "k": ChartTone("dark", 25, 0.15, 25),
    "x": ChartTone("blackish", 13, 0.05, 13),
    "h": ChartTone("hazy", 75, 0.1, 11),
    "m": ChartTone("muted", 63, 0.25, 26),
    "u": ChartTone("dull", 45, 0.2, 24),
    "g": ChartTone("greyish", 47, 0.05, 9),
}
NEUTRALS = (4, 14, 25, 36, 47, 58, 69, 80, 90, 98)

_MIDDLE = 60
_CHROMA_STEPS = np.linspace(1, 0, 41)
_ROUNDING = 1.0  # CIELAB distance


@cache
def chart() -> dict[str, tuple[int, int, int]]:
    """Maps codes to sRGB. What sRGB cannot show gives up chroma, never hue or lightness."""
    lch = {
        letter + suffix: (
            tone.lightness + tone.pull * (hue.lightness - _MIDDLE),
            tone.chroma,
            hue.angle,
        )
        for letter, hue in HUES.items()
        for suffix, tone in TONES.items()
    } | {f"N{step}": (lightness, 0, 0) for step, lightness in enumerate(NEUTRALS)}
    lightness, chroma, angle = np.array(list(lch.values())).T[..., None]
    opponents = chroma * _CHROMA_STEPS * np.exp(1j * np.radians(angle))
    lab = np.stack(np.broadcast_arrays(lightness, opponents.real, opponents.imag), axis=-1)
    rgb = to_rgb(lab)
    fits = np.linalg.norm(to_lab(rgb) - lab, axis=-1) < _ROUNDING
    colours = rgb[np.arange(len(rgb)), fits.argmax(axis=1)]
    return dict(zip(lch, map(tuple, colours.tolist()), strict=True))
