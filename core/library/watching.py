"""Keeps the library up to date while the server runs."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from core.library.folders import Folder, printable
from core.library.indexing import Indexer, Outcome, Summary
from core.library.library import Library
from core.library.scanning import is_junk
from core.processors import give_way
from lexicon.errors import MoodlensError

logger = logging.getLogger(__name__)

# Network drives report no changes, and no drive reports that it is back.
RESCAN_SECONDS = 300
TICK_SECONDS = 1
PROGRESS_LOG_SECONDS = 10
MAX_PARTIAL_SCANS = 50
IDLE_WORK_A_TICK = 200


class Watcher:
    def __init__(
        self, library: Library, indexer: Indexer, when_idle: Callable[[threading.Event, int], int]
    ) -> None:
        """`when_idle` does up to so many pieces of work that can wait."""
        self._when_idle = when_idle
        self._library = library
        self._folders = library.folders
        self._indexer = indexer
        self.stop = indexer.stop
        self._reported: set[tuple[Path, str]] = set()
        self._started = self._last_logged = 0.0
        self.progress: tuple[int, int] | None = None
        """Files done and files in all, while it is indexing."""

    def run(self) -> None:
        """Until the indexer is stopped."""
        give_way()
        while not self.stop.is_set():
            try:
                self._follow_until_folders_change()
            except (MoodlensError, OSError, sqlite3.Error) as error:
                logger.error("Indexing stopped, and will be tried again: %s", error)
                self.stop.wait(RESCAN_SECONDS)

    def _follow_until_folders_change(self) -> None:
        layout, rescan_at = self._layout(), 0.0
        for directories in self._changes([path for path, present in layout[0] if present]):
            changed = [(holder, path) for path in directories if (holder := self._folder_of(path))]
            if self._layout() != layout:
                return
            if time.monotonic() >= rescan_at or len(changed) > MAX_PARTIAL_SCANS:
                for folder in self._folders.all():
                    self._index(folder, folder.path)
                rescan_at = time.monotonic() + RESCAN_SECONDS
                continue
            for holder, directory in changed:
                self._index(holder, directory)
            self._when_idle(self.stop, IDLE_WORK_A_TICK)

    def _layout(self) -> tuple[list[tuple[Path, bool]], list[Path]]:
        roots = [(folder.path, _has_entries(folder.path)) for folder in self._folders.all()]
        return roots, self._folders.exclusions()

    def _changes(self, roots: list[Path]) -> Iterator[set[Path]]:
        """The directories in which something happened, about once a tick."""
        import watchfiles

        try:
            if roots:
                for events in watchfiles.watch(
                    *roots,
                    watch_filter=None,
                    stop_event=self.stop,
                    rust_timeout=TICK_SECONDS * 1000,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                ):
                    yield {Path(path).parent for _, path in events}
        except (OSError, RuntimeError, UnicodeError) as error:
            logger.warning("Changes will be noticed only every %d s: %s", RESCAN_SECONDS, error)
        while not self.stop.is_set():
            yield set()
            self.stop.wait(TICK_SECONDS)

    def _folder_of(self, directory: Path) -> Folder | None:
        folder = self._folders.holding(directory)
        if folder is None or not self._folders.covers(folder, directory):
            return None
        parts = directory.relative_to(folder.path).parts
        is_real = os.path.realpath(directory) == str(directory)
        return folder if is_real and not any(is_junk(os.fsencode(part)) for part in parts) else None

    def _index(self, folder: Folder, under: Path) -> None:
        try:
            self._report(self._indexer.index(folder, self._note_progress, under))
        finally:
            self.progress = None

    def _note_progress(self, done: int, total: int) -> None:
        self.progress, now = (done, total), time.monotonic()
        if not done:
            self._started = self._last_logged = now
        elif now - self._last_logged > PROGRESS_LOG_SECONDS:
            self._last_logged, rate = now, done / (now - self._started)
            minutes = (total - done) / rate / 60
            logger.info(
                "Indexed %d of %d, %.1f a second, %.1f min left", done, total, rate, minutes
            )

    def _report(self, summary: Summary) -> None:
        if any(count for outcome, count in summary.counts.items() if outcome != Outcome.UNCHANGED):
            logger.info("%s", summary.headline)
        if summary.offline:
            self._warn_once(summary.folder.path, summary.headline)
        else:
            self._reported = {item for item in self._reported if item[0] != summary.folder.path}
        for path, reason in summary.skipped.items():
            self._warn_once(path, f"Skipped {printable(path)}: {reason}")

    def _warn_once(self, path: Path, warning: str) -> None:
        if (path, warning) not in self._reported:
            self._reported.add((path, warning))
            logger.warning("%s", warning)


def _has_entries(directory: Path) -> bool:
    try:
        with os.scandir(directory) as entries:
            return any(entries)
    except OSError:
        return False
