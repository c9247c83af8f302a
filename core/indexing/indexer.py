"""Brings the library up to date with a folder. Originals are only ever read."""

import hashlib
import io
import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from pathlib import Path

from filelock import Timeout
from PIL import Image

from core.analysis.analyser import ANALYSIS_SIZE, Analyser
from core.imaging.decoding import PictureError, Unreadable, decode, flatten, open_file
from core.indexing.facts import BATCH, FactReader
from core.indexing.misread import misread_files
from core.indexing.progress import Progress, ProgressRecords
from core.processors import usable_cores
from core.store.database import Database
from core.store.folders import Folder
from core.store.library import Library
from core.store.moves import Move
from core.store.paths import FOLDER_LINK, VIDEO, File, Listing, Walk, as_path, below, relative
from lexicon.errors import Notice

# A usual JPEG quality for thumbnails, not tuned.
PREVIEW_QUALITY = 82
HASH_DIGITS = 32
_NANOSECONDS_A_DAY = 86_400 * 10**9


@dataclass
class Scan:
    """How the files of a folder differ from the library's record of them."""

    walk: Walk
    arrived: list[File] = field(default_factory=list)
    """New or changed files."""
    stale: list[File] = field(default_factory=list)
    """Unchanged files that must be read again."""
    changed: list[bytes] = field(default_factory=list)
    vanished: list[bytes] = field(default_factory=list)
    unchanged: int = 0
    awaited: int = 0
    """Files that an earlier scan found, and that were only counted."""

    @property
    def to_read(self) -> int:
        return len(self.arrived) + len(self.stale) + self.awaited

    @property
    def found_nothing(self) -> bool:
        return not (self.to_read or self.unchanged)


def scan(
    database: Database,
    folder: Folder,
    under: Path,
    skipped: set[Path],
    model: str | None,
    *,
    only_news: bool,
) -> Scan:
    """Scans part of a folder. Every picture needs an embedding from `model`, if that is given.

    With `only_news`, the files that already await their turn are not listed again.
    """
    start = relative(under, folder.path)
    where = "folder = ? AND path BETWEEN ? AND ?"
    scope = (folder.id, *below(start))
    # Mending a file's permissions changes neither its size nor its time.
    select = f"SELECT path FROM files INDEXED BY files_by_picture WHERE {where} AND picture"
    stale = set(
        database.column(f"{select} IS NULL AND problem = ?", *scope, Unreadable.CANNOT_OPEN)
    )
    if model:
        others = "SELECT id FROM pictures WHERE model < ? OR model > ?"
        stale.update(database.column(f"{select} IN ({others})", *scope, model, model))

    result = Scan(Walk(folder.path, skipped))
    missing: list[bytes] = []

    def recorded(table: str, key: int | bytes, listing: Listing) -> set[tuple[bytes, int, int]]:
        sql = f"SELECT path, size, modified FROM {table} WHERE {where}"
        return set(chain.from_iterable(database.execute(sql, key, *r) for r in listing.ranges()))

    # One directory at a time, so that a million unchanged files take no memory.
    for listing in result.walk.listings(start):
        known = recorded("files", folder.id, listing)
        same = known.intersection(listing.files)
        again = [File(*file) for file in same if file[0] in stale] if stale else []
        result.stale += again
        result.unchanged += len(same) - len(again)
        if not len(same) == len(known) == len(listing.files):
            arrived = {*listing.files} - same
            awaited = (
                recorded("arrivals", os.fsencode(folder.path), listing) if only_news else set()
            )
            result.arrived += [File(*file) for file in arrived - awaited]
            result.awaited += len(arrived & awaited)
            present = {path for path, *_ in arrived}
            for path, *_ in known - same:
                (result.changed if path in present else missing).append(path)
    result.arrived.sort(key=lambda file: file.path)
    unentered = result.walk.unentered
    unread = tuple(below(path)[0] for path, why in unentered.items() if why != FOLDER_LINK)
    result.vanished = [path for path in missing if not path.startswith(unread)]
    return result


class Outcome(Enum):
    """What indexing did with one file."""

    ANALYSED = auto()
    RECOGNISED = auto()
    """A moved, renamed or copied file, whose content was known."""
    UNCHANGED = auto()
    REMOVED = auto()
    SKIPPED = auto()
    LEFT_OUT = auto()
    """A file that ceased to be the folder's while it waited."""
    EXCLUDED = auto()
    """A file that was moved out of an exclusion."""


