"""Words that are about light and colour first. The model alone finds frost for "warm"."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexicon.mood import Floats
from lexicon.query import Term
from lexicon.vocabulary.lexicon import Lexicon

_ORANGE = np.array([0, 0.78, 0.62], dtype=np.float32)
_EXTREME = 2.0


@dataclass(frozen=True)
class Tone:
    """One end of a measure of colour: warm or cold, bright or dark, vivid or muted."""

    measure: Callable[[Floats], Floats]
    """Of each CIELAB colour."""
    sign: int

    def fit(self, mean: Floats) -> Floats:
        """Scores a palette's mean measure, from -2 to 2."""
        return np.asarray(_EXTREME * np.tanh(self.sign * mean / _EXTREME))


# Each measure's centre and spread were chosen by eye.
def _warmth(lab: Floats) -> Floats:
    return np.asarray((lab @ _ORANGE - 4) / 10)


def _lightness(lab: Floats) -> Floats:
    return np.asarray((lab[..., 0] - 46) / 13)


def _chroma(lab: Floats) -> Floats:
    return np.asarray((np.hypot(lab[..., 1], lab[..., 2]) - 20) / 10)


# By an entry's first English name.
_TONES = {
    **dict.fromkeys(("warm", "hot"), Tone(_warmth, 1)),
    **dict.fromkeys(("cold", "chilly", "icy"), Tone(_warmth, -1)),
    **dict.fromkeys(("bright", "sunny"), Tone(_lightness, 1)),
    **dict.fromkeys(("dark", "dim", "shadowy"), Tone(_lightness, -1)),
    **dict.fromkeys(("colorful", "vivid"), Tone(_chroma, 1)),
    **dict.fromkeys(("muted",), Tone(_chroma, -1)),
}


def tone_of(term: Term, lexicon: Lexicon) -> Tone | None:
    """The tone that a word's main sense names, if any."""
    return _TONES.get(lexicon.name(term.senses[0].word, "en")) if term.senses else None
