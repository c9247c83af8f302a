"""The entries, indexed by their Chinese and English words."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from lexicon.mood import DIMENSIONS, Mood
from lexicon.query import Language, Sense
from lexicon.script import is_chinese, normalise
from lexicon.vocabulary.entries import Entry, read_built_in_entries

MAX_SENSES = 4
# An entry's share of an English word halves with each place that the word stands further back.
SHARE_BY_PLACE = 0.5


class Lexicon:
    """A set of entries, looked up by headword or English equivalent."""

    def __init__(self, entries: Iterable[Entry], unlisted: frozenset[str] = frozenset()) -> None:
        self.entries = tuple(entries)
        self.unlisted = unlisted
        """Headwords that are understood but never volunteered, since they may be private."""
        moods = np.array([entry.mood for entry in self.entries], dtype=np.float32)
        self.moods: Mood = moods.reshape(-1, len(DIMENSIONS))
        self.moods.flags.writeable = False
        self._rows = {entry.word: row for row, entry in enumerate(self.entries)}

    @staticmethod
    @cache
    def built_in() -> "Lexicon":
        return Lexicon(read_built_in_entries())

    def overridden(self, entries: Iterable[Entry], *, listed: bool = True) -> "Lexicon":
        """Returns a lexicon with these entries added or replaced.

        Known words keep their rows, and new words follow them.
        """
        merged = {entry.word: entry for entry in self.entries}
        for entry in entries:
            merged[entry.word] = self._completed(entry)
        new = () if listed else (word for word in merged if word not in self)
        return Lexicon(merged.values(), self.unlisted.union(new))

    def row(self, word: str) -> int:
        """Returns the row of a headword, such as `Sense.word`."""
        return self._rows[word]

    def senses(self, word: str) -> tuple[Sense, ...]:
        """Returns the entries that a word stands for, largest share first."""
        if word not in self:
            word = normalise(word).strip()
        if word in self._rows:
            return (Sense(word, 1.0),)
        places = sorted(self._places.get(word, ()))[:MAX_SENSES]
        total = sum(SHARE_BY_PLACE**place for place, _ in places)
        return tuple(
            Sense(self.entries[row].word, SHARE_BY_PLACE**place / total) for place, row in places
        )

    def mood(self, senses: Sequence[Sense]) -> Mood:
        """Returns the mean mood of the senses, weighted by share."""
        shares = np.array([sense.share for sense in senses], dtype=np.float32)
        return shares @ self.moods[[self._rows[sense.word] for sense in senses]]

    def name(self, word: str, language: Language) -> str:
        """Returns a headword as it is shown in a language."""
        english = self.entries[self._rows[word]].english
        return english[0] if language == "en" and english and is_chinese(word) else word

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Words that start with the prefix: itself, then those that most entries lead with."""
        prefix = normalise(prefix).strip()
        if not prefix:
            return []
        start = bisect_left(self.words, prefix)
        found = self.words[start : bisect_left(self.words, prefix + "\U0010ffff", start)]
        found = [word for word in found if word == prefix or word not in self.unlisted]
        return sorted(found, key=lambda word: (word != prefix, self._rarity(word)))[:limit]

    def __contains__(self, word: str) -> bool:
        """Tells whether a word in normal spelling is listed."""
        return word in self._rows or (not is_chinese(word) and word in self._places)

    @cached_property
    def words(self) -> list[str]:
        """Every headword and English equivalent, sorted."""
        return sorted({*self._rows, *self._places})

    @cached_property
    def _places(self) -> Mapping[str, list[tuple[int, int]]]:
        """For each English word, its place in an entry's list and that entry's row."""
        places: dict[str, list[tuple[int, int]]] = {}
        for row, entry in enumerate(self.entries):
            for place, word in enumerate(entry.english):
                places.setdefault(word, []).append((place, row))
        return places

    def _rarity(self, word: str) -> tuple[float, int, int]:
        use = sum(SHARE_BY_PLACE**place for place, _ in self._places.get(word, ()))
        return -use, len(word), self._rows.get(word, 0)

    def _completed(self, entry: Entry) -> Entry:
        if not is_chinese(entry.word) and not entry.english:
            entry = replace(entry, english=(entry.word,))
        senses = self.senses(entry.word)
        if not senses:
            return entry
        known = self.entries[self._rows[senses[0].word]]
        return replace(
            entry,
            pos=entry.pos or known.pos,
            english=entry.english or known.english,
            explanation=entry.explanation or known.explanation,
            sentence=entry.sentence or known.sentence,
            cues=entry.cues or known.cues,
        )
