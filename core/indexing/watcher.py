"""Keeps the library up to date while the server runs."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from core.imaging.sidecars import is_likely_sidecar
from core.indexing.events import changed_paths, changed_paths_from_helper
from core.indexing.indexer import Indexer, Summary
from core.processors import give_way
from core.store.folders import Folder, identity
from core.store.library import Library
from core.store.paths import has_picture_suffix, holds_previews, is_junk, printable
from core.store.records import is_large
from lexicon.errors import MoodlensError, Notice

logger = logging.getLogger(__name__)

# Network drives report no changes, and no drive reports that it is back.
RESCAN_SECONDS = 300
# These, like the above, are round figures that trade delay against idle work. None is tuned.
RETRY_SECONDS = 30
TICK_SECONDS = 1.0
CATCH_UP_SECONDS = 5
PROGRESS_LOG_SECONDS = 10
MAX_PARTIAL_SCANS = 50
IDLE_WORK_A_TICK = 200


class Watcher:
    """Indexes changes as they happen.

    One thread notices them and takes out what is gone; another indexes what is new. So a deleted
    picture does not stay in view while a large folder is being indexed.
    """

    def __init__(
        self,
        library: Library,
        indexer: Indexer,
        when_idle: Callable[[threading.Event, int], int],
        catch_up: Callable[[], None] = lambda: None,
    ) -> None:
        """`when_idle` does up to so many pieces of work that can wait.

        `catch_up` does what the next search would otherwise have to, and is called often.
        """
        self._when_idle = when_idle
        self._catch_up = catch_up
        self._library = library
        self._folders = library.folders
        self._indexer = indexer
        self.stop = indexer.stop
        self._reported: set[Notice] = set()
        self._due: dict[Path, int] = {}
        """The directories to index, oldest first, and how often each has changed."""
        self._has_work = threading.Condition()
        self._last_logged = 0.0
        self.problem: Exception | None = None
        """Why indexing has stopped for now."""

    def run(self) -> None:
        """Watches and indexes until the indexer is stopped."""
        give_way()
        indexing = threading.Thread(target=self._repeat, args=[self._index_due], daemon=True)
        indexing.start()
        self._repeat(self._follow_until_folders_change)
        indexing.join()

    def _repeat(self, work: Callable[[], None]) -> None:
        """Runs `work` until the stop. Not a retry: it is run again after success too."""
        while not self.stop.is_set():
            try:
                work()
            except Exception as error:
                self._note_failure(error)
                self.stop.wait(RETRY_SECONDS)

    def _note_failure(self, error: Exception) -> None:
        if repr(error) != repr(self.problem):
            is_bug = not isinstance(error, MoodlensError | OSError | sqlite3.OperationalError)
            logger.error("Indexing stopped, and will be tried again. %s", error, exc_info=is_bug)
        self.problem = error

    def _follow_until_folders_change(self) -> None:
        layout, rescan_at, catch_up_at = self._layout(), 0.0, 0.0
        for directories in self._changes([path for path, place in layout[0].items() if place]):
            if self._layout() != layout:
                return
            if time.monotonic() >= rescan_at or len(directories) > MAX_PARTIAL_SCANS:
                directories = {folder.path for folder in self._folders.in_use()}
                rescan_at = time.monotonic() + RESCAN_SECONDS
            for directory in sorted(directories):
                self._notice(directory)
            if time.monotonic() >= catch_up_at:
                self._catch_up()
                catch_up_at = time.monotonic() + CATCH_UP_SECONDS

    def _notice(self, directory: Path) -> None:
        if folder := self._folder_of(directory):
            # Otherwise indexing starts at once, and sweeps for itself.
            if self._due or self._indexer.progress.is_busy(folder):
                self._report(self._indexer.sweep(folder, directory))
            with self._has_work:
                self._due[directory] = self._due.get(directory, 0) + 1
                self._has_work.notify()
        else:
            self._folders.record_boundaries(directory)

    def _index_due(self) -> None:
        """Indexes the directory that has waited longest. If that fails, it stays due."""
        with self._has_work:
            self._has_work.wait_for(lambda: self._due, TICK_SECONDS)
            directory, changes = next(iter(self._due.items()), (None, 0))
        if directory is None:
            self._when_idle(self.stop, IDLE_WORK_A_TICK)
        else:
            if folder := self._folder_of(directory):
                self._report(self._indexer.index(folder, self._log_progress, directory))
            with self._has_work:
                if self._due.pop(directory) > changes:
                    self._due[directory] = 1
        self.problem = None

    def _layout(self) -> tuple[dict[Path, str], list[Path]]:
        """Fingerprints the roots. Mounting a drive or replacing a root ends a watch on it."""
        roots = {f.path: identity(f.path) if f.is_present else "" for f in self._folders.all()}
        return roots, self._folders.exclusions()

    def _changes(self, roots: list[Path]) -> Iterator[set[Path]]:
        """Yields the directories in which something happened, about once a tick.

        It ends if it loses track, and everything is then scanned.
        """
        for root in roots:
            if printable(root) != str(root):
                self._warn_once(Notice("slow_watch", path=root, seconds=RESCAN_SECONDS))
        watch = changed_paths_from_helper if is_large(self._library.database) else changed_paths
        try:
            if roots := [root for root in roots if printable(root) == str(root)]:
                for paths in watch(roots, TICK_SECONDS, self.stop):
                    parents = {path.parent for path in map(Path, paths) if _matters(path)}
                    # A directory that a link also leads to may be reported under either name.
                    yield {Path(os.path.realpath(parent)) for parent in parents}
                self.stop.wait(TICK_SECONDS)
                return
        except (OSError, RuntimeError) as error:
            self._warn_once(Notice("no_watch", seconds=RESCAN_SECONDS, cause=str(error)))
        while not self.stop.is_set():
            yield set()
            self.stop.wait(TICK_SECONDS)

    def _folder_of(self, directory: Path) -> Folder | None:
        folder = self._folders.holding(directory)
        if folder is None or not self._folders.covers(folder, directory):
            return None
        parts = directory.relative_to(folder.path).parts
        ways = (directory, *directory.parents)[: len(parts)]
        if any(holds_previews(os.fsencode(way)) for way in ways):
            return None
        return None if any(is_junk(os.fsencode(part)) for part in parts) else folder

    def _log_progress(self, done: int, total: int) -> None:
        now = time.monotonic()
        if not done:
            self._last_logged = now
        elif now - self._last_logged > PROGRESS_LOG_SECONDS:
            self._last_logged = now
            if (work := self._indexer.progress.of()) and work.minutes_left:
                logger.info(
                    "Indexed %d of %d, %d min left", work.done, work.total, work.minutes_left
                )

    def _report(self, summary: Summary) -> None:
        if summary.has_news:
            logger.info("%s", summary.headline)
        for notice in summary.notices:
            logger.warning("%s", notice)
        if summary.offline:
            self._warn_once(summary.headline)
        else:
            self._reported.discard(replace(summary, offline=True).headline)
        for path, reason in summary.skipped.items():
            self._warn_once(Notice("skipped", path=path, reason=reason))

    def _warn_once(self, warning: Notice) -> None:
        if warning not in self._reported:
            self._reported.add(warning)
            logger.warning("%s", warning)


def _matters(path: Path) -> bool:
    """Whether a change calls for a scan. A busy log beside the pictures must not."""
    name = os.fsencode(path.name)
    is_read = has_picture_suffix(name) or is_likely_sidecar(path)
    return not is_junk(name) and (is_read or not os.path.isfile(path))  # noqa: PTH113
