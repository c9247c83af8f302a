"""Copies out, and back in, all that cannot be recomputed. Both work while the server runs."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from core.store.database import FILE_NAME, WORDS_FILE, Database, checked_version, file_uri
from core.store.library import Library
from core.store.moves import Move
from core.store.paths import File, Walk, as_path, write_whole
from core.store.schema import TABLES, OnRestore
from lexicon.errors import Problem

BEFORE_RESTORE = "before-restore"
"""Starts the names of the backups that a restore leaves in the home."""

_FEATURES = "hash, model, profiler, features, embedding"
# A copy of a hidden picture is known by its features, and the file that had them may be gone.
_COPY_HIDDEN = f"""INSERT OR IGNORE INTO main.pictures ({_FEATURES})
    SELECT {_FEATURES} FROM other.pictures WHERE hash IN (SELECT hash FROM other.hidden)"""
# Each of these tables, its key, and the columns that come from a backup.
_ACCESS = {
    "folders": ("path", "path"),
    "members": ("id", "id, name, owner, editor, originals, facts"),
    "telegram_storage": ("bot", "bot, chat"),
}


@dataclass(frozen=True)
class Restored:
    """What a restore did that the owner must know."""

    replaced: Path
    """A backup of the state before."""
    admitted: list[str]
    """The people and groups that have access again."""
    moves: list[Move]


def back_up(library: Library, path: Path) -> None:
    """Writes a library database with no pictures, so that the same migrations upgrade it."""
    database = library.database
    if path.exists():
        raise Problem("backup_exists", path=path)
    if not os.access(path.parent, os.W_OK):
        raise Problem("not_writable", path=path.parent)
    words = database.path.with_name(WORDS_FILE)
    with tempfile.TemporaryDirectory(dir=path.parent) as draft:
        copy = Database.open(Path(draft))
        row = {"words": words.read_bytes() if words.exists() else None}
        copy.connection.table("backup").insert(row, columns={"words": bytes})
        with _attached(copy, database.path):
            for table in TABLES:
                if table.on_restore:
                    copy.execute(f"INSERT INTO main.{table.name} SELECT * FROM other.{table.name}")
            copy.execute(_COPY_HIDDEN)
            copy.execute("UPDATE main.home SET id = (SELECT id FROM other.home)")
            samples = os.fsencode(library.folders.samples)
            copy.execute("DELETE FROM main.folders WHERE path = ?", samples)
        copy.connection.disable_wal()
        copy.connection.close()
        copy.path.rename(path)


def restore(library: Library, path: Path) -> Restored:
    """Brings back what people taught. It widens nobody's access and undoes no erasure."""
    database = library.database
    replaced = database.path.with_name(f"{BEFORE_RESTORE}-{datetime.now():%Y%m%d-%H%M%S-%f}.db")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Database(Path(scratch, FILE_NAME))
        words = _load(path, copy)
        back_up(library, replaced)
        with _attached(database, copy.path):
            before = _count_rules(database)
            is_old = checked_version(path) == 1
            is_foreign = database.value("SELECT id NOT IN main.home FROM other.home") and not is_old
            holders = _holders_of_shares(database)
            _drop_removed(database, unrecorded=is_old)
            admitted = _restore_access(database, holders)
            for table in TABLES:
                if table.on_restore is OnRestore.REPLACE:
                    database.execute(f"DELETE FROM main.{table.name}")
                if table.on_restore in (OnRestore.REPLACE, OnRestore.ADD):
                    database.execute(
                        f"INSERT OR IGNORE INTO main.{table.name} SELECT * FROM other.{table.name}"
                    )
            database.execute(_COPY_HIDDEN)
            has_news = is_foreign or admitted or _count_rules(database) != before
            moves = _review(library) if has_news else []
    if words is None:
        database.path.with_name(WORDS_FILE).unlink(missing_ok=True)
    else:
        write_whole(database.path.with_name(WORDS_FILE), words)
    return Restored(replaced, admitted, moves)


def _count_rules(database: Database) -> list[int]:
    tables = "folders", "exclusions"
    return [database.value(f"SELECT count(*) FROM main.{table}") for table in tables]


