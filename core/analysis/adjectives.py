"""Chooses the adjectives that describe a picture."""

from functools import cache
from pathlib import Path

import numpy as np

from core.analysis.pictures import Pictures, Rows
from core.models.anchors import shipped_anchors
from core.models.directions import shipped_table
from lexicon.mood import AROUSAL, LIMIT, PLEASURE, Floats, similarity
from lexicon.vocabulary.lexicon import Lexicon

# All were chosen by eye on the gallery; `benchmarks.teaching` counts how often each word is used.
_LIKE_MOOD = 0.15
_ORDINARY = 0.3
"""How much of what a word has in common with any ordinary scene is taken off."""
# Cosines between words.
_SYNONYMS = 0.8
_OPPOSITES = 0.0
# In a library, a word is held back until it is the best fit for at most this share of it.
_MOST_USED = 0.01
_TEMPERATURE = 0.012
_BALANCING_STEPS = 40
_FULLY_BALANCED = 200
"""Pictures. Fewer say little about which words are too common to be telling."""


@cache
def adjectives() -> list[str]:
    """The headwords that can describe a picture: adjectives in both languages, model-chosen."""
    return Path(__file__).with_suffix(".txt").read_text("utf-8").split()


def overuse(library: Pictures) -> Floats:
    """For each adjective, a penalty that keeps it from describing much of this library."""
    penalties = np.zeros(len(adjectives()), np.float32)
    if not (len(library) and library.embedded):
        return penalties
    fits = _fits(library.vectors, library.moods, shipped_table().moods[_rows()])
    odds = np.exp((fits - fits.max(axis=1, keepdims=True)).astype(float) / _TEMPERATURE)
    kept = np.ones(len(penalties))
    for _ in range(_BALANCING_STEPS):  # Sinkhorn's scaling, with a cap in place of equal shares.
        shares = (1 / (odds @ kept)) @ odds / len(library)
        kept = _MOST_USED / np.maximum(shares, _MOST_USED)
    penalties -= _TEMPERATURE * np.log(kept) * min(1, len(library) / _FULLY_BALANCED)
    return penalties


def nearest_words(
    pictures: Pictures, lexicon: Lexicon, count: int, penalties: Floats | float = 0
) -> list[str]:
    """Headwords for the pictures taken together, no two the same or at odds."""
    words, directions = adjectives(), shipped_table().own[_rows()]
    moods = lexicon.moods[list(map(lexicon.row, words))]
    together = (each.mean(axis=0, keepdims=True) for each in (pictures.vectors, pictures.moods))
    vector, mood = together
    feelings = moods[:, [PLEASURE, AROUSAL]]
    chosen: dict[str, int] = {}
    for row in np.argsort(penalties - _fits(vector, mood, moods)[0]):
        others = list(chosen.values())
        cosines, gaps = directions[others] @ directions[row], abs(feelings[others] - feelings[row])
        if ((cosines < _SYNONYMS) & (cosines > _OPPOSITES)).all() and (gaps <= LIMIT).all():
            chosen.setdefault(lexicon.name(words[row], "en"), row)
        if len(chosen) == count:
            break
    return [words[row] for row in chosen.values()]


def _fits(vectors: Floats, moods: Floats, word_moods: Floats) -> Floats:
    """How well each adjective fits each picture, shaped (picture, word)."""
    fits = similarity(word_moods, moods[:, np.newaxis])
    if not vectors.shape[1]:
        return fits
    unusual = vectors - _ORDINARY * shipped_anchors().ordinary
    return np.asarray(_LIKE_MOOD * fits + unusual @ shipped_table().own[_rows()].T)


@cache
def _rows() -> Rows:
    return np.array([shipped_table().rows[word] for word in adjectives()])
