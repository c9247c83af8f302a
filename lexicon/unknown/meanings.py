"""The mood of a word outside the lexicon, from its embedding and its characters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from lexicon.mood import AROUSAL, LIMIT, PLEASURE, WEIGHTS, Floats, Mood
from lexicon.query import Sense
from lexicon.script import is_chinese
from lexicon.vocabulary.glossary import TABLES
from lexicon.vocabulary.lexicon import Lexicon

Encode: TypeAlias = Callable[[Sequence[str]], Floats]

TABLE = TABLES / "meanings.npz"
NEGATING_CHARACTERS = "不无没未非"
NEGATED_CHARACTER = -0.5
STIRRING = 0.25
"""Strong feeling of either sign is arousing, which a linear model cannot learn."""
NEIGHBOURS = 3
CLEAR = 0.5
"""A substitute must share the sign of a pleasure or arousal this large."""
MAX_USER_VECTORS = 256
LEAST_GRASP = 0.25
SHARED_CHARACTER, MOOD_DISTANCE = 0.2, 0.2
"""Their say in the choice of the nearest entries, beside the cosine."""


@dataclass(frozen=True)
class Estimate:
    """A word's predicted mood, and how likely it is to be a mood word."""

    mood: Mood
    moodiness: float
    """About 1 for a word like those in the lexicon, and -1 for the name of a thing."""


@dataclass(frozen=True)
class Table:
    """The regressions' weights and the estimates made in advance.

    Written by tools/meanings.py. A row of outputs is a mood followed by its moodiness.
    """

    rated: dict[str, int]
    ratings: Floats
    characters: dict[str, int]
    beside_model: Floats
    """Outputs by character, to add to those of the embedding."""
    alone: Floats
    """Outputs by character, for use without the model."""
    embedding: Floats
    """Outputs by component of the embedding, then the intercept."""

    @staticmethod
    @cache
    def load() -> "Table":
        with np.load(TABLE) as file:
            return Table(
                rated=_numbered(file["rated"].tobytes()),
                characters=_numbered(file["characters"].tobytes()),
                **{
                    name: file[name].astype(np.float32)
                    for name in ("ratings", "beside_model", "alone", "embedding")
                },
            )


def character_features(word: str) -> Iterator[tuple[str, float]]:
    """Yields a Chinese word's characters, each with its signed weight."""
    sign = 1.0
    for character in word if is_chinese(word) else "":
        yield character, sign / len(word) ** 0.5
        if character in NEGATING_CHARACTERS:
            sign = NEGATED_CHARACTER
        elif len(word) != 3:
            sign = 1.0


