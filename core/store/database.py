"""One SQLite file, shared by threads and processes."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import sqlite_utils
from filelock import FileLock

from core.store.migrations import STEPS, VERSION, upgrade
from lexicon.errors import Problem

FILE_NAME = "moodlens.db"
WORDS_FILE = "words.csv"
"""The owner's own words, which lie beside the database and are backed up with it."""
RECORDS_FOLDER = "records"
"""Holds a large library's features, which can be rebuilt from the database."""
# How long to wait for another writer: a generous guess at an upgrade or restore.
BUSY_SECONDS = 60
_CACHE_KILOBYTES = 500
"""For each thread. Previews soon fill any cache, and the system has one too."""
_LOGS = ("-wal", "-shm")
SET_ASIDE = "left-over"
"""Starts the names of the logs that outlived their database."""


def file_uri(path: PurePath, mode: str) -> str:
    """Makes an SQLite URI of an absolute path. A network share's host stays part of the path."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{'' if name.startswith('/') else '/'}{name}?mode={mode}"


def checked_version(path: Path) -> int:
    """Reads the file's format, and refuses one that is newer than ours."""
    # A connection that may write folds a leftover log into the file as it closes.
    mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "rw"
    uri = file_uri(path.resolve(), mode)
    with closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True)) as probe:
        version: int = probe.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise Problem("newer_format", path=path, found=version, known=VERSION)
    return version


class Database:
    """A home's database, with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    @classmethod
    def open(cls, home: Path) -> "Database":
        """Creates the home's database, or brings it up to the current format."""
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Problem("no_home", path=home, cause=error.strerror) from error
        database = cls(home / FILE_NAME)
        if not database.path.exists():
            with FileLock(home / ".migration.lock"):
                database._create()
        # SQLite would take an empty file for a new database, and delete its log.
        version = database.path.stat().st_size and checked_version(database.path)
        if not version:
            raise Problem("database_empty", path=database.path)
        if version < VERSION or STEPS.pending(database.connection):
            with FileLock(home / ".migration.lock"):
                database.migrate()
        return database

    def _create(self) -> None:
        """Puts a new database in place whole, so that an empty file is always a damaged one."""
        if self.path.exists():
            return
        for suffix in _LOGS:
            with suppress(FileNotFoundError):
                log = self.path.with_name(FILE_NAME + suffix)
                log.replace(log.with_name(f"{SET_ASIDE}{suffix}"))
        shutil.rmtree(self.path.with_name(RECORDS_FOLDER), ignore_errors=True)
        with TemporaryDirectory(dir=self.path.parent, prefix=".new-") as scratch:
            draft = Database(Path(scratch, FILE_NAME))
            draft.path.touch()
            draft.migrate()
            draft.connection.close()
            draft.path.rename(self.path)

    def migrate(self) -> None:
        """Upgrades the file in one transaction, so that a run that is killed changes nothing."""
        # The file holds previews of private photos.
        self.path.chmod(0o600)
        self.connection.enable_wal()
        # Otherwise a step that rebuilds a table would delete every row that refers to it.
        self.execute("PRAGMA foreign_keys = OFF")
        try:
            with self.transaction():
                upgrade(self.connection, self.value("PRAGMA user_version"))
        finally:
            self.execute("PRAGMA foreign_keys = ON")

    @property
    def connection(self) -> sqlite_utils.Database:
        """This thread's connection, opened on first use."""
        if not hasattr(self._local, "connection"):
            raw = sqlite3.connect(self.path, timeout=BUSY_SECONDS)
            raw.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
                f"PRAGMA cache_size = -{_CACHE_KILOBYTES};"
            )
            self._local.connection = sqlite_utils.Database(raw, execute_plugins=False)
        connection: sqlite_utils.Database = self._local.connection
        return connection

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        """Returns a query's first cell, or None if there is no row."""
        cells = self.column(sql, *parameters)
        return cells[0] if cells else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.transaction():
            self.connection.conn.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        raw = self.connection.conn
        if raw.in_transaction:
            yield
            return
        # Taking the write lock at once waits for other writers; taking it later would fail.
        raw.execute("BEGIN IMMEDIATE")
        with raw:
            yield
