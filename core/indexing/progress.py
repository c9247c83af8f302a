"""How far indexing has come, kept in the home so that every process can tell."""

import json
import math
import os
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from core.store.folders import Folder
from core.store.library import Library
from core.store.paths import as_path, below, write_whole
from core.store.scopes import Scope, Subfolder

# Round figures, not tuned: the first files include loading the model, and pages poll less often.
PACE_SECONDS = 5
WRITE_SECONDS = 1

Progress = Callable[[int, int], None]
"""Is told how many files are done, and how many there are."""


@dataclass(frozen=True)
class IndexingProgress:
    """How many files are done, of how many."""

    done: int
    total: int
    minutes_left: int | None = None
    """Rounded up. None until the pace is known."""
    running: bool = True
    """False if the work was cut short, and no process has taken it up."""


class _Record(NamedTuple):
    done: int = 0
    total: int = 0
    rate: float = 0
    """Files a second."""


class ProgressRecords:
    """A lock for each folder, and a small file while it has work left."""

    def __init__(self, library: Library) -> None:
        self._folders = library.folders
        self._database = library.database

    def lock(self, folder: Folder) -> BaseFileLock:
        """Held by whoever indexes the folder."""
        return FileLock(self._path(folder.id).with_suffix(".lock"))

    def is_busy(self, folder: Folder) -> bool:
        """Whether some thread or process is indexing the folder."""
        try:
            with self.lock(folder).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def expect(self, folder: Folder, count: int) -> None:
        """Notes how many files wait in a folder whose turn has not come."""
        if self.is_busy(folder):
            return
        if count:
            done = self._read(folder.id).done
            self._write(folder, _Record(done, done + count))
        else:
            self.finish(folder)

    def recorder(self, folder: Folder, also: Progress | None = None) -> Progress:
        """Records a run's reports. It counts on from a run that was cut short."""
        earlier, started, written = self._read(folder.id).done, 0.0, 0.0

        def record(done: int, total: int) -> None:
            nonlocal earlier, started, written
            now = time.monotonic()
            if not done:
                # A second pass, as over the headers, has a count and a pace of its own.
                earlier, started = 0 if started else earlier, now
            if not done or now - written >= WRITE_SECONDS:
                rate = done / (now - started) if now - started > PACE_SECONDS else 0
                self._write(folder, _Record(earlier + done, earlier + total, rate))
                written = now
            if also:
                also(done, total)

        return record

    def finish(self, folder: Folder) -> None:
        self._path(folder.id).unlink(missing_ok=True)

    def of(self, scopes: Collection[Scope] | None = None) -> IndexingProgress | None:
        """The work that is left in these folders and subfolders, or in all; None if none is."""
        folders = self._folders.all()
        due = {folder.id: record for folder in folders if (record := self._read(folder.id)).total}
        if not due:
            return None
        busy = {folder.id for folder in folders if self.is_busy(folder)}
        whole = [id for id in due if scopes is None or id in scopes]
        records = [due[id] for id in whole]
        for part in scopes or ():
            if isinstance(part, Subfolder) and part.folder in due and part.folder not in whole:
                done, waiting = self._count_in(part)
                records += [_Record(done, done + waiting)] if waiting else []
        if not records:
            return None
        done, total = sum(each.done for each in records), sum(each.total for each in records)
        rate = sum(due[id].rate for id in whole if id in busy)
        minutes = math.ceil((total - done) / rate / 60) if rate else None
        return IndexingProgress(done, total, minutes, running=bool(busy))

    def _count_in(self, part: Subfolder) -> tuple[int, int]:
        """A subfolder's files that are read and that wait. Its folder's counts tell of others."""
        root = part.path.parents[len(as_path(part.within).parts) - 1]
        read = "SELECT path FROM files WHERE folder = ?1 AND path BETWEEN ?2 AND ?3"
        found = "SELECT path FROM arrivals WHERE folder = ?4 AND path BETWEEN ?2 AND ?3"
        sql = f"SELECT (SELECT count(*) FROM ({read})), count(*) FROM ({found} EXCEPT {read})"
        row = self._database.execute(sql, part.folder, *below(part.within), os.fsencode(root))
        done, waiting = row.fetchall()[0]
        return done, waiting

    def _path(self, id: int) -> Path:
        return self._folders.home / f".folder-{id}.progress"

    def _read(self, id: int) -> _Record:
        # A power cut may leave the file empty.
        with suppress(OSError, ValueError):
            return _Record(*json.loads(self._path(id).read_bytes()))
        return _Record()

    def _write(self, folder: Folder, record: _Record) -> None:
        with suppress(OSError):
            write_whole(self._path(folder.id), json.dumps(record).encode())
