"""Tables with a fixed-width record for each picture, which follow the database's changes.

A large library's are files in the home, which all processes share and any of them can rebuild.
"""

import errno
import json
import logging
import math
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import DTypeLike, NDArray

from core.analysis.pictures import Rows
from core.store.database import RECORDS_FOLDER, Database
from core.store.generations import generations, latest, remove, vacate
from core.store.record_file import Layout, Progress, RecordFile, Version

logger = logging.getLogger(__name__)

LARGE_LIBRARY = 30_000
"""Fewer pictures are read from the database in a quarter of a second, and need no files."""
AMONG = "IN (SELECT value FROM json_each(?))"
"""Follows a column in SQL, with `listed(ids)` as its parameter."""
_READ_AT_ONCE = 4096
# Room to grow costs nothing until it is written to.
_GROWTH = 1.5
_MIN_CAPACITY = 1024
# Left free for the database: a choice, not measured.
_SPARE_BYTES = 100_000_000
# A write may fail after many seconds, for which searches wait: a choice, not measured.
_RETRY_SECONDS = 3600
_SUFFIX = ".records"

Columns = Mapping[str, NDArray[Any]]
Reader = Callable[[Rows, bytes], tuple[Rows, Columns]]
"""From ids and the codebook to those of the ids that have a record, and their values."""


def listed(ids: Rows) -> str:
    return json.dumps(ids.tolist())


@dataclass(frozen=True, eq=False)
class Records:
    """A table's columns, in which a picture's row is its id. A row with no record is zero.

    Later changes show through in its rows, but it does not grow.
    """

    version: Version | None
    size: int
    codebook: bytes
    columns: Columns
    """Where they are mapped, all that is touched stays resident until `release`."""
    _file: RecordFile | None = None

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name][: self.size]

    def take(self, name: str, rows: Rows | slice) -> NDArray[Any]:
        """Copies some rows of a column, in a microsecond each at most, and leaves none resident."""
        column = self[name]
        if isinstance(rows, slice):
            copied = column[rows].view(np.uint8).copy().view(column.dtype)
            self.release(name)
            return copied
        if self._file is None:
            return column.take(rows, axis=0)
        if len(rows) and not 0 <= rows.min() <= rows.max() < self.size:
            raise IndexError(name)
        data = self._file.take(list(self.columns).index(name), rows)
        return data.view(column.dtype).reshape(len(rows), *column.shape[1:])

    def release(self, name: str) -> None:
        """Lets go of the memory that a pass over a column took. It can still be read."""
        if self._file:
            self._file.release(list(self.columns).index(name))


NO_RECORDS = Records(None, 0, b"", {})


class RecordTable:
    """Keeps what `read` makes of each picture. All that it reads must be noted in `changes`.

    `key` names whatever else the values depend on. `train` makes a codebook for `read`, which is
    made anew, with every record, whenever the library has grown by half.
    """

    def __init__(
        self,
        database: Database,
        name: str,
        columns: Mapping[str, DTypeLike],
        read: Reader,
        key: str = "",
        train: Callable[[], bytes] | None = None,
    ) -> None:
        self._database = database
        self._path = database.path.with_name(RECORDS_FOLDER) / f"{name}{_SUFFIX}"
        self._types = {name: np.dtype(kind) for name, kind in columns.items()}
        self._key = sha256(repr((key, self._types)).encode()).digest()
        self._read = read
        self._train = train
        self._lock = threading.Lock()
        self._records = NO_RECORDS
        self._file: RecordFile | None = None
        self._may_write_from = -math.inf

    def current(self) -> Records:
        """Catches up. While nothing has changed, the same object is returned."""
        with self._lock:
            version, size = _state_of(self._database)
            is_same = version == self._records.version
            if is_same and (not self._file or self._is_at(self._file, version)):
                return self._records
            if size > LARGE_LIBRARY and time.monotonic() >= self._may_write_from:
                try:
                    self._follow_on_disk(version, size)
                    return self._records
                except OSError as error:
                    logger.warning("Cannot write %s: %s. Using memory instead.", self._path, error)
                    self._may_write_from = time.monotonic() + _RETRY_SECONDS
            self._follow_in_memory()
            return self._records

    def discard(self) -> None:
        """Has the codebook and every record made anew."""
        with self._lock:
            if self._file:
                with suppress(OSError), _lock_of(self._path):
                    # An empty file supersedes any that cannot be removed.
                    vacate(self._path).touch(0o600)
            self._records = NO_RECORDS

    def _follow_in_memory(self) -> None:
        old, seen = self._records, None if self._file else self._records.version
        with _snapshot(self._database):
            version, size = _state_of(self._database)
            fits = all(size <= len(column) for column in old.columns.values())
            if not (seen and is_past(self._database, seen)) or (self._train and not fits):
                seen, old = None, Records(None, 0, self._train() if self._train else b"", {})
            columns = old.columns
            if not (seen and fits):
                columns = self._zeros(_capacity_for(size))
                for name in old.columns:
                    columns[name][: old.size] = old[name]
            for ids, values in self._changed(seen and seen.sequence, size, old.codebook):
                for name, column in columns.items():
                    column[ids] = values[name]
        self._records, self._file = Records(version, size, old.codebook, columns), None

    def _follow_on_disk(self, version: Version, size: int) -> None:
        # A file that is up to date needs no lock, and so no right to write.
        file = self._opened()
        if not (file and self._is_at(file, version)):
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with _lock_of(self._path), _snapshot(self._database):
                version, size = _state_of(self._database)
                file = self._brought_to(version, size)
        columns = {
            name: file.column(number).view(kind.base).reshape(-1, *kind.shape)
            for number, (name, kind) in enumerate(self._types.items())
        }
        self._records, self._file = Records(version, size, file.codebook, columns, file), file

    def _opened(self) -> RecordFile | None:
        file, path = self._file, latest(self._path)
        if not (file and file.path == path and file.progress):
            file = _open(path)
        return file if file and file.layout.key == self._key else None

    def _is_at(self, file: RecordFile, version: Version) -> bool:
        return file.progress == Progress(version.sequence, version)

    def _brought_to(self, version: Version, size: int) -> RecordFile:
        file = self._opened()
        progress = file.progress if file else None
        if file and progress and is_past(self._database, progress.begun):
            if size <= file.layout.capacity:
                file.begin(Progress(progress.done, version))
                return self._filled(file, progress.done, version, size)
            if not self._train:
                return self._rewritten(version, size, file, progress.done)
        return self._rewritten(version, size)

    def _rewritten(
        self, version: Version, size: int, old: RecordFile | None = None, done: int | None = None
    ) -> RecordFile:
        """Writes a new file, from the database or from one that has run out of room."""
        codebook = self._train() if self._train else b""
        widths = [kind.itemsize for kind in self._types.values()]
        layout = Layout(self._key, _capacity_for(size), len(codebook), widths)
        try:
            path = vacate(self._path)
            if shutil.disk_usage(self._path.parent).free < size * sum(widths) + _SPARE_BYTES:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            logger.info("Writing %s", path)
            file = RecordFile(path, layout)
            file.write_codebook(codebook)
            for number in range(len(widths)) if old else ():
                assert old
                for rows in _batches(np.arange(old.layout.capacity)):
                    file.put(number, rows, old.column(number)[rows])
                    old.release(number)
            return self._filled(file, done, version, size)
        except OSError:
            # The database needs the room more.
            vacate(self._path)
            raise

    def _filled(
        self, file: RecordFile, done: int | None, version: Version, size: int
    ) -> RecordFile:
        for ids, values in self._changed(done, size, file.codebook):
            for number, name in enumerate(self._types):
                file.put(number, ids, values[name])
        file.finish(Progress(version.sequence, version))
        return file

    def _changed(
        self, done: int | None, size: int, codebook: bytes
    ) -> Iterator[tuple[Rows, Columns]]:
        """Reads the records that changed after `done`, or all of them."""
        for ids in _batches(np.arange(size) if done is None else ids_since(self._database, done)):
            found, values = self._read(ids, codebook)
            columns = self._zeros(len(ids))
            for name in columns if len(found) else ():
                columns[name][np.searchsorted(ids, found)] = values[name]
            yield ids, columns

    def _zeros(self, count: int) -> dict[str, NDArray[Any]]:
        return {name: np.zeros(count, kind) for name, kind in self._types.items()}


