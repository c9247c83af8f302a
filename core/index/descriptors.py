"""The library's descriptors: made from previews when first needed, and kept."""

import threading

import numpy as np

from core.analysis.pictures import Rows
from core.imaging.descriptors import DESCRIPTORS, VERSION, Descriptors, describe_preview
from core.store.database import Database
from core.store.records import AMONG, Columns, Records, RecordTable, listed

HELD = "held"
"""The column that says whether a picture has descriptors."""
_NAMES = DESCRIPTORS.names or ()


class DescriptorStore:
    """Hands out the pictures' MPEG-7 descriptors, computing and storing those it lacks."""

    def __init__(self, database: Database) -> None:
        self._database = database
        columns = {**{name: DESCRIPTORS[name] for name in _NAMES}, HELD: np.dtype(bool)}
        self._table = RecordTable(database, "descriptors", columns, self._columns, str(VERSION))
        self._without_preview: Rows = np.zeros(0, np.intp)

    def of(self, ids: Rows) -> Descriptors:
        """Returns these pictures' descriptors, computing any that are missing."""
        found = self._read(ids)
        found |= self._describe(sorted({*ids.tolist()} - {*found}), threading.Event())
        none = bytes(DESCRIPTORS.itemsize)
        return np.frombuffer(b"".join(found.get(id, none) for id in ids.tolist()), DESCRIPTORS)

    def stored(self) -> Records:
        """A column for each descriptor, to scan, and `HELD`."""
        return self._table.current()

    def describe_missing(self, stop: threading.Event, limit: int) -> int:
        """Describes up to `limit` pictures that lack descriptors, and returns how many it did."""
        # Caught up here, in the background, the table is ready for the first search.
        missing = np.flatnonzero(~self.stored()[HELD])
        ids, done = np.setdiff1d(missing, self._without_preview, assume_unique=True), 0
        passed_over = [self._without_preview]
        while len(ids) and done < limit and not stop.is_set():
            some, ids = ids[: limit - done], ids[limit - done :]
            described = self._describe(some.tolist(), stop)
            done += len(described)
            if not stop.is_set():
                passed_over.append(some[~np.isin(some, [*described])])
        self._without_preview = np.concatenate(passed_over)
        return done

    def _read(self, ids: Rows) -> dict[int, bytes]:
        sql = f"SELECT picture, data FROM descriptors WHERE version = ? AND picture {AMONG}"
        return dict(self._database.execute(sql, VERSION, listed(ids)))

    def _columns(self, ids: Rows, _: bytes) -> tuple[Rows, Columns]:
        found = self._read(ids)
        data = np.frombuffer(b"".join(found.values()), DESCRIPTORS)
        columns = {name: data[name] for name in _NAMES}
        return np.array([*found], np.intp), {**columns, HELD: np.ones(len(data), bool)}

    def _describe(self, ids: list[int], stop: threading.Event) -> dict[int, bytes]:
        described = {}
        for picture in ids:
            if stop.is_set():
                break
            # A picture may be deleted at any moment, and its preview with it.
            if jpeg := self._database.value("SELECT jpeg FROM previews WHERE picture = ?", picture):
                described[picture] = describe_preview(jpeg).tobytes()
        if described:
            self._database.execute_many(
                f"REPLACE INTO descriptors SELECT id, {VERSION}, ?2 FROM pictures WHERE id = ?1",
                [*described.items()],
            )
        return described
