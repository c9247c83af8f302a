"""Which words of the colour scale a query is about."""

import re
from collections import Counter
from functools import cache
from math import log

import numpy as np

from core.analysis.colour.scale import scale
from lexicon.mood import WEIGHTS, Floats, Mood
from lexicon.query import Query, Term
from lexicon.vocabulary.entries import Entry
from lexicon.vocabulary.lexicon import Lexicon

# All chosen by eye.
_MOOD_WIDTH = 0.6
_UNSTRESSED = 0.4
"""How much a dimension still counts when the query says nothing about it."""
_SAME_WORD = 8.0
_SHARED_ENGLISH = 3.0
_SHARED_CUES = 10.0
_BY_PLACE = 0.7


def word_scores(query: Query, lexicon: Lexicon) -> Floats:
    """Log-odds of the scale's words, with a row for each mood word asked for, strongest first.

    A query that only keeps away from moods has one row, and a query without a mood has none.
    """
    words = _scale_words()
    if query.mood is None:
        return np.zeros((0, len(words.moods)), dtype=np.float32)
    terms = sorted((term for term in query.terms if term.senses), key=lambda term: -term.weight)
    wanted = [words.relatedness(term, lexicon) for term in terms if term.weight > 0]
    avoided = sum(words.relatedness(term, lexicon) for term in terms if term.weight < 0)
    return np.atleast_2d(mood_fit(words.moods, query) - avoided + np.array(wanted or np.float32(0)))


def mood_fit(moods: Mood, query: Query) -> Floats:
    """Scores moods against the query's: 0 if equal, and lowest where the query is emphatic."""
    if query.mood is None:
        return np.zeros(len(moods), dtype=np.float32)
    weights = WEIGHTS * (_UNSTRESSED + (1 - _UNSTRESSED) * query.emphasis)
    fit: Floats = -np.square(moods - query.mood) @ weights / (weights.sum() * _MOOD_WIDTH)
    return fit


class _ScaleWords:
    def __init__(self, entries: list[Entry]) -> None:
        self.moods = np.array([entry.mood for entry in entries], dtype=np.float32)
        self._rows = {entry.word: row for row, entry in enumerate(entries)}
        self._english = [_english(entry) for entry in entries]
        uses = Counter(token for entry in entries for token in _cue_tokens(entry))
        self._rarity = {token: log(len(entries) / count) for token, count in uses.items()}
        self._cues = [self._cue_weights(entry) for entry in entries]

    def relatedness(self, term: Term, lexicon: Lexicon) -> Floats:
        """Scores each word by shared English names and cues, which tell "snowy" from "quiet"."""
        total = np.zeros(len(self.moods), dtype=np.float32)
        for sense in term.senses:
            entry = lexicon.entries[lexicon.row(sense.word)]
            english = np.minimum(_overlaps(self._english, _english(entry)), 1)
            cues = _overlaps(self._cues, self._cue_weights(entry))
            total += sense.share * (_SHARED_ENGLISH * english + _SHARED_CUES * cues)
            if sense.word in self._rows:
                total[self._rows[sense.word]] += sense.share * _SAME_WORD
        return total

    def _cue_weights(self, entry: Entry) -> dict[str, float]:
        """Weighs cue tokens by rarity, to unit length so that an overlap is a cosine."""
        weights = {token: self._rarity.get(token, 0) for token in _cue_tokens(entry)}
        length = sum(weight**2 for weight in weights.values()) ** 0.5 or 1
        return {token: weight / length for token, weight in weights.items()}


def _overlaps(documents: list[dict[str, float]], query: dict[str, float]) -> Floats:
    """The dot product of the query with each document."""
    products = (sum(query[t] * each[t] for t in query if t in each) for each in documents)
    return np.fromiter(products, np.float32)


@cache
def _scale_words() -> _ScaleWords:
    """The scale's words as they were composed for, whatever a user's own lexicon says."""
    lexicon = Lexicon.built_in()
    return _ScaleWords([lexicon.entries[lexicon.row(word)] for word in scale()])


def _english(entry: Entry) -> dict[str, float]:
    return {word: _BY_PLACE**place for place, word in enumerate(entry.english)}


def _cue_tokens(entry: Entry) -> list[str]:
    """The words of an entry's cues, cut to five letters so that "flower" meets "flowers"."""
    text = " ".join(entry.cues + entry.english).lower()
    return sorted(set(re.findall(r"\b[a-z]{3,5}", text)))