def erase_deleted(database: Database) -> None:
    """Overwrites deleted pictures' records in every file, whether or not it is still in use."""
    folder = database.path.with_name(RECORDS_FOLDER)
    for name in {path.name.partition(".")[0] for path in folder.glob(f"*{_SUFFIX}")}:
        path = folder / f"{name}{_SUFFIX}"
        try:
            with _lock_of(path), _snapshot(database):
                remove(generations(path)[:-1])
                remove([each for each in generations(path) if not _erase_from(each, database)])
        except OSError as error:
            logger.warning("Cannot write %s: %s. Removing it.", path, error)
            vacate(path)


def _erase_from(path: Path, database: Database) -> bool:
    """False if the file is not whole, or not of this database."""
    file = _open(path)
    progress = file.progress if file else None
    if not (file and progress and is_past(database, progress.begun)):
        return False
    ids = ids_since(database, progress.done, "AND picture NOT IN (SELECT id FROM pictures)")
    if len(ids := ids[ids < file.layout.capacity]):
        file.begin(Progress(progress.done, version_of(database)))
        for rows in _batches(ids):
            for number, width in enumerate(file.layout.widths):
                file.put(number, rows, np.zeros((len(rows), width), np.uint8))
    return True


def is_large(database: Database) -> bool:
    """Whether its tables are kept in files."""
    return _state_of(database)[1] > LARGE_LIBRARY


def version_of(database: Database) -> Version:
    return _state_of(database)[0]


def is_past(database: Database, version: Version) -> bool:
    """Whether the database has been in this state. If that was very long ago, it cannot tell."""
    return bool(database.value("SELECT 1 FROM stamps WHERE sequence = ? AND stamp = ?", *version))


def _state_of(database: Database) -> tuple[Version, int]:
    """The database's version, and a number above every picture's id."""
    [(sequence, stamp, last_id)] = database.execute(
        """SELECT sequence, stamp, (SELECT seq FROM sqlite_sequence WHERE name = 'pictures')
        FROM stamps ORDER BY sequence DESC LIMIT 1"""
    )
    return Version(sequence, stamp), (last_id or 0) + 1


def ids_since(database: Database, sequence: int, condition: str = "") -> Rows:
    """The pictures that have changed after a change with this number, in order."""
    sql = f"SELECT picture FROM changes WHERE sequence > ? {condition}"
    return np.sort(np.array(database.column(sql, sequence), np.intp))


@contextmanager
def _snapshot(database: Database) -> Iterator[None]:
    """Makes all reads within see one state of the database. Writers do not wait for it."""
    database.execute("SAVEPOINT snapshot")
    try:
        yield
    finally:
        database.execute("RELEASE snapshot")


def _open(path: Path) -> RecordFile | None:
    try:
        return RecordFile(path)
    except (FileNotFoundError, ValueError):
        return None


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"))


def _batches(ids: Rows) -> Iterator[Rows]:
    return (ids[start : start + _READ_AT_ONCE] for start in range(0, len(ids), _READ_AT_ONCE))


def _capacity_for(size: int) -> int:
    return max(int(size * _GROWTH), _MIN_CAPACITY)
