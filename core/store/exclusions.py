"""Remembers the files that exclusions cover, so that they are known wherever they turn up."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from core.imaging.decoding import PictureError, open_file
from core.store.database import Database
from core.store.paths import Walk, as_path, below

# Excluded folders can be huge, so three blocks of each file stand for the whole.
_BLOCK_BYTES = 16_384
_UNDER = "(path = ?1 OR path BETWEEN ?2 AND ?3)"


class ExcludedFiles:
    """The size and fingerprint of each excluded picture. None of them is ever decoded."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, path: Path, skipped: Collection[Path] = ()) -> None:
        """Notes the files at or under an excluded path. Those that have left it stay noted."""
        sql = f"SELECT path, size, modified FROM excluded_files WHERE {_UNDER}"
        known = set(self._database.execute(sql, *_scope(path)))
        rows = [
            (*file, fingerprint)
            for file in _files(path, skipped)
            if file not in known and (fingerprint := _fingerprint(as_path(file[0]), file[1]))
        ]
        if rows:
            sql = "REPLACE INTO excluded_files (path, size, modified, fingerprint) VALUES (?,?,?,?)"
            self._database.execute_many(sql, rows)

    def forget(self, path: Path) -> None:
        """Drops the files under a path, with the notes of where else they have been."""
        self.record(path)
        sql = f"SELECT size, fingerprint FROM excluded_files WHERE {_UNDER}"
        self._database.execute_many(
            "DELETE FROM excluded_files WHERE size = ? AND fingerprint = ?",
            self._database.execute(sql, *_scope(path)).fetchall(),
        )

    def was_moved(self, path: Path) -> bool:
        """Whether an excluded file came from another excluded path."""
        origins = self.origins(path, path.stat().st_size) if path.is_file() else []
        return not all(map(os.path.lexists, origins))

    def sizes(self, directory: Path) -> set[tuple[bytes, int]]:
        """The path within an excluded directory, and the size, of each file noted there."""
        first, last = below(os.fsencode(directory))
        sql = "SELECT path, size FROM excluded_files WHERE path BETWEEN ? AND ?"
        rows = self._database.execute(sql, first, last)
        return {(path.removeprefix(first), size) for path, size in rows}

    def origins(self, path: Path, size: int) -> list[Path]:
        """The excluded paths at which this file's content has been."""
        sql = "SELECT path, fingerprint FROM excluded_files WHERE size = ?"
        rows = self._database.execute(sql, size).fetchall()
        own = _fingerprint(path, size) if rows else None
        return [as_path(origin) for origin, fingerprint in rows if fingerprint == own]


def _scope(path: Path) -> tuple[bytes, bytes, bytes]:
    return os.fsencode(path), *below(os.fsencode(path))


def _files(path: Path, skipped: Collection[Path]) -> Iterator[tuple[bytes, int, int]]:
    prefix, _ = below(os.fsencode(path))
    for file in Walk(path, skipped).files():
        yield prefix + file.path, file.size, file.modified
    with suppress(OSError):
        if path.is_file():
            yield os.fsencode(path), path.stat().st_size, path.stat().st_mtime_ns


def _fingerprint(path: Path, size: int) -> bytes | None:
    digest = hashlib.blake2b(digest_size=16)
    try:
        with open_file(path) as file:
            for offset in (0, size // 2, max(0, size - _BLOCK_BYTES)):
                file.seek(offset)
                digest.update(file.read(_BLOCK_BYTES))
    except (PictureError, OSError):
        return None
    return digest.digest()