@dataclass
class Summary:
    """What one run of the indexer did in a folder."""

    folder: Folder
    counts: Counter[Outcome] = field(default_factory=Counter)
    skipped: dict[Path, Notice] = field(default_factory=dict)
    """With the reason for each."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """Videos, and pictures of formats that are not read, by kind."""
    offline: bool = False
    moves: list[Move] = field(default_factory=list)
    withheld: int = 0
    """How many more pictures are withheld from those who share the folder."""

    @property
    def notices(self) -> list[Notice]:
        """What the owner must know of how their privacy was kept."""
        path, notices = self.folder.path, [move.notice for move in self.moves]
        if count := self.counts[Outcome.EXCLUDED]:
            notices.append(Notice("still_excluded", path=path, count=count))
        if self.withheld > 0:
            notices.append(Notice("withheld", path=path, count=self.withheld))
        return notices

    @property
    def has_news(self) -> bool:
        news = Outcome.ANALYSED, Outcome.RECOGNISED, Outcome.REMOVED
        return bool(self.notices) or any(self.counts[outcome] for outcome in news)

    @property
    def headline(self) -> Notice:
        if self.offline:
            return Notice("offline", path=self.folder.path)
        counts = {
            "count_analysed": self.counts[Outcome.ANALYSED],
            "count_known": self.counts[Outcome.RECOGNISED],
            "count_unchanged": self.counts[Outcome.UNCHANGED],
            "count_removed": self.counts[Outcome.REMOVED],
            "count_skipped": len(self.skipped),
        }
        parts = [Notice(code, count=count) for code, count in counts.items() if count]
        parts += [
            Notice("count_videos", count=count)
            if kind == VIDEO
            else Notice("count_passed_over", count=count, kind=kind)
            for kind, count in self.passed_over.most_common()
        ]
        return Notice("indexed", path=self.folder.path, counts=parts or [Notice("count_none")])


def content_hash(source: Path | bytes) -> str:
    with open_file(source) as file:
        try:
            return hashlib.file_digest(file, "sha256").hexdigest()[:HASH_DIGITS]
        except OSError as error:
            raise PictureError(Unreadable.CANNOT_OPEN) from error


class Indexer:
    """Scans folders, and analyses their new files on every core."""

    def __init__(self, library: Library, analyser: Analyser) -> None:
        self._library = library
        self._database = library.database
        self._analyser = analyser
        self.stop = threading.Event()
        self.facts = FactReader(library, self.stop)
        self.progress = ProgressRecords(library)

    def index(
        self, folder: Folder, progress: Progress | None = None, under: Path | None = None
    ) -> Summary:
        """Brings a folder, or the part `under` a path, up to date.

        Each file is committed as it is done, so a run that is cut short loses nothing.
        """
        with self._locked(folder):
            if self.stop.is_set():
                return Summary(folder)
            record = self.progress.recorder(folder, progress)
            summary = self._index(folder, record, under or folder.path)
            if not self.stop.is_set():
                self.progress.finish(folder)
        for move in summary.moves:
            if (inner := self._library.folders.holding(move.new)) and inner.path == move.new:
                summary.moves += self.index(inner, progress).moves
        return summary

    def sweep(self, folder: Folder, under: Path) -> Summary:
        """Takes out the files that are gone or changed. It reads none, and waits for no turn."""
        return self._sweep(folder, under, only_news=True)[0]

    def _sweep(self, folder: Folder, under: Path, *, only_news: bool) -> tuple[Summary, Scan]:
        folders, model = self._library.folders, self._analyser.model
        skipped = folders.skipped_paths(folder)
        found = scan(self._database, folder, under, skipped, model, only_news=only_news)
        if under != folder.path and (folder.offline or (found.found_nothing and found.vanished)):
            return self._sweep(folder, folder.path, only_news=only_news)
        summary = Summary(folder)
        # An unmounted drive looks just like a folder whose pictures were all deleted.
        summary.offline = found.found_nothing and (
            bool(found.vanished) or b"" in found.walk.unentered or not folder.path.is_dir()
        )
        if not summary.offline:
            self._database.execute_many(
                "DELETE FROM files WHERE folder = ? AND path = ?",
                [(folder.id, path) for path in found.vanished + found.changed],
            )
            summary.counts[Outcome.REMOVED] = len(found.vanished)
            self._library.privacy.expect(folder.path, found.arrived)
            if folder.offline:
                self._library.privacy.note_return(folder)
        folders.set_offline(folder, summary.offline)
        if under == folder.path:
            self.progress.expect(folder, found.to_read)
        return summary, found

    @contextmanager
    def _locked(self, folder: Folder) -> Iterator[None]:
        """Holds the folder's lock, so that two processes do not do the same work."""
        lock = self.progress.lock(folder)
        while not lock.is_locked and not self.stop.is_set():
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                continue
        try:
            yield
        finally:
            lock.release()

    def _index(self, folder: Folder, progress: Progress, under: Path) -> Summary:
        library = self._library
        summary, found = self._sweep(folder, under, only_news=False)
        if summary.offline:
            return summary
        summary.moves = library.moves.follow(folder, found.arrived, found.walk.inodes)
        library.folders.record_boundaries(under)
        lost, withheld = library.moves.lost(folder), len(library.privacy.withheld([folder.path]))
        misread = set(misread_files(library, folder, under, self.stop)) - set(found.stale)
        files = [
            file for some in (found.arrived, found.stale, misread) for file in _newest_first(some)
        ]
        doubted = (b"",) if lost else library.privacy.doubted(folder.path)
        summary.counts += self._index_files(folder, files, progress, doubted)
        self.facts.refresh(folder, under, found.walk.with_sidecars, progress)
        if library.privacy.is_shared(folder.path):
            summary.withheld = len(library.privacy.withheld([folder.path])) - withheld
        if under == folder.path and not self.stop.is_set():
            library.privacy.note_departures(folder)
            library.note_passed_over(folder, found.walk.passed_over)
            for path in lost:
                library.moves.settle(path)
        problems = self._library.problems(folder)
        summary.passed_over = library.passed_over(folder)
        still_bad = max(0, len(problems) - summary.counts[Outcome.SKIPPED])
        summary.counts[Outcome.UNCHANGED] = max(0, found.unchanged - still_bad - len(misread))
        summary.skipped = {
            folder.path / as_path(path): reason
            for path, reason in sorted((problems | found.walk.unentered).items())
        }
        self._library.forget_old_orphans()
        return summary

    def _index_files(
        self, folder: Folder, files: list[File], progress: Progress, doubted: tuple[bytes, ...]
    ) -> Counter[Outcome]:
        counts: Counter[Outcome] = Counter()
        if not files:
            return counts
        queue, counting, failed = iter(files), threading.Lock(), threading.Event()
        done: list[bytes] = []

        def work() -> None:
            try:
                while not (self.stop.is_set() or failed.is_set()) and (file := next(queue, None)):
                    outcome = self._index_file(folder, file, file.path.startswith(doubted))
                    with counting:
                        counts[outcome] += 1
                        progress(counts.total(), len(files))
                        done.append(file.path)
                        batch = done[-BATCH:] if len(done) % BATCH == 0 else []
                    self.facts.read(folder, batch)
            except BaseException:
                failed.set()
                raise

        progress(0, len(files))
        # One single-threaded encoder a core beats one encoder that uses them all.
        with ThreadPoolExecutor(usable_cores(), "indexer") as pool:
            try:
                for worker in [pool.submit(work) for _ in range(usable_cores())]:
                    worker.result()
            finally:
                failed.set()
        self.facts.read(folder, done[len(done) // BATCH * BATCH :])
        return counts

    def _index_file(self, folder: Folder, file: File, doubtful: bool) -> Outcome:
        library, path = self._library, folder.path / as_path(file.path)
        if not library.folders.covers(folder, path):
            return Outcome.LEFT_OUT
        digest, problem, analysis = "", None, None
        try:
            digest = content_hash(path)
            if not library.knows(digest, self._analyser.model):
                image = decode(path, ANALYSIS_SIZE)
                analysis = self._analyser(image), _preview(image)
        except PictureError as error:
            problem = error.reason
        with self._database.transaction():
            # The folder may have been removed, or this part of it excluded, since the scan.
            if not library.folders.covers(folder, path):
                return Outcome.LEFT_OUT
            if problem or not file.is_at(path):
                # The pixels may not be those that were hashed. The next scan sees the new file.
                library.place(folder, file, "", problem or Unreadable.CANNOT_OPEN)
                return Outcome.SKIPPED
            is_new = library.picture_at(folder, file.path) != digest
            if is_new and not library.privacy.admit(folder.path, file, digest, doubtful=doubtful):
                return Outcome.EXCLUDED
            if analysis:
                library.store(digest, analysis[0], self._analyser.model, analysis[1])
            library.place(folder, file, digest)
        return Outcome.ANALYSED if analysis else Outcome.RECOGNISED


def _newest_first(files: Iterable[File]) -> list[File]:
    """People look for recent pictures first. One day's keep their order, as a disk reads best."""
    return sorted(files, key=lambda file: (-(file.modified // _NANOSECONDS_A_DAY), file.path))


def _preview(image: Image.Image) -> bytes:
    jpeg = io.BytesIO()
    flatten(image).save(jpeg, "JPEG", quality=PREVIEW_QUALITY)
    return jpeg.getvalue()
