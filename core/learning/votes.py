"""Votes as facts: who, which picture, which words, when. Their meaning is derived on reading."""

import json
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, TypeVar

from core.store.database import Database
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import length_of

T = TypeVar("T")

EXAMPLES_MARK = "\t"
"""Starts the query of a look-alike search, before its examples' hash. No typed step has one."""
CHOICE = 0.3
"""The worth of picking an inline result, where a vote is 1 or -1."""
TOP_PLACES = 3
VOTES_A_PERSON = 200

# These bound what other people's votes add to a search, however many and long they are. Set so
# that the worst case of `benchmarks.exhaustion` adds some tens of milliseconds.
LATEST_VOTERS = 200
QUERIES_A_VOTER = 200
LONGEST_SHARED_QUERY = 200
"""Characters. A vote on a longer search counts for the voter alone."""
CHARACTERS_READ = 12_000
VOTERS_HEARD = 30
VOTES_HEARD = 1000
_CHECKPOINTS = 4096


@dataclass(frozen=True)
class StoredVote:
    """One person's verdict on a picture for a query."""

    person: int
    hash: str
    query: str
    value: float


@dataclass(frozen=True)
class Tally:
    """Counts of votes for and against."""

    yes: int
    no: int

    @property
    def share(self) -> float | None:
        return self.yes / (self.yes + self.no) if self.yes or self.no else None


_OWN_ON = "person = ? AND +query IN (SELECT value FROM json_each(?))"
_TALLY = "total(value = 1), total(value = -1)"


class Votes:
    """Stores votes, and reads back a bounded number of them for a search."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest = _RecentVotes(database)

    def toggle(
        self,
        person: int,
        digest: str,
        query: str,
        value: int,
        place: int | None,
        alike: Collection[str] = (),
    ) -> int:
        """Casts a vote, or takes the same one back. Returns what now stands: 1, -1 or 0.

        A vote on one of the queries that are `alike` is the same vote.
        """
        queries = [query.casefold(), *alike]
        with self._database.transaction():
            standing = self.standing(person, queries).get(digest)
            self.withdraw(person, queries, digest)
            if standing == value:
                return 0
            sql = "INSERT INTO votes VALUES (?, ?, ?, ?, ?, ?)"
            self._database.execute(sql, person, digest, queries[0], value, place, time.time())
        return value

    def withdraw(self, person: int, queries: Collection[str], digest: str | None = None) -> None:
        """Deletes the person's votes on these queries, for one picture or all."""
        sql = f"DELETE FROM votes WHERE {_OWN_ON} AND hash = coalesce(?, hash)"
        self._database.execute(sql, person, json.dumps(list(queries)), digest)

    def given(self, person: int) -> dict[str, dict[str, float]]:
        """All the person's votes, by query and picture, the latest first."""
        sql = "SELECT query, hash, value FROM votes WHERE person = ? ORDER BY rowid DESC"
        given: dict[str, dict[str, float]] = {}
        for query, digest, value in self._database.execute(sql, person):
            given.setdefault(query, {})[digest] = value
        return given

    def count(self, person: int) -> int:
        """How many votes of a person stand."""
        return int(self._database.value("SELECT count(*) FROM votes WHERE person = ?", person))

    def liked(self, person: int) -> list[str]:
        """The hashes of the pictures that the person liked, the latest first."""
        sql = """SELECT hash FROM votes WHERE person = ? AND value = 1
            GROUP BY hash ORDER BY max(time) DESC"""
        return self._database.column(sql, person)

    def note_choice(self, person: int, digest: str, query: str) -> None:
        sql = "INSERT OR IGNORE INTO votes VALUES (?, ?, ?, ?, NULL, ?)"
        self._database.execute(sql, person, digest, query.casefold(), CHOICE, time.time())

    def own_queries(self, person: int) -> list[str]:
        """The queries that the person last voted on, newest first."""
        sql = """SELECT query FROM votes WHERE person = ?
            GROUP BY query ORDER BY max(rowid) DESC LIMIT ?"""
        return _within_budget(self._database.column(sql, person, CHARACTERS_READ))

    def own(self, person: int, queries: Collection[str]) -> list[StoredVote]:
        """The person's latest votes on these queries, newest first."""
        rows = self._database.execute(
            f"""SELECT person, hash, query, value FROM votes WHERE {_OWN_ON}
            ORDER BY rowid DESC LIMIT ?""",
            person,
            json.dumps(list(queries)),
            VOTES_A_PERSON,
        )
        return [StoredVote(*row) for row in rows]

    def shared_queries(self) -> list[str]:
        """Each recent voter's latest, taken in turns, so that a busy voter crowds nobody out."""
        return self._latest.queries()

    def of_others(self, person: int, queries: Collection[str]) -> list[StoredVote]:
        """The latest on these queries by the latest voters on them, each one's newest first."""
        wanted = set(queries)
        rows = self._database.execute(
            """SELECT person, hash, query, value FROM votes
            WHERE rowid IN (SELECT value FROM json_each(?)) ORDER BY rowid DESC""",
            json.dumps(self._latest.rows(wanted, person)),
        )
        # A row may have been deleted and its number given to another vote.
        return [
            vote for row in rows if (vote := StoredVote(*row)).query in wanted and row[0] != person
        ]

    def standing(self, person: int, queries: Collection[str]) -> dict[str, float]:
        """The person's strongest and then latest vote on these queries, by picture."""
        sql = f"SELECT hash, value FROM votes WHERE {_OWN_ON} ORDER BY abs(value), rowid"
        return dict(self._database.execute(sql, person, json.dumps(list(queries))))

    def tally(self, *, top_only: bool = False) -> Tally:
        sql = f"SELECT {_TALLY} FROM votes WHERE NOT ? OR place <= ?"
        return Tally(*map(int, self._database.execute(sql, top_only, TOP_PLACES).fetchone()))

    def worst_served(self, count: int) -> dict[str, Tally]:
        """The queries with the lowest approval, smoothed so that one stray vote does not lead."""
        rows = self._database.execute(
            f"""SELECT query, {_TALLY} FROM votes WHERE instr(query, ?) != 1
            GROUP BY query HAVING total(value = -1)
            ORDER BY (total(value = 1) + 1) / (total(abs(value) = 1) + 2) LIMIT ?""",
            EXAMPLES_MARK,
            count,
        )
        return {query: Tally(int(yes), int(no)) for query, yes, no in rows}