class MoodEstimator:
    """Predicts the moods of words, and finds the entries nearest to them."""

    def __init__(self, lexicon: Lexicon, encode: Encode | None) -> None:
        self._lexicon = lexicon
        self._encode = encode

    def warm(self) -> None:
        self.estimate("暖融融")
        self.nearest("暖融融", self._lexicon.moods[0])

    def rated(self, word: str) -> Estimate | None:
        """Returns the estimate made in advance for a common subject or loaded word."""
        table = Table.load()
        return _estimate(table.ratings[table.rated[word]]) if word in table.rated else None

    def in_english(self, word: str) -> Mood:
        """Returns the mood of an English equivalent.

        An equivalent is never exact, so the word's own meaning shades its entries' mood.

        Their silent dimensions stay silent, and a user's values are taken as they are.
        """
        mood = self._lexicon.mood(self._lexicon.senses(word))
        built_in, rated = Lexicon.built_in(), self.rated(word)
        if rated is None or not np.array_equal(mood, built_in.mood(built_in.senses(word))):
            return mood
        shaded = np.where(mood * rated.mood > 0, rated.mood, np.float32(0))
        # A regression pulls towards neutral, so the entries still set the strength.
        gain = np.linalg.norm(mood) / max(float(np.linalg.norm(shaded)), 1e-6)
        return (shaded * np.float32(gain)).clip(-LIMIT, LIMIT)

    def estimate(self, word: str) -> Estimate | None:
        """Predicts a word's mood; None if there is nothing to go by."""
        if self._encode is None or self.rated(word):
            return self.estimate_without_model(word)
        table = Table.load()
        parts = [self._encode([word])[0] @ table.embedding[:-1], table.embedding[-1]]
        return _estimate(np.sum([*_by_character(word, table.beside_model), *parts], axis=0))

    def estimate_without_model(self, word: str) -> Estimate | None:
        """Predicts a word's mood from the tables alone, which is quick."""
        if rated := self.rated(word):
            return rated
        parts = _by_character(word, Table.load().alone)
        return _estimate(np.sum(parts, axis=0)) if parts else None

    def nearest(self, word: str, mood: Mood) -> tuple[Sense, ...]:
        """The entries closest in meaning, among those that agree with the word's mood."""
        moods = self._lexicon.moods
        scores = -MOOD_DISTANCE * np.sqrt(np.square(moods - mood) @ WEIGHTS)
        if self._encode:
            scores += self._vectors @ self._encode([word])[0]
        for character in set(word) - set(NEGATING_CHARACTERS) if is_chinese(word) else ():
            for row, share in self._holders.get(character, {}).items():
                scores[row] += SHARED_CHARACTER * share / len(word) ** 0.5
        scores -= (moods * mood) @ WEIGHTS <= 0
        for axis in (PLEASURE, AROUSAL):
            if abs(mood[axis]) >= CLEAR:
                scores -= moods[:, axis] * mood[axis] <= 0
        scores[[self._lexicon.row(unlisted) for unlisted in self._lexicon.unlisted]] = -np.inf
        rows = np.argsort(-scores, kind="stable")[:NEIGHBOURS]
        shares = np.exp(10 * (scores[rows] - scores[rows[0]]))
        return tuple(
            Sense(self._lexicon.entries[row].word, float(share))
            for row, share in zip(rows, shares / shares.sum(), strict=True)
        )

    def misreads(self, word: str) -> bool:
        """Tells whether the model misses a labelled word's pleasure, and so its neighbours too."""
        rated = self.rated(word)
        if self._encode is None or rated is None or abs(rated.mood[PLEASURE]) < CLEAR / 2:
            return False
        slopes = Table.load().embedding[:, PLEASURE]
        found = self._encode([word])[0] @ slopes[:-1] + slopes[-1]
        return bool(found / rated.mood[PLEASURE] < LEAST_GRASP)

    @cached_property
    def _vectors(self) -> Floats:
        with np.load(TABLE) as file:
            rows, packed = _numbered(file["entries"].tobytes()), file["vectors"].astype(np.float32)
        packed /= np.linalg.norm(packed, axis=1, keepdims=True)
        words = [entry.word for entry in self._lexicon.entries]
        vectors: Floats = packed[[rows.get(word, 0) for word in words]]
        added = [row for row, word in enumerate(words) if word not in rows]
        vectors[added] = 0
        if self._encode and (added := added[:MAX_USER_VECTORS]):
            vectors[added] = self._encode([words[row] for row in added])
        return vectors

    @cached_property
    def _holders(self) -> dict[str, dict[int, float]]:
        """For each character, how much it makes of an entry's word or explanation."""
        holders: dict[str, dict[int, float]] = {}
        for row, entry in enumerate(self._lexicon.entries):
            for text in (entry.explanation, entry.word):
                for character in text:
                    holders.setdefault(character, {})[row] = len(text) ** -0.5
        return holders


def _by_character(word: str, weights: Floats) -> list[Floats]:
    rows = Table.load().characters
    return [
        weights[rows[each]] * amount for each, amount in character_features(word) if each in rows
    ]


def _estimate(outputs: Floats) -> Estimate:
    mood = outputs[:-1].copy()
    mood[AROUSAL] += STIRRING * (abs(mood[PLEASURE]) - 0.5)
    return Estimate(mood.clip(-LIMIT, LIMIT), float(outputs[-1]))


def _numbered(lines: bytes) -> dict[str, int]:
    return {word: row for row, word in enumerate(lines.decode().split("\n"))}
