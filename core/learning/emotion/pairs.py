"""Adjective pairs: the paper's two sets, and an installation's own."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from core.learning.emotion.adjectives import checked_word, provisional_mood
from core.store.database import Database
from lexicon.errors import Problem
from lexicon.query import Language
from lexicon.reader import Reader
from lexicon.script import language_of, normalise
from lexicon.spreadsheet import read_rows

OWN = "own"
MAX_OWN_PAIRS = 60
_BETWEEN_POLES = re.compile(r"\s*(?:[/|–—↔]+|--+|\s-\s|\svs\.?\s)\s*")
_BETWEEN_NAMES = re.compile(r"[;,、=]")


@dataclass(frozen=True)
class Pair:
    """Two opposite adjectives. Each pole has one or more names, such as one in each language."""

    positive: tuple[str, ...]
    """The high end of the scale."""
    negative: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Pair":
        """Reads "airy", "airy / heavy" or "airy, 通透 / heavy, 沉重"."""
        poles = _BETWEEN_POLES.split(normalise(text).strip())
        if len(poles) > 2:
            raise Problem("pair_of_two")
        pair = cls(*(tuple(map(checked_word, _BETWEEN_NAMES.split(pole))) for pole in poles))
        if set(pair.positive) & set(pair.negative):
            raise Problem("pair_same")
        return pair

    @property
    def name(self) -> str:
        return "/".join((*self.positive[:1], *self.negative[:1]))

    @property
    def names(self) -> set[str]:
        """Those of both poles."""
        return {*self.positive, *self.negative}

    @property
    def in_full(self) -> str:
        """The pair with all its names, as `parse` reads it."""
        return " / ".join(", ".join(names) for names in (self.positive, self.negative) if names)

    @property
    def key(self) -> str:
        """An identifier short enough for a button."""
        return sha256(self.name.encode()).hexdigest()[:8]

    def poles(self, language: Language) -> tuple[str, str]:
        """The positive name, then the negative one or nothing."""
        positive, negative = (
            min(names, key=lambda name: language_of(name) != language, default="")
            for names in (self.positive, self.negative)
        )
        return positive, negative

    def label(self, language: Language) -> str:
        return " / ".join(filter(None, self.poles(language)))

    def reversed(self) -> "Pair":
        return Pair(self.negative, self.positive)

    def covers(self, written: "Pair") -> bool:
        """Whether `written` names this pair, the same way round."""
        if written.negative and set(written.negative).isdisjoint(self.negative):
            return False
        return not set(written.positive).isdisjoint(self.positive)


class AmbiguousPair(Problem):
    """One adjective is in several pairs."""


class TooManyPairs(Problem):
    """The home has as many pairs of its own as it may."""


@cache
def presets() -> dict[str, list[Pair]]:
    """The built-in pairs, by set."""
    sets: dict[str, list[Pair]] = {}
    for row in read_rows(Path(__file__).with_name("presets.csv"), ("set",)):
        sets.setdefault(row["set"], []).append(_stored(row["positive"], row["negative"]))
    return sets


class Pairs:
    """Stores an installation's own pairs, and finds them among the presets."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def own(self) -> list[Pair]:
        rows = self._database.execute(
            "SELECT positive, negative FROM adjective_pairs ORDER BY rowid"
        )
        return [_stored(*row) for row in rows]

    def sets(self) -> dict[str, list[Pair]]:
        own = self.own()
        return ({OWN: own} if own else {}) | presets()

    def by_name(self) -> dict[str, Pair]:
        pairs: dict[str, Pair] = {}
        for members in self.sets().values():
            for pair in members:
                pairs.setdefault(pair.name, pair)
        return pairs

    def by_key(self, key: str) -> Pair | None:
        return next((pair for pair in self.by_name().values() if pair.key == key), None)

    def read(self, text: str) -> Pair:
        """As `Pair.parse`, but a hyphen between the poles of a known pair divides them too."""
        written = Pair.parse(text)
        first, hyphen, second = written.name.partition("-")
        divided = Pair((first,), (second,))
        return divided if hyphen and _meant(divided, self.by_name().values()) else written

    def find(self, written: Pair) -> Pair | None:
        """The known pair that is meant, either way round. Own pairs come before presets."""
        for pairs in (self.own(), self.by_name().values()):
            found = _meant(written, pairs)
            if len(found) > 1:
                names = [pair.name for pair in found]
                raise AmbiguousPair(
                    "pair_ambiguous", name=written.name, some=names[:-1], last=names[-1]
                )
            if found:
                return found[0]
        return None

    def add(self, written: Pair, reader: Reader) -> Pair:
        """Adds a pair. One that is already known keeps its name, direction and ratings."""
        pair = written
        if known := self.find(written):
            extra = written if known.covers(written) else written.reversed()
            pair = Pair(
                tuple(dict.fromkeys(known.positive + extra.positive)),
                tuple(dict.fromkeys(known.negative + extra.negative)),
            )
        own = {pair.name for pair in self.own()}
        if len(own | {pair.name}) > MAX_OWN_PAIRS:
            raise TooManyPairs("too_many_pairs", limit=MAX_OWN_PAIRS)
        earlier = self.new_words()
        moods = {
            word: earlier.get(word) or provisional_mood(word, reader)
            for word in pair.positive + pair.negative
        }
        self._database.execute(
            """INSERT INTO adjective_pairs VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (name) DO UPDATE SET positive = ?2, negative = ?3, new_words = ?4""",
            pair.name,
            ";".join(pair.positive),
            ";".join(pair.negative),
            json.dumps({word: mood for word, mood in moods.items() if mood}),
        )
        return pair

    def remove(self, pair: Pair, *, with_ratings: bool) -> int:
        """Deletes a pair. Returns the number of ratings that went with it."""
        with self._database.transaction():
            count = self._database.value(
                "SELECT count(value) FROM ratings WHERE pair = ?", pair.name
            )
            if count and not with_ratings:
                raise Problem("pair_has_ratings", name=pair.name, count=count)
            self._database.execute("DELETE FROM adjective_pairs WHERE name = ?", pair.name)
            self._database.execute("DELETE FROM ratings WHERE pair = ?", pair.name)
        return int(count)

    def new_words(self, where: Callable[[Pair], object] = bool) -> dict[str, tuple[int, ...]]:
        """The adjectives that a search could not read without an entry, with a mood for each."""
        sql = "SELECT positive, negative, new_words FROM adjective_pairs WHERE new_words != '{}'"
        return {
            word: tuple(mood)
            for positive, negative, text in self._database.execute(sql).fetchall()
            if where(_stored(positive, negative))
            for word, mood in json.loads(text).items()
        }


class PairsSeenBy(Pairs):
    """The pairs that a non-editor may see: the presets, and own pairs that they have rated."""

    def __init__(self, database: Database, person: int) -> None:
        super().__init__(database)
        self._person = person

    def own(self) -> list[Pair]:
        sql = "SELECT DISTINCT pair FROM ratings WHERE rater = ?"
        rated = set(self._database.column(sql, str(self._person)))
        # An editor may have given a preset further names.
        rated -= {pair.name for pairs in presets().values() for pair in pairs}
        return [pair for pair in super().own() if pair.name in rated]


def _meant(written: Pair, pairs: Iterable[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.covers(written) or pair.reversed().covers(written)]


def _stored(positive: str, negative: str) -> Pair:
    return Pair(tuple(positive.split(";")), tuple(filter(None, negative.split(";"))))