class _RecentVotes:
    """Which rows hold the recent voters' votes, so that a search never scans the table."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        # Rows and checkpoints have their newest last.
        self._rows: dict[int, dict[str, list[int]]] = {}
        self._checkpoints: dict[tuple[int, float], None] = {}
        self._queries: list[str] = []

    def queries(self) -> list[str]:
        with self._lock:
            self._catch_up()
            return self._queries

    def rows(self, queries: set[str], except_of: int) -> list[int]:
        with self._lock:
            self._catch_up()
            voters = (
                sorted({row for query in shared for row in rows[query]})
                for person, rows in reversed(self._rows.items())
                if person != except_of and (shared := queries & rows.keys())
            )
            heard = [rows[: -VOTES_A_PERSON - 1 : -1] for rows in islice(voters, VOTERS_HEARD)]
        return list(islice(_in_turns(heard), VOTES_HEARD))

    def _catch_up(self) -> None:
        """Reads back from the end to a row seen before. After a restore there may be none."""
        sql = """SELECT rowid, time, person, CASE WHEN length(query) <= ? THEN query END
            FROM votes ORDER BY rowid DESC"""
        found: dict[int, dict[str, list[int]]] = {}
        marks: list[tuple[int, float]] = []
        with closing(self._database.execute(sql, LONGEST_SHARED_QUERY)) as cursor:
            for row, when, person, query in cursor:
                if (row, when) in self._checkpoints:
                    break
                if len(marks) < _CHECKPOINTS:
                    marks.append((row, when))
                if query and (person in found or len(found) < LATEST_VOTERS):
                    rows = found.setdefault(person, {})
                    if query in rows or len(rows) < QUERIES_A_VOTER:
                        rows.setdefault(query, []).append(row)
            else:
                self._rows, self._checkpoints, self._queries = {}, {}, []
        if marks:
            self._checkpoints |= dict.fromkeys(reversed(marks))
            _keep_last(self._checkpoints, _CHECKPOINTS)
            self._add(found)

    def _add(self, found: dict[int, dict[str, list[int]]]) -> None:
        """Merges newly read rows, which come newest first."""
        for person, news in reversed(found.items()):
            rows = self._rows[person] = self._rows.pop(person, {})
            for query, numbers in reversed(news.items()):
                if length_of(query) <= LONGEST_SHARED_QUERY:
                    rows[query] = (rows.pop(query, []) + numbers[::-1])[-VOTES_A_PERSON:]
            _keep_last(rows, QUERIES_A_VOTER)
        _keep_last(self._rows, LATEST_VOTERS)
        latest = _in_turns([reversed(rows) for rows in reversed(self._rows.values())])
        self._queries = _within_budget(latest)


def _in_turns(each: Sequence[Iterable[T]]) -> Iterator[T]:
    return (item for turn in zip_longest(*each) for item in turn if item is not None)


def _keep_last(items: dict[T, Any], count: int) -> None:
    for key in list(islice(items, max(0, len(items) - count))):
        del items[key]


def _within_budget(queries: Iterable[str]) -> list[str]:
    """The first distinct ones, up to CHARACTERS_READ in all."""
    taken: dict[str, None] = {}
    left = CHARACTERS_READ
    for query in queries:
        if query not in taken:
            if (left := left - min(length_of(query), MAX_QUERY_LENGTH)) < 0:
                break
            taken[query] = None
    return [query for query in taken if length_of(query) <= MAX_QUERY_LENGTH]
