"""One SQLite file, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils
from filelock import FileLock

from core.library.schema import MIGRATIONS, VERSION
from lexicon.errors import MoodlensError

FILE_NAME = "moodlens.db"
BUSY_SECONDS = 60
DAMAGE_REMEDY = (
    f"Move {FILE_NAME} out of MOODLENS_HOME, then run `moodlens restore BACKUP` if you have "
    "one, and `moodlens index`."
)


def checked_version(path: Path) -> int:
    """The file's format, unless that is newer than ours."""
    # A connection that may write folds a leftover log into the file as it closes.
    mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "rwc"
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    with closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, uri=True)) as probe:
        version: int = probe.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise MoodlensError(
            f"{path} is from a newer moodlens (format {version}; this one reads up to "
            f"{VERSION}). Upgrade moodlens. The file was not changed."
        )
    return version


def explained(error: sqlite3.Error) -> str:
    """One line, with the remedy."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        remedy = DAMAGE_REMEDY
    elif name.startswith("SQLITE_BUSY"):
        remedy = "Another program is holding it; close that, and try again."
    else:
        remedy = "Check that MOODLENS_HOME is writable and that its disk has room."
    return f"The library's database cannot be used: {error}. {remedy}"


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    @classmethod
    def open(cls, home: Path) -> "Database":
        """Creates the home's database, or brings it up to the current format."""
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise MoodlensError(
                f"Cannot make the home folder {home}: {error.strerror}. "
                "Set MOODLENS_HOME to a writable folder."
            ) from error
        database = cls(home / FILE_NAME)
        if checked_version(database.path) < VERSION:
            with FileLock(home / ".migration.lock"):
                database.migrate()
        return database

    def migrate(self) -> None:
        # The file holds previews of private photos.
        self.path.chmod(0o600)
        self.connection.enable_wal()
        for version in range(checked_version(self.path), VERSION):
            self.connection.executescript(
                f"BEGIN; {MIGRATIONS[version]} PRAGMA user_version = {version + 1}; COMMIT;"
            )

    @property
    def connection(self) -> sqlite_utils.Database:
        """This thread's own."""
        if not hasattr(self._local, "connection"):
            raw = sqlite3.connect(self.path, timeout=BUSY_SECONDS)
            raw.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
            )
            self._local.connection = sqlite_utils.Database(raw, execute_plugins=False)
        connection: sqlite_utils.Database = self._local.connection
        return connection

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first cell, or None if there is no row."""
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
