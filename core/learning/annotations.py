"""People's own values for lexicon words (Wang et al., 2011, section IV.C)."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from statistics import fmean

import numpy as np

from core.learning.emotion.adjectives import (
    annotatable,
    can_annotate,
    checked_word,
    is_word,
    spelt,
    translation,
    usual_spelling,
)
from core.learning.emotion.pairs import Pair, Pairs
from core.store.database import Database
from core.store.schema import EDITORS
from lexicon.errors import Problem
from lexicon.mood import DIMENSIONS, LIMIT
from lexicon.parse.grammar import MARKERS
from lexicon.query import Query, Via
from lexicon.reader import STARTERS
from lexicon.vocabulary.entries import Entry, format_entries
from lexicon.vocabulary.lexicon import Lexicon

MAX_MISSING_PER_PERSON = 500
MIN_OTHER_SEARCHERS = 3
"""A word that fewer people searched for is likely private, and would point to one of them."""


@dataclass(frozen=True)
class Agreement:
    """How far people agree on one dimension, over the words that several annotated."""

    same: float
    """The share of pairs of answers that are equal."""
    within_one: float
    alpha: float | None
    """Krippendorff's, for interval data. None where every answer is the same."""


class Annotations:
    """Stores people's moods for words. Those of owners and of current editors count."""

    def __init__(self, database: Database, is_taught: Callable[[Pair], object] = bool) -> None:
        """An own pair's new adjectives join the lexicon only while `is_taught` holds for it."""
        self._database = database
        self._pairs = Pairs(database)
        # Every reading asks for these, and they change only with the revision that is passed.
        self._taught = lru_cache(1)(lambda _: self._pairs.new_words(is_taught))

    def version(self) -> object:
        sql = f"SELECT annotations, (SELECT group_concat(id) FROM ({EDITORS})) FROM revisions"
        return self._database.execute(sql).fetchall(), self._taught_words()

    def _taught_words(self) -> dict[str, tuple[int, ...]]:
        sql = f"""SELECT ratings, (SELECT group_concat(id) FROM ({EDITORS})),
            (SELECT group_concat(new_words) FROM adjective_pairs) FROM revisions"""
        return self._taught(tuple(self._database.execute(sql).fetchall()))

    def entries(self, lexicon: Lexicon) -> Sequence[Entry]:
        """The annotated words, their translations, and taught adjectives that the lexicon lacks."""
        taught = self._taught_words()
        moods = {word: mood for word, mood in taught.items() if word not in lexicon}
        annotated = self.answers()
        for word, answers in annotated.items():
            senses = lexicon.senses(word)
            earlier = lexicon.mood(senses).tolist() if senses else [0] * len(DIMENSIONS)
            moods[word] = tuple(map(most_frequent, zip(*answers, strict=True), earlier))
            if (other := translation(word)) and other not in annotated:
                moods[other] = moods[word]
        # A words.csv may list another spelling as an entry of its own.
        for entry in lexicon.entries if annotated else ():
            if entry.word.isascii() and (usual := usual_spelling(entry.word)) in annotated:
                moods[entry.word] = moods[usual]
        return [Entry(word, "", mood) for word, mood in moods.items()]

    def answers(self) -> dict[str, list[list[int]]]:
        """For each word, each person's seven values."""
        answers: dict[str, dict[int, list[int]]] = {}
        for person, word, mood in self._database.execute(
            f"""SELECT person, word, mood FROM annotations
            WHERE mood NOT NULL AND (by_owner OR person IN ({EDITORS})) ORDER BY rowid"""
        ):
            # Earlier releases stored any word, as it was typed.
            if can_annotate(word):
                answers.setdefault(usual_spelling(word), {})[person] = json.loads(mood)
        return {word: list(answers[word].values()) for word in sorted(answers)}

    def given(self, person: int) -> dict[str, list[int]]:
        """The person's own answers, the latest first."""
        sql = """SELECT word, mood FROM annotations WHERE person = ? AND mood NOT NULL
            ORDER BY rowid DESC"""
        return {word: json.loads(mood) for word, mood in self._database.execute(sql, person)}

    def annotate(self, person: int, word: str, mood: Sequence[int], *, owner: bool) -> str:
        """Stores or replaces the person's answer. Returns the word in its usual spelling."""
        if len(mood) != len(DIMENSIONS) or any(abs(value) > LIMIT for value in mood):
            raise Problem("bad_annotation", count=len(DIMENSIONS), limit=LIMIT)
        word = annotatable(word)
        sql = "INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?)"
        self._database.execute(sql, person, word, json.dumps(list(mood)), owner)
        return word

    def withdraw(self, person: int, word: str) -> None:
        """Deletes the person's answer for a word, as `given` spells it."""
        sql = "DELETE FROM annotations WHERE person = ? AND word = ?"
        self._database.execute(sql, person, word)

    def skip(self, person: int, word: str) -> None:
        """Stops offering the word to this person. An earlier answer of theirs stays."""
        sql = "INSERT OR IGNORE INTO annotations VALUES (?, ?, NULL, 0)"
        self._database.execute(sql, person, checked_word(word))

    def note_missing(self, person: int, query: Query) -> None:
        """Records words that were only guessed at, or a lone word that meant nothing."""
        words = {spelt(term.text) for term in query.terms if term.via is Via.SIMILAR}
        if not query.terms and len(query.text.split()) == 1:
            words.add(spelt(query.text))
        for word in filter(is_word, words - MARKERS.keys()):
            self._database.execute(
                """INSERT INTO missing_words SELECT ?1, ?2, 1
                WHERE (SELECT count(*) FROM missing_words WHERE person = ?1 AND word != ?2) < ?3
                ON CONFLICT (person, word) DO UPDATE SET count = count + 1""",
                person,
                word,
                MAX_MISSING_PER_PERSON,
            )

    def missing(self, person: int, lexicon: Lexicon) -> dict[str, int]:
        """Counts searches for unknown words: the person's own, and those that many wanted."""
        rows = self._database.execute(
            """WITH words AS (
                SELECT word, count(*) AS people, sum(count) AS searches,
                    sum(person != ?1) >= ?2 AS is_common, sum(iif(person = ?1, count, 0)) AS own
                FROM missing_words GROUP BY word)
            SELECT word, iif(is_common, searches, own) FROM words WHERE is_common OR own
            ORDER BY is_common * people DESC, 2 DESC, word""",
            person,
            MIN_OTHER_SEARCHERS,
        )
        return {word: count for word, count in rows if word not in lexicon}

    def next_word(self, person: int, lexicon: Lexicon) -> str | None:
        """Picks a missing word, or one that wants a second opinion, or any of the lexicon."""
        done = set(self._database.column("SELECT word FROM annotations WHERE person = ?", person))
        answers = self.answers()
        words = chain(
            self.missing(person, lexicon),
            self._pairs.new_words(),
            sorted(answers, key=lambda word: len(answers[word])),
            (word for word in STARTERS if word in lexicon),
            (entry.word for entry in lexicon.entries),
        )
        done |= set(map(usual_spelling, done))
        fresh = (word for word in words if word not in done and usual_spelling(word) not in done)
        return next(filter(can_annotate, fresh), None)

    def agreement(self) -> tuple[int, dict[str, Agreement]]:
        """The number of words that two or more people annotated, and their agreement."""
        shared = [np.array(answers) for answers in self.answers().values() if len(answers) > 1]
        return len(shared), {
            name: agreement_of([answers[:, column].tolist() for answers in shared])
            for column, name in enumerate(DIMENSIONS if shared else ())
        }

    def export(self, lexicon: Lexicon) -> str:
        """The annotated words of the lexicon in use, as a words.csv."""
        annotated = self.answers()
        return format_entries(entry for entry in lexicon.entries if entry.word in annotated)


def most_frequent(answers: Sequence[int], earlier: float) -> int:
    """The commonest answer.

    A tie goes to the value nearest the mean answer, then nearest the `earlier` value, then nearest
    0, then to the lower.
    """
    counts, total = Counter(answers), sum(answers)
    return min(
        counts,
        key=lambda value: (
            -counts[value],
            abs(value * len(answers) - total),
            abs(value - earlier),
            abs(value),
            value,
        ),
    )


def agreement_of(words: Sequence[Sequence[int]]) -> Agreement:
    """Measures agreement from two or more answers for each word."""
    gaps = [abs(a - b) for answers in words for a, b in combinations(answers, 2)]
    everything = list(chain.from_iterable(words))
    within = sum(len(answers) * np.var(answers, ddof=1) for answers in words) / len(everything)
    overall = np.var(everything, ddof=1)
    return Agreement(
        fmean(gap == 0 for gap in gaps),
        fmean(gap <= 1 for gap in gaps),
        float(1 - within / overall) if overall else None,
    )
