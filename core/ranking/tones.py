"""Words that are about light and colour first. The model alone finds frost for "warm"."""

from collections.abc import Callable
from functools import cache

import numpy as np

from core.pictures import Pictures
from core.ranking.colours import colour_cube, over_palettes
from lexicon.mood import Floats
from lexicon.query import Term
from lexicon.vocabulary import Lexicon

_ORANGE = np.array([0, 0.78, 0.62], dtype=np.float32)
_EXTREME = 2.0
_HEAD_START = 1.0
"""Beside a mood, a tone is a leaning: "calm and warm" need not be orange."""


def _warmth(lab: Floats) -> Floats:
    return np.asarray((lab @ _ORANGE - 4) / 10)


def _lightness(lab: Floats) -> Floats:
    return np.asarray((lab[..., 0] - 46) / 13)


def _chroma(lab: Floats) -> Floats:
    return np.asarray((np.hypot(lab[..., 1], lab[..., 2]) - 20) / 10)


# By an entry's first English name.
_TONES = {
    **dict.fromkeys(("warm", "hot"), (_warmth, 1)),
    **dict.fromkeys(("cold", "chilly", "icy"), (_warmth, -1)),
    **dict.fromkeys(("bright", "sunny"), (_lightness, 1)),
    **dict.fromkeys(("dark", "dim", "shadowy"), (_lightness, -1)),
    **dict.fromkeys(("colorful", "vivid"), (_chroma, 1)),
    **dict.fromkeys(("muted",), (_chroma, -1)),
}


def tone_of(term: Term, lexicon: Lexicon) -> Callable[[Pictures], Floats] | None:
    """A score from the palette, if the word's main sense is a tone."""
    tone = _TONES.get(lexicon.name(term.senses[0].word, "en")) if term.senses else None
    if tone is None:
        return None
    measure, sign = tone

    def score(pictures: Pictures) -> Floats:
        mean = over_palettes(_by_cell(measure), pictures)
        return np.asarray(_EXTREME * np.tanh(sign * mean / _EXTREME) + _HEAD_START)

    return score


@cache
def _by_cell(measure: Callable[[Floats], Floats]) -> Floats:
    return measure(colour_cube())
