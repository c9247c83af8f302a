"""The library's descriptors: made from previews when first needed, and kept."""

import json
import sqlite3
import threading

import numpy as np

from core.analysis.pictures import Mask, Rows
from core.imaging.descriptors import DESCRIPTORS, VERSION, Descriptors, describe_preview
from core.store.database import Database

_READ_AT_ONCE = 4096
# Room to grow costs nothing until it is written to.
_MIN_CAPACITY = 1 << 17


class DescriptorStore:
    """Holds the pictures' MPEG-7 descriptors in memory, computing and storing those it lacks."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._table = np.zeros(0, DESCRIPTORS)
        self._held: Mask = np.zeros(0, np.bool_)
        self._read_all = False
        self._complete_up_to = 0

    def of(self, ids: Rows) -> Descriptors:
        """Returns these pictures' descriptors, computing any that are missing."""
        if len(absent := self._absent(ids)):
            self._read("picture IN (SELECT value FROM json_each(?))", json.dumps(absent.tolist()))
            self._describe(self._absent(absent).tolist(), threading.Event())
        return self._table.take(ids)

    def stored(self, size: int) -> tuple[Descriptors, Mask]:
        """A table whose rows are the ids below `size`, and which of them are filled in."""
        if not self._read_all:
            self._read("picture > ?", 0)
            self._read_all = True
        with self._lock:
            self._make_room(size)
            return self._table[:size], self._held[:size]

    def describe_missing(self, stop: threading.Event, limit: int) -> int:
        """Describes up to `limit` pictures that lack descriptors, and returns how many it did."""
        # Read here, in the background, the table is ready for the first search.
        self.stored(0)
        # Ids only grow, so no picture needs to be looked at twice.
        newest = self._database.value("SELECT max(id) FROM pictures") or 0
        ids = self._database.column(
            """SELECT previews.picture FROM previews LEFT JOIN descriptors USING (picture)
            WHERE previews.picture > ? AND version IS NOT ? ORDER BY previews.picture LIMIT ?""",
            self._complete_up_to,
            VERSION,
            limit,
        )
        done = self._describe(ids, stop)
        if not stop.is_set():
            self._complete_up_to = newest if len(ids) < limit else max(ids, default=0)
        return done

    def _absent(self, ids: Rows) -> Rows:
        with self._lock:
            self._make_room(ids.max(initial=0) + 1)
            return ids[~self._held[ids]]

    def _read(self, condition: str, parameter: object) -> None:
        cursor: sqlite3.Cursor = self._database.execute(
            f"SELECT picture, data FROM descriptors WHERE version = ? AND {condition}",
            VERSION,
            parameter,
        )
        while rows := cursor.fetchmany(_READ_AT_ONCE):
            self._hold(rows)

    def _describe(self, ids: list[int], stop: threading.Event) -> int:
        rows = []
        for picture in ids:
            if stop.is_set():
                break
            # A picture may be deleted at any moment, and its preview with it.
            if jpeg := self._database.value("SELECT jpeg FROM previews WHERE picture = ?", picture):
                rows.append((picture, describe_preview(jpeg).tobytes()))
        if rows:
            self._database.execute_many(
                f"REPLACE INTO descriptors SELECT id, {VERSION}, ?2 FROM pictures WHERE id = ?1",
                rows,
            )
            self._hold(rows)
        return len(rows)

    def _hold(self, rows: list[tuple[int, bytes]]) -> None:
        ids, data = zip(*rows, strict=True)
        with self._lock:
            self._make_room(max(ids) + 1)
            self._table.put(ids, np.frombuffer(b"".join(data), DESCRIPTORS))
            self._held.put(ids, True)

    def _make_room(self, size: int) -> None:
        if size > len(self._held):
            capacity, held = max(2 * size, _MIN_CAPACITY), np.flatnonzero(self._held)
            table = np.zeros(capacity, DESCRIPTORS)
            table.put(held, self._table.take(held))
            self._table, self._held = table, np.pad(self._held, (0, capacity - len(self._held)))
