"""Copies out, and back in, all that cannot be recomputed. Both work while the server runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from core.library.database import FILE_NAME, Database, checked_version
from core.library.folders import Folders
from core.library.schema import IRREPLACEABLE
from core.words import WORDS_FILE
from lexicon.errors import MoodlensError

# Going back to an old backup must not bring out what was put away since.
_ONLY_ADDED_TO = ("hidden", "exclusions")


def back_up(database: Database, path: Path) -> None:
    """A backup is a library database with no pictures, so the same migrations upgrade it."""
    if path.exists():
        raise MoodlensError(f"{path} already exists. Choose a new name for the backup.")
    if not os.access(path.parent, os.W_OK):
        raise MoodlensError(f"{path.parent} does not exist or is read-only.")
    words = database.path.with_name(WORDS_FILE)
    with tempfile.TemporaryDirectory(dir=path.parent) as draft:
        copy = Database.open(Path(draft))
        copy.execute("CREATE TABLE backup (words BLOB)")
        copy.execute(
            "INSERT INTO backup VALUES (?)", words.read_bytes() if words.exists() else None
        )
        with _attached(copy, database.path):
            for table in IRREPLACEABLE:
                copy.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table}")
            copy.execute(
                "INSERT INTO main.folders SELECT * FROM other.folders WHERE path != ?",
                os.fsencode(Folders(database).samples),
            )
        copy.connection.disable_wal()
        copy.connection.close()
        copy.path.rename(path)


def restore(database: Database, path: Path) -> Path:
    """A library with no folders also gets the backup's. Returns a backup of what it replaced."""
    replaced = database.path.with_name(f"before-restore-{datetime.now():%Y%m%d-%H%M%S-%f}.db")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Database(Path(scratch, FILE_NAME))
        words = _load(path, copy)
        back_up(database, replaced)
        with _attached(database, copy.path):
            for table in IRREPLACEABLE:
                if table not in _ONLY_ADDED_TO:
                    database.execute(f"DELETE FROM main.{table}")
                database.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM other.{table}")
            folders = Folders(database)
            if not folders.own():
                database.execute(
                    "INSERT OR IGNORE INTO main.folders (path) SELECT path FROM other.folders"
                )
            folders.enforce_fences()
    if words is None:
        database.path.with_name(WORDS_FILE).unlink(missing_ok=True)
    else:
        partial = database.path.with_name(f".{WORDS_FILE}.partial")
        partial.write_bytes(words)
        partial.replace(partial.with_name(WORDS_FILE))
    return replaced


def _load(path: Path, copy: Database) -> bytes | None:
    """Fills `copy` with the backup in the current format, and returns its words file."""
    if not path.is_file():
        raise MoodlensError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    refusal = f"{path} is not a moodlens backup, or is damaged. Nothing was changed."
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source:
            row = source.execute("SELECT CAST(words AS BLOB) FROM backup").fetchone()
            is_intact = source.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            if not (row and is_intact and checked_version(path)):
                raise MoodlensError(refusal)
            source.backup(copy.connection.conn)
    except sqlite3.DatabaseError as error:
        raise MoodlensError(refusal) from error
    copy.migrate()
    copy.connection.close()
    words: bytes | None = row[0]
    return words


@contextmanager
def _attached(database: Database, other: Path) -> Iterator[None]:
    database.execute("ATTACH CAST(? AS TEXT) AS other", os.fsencode(other))
    try:
        with database.transaction():
            yield
    finally:
        database.execute("DETACH other")
