"""Votes as facts: who, which picture, which words, when. Their meaning is derived on reading."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass

from core.library.database import Database

CHOICE = 0.3
"""The worth of picking an inline result, where a vote is 1 or -1."""
TOP_PLACES = 3
LATEST_QUERIES = 2000
LATEST_VOTES = 5000
VOTES_A_PERSON = 200


@dataclass(frozen=True)
class Vote:
    person: int
    hash: str
    query: str
    value: float


@dataclass(frozen=True)
class Tally:
    yes: int
    no: int

    @property
    def share(self) -> float | None:
        return self.yes / (self.yes + self.no) if self.yes or self.no else None


_TALLY = "total(value = 1), total(value = -1)"


class Votes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def toggle(self, person: int, digest: str, query: str, value: int, place: int | None) -> int:
        """The same vote again takes it back. Returns what now stands: 1, -1 or 0."""
        key = person, digest, query.casefold()
        with self._database.transaction():
            standing = self._database.value(
                "DELETE FROM votes WHERE person = ? AND hash = ? AND query = ? RETURNING value",
                *key,
            )
            if standing == value:
                return 0
            sql = "INSERT INTO votes VALUES (?, ?, ?, ?, ?, ?)"
            self._database.execute(sql, *key, value, place, time.time())
        return value

    def note_choice(self, person: int, digest: str, query: str) -> None:
        sql = "INSERT OR IGNORE INTO votes VALUES (?, ?, ?, ?, NULL, ?)"
        self._database.execute(sql, person, digest, query.casefold(), CHOICE, time.time())

    def queries(self) -> list[str]:
        """Each person's latest, taken in turns, so that a busy voter crowds nobody out."""
        return self._database.column(
            """SELECT query FROM (
                SELECT query,
                    row_number() OVER (PARTITION BY person ORDER BY max(time) DESC) AS turn
                FROM votes GROUP BY person, query
            ) GROUP BY query ORDER BY min(turn) LIMIT ?""",
            LATEST_QUERIES,
        )

    def on(self, queries: Collection[str]) -> list[Vote]:
        """Each person's latest, newest first."""
        rows = self._database.execute(
            """SELECT person, hash, query, value FROM (
                SELECT *, row_number() OVER (PARTITION BY person ORDER BY time DESC) AS turn
                FROM votes WHERE query IN (SELECT value FROM json_each(?))
            ) WHERE turn <= ? ORDER BY turn LIMIT ?""",
            json.dumps(list(queries)),
            VOTES_A_PERSON,
            LATEST_VOTES,
        )
        return [Vote(*row) for row in rows]

    def standing(self, person: int, query: str) -> dict[str, float]:
        """By picture."""
        sql = "SELECT hash, value FROM votes WHERE person = ? AND query = ?"
        return dict(self._database.execute(sql, person, query.casefold()))

    def tally(self, *, top_only: bool = False) -> Tally:
        sql = f"SELECT {_TALLY} FROM votes WHERE NOT ? OR place <= ?"
        return Tally(*map(int, self._database.execute(sql, top_only, TOP_PLACES).fetchone()))

    def worst_served(self, count: int) -> dict[str, Tally]:
        """The smoothing keeps a query with one stray vote from leading."""
        rows = self._database.execute(
            f"""SELECT query, {_TALLY} FROM votes GROUP BY query HAVING total(value = -1)
            ORDER BY (total(value = 1) + 1) / (total(abs(value) = 1) + 2) LIMIT ?""",
            count,
        )
        return {query: Tally(int(yes), int(no)) for query, yes, no in rows}