def _drop_removed(database: Database, *, unrecorded: bool) -> None:
    """Takes what was removed or erased after the backup out of it, and the other way round.

    Format 1 recorded no removals: between a home and a backup that both had it, whoever and
    whatever is missing from the home counts as removed.
    """
    later = """SELECT kind, subject FROM {0}.removals
        WHERE time > (
            SELECT coalesce(max(time), 0) FROM {1}.removals AS earlier
            WHERE earlier.kind = {0}.removals.kind AND earlier.subject = {0}.removals.subject)"""
    since = database.execute(later.format("main", "other")).fetchall()
    missed = database.execute(later.format("other", "main")).fetchall()
    database.execute(
        """INSERT INTO main.removals SELECT * FROM other.removals WHERE kind != 'unrecorded'
        EXCEPT SELECT * FROM main.removals"""
    )
    for kind, subject in missed:
        if kind == "members" and not database.value(
            "SELECT 1 FROM other.members WHERE id = ?", subject
        ):
            database.execute("DELETE FROM main.members WHERE id = ? AND NOT owner", subject)
            database.execute("DELETE FROM main.shares WHERE member = ?", subject)
    for kind, subject in since:
        if kind in _ACCESS:
            database.execute(f"DELETE FROM other.{kind} WHERE {_ACCESS[kind][0]} = ?", subject)
        elif kind == "person":
            for table in TABLES:
                if table.person:
                    sql = f"DELETE FROM other.{table.name} WHERE {table.person} = ?"
                    database.execute(sql, subject)
    if unrecorded and database.value("SELECT 1 FROM main.removals WHERE kind = 'unrecorded'"):
        for name in _ACCESS:
            database.execute(f"DELETE FROM other.{name}")


def _holders_of_shares(database: Database) -> list[tuple[bytes, bytes]]:
    """Pairs each path that the backup shares with the folder that it is, or is a subfolder of."""
    folders = set(database.column("SELECT path FROM other.folders"))
    pairs = []
    for shared in database.column("SELECT DISTINCT folder FROM other.shares"):
        around = map(os.fsencode, (as_path(shared), *as_path(shared).parents))
        pairs.append((shared, next((path for path in around if path in folders), b"")))
    return pairs


def _restore_access(database: Database, holders: list[tuple[bytes, bytes]]) -> list[str]:
    """Adds the folders and members that this home never had. Those that it has stay as they are."""
    database.execute(
        """DELETE FROM other.members WHERE id IN (SELECT id FROM main.members)
        OR owner AND EXISTS (SELECT 1 FROM main.members WHERE owner)"""
    )
    database.execute_many(
        """INSERT OR IGNORE INTO main.shares SELECT * FROM other.shares
        WHERE member IN (SELECT id FROM other.members)
        AND folder = ? AND ? IN (SELECT path FROM other.folders)""",
        holders,
    )
    database.execute("DELETE FROM other.folders WHERE path IN (SELECT path FROM main.exclusions)")
    for table, (_, columns) in _ACCESS.items():
        database.execute(
            f"INSERT OR IGNORE INTO main.{table} ({columns}) SELECT {columns} FROM other.{table}"
        )
    return database.column("SELECT name FROM other.members WHERE NOT owner ORDER BY name")


def _review(library: Library) -> list[Move]:
    """Admits every file again, since it was indexed in ignorance of the backup's rules."""
    database, folders, moves = library.database, library.folders, []
    database.execute(
        """DELETE FROM main.placements WHERE hash IN (SELECT hash FROM other.placements
        UNION SELECT hash FROM main.pictures WHERE id IN (SELECT picture FROM main.files))"""
    )
    database.execute("INSERT OR IGNORE INTO main.placements SELECT * FROM other.placements")
    database.execute("UPDATE main.arrivals SET early = 0")
    database.execute(
        "UPDATE main.boundaries SET scanned = 1 WHERE path IN (SELECT path FROM other.boundaries)"
    )
    folders.apply_boundaries()
    for folder in folders.own():
        walk = Walk(folder.path, folders.skipped_paths(folder))
        found = list(walk.files())
        moves += library.moves.follow(folder, found, walk.inodes)
    for folder in folders.own():
        doubtful = bool(library.moves.lost(folder))
        sql = """SELECT hash, path, size, modified FROM main.files
            JOIN main.pictures ON id = picture WHERE folder = ?"""
        for digest, *file in database.execute(sql, folder.id).fetchall():
            library.privacy.admit(folder.path, File(*file), digest, doubtful=doubtful)
    return moves


def _load(path: Path, copy: Database) -> bytes | None:
    """Fills `copy` with the backup in the current format, and returns its words file."""
    if not path.is_file():
        raise Problem("not_a_file" if path.exists() else "no_such_path", path=path)
    refusal = Problem("not_a_backup", path=path)
    try:
        with closing(sqlite3.connect(file_uri(path.resolve(), "ro"), uri=True)) as source:
            row = source.execute("SELECT CAST(words AS BLOB) FROM backup").fetchone()
            is_intact = source.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            if not (row and is_intact and checked_version(path)):
                raise refusal
            source.backup(copy.connection.conn)
    except sqlite3.DatabaseError as error:
        raise refusal from error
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
