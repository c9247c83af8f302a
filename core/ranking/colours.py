"""How much of a named colour or tone a picture's palette has."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np

from core.analysis.colour.tones import Tone
from core.analysis.pictures import Pictures, colour_cube
from core.imaging.colour import parse_hex, to_lab
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats
from lexicon.query import Term, Via
from lexicon.vocabulary.glossary import BLACK_AND_WHITE

# These, and the widths in `_closeness`, were chosen by eye.
FULL_SCORE = 4.5
WEIGHT = 2.5
TONE_HEAD_START = 1.0
"""Beside a mood, a tone is a leaning: "calm and warm" need not be orange."""
_GREY_CHROMA = 10
_TINT = 4
_CACHED_COLOURS = 16
# As good as zero, while numbers that underflow take many times longer to work with.
_LEAST = 1e-32


def colour_signal(term: Term) -> Signal:
    """Builds the signal for a colour name or hex code."""
    by_cell, power = _named(term.match, exact=term.text.startswith("#"))

    def score(pictures: Pictures) -> Floats:
        amounts = np.maximum(pictures.palette_mean(by_cell), _LEAST ** (1 / power))
        return np.asarray(FULL_SCORE * amounts**power - 0.5)

    return Signal(Reason("colour", term), score, WEIGHT, required=True, rough=score)


def colours_signal(term: Term, codes: Sequence[str], weight: float) -> Signal:
    """Scores how much of each of these colours a picture has."""
    parts = [colour_signal(Term("", code, Via.COLOUR)).score for code in codes]
    tables = [by_cell**power for by_cell, power in (_named(code, exact=False) for code in codes)]
    together = FULL_SCORE * np.mean(tables, axis=0)

    def score(pictures: Pictures) -> Floats:
        return np.asarray(np.mean([part(pictures) for part in parts], axis=0))

    return Signal(Reason("colour", term), score, weight, rough=lambda p: p.palette_mean(together))


@lru_cache(_CACHED_COLOURS)
def _named(code: str, exact: bool) -> tuple[Floats, float]:
    """How well each cell fits a colour, and the power that a palette's mean is raised to."""
    if code == BLACK_AND_WHITE and not exact:
        # One coloured accent spoils it, whereas a little of any other colour goes far.
        return _greyness(colour_cube()).clip(_LEAST), 8.0
    return _closeness(colour_cube(), to_lab(parse_hex(code)), exact).clip(_LEAST), 0.5


def tone_score(tone: Tone) -> Callable[[Pictures], Floats]:
    """Builds the score for a tone word such as "warm"."""

    def score(pictures: Pictures) -> Floats:
        return np.asarray(tone.fit(pictures.palette_mean(_measured(tone))) + TONE_HEAD_START)

    return score


@cache
def _measured(tone: Tone) -> Floats:
    return tone.measure(colour_cube())


def _greyness(lab: Floats) -> Floats:
    """How grey each colour is, from 0 to 1, at any lightness."""
    return np.asarray(np.exp(-np.square(lab[..., 1:] / _TINT).sum(axis=-1)), dtype=np.float32)


def _closeness(lab: Floats, target: Floats, exact: bool) -> Floats:
    """How near each colour is to the target, from 0 to 1.

    "Blue" takes in lighter, darker and duller blues; a hex code hardly does.
    """
    chroma, wanted = np.hypot(lab[..., 1], lab[..., 2]), float(np.hypot(*target[1:]))
    lightness = (lab[..., 0] - target[0]) / (12 if exact else 26 if wanted > _GREY_CHROMA else 16)
    vividness = np.log((chroma + 6) / (wanted + 6)) / (0.4 if exact else 0.65)
    # 1 - cos of the angle between the hues, which means nothing for greys.
    turn = 1 - lab[..., 1:] @ target[1:] / np.maximum(chroma * wanted, 1e-6)
    hue = turn / (0.06 if exact else 0.14) * min(1, wanted / (2 * _GREY_CHROMA)) ** 2
    return np.asarray(np.exp(-(lightness**2 + vividness**2) / 2 - hue), dtype=np.float32)
