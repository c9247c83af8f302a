"""Keeps the stored facts in step with files and their sidecars. No picture is decoded for it."""

import hashlib
import json
import logging
import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from core.analysis.kinds import classify
from core.imaging.metadata import Metadata, read_metadata
from core.imaging.sidecars import SIDECAR_SUFFIXES, shot_and_stage, sidecar_names
from core.store.facts import Record
from core.store.folders import Folder
from core.store.library import Library, unpack
from core.store.paths import File, as_path, below, relative
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

REVISION = 1
"""Raise it when metadata or kinds would come out differently, and all files are read again."""
BATCH = 64
"""Files to a transaction: enough to spread its cost, and few enough not to hold up others."""
_RETRY = 0
"""The stamp of facts that could not be read in full."""
_SEPARATOR = os.fsencode(os.sep)
# Paths come in order, so only the directories above the current one come up again.
_LISTINGS_KEPT = 16


class FactReader:
    """Reads the facts that are missing or out of date."""

    def __init__(self, library: Library, stop: threading.Event) -> None:
        self._database = library.database
        self._facts = library.facts
        self._stop = stop

    def refresh(
        self,
        folder: Folder,
        under: Path,
        with_sidecars: Collection[bytes],
        progress: Callable[[int, int], None],
    ) -> None:
        """Reads the files under a path that have no facts, or whose sidecars have changed.

        Outside the directories `with_sidecars`, every stamp should be the same.
        """
        plain, stamp_of = self.stamp([]), self._stamper(folder)
        select = "SELECT path, stamp FROM facts WHERE folder = ? AND path BETWEEN ? AND ?"
        scope = folder.id, *below(relative(under, folder.path))
        rows = self._database.execute(f"{select} AND stamp != ?", *scope, plain)
        outdated = [path for path, _ in rows if _directory(path) not in with_sidecars]
        for directory in with_sidecars:
            first, last = below(directory)
            direct = f"{select} AND NOT instr(substr(path, ?), ?)"
            rows = self._database.execute(
                direct, folder.id, first, last, len(first) + 1, _SEPARATOR
            )
            outdated += [path for path, stamp in rows.fetchall() if stamp != stamp_of(path)]
        self.read(folder, sorted(outdated + self.unread(folder, under)), progress)

    def unread(self, folder: Folder, under: Path | None = None) -> list[bytes]:
        """The files that have no facts yet, as after an upgrade."""
        # Counting whole tables is many times quicker than comparing them.
        lacking = """SELECT (SELECT count(*) FROM files) - (SELECT count(*) FROM facts)
            - (SELECT count(*) FROM files WHERE picture IS NULL)"""
        start = relative(under or folder.path, folder.path)
        if not (start or self._database.value(lacking)):
            return []
        scope = "folder = ?1 AND path BETWEEN ?2 AND ?3"
        return self._database.column(
            f"""SELECT path FROM files WHERE {scope} AND +picture NOT NULL
            EXCEPT SELECT path FROM facts WHERE {scope} ORDER BY path""",
            folder.id,
            *below(start),
        )

    def read(
        self,
        folder: Folder,
        paths: Sequence[bytes],
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> None:
        """Reads these files' facts, and commits them in batches."""
        stamp_of = self._stamper(folder, listing=len(paths) > BATCH)
        for start in range(0, len(paths), BATCH):
            if self._stop.is_set():
                return
            progress(start, len(paths))
            batch = paths[start : start + BATCH]
            self._facts.store(folder.id, list(self._records(folder, batch, stamp_of)))
        if paths:
            progress(len(paths), len(paths))

    def _records(
        self, folder: Folder, paths: Sequence[bytes], stamp_of: Callable[[bytes], int]
    ) -> Iterator[Record]:
        rows = self._database.execute(
            f"""SELECT id, features, embedding, path, size, modified
            FROM files JOIN pictures ON id = picture
            WHERE folder = ? AND path IN ({",".join("?" * len(paths))})""",
            folder.id,
            *paths,
        ).fetchall()
        for width in {len(row[2]) for row in rows}:
            alike = [row for row in rows if len(row[2]) == width]
            # Stamped first, so that a sidecar that changes meanwhile is read again.
            records = [self._record(folder, File(*r[3:]), r[0], stamp_of(r[3])) for r in alike]
            kinds = classify(unpack([row[:3] for row in alike]), [r.metadata for r in records])
            for record, kind in zip(records, kinds.tolist(), strict=True):
                yield replace(record, kind=kind)

    def _record(self, folder: Folder, file: File, picture: int, stamp: int) -> Record:
        path = folder.path / as_path(file.path)
        metadata, places = Metadata(), frozenset[str]()
        try:
            metadata = read_metadata(path)
            if metadata.position and (location := self._facts.gazetteer.locate(*metadata.position)):
                places = location.keys
        except MoodlensError as error:
            _warn_once(str(error))
            stamp = _RETRY
        if not (file.is_at(path) and os.access(path, os.R_OK)):
            stamp = _RETRY
        shot, stage = shot_and_stage(path)
        shot_number = _checksum(os.fsencode(path.parent / shot))
        return Record(file, picture, stamp, metadata, places, 0, shot_number, stage)

    def _stamper(self, folder: Folder, *, listing: bool = True) -> Callable[[bytes], int]:
        """Makes the function that stamps a file. For many files, it lists each directory once."""
        plain = self.stamp([])
        sidecars_in = lru_cache(_LISTINGS_KEPT)(partial(_sidecars_in, folder.path))

        def stamp(path: bytes) -> int:
            directory, _, name = path.rpartition(_SEPARATOR)
            present = sidecars_in(directory) if listing else None
            if present is not None and not present:
                return plain
            where, states = os.fspath(folder.path / as_path(directory)), []
            for sidecar in sidecar_names(Path(os.fsdecode(name))):
                if present is None or sidecar.lower() in present:
                    with suppress(OSError):
                        status = os.stat(f"{where}{os.sep}{sidecar}")  # noqa: PTH116 - for speed.
                        states.append((sidecar, status.st_size, status.st_mtime_ns))
            return self.stamp(states)

        return stamp

    def stamp(self, sidecars: list[tuple[str, int, int]]) -> int:
        """A checksum of the readers' versions, and of sidecars' names, sizes and times."""
        versions = REVISION, self._facts.gazetteer.version
        return _checksum(json.dumps([versions, sidecars]).encode())


def _directory(path: bytes) -> bytes:
    return path.rpartition(_SEPARATOR)[0]


def _sidecars_in(root: Path, directory: bytes) -> Collection[str]:
    """Their names in lower case, since some file systems ignore it."""
    try:
        names = os.listdir(root / as_path(directory))  # noqa: PTH208 - for speed.
    except OSError:
        return ()
    return {name for name in map(str.lower, names) if name.endswith(SIDECAR_SUFFIXES)}


def _checksum(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


@lru_cache(1)
def _warn_once(line: str) -> None:
    logger.warning("%s", line)
