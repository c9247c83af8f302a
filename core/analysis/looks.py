"""The plain visual qualities of a picture, such as how light, colourful or busy it is."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from core.analysis.pictures import Pictures
from lexicon.mood import Floats

DETAIL_SIDE = 128
"""Detail is measured at this size, where grain and compression no longer show."""

# Each measure's name, usual value and spread, in round figures for ordinary photos. Measures
# share a name where people mean any of them by it.
_MEASURES = (
    ("light", 45, 17),
    ("colourful", 20, 14),
    ("colourful", 22, 14),
    ("contrast", 18, 6),
    ("busy", 80, 25),
    ("warm", 7, 16),
    ("green", -3, 12),
    ("green", 5, 40),
    ("green", 0.3, 0.3),
    ("blue", 0.3, 0.3),
    ("red", 0.3, 0.3),
    ("yellow", 0.45, 0.3),
)
LOOKS = tuple(name for name, _, _ in _MEASURES)
_OPPONENT_AXES = slice(5, 8)
_USUAL, _SPREAD = np.array([measure[1:] for measure in _MEASURES], np.float32).T
# CIELAB hue angles of green, blue, red and yellow, how closely a colour must match, and the chroma
# from which it counts in full; chosen by eye.
_HUES = np.radians([130, 265, 25, 85], dtype=np.float32)
_HUE_FOCUS = 4.0
_FULL_CHROMA = 15.0
_DESCRIBING = ("light", "colourful", "warm", "contrast", "busy")
_MARKED = 0.7


@dataclass(frozen=True)
class Trait:
    """Much or little of a look, or of another quality with a name."""

    name: str
    high: bool


def looks_of(pictures: Pictures) -> Floats:
    """A column for each of LOOKS, where ordinary photos have a mean near 0 and a spread near 1."""
    lightness, a, b = np.ascontiguousarray(pictures.lab.T)
    shares, chroma = np.ascontiguousarray(pictures.shares.T), np.sqrt(a * a + b * b)
    red, green, blue = pictures.features["rgb"].T.astype(np.float32)

    def mean(values: Floats) -> Floats:
        return np.asarray((values * shares).sum(axis=0))

    def variance(values: Floats) -> Floats:
        return mean(np.square(values - mean(values)))

    def amount(hue: float) -> Floats:
        cosines = (a * np.cos(hue) + b * np.sin(hue)) / np.maximum(chroma, 1e-3)
        strength = np.minimum(chroma / _FULL_CHROMA, 1)
        return np.sqrt(mean(strength * np.exp(_HUE_FOCUS * (cosines - 1))))

    measures = (
        mean(lightness),
        mean(chroma),
        # After Hasler and Süsstrunk (2003): several colours count for more than one strong one.
        np.sqrt(variance(a) + variance(b)) + mean(chroma) / 2,
        np.sqrt(variance(lightness)),
        pictures.features["detail"],
        mean(0.6 * a + 0.8 * b),
        mean(-a),
        mean(2 * green - red - blue),  # The excess green index.
        *map(amount, _HUES),
    )
    looks = np.asarray((np.stack(measures, axis=1) - _USUAL) / _SPREAD, np.float32)
    # A few pictures lie far out on these axes, while ratings stop at 5.
    looks[:, _OPPONENT_AXES] = 0.83 * np.arcsinh(2 * looks[:, _OPPONENT_AXES])
    return looks


def detail_of(image: Image.Image) -> int:
    """How much neighbouring pixels differ, from 0 for a flat picture to 255."""
    grey = image.convert("L")
    grey.thumbnail((DETAIL_SIDE, DETAIL_SIDE), Image.Resampling.BOX, reducing_gap=None)
    pixels = np.asarray(grey, np.float32)
    steps = sum(float(np.abs(np.diff(pixels, axis=axis)).sum()) for axis in (0, 1)) / pixels.size
    return min(255, round(20 * steps**0.5))


def marked_looks(pictures: Pictures) -> list[Trait]:
    """The two most marked looks of the pictures taken together, leaving hues to the palette."""
    values = dict(zip(LOOKS, looks_of(pictures).mean(axis=0).tolist(), strict=True))
    names = sorted(_DESCRIBING, key=lambda name: -abs(values[name]))[:2]
    return [Trait(name, values[name] > 0) for name in names if abs(values[name]) > _MARKED]
