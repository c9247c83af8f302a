"""How pictures look side by side: in colour, medium, mood and subject."""

from collections.abc import Sequence
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image

from core.analysis.colour.tones import Tone
from core.analysis.kinds import media
from core.analysis.pictures import Pictures
from core.imaging.colour import to_lab
from core.imaging.palette import Palette
from core.palettes.adjust import Colours
from core.palettes.compose import colours_of
from lexicon.mood import Floats

# All were set by eye, on boards of the gallery for thirty briefs.
_SIDE = 16
_QUANTILES = (0.04, 0.19, 0.31, 0.44, 0.56, 0.69, 0.81, 0.96)
_HUES = np.arange(4) * np.pi / 4
_AXES = np.array([[1, 0, 0], *([0, np.cos(h), np.sin(h)] / np.sqrt(2) for h in _HUES)], np.float32)
_LIGHTNESS = 0.55
_CHROMA_GAIN, _CHROMA_KNEE = 24, 12
_OUT_OF_PLACE = 9.0
"""The distance in colour at which a picture costs one unit."""
_DISTINCTIVE = 0.2
"""Every set lies near the average, so without this all boards would tend to the same greys."""
_CLASH = np.array([[0, 1.5, 4], [1.5, 0, 3], [4, 3, 0]], np.float32)
"""Between photographs, paintings and flat illustrations."""
_MOOD = 0.3
_TONE_SLOPE = 1.2
_ACCENT_WITHIN = 32
_ACCENT_SHARES = (0, 0.015, 0.12, 0.25), (0, 1, 1, 0)
_REPEATS_ABOVE = 1.5
"""Standard deviations of likeness. Below it, two pictures are just related."""


class Appearances:
    """Compares some pictures, which are known by their places among them."""

    def __init__(self, pictures: Pictures, previews: Sequence[bytes]) -> None:
        self._pictures = pictures
        self._media = media(pictures)
        self._lab = to_lab(np.array([_pixels(jpeg) for jpeg in previews]))
        self._pixels = _perceived(self._lab)
        # The distance between two rows is the sliced Wasserstein distance of their colours.
        slices = np.quantile(self._pixels @ _AXES.T, _QUANTILES, axis=1).swapaxes(0, 1)
        self._colours = slices.reshape(len(pictures), -1) / np.sqrt(len(_QUANTILES))
        self._unusual = self.colour_gaps(range(len(pictures))) / _OUT_OF_PLACE

    def __len__(self) -> int:
        return len(self._pictures)

    def colour_gaps(self, rows: Sequence[int]) -> Floats:
        """How far each picture's colours lie from those of a set."""
        return _from_mean(self._colours, rows)

    def clashes(self, rows: Sequence[int]) -> Floats:
        """How much each picture would look out of place in a set."""
        colour = (self.colour_gaps(rows) / _OUT_OF_PLACE) ** 1.5 - _DISTINCTIVE * self._unusual
        medium = self._media @ _CLASH @ self._media[list(rows)].mean(axis=0)
        return np.asarray(colour + medium + _MOOD * _from_mean(self._pictures.moods, rows))

    def palette_gaps(self, palette: Palette) -> Floats:
        """How much each picture has of other colours, and lacks of these."""
        colours = _perceived(to_lab(colours_of(palette)))
        gaps = np.linalg.norm(self._pixels[:, :, np.newaxis] - colours, axis=3)
        foreign = np.sqrt(np.square(gaps.min(axis=2)).mean(axis=1))
        lacking = np.quantile(gaps, 0.1, axis=1) @ [swatch.share for swatch in palette]
        return np.asarray(foreign + lacking / 2)

    def in_tone(self, tone: Tone) -> Floats:
        """From -1 to 1. It soon levels off, since "warm" does not ask for the most orange."""
        return np.asarray(np.tanh(_TONE_SLOPE * tone.sign * tone.measure(self._lab).mean(axis=1)))

    def accented(self, colour: Colours) -> Floats:
        """From 0 to 1: whether a picture has a little of the colour, but not much."""
        gaps = np.linalg.norm(self._lab - to_lab(colour), axis=2)
        return np.asarray(np.interp((gaps < _ACCENT_WITHIN).mean(axis=1), *_ACCENT_SHARES))

    @cached_property
    def repeats(self) -> Floats:
        """How far each picture repeats each other, in subject or else in layout."""
        vectors = self._pictures.vectors
        if not self._pictures.embedded:
            vectors = self._pictures.features["sketch"].astype(np.float32)
            vectors -= vectors.mean(axis=1, keepdims=True)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)
        likeness = vectors @ vectors.T
        usual = likeness[~np.eye(len(vectors), dtype=bool)]
        return np.asarray(((likeness - usual.mean()) / (usual.std() or 1) - _REPEATS_ABOVE).clip(0))


def _pixels(jpeg: bytes) -> Colours:
    image = Image.open(BytesIO(jpeg))
    image.draft("RGB", (_SIDE, _SIDE))
    small = image.convert("RGB").resize((_SIDE, _SIDE), Image.Resampling.BOX)
    return np.asarray(small).reshape(-1, 3)


def _perceived(lab: Floats) -> Floats:
    """CIELAB in which cream lies further from grey, and two vivid reds nearer each other."""
    lab = lab.copy()
    chroma = np.linalg.norm(lab[..., 1:], axis=-1, keepdims=True).clip(1e-3)
    lab[..., :1] *= _LIGHTNESS
    lab[..., 1:] *= _CHROMA_GAIN * np.log1p(chroma / _CHROMA_KNEE) / chroma
    return lab


def _from_mean(values: Floats, rows: Sequence[int]) -> Floats:
    return np.asarray(np.linalg.norm(values - values[list(rows)].mean(axis=0), axis=1))
