"""Who rated which picture how, on five points."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.learning.emotion.pairs import Pair, Pairs, PairsSeenBy
from core.store.library import Library
from core.store.schema import EDITORS
from lexicon.errors import Problem

LOWEST, HIGHEST = 1, 5
# Keeps a name in a file from ever being taken for a person's id.
_IMPORTED = "import:"
_PERSON = "person "
_COMMON = f"(by_owner OR rater IN (SELECT CAST(id AS TEXT) FROM ({EDITORS})))"


@dataclass(frozen=True)
class Rating:
    """One rater's value for a picture on a pair."""

    rater: str
    hash: str
    pair: str
    value: float


@dataclass(frozen=True, eq=False)
class Means:
    """Mean ratings as a table of pictures by pairs."""

    digests: list[str]
    pairs: list[str]
    values: NDArray[np.float64]
    """A row for each picture and a column for each pair; NaN where nobody rated."""


class Ratings:
    """Stores five-point ratings.

    Where a `person` is None, the common ratings are meant: those of owners, of imports, and of
    whoever is an editor now.
    """

    def __init__(self, library: Library) -> None:
        self._database = library.database
        self.home = library.folders.home
        self.pairs = Pairs(library.database)

    def pairs_seen_by(self, person: int) -> Pairs:
        """The pairs that someone who is no editor may know of."""
        return PairsSeenBy(self._database, person)

    def version(self) -> object:
        sql = f"SELECT ratings, (SELECT group_concat(id) FROM ({EDITORS})) FROM revisions"
        return self._database.execute(sql).fetchall()

    def rate(self, person: int, digest: str, pair: Pair, value: int | None, *, owner: bool) -> None:
        """Stores a rating. With no value, the picture is skipped and not asked about again."""
        if value is not None and not LOWEST <= value <= HIGHEST:
            raise Problem("bad_rating", low=LOWEST, high=HIGHEST, value=value)
        sql = "INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)"
        self._database.execute(sql, str(person), digest, pair.name, value, owner)

    def given(self, person: int, pair: Pair) -> dict[str, float]:
        """The person's ratings on a pair, by picture, the highest first."""
        sql = """SELECT hash, value FROM ratings WHERE rater = ? AND pair = ? AND value NOT NULL
            ORDER BY value DESC, rowid"""
        return dict(self._database.execute(sql, str(person), pair.name))

    def count_of_others(self, person: int, pair: Pair) -> int:
        """How many ratings on a pair are not this person's."""
        sql = "SELECT count(value) FROM ratings WHERE rater != ? AND pair = ?"
        return int(self._database.value(sql, str(person), pair.name))

    def withdraw(self, person: int, pair: Pair, digest: str | None = None) -> None:
        """Deletes the person's answer for one picture, or all their answers on the pair."""
        sql = "DELETE FROM ratings WHERE rater = ? AND pair = ? AND hash = coalesce(?, hash)"
        self._database.execute(sql, str(person), pair.name, digest)

    def add_imported(self, ratings: Sequence[Rating]) -> None:
        """Stores a file's ratings. An export that comes back home counts nobody twice."""
        self._database.execute_many(
            f"""INSERT OR REPLACE INTO ratings SELECT '{_IMPORTED}' || ?1, ?2, ?3, ?4, 1
            WHERE NOT EXISTS (SELECT 1 FROM ratings WHERE rater = substr(?1, {len(_PERSON) + 1})
                AND ?1 = '{_PERSON}' || rater AND hash = ?2 AND pair = ?3 AND value = ?4
                AND {_COMMON})""",
            [(rating.rater, rating.hash, rating.pair, rating.value) for rating in ratings],
        )

    def imported(self) -> list[Rating]:
        sql = f"""SELECT substr(rater, {len(_IMPORTED) + 1}), hash, pair, value
            FROM ratings WHERE rater GLOB '{_IMPORTED}*'"""
        return [Rating(*row) for row in self._database.execute(sql)]

    def common(self) -> list[Rating]:
        rows = self._database.execute(
            f"""SELECT iif(rater GLOB '{_IMPORTED}*', substr(rater, {len(_IMPORTED) + 1}),
                '{_PERSON}' || rater), hash, pair, value
            FROM ratings WHERE value NOT NULL AND {_COMMON} ORDER BY 1, 3, 2"""
        )
        return [Rating(*row) for row in rows]

    def exist(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM ratings LIMIT 1"))

    def has_enough(self, pair: Pair, person: int | None, count: int) -> bool:
        """Whether this many pictures have a rating on the pair."""
        sql = f"""SELECT DISTINCT hash FROM ratings
            WHERE {_whose(person)} AND pair = ?2 AND value NOT NULL LIMIT ?3"""
        return len(self._database.column(sql, person, pair.name, count)) >= count

    def counts(self, person: int | None) -> dict[str, int]:
        """How many pictures have a rating, by pair."""
        sql = f"""SELECT pair, count(DISTINCT hash) FROM ratings
            WHERE {_whose(person)} AND value NOT NULL GROUP BY pair"""
        return dict(self._database.execute(sql, person))

    def answered(self, person: int, pair: Pair) -> list[str]:
        sql = "SELECT hash FROM ratings WHERE rater = ? AND pair = ?"
        return self._database.column(sql, str(person), pair.name)

    def pictures_in_use(self, person: int, among: Sequence[Pair], *, common: bool) -> list[str]:
        """Those that this person rated on any of these pairs, and the `common` ones if asked."""
        sql = f"""SELECT DISTINCT hash FROM ratings WHERE (rater = ? OR (? AND {_COMMON}))
            AND value NOT NULL AND pair IN (SELECT value FROM json_each(?))"""
        names = json.dumps([pair.name for pair in among])
        return self._database.column(sql, str(person), common, names)

    def means(self, person: int | None, pair: Pair | None = None) -> Means:
        """Averages over raters (the paper's equation 1), for one pair or all."""
        sql = f"""SELECT hash, pair, avg(value) FROM ratings
            WHERE {_whose(person)} AND value NOT NULL AND pair = coalesce(?2, pair)
            GROUP BY hash, pair"""
        cells = self._database.execute(sql, person, pair and pair.name).fetchall()
        digests, rows = np.unique([cell[0] for cell in cells], return_inverse=True)
        pairs, columns = np.unique([cell[1] for cell in cells], return_inverse=True)
        values = np.full((len(digests), len(pairs)), np.nan)
        values[rows, columns] = [cell[2] for cell in cells]
        return Means(digests.tolist(), pairs.tolist(), values)


def _whose(person: int | None) -> str:
    """A condition that takes `person` as its first parameter."""
    return f"?1 IS NULL AND {_COMMON}" if person is None else "rater = CAST(?1 AS TEXT)"
