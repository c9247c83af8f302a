"""A picture's own mood, and the words for it."""

import zlib
from functools import cache

import numpy as np

from core.analysis.colour.predictor import COLOUR_MODEL, shipped_model
from core.analysis.colour.scale import scale
from core.analysis.pictures import Pictures, Rows
from core.models.directions import TABLE_FILE, shipped_table
from lexicon.mood import AROUSAL, DIMENSIONS, LIMIT, Mood, similarity
from lexicon.vocabulary import Lexicon

# Raise it when a change here changes the values: stored ones are then refreshed.
REVISION = 1
# The blend of moods was chosen on the rated sets (benchmarks.ranking).
_TEMPERATURE = 0.04
# A mean over many words is timid.
_STRETCH = 1.8
_ATTENTION = DIMENSIONS.index("attention")
# For naming a mood; chosen by eye. The last two are cosines between words.
_LIKE_MOOD = 0.3
_SYNONYMS = 0.8
_OPPOSITES = 0.0


@cache
def profiler() -> str:
    """Names all that stored moods depend on."""
    return f"{REVISION}/{COLOUR_MODEL}/{zlib.crc32(TABLE_FILE.read_bytes()):08x}"


def fill_in_moods(pictures: Pictures) -> None:
    """Predicts the pictures' moods and writes them into their features.

    With an embedding, the mood is the mean of all words' moods, by how well each fits.
    """
    features = pictures.features
    features["colour_mood"] = shipped_model().moods(pictures.lab, pictures.shares)
    if pictures.embedded:
        fits = pictures.vectors @ shipped_table().own.T
        weights, evoked = np.exp(fits / _TEMPERATURE), _evoked_moods()
        usual = evoked.mean(axis=0)
        moods = weights @ evoked / weights.sum(axis=1, keepdims=True)
        features["mood"] = np.clip(usual + _STRETCH * (moods - usual), -LIMIT, LIMIT)
        features["moodiness"] = fits.std(axis=1)


@cache
def _evoked_moods() -> Mood:
    """The words' moods, adjusted to what a picture of each evokes.

    A picture stirs its viewer by being active, but also by being striking or deeply felt.
    """
    moods = shipped_table().moods.copy()
    extra = moods[:, _ATTENTION] + 2 * np.linalg.norm(moods, axis=1)
    moods[:, AROUSAL] = 0.55 * (moods[:, AROUSAL] + extra - extra.mean())
    return moods


def nearest_words(pictures: Pictures, lexicon: Lexicon, count: int) -> list[str]:
    """Headwords for the pictures taken together, no two the same or at odds."""
    table = shipped_table()
    rows = _describing_rows()
    moods = lexicon.moods[[lexicon.row(word) for word in table.words[rows].tolist()]]
    fits = similarity(moods, pictures.moods.mean(axis=0))
    if pictures.embedded:
        fits = _LIKE_MOOD * fits + table.own[rows] @ pictures.vectors.mean(axis=0)
    chosen: dict[str, int] = {}
    for row in rows[np.argsort(-fits)]:
        cosines = table.own[list(chosen.values())] @ table.own[row]
        if ((cosines < _SYNONYMS) & (cosines > _OPPOSITES)).all():
            chosen.setdefault(lexicon.name(str(table.words[row]), "en"), row)
        if len(chosen) == count:
            break
    return [str(table.words[row]) for row in chosen.values()]


@cache
def _describing_rows() -> Rows:
    """The table's rows for the colour scale's words, which are everyday enough for a picture."""
    return np.array([shipped_table().rows[word] for word in scale()])
