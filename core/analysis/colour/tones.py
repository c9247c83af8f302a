"""Words that are about light and colour first. The model alone finds frost for "warm"."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexicon.mood import Floats
from lexicon.parse.opposites import pole_of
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


def _pastel(lab: Floats) -> Floats:
    return np.asarray(
        (lab[..., 0] - 52) / 13 - np.abs(np.hypot(lab[..., 1], lab[..., 2]) - 20) / 16
    )


_MEASURES = {"temperature": _warmth, "lightness": _lightness, "saturation": _chroma}


def tone_of(term: Term, lexicon: Lexicon) -> Tone | None:
    """The tone that a word names, if any."""
    pole = pole_of(term.senses, lexicon)
    if not (pole and pole.is_tone):
        return None
    if lexicon.name(term.senses[0].word, "en") == "pastel":
        # It is the opposite of vivid, but no grey is a pastel.
        return Tone(_pastel, 1)
    return Tone(_MEASURES[pole.scale], pole.sign)
