"""Copies out, and back in, all that cannot be recomputed. Both work while the server runs."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from core.library.database import Database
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
    if not path.parent.is_dir():
        raise MoodlensError(f"{path.parent} does not exist.")
    words = database.path.with_name(WORDS_FILE)
    with tempfile.TemporaryDirectory(dir=path.parent) as draft:
        copy = Database.open(Path(draft))
        copy.execute("CREATE TABLE backup (words BLOB)")
        copy.execute(
            "INSERT INTO backup VALUES (?)", words.read_bytes() if words.exists() else None
        )
        with _attached(copy, database.path):
            for table in (*IRREPLACEABLE, "folders"):
                copy.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table}")
        copy.connection.disable_wal()
        copy.connection.close()
        copy.path.rename(path)


def restore(database: Database, path: Path) -> Path:
    """Also adds the backup's folders. Returns a backup of what it replaced."""
    replaced = database.path.with_name(f"before-restore-{datetime.now():%Y%m%d-%H%M%S-%f}.db")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Database(Path(scratch, path.name))
        words = _load(path, copy)
        back_up(database, replaced)
        with _attached(database, copy.path):
            for table in IRREPLACEABLE:
                if table not in _ONLY_ADDED_TO:
                    database.execute(f"DELETE FROM main.{table}")
                database.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM other.{table}")
            database.execute(
                "INSERT OR IGNORE INTO main.folders (path) SELECT path FROM other.folders"
            )
            Folders(database).enforce_fences()
    if words is not None:
        partial = database.path.with_name(f".{WORDS_FILE}.partial")
        partial.write_bytes(words)
        partial.replace(partial.with_name(WORDS_FILE))
    return replaced


def _load(path: Path, copy: Database) -> bytes | None:
    """Fills `copy` with the backup in the current format, and returns its words file."""
    try:
        source = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        try:
            words: bytes | None = source.execute("SELECT words FROM backup").fetchone()[0]
            source.backup(copy.connection.conn)
        finally:
            source.close()
    except sqlite3.DatabaseError as error:
        raise MoodlensError(f"{path} is not a moodlens backup: {error}.") from error
    copy.checked_version()
    copy.migrate()
    copy.connection.close()
    return words


@contextmanager
def _attached(database: Database, other: Path) -> Iterator[None]:
    database.execute("ATTACH ? AS other", str(other))
    try:
        with database.transaction():
            yield
    finally:
        database.execute("DETACH other")
