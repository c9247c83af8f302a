"""Downloads candidates and judges them as they come, until enough fit."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
from PIL import Image

from core.gather import wikimedia
from core.gather.candidate import Candidate, Evidence
from core.gather.client import MAX_PICTURE_BYTES, Client, StatusError, host_of
from core.gather.filters import RelevanceFilter
from core.gather.folder import GatheringFolder
from core.gather.report import Dropped, DropReason, Kept
from core.gather.request import FetchError
from core.imaging.decoding import PictureError, Unreadable, decode, flatten
from core.store.credits import Credit
from lexicon.errors import Notice
from lexicon.mood import Floats

# Bounds on one run, by judgement: six downloads for each of the most pictures one may ask for.
MAX_DOWNLOADS = 3000
MAX_DOWNLOAD_BYTES = 2_000_000_000
_MAX_UNDER_WAY = 24
# Set by judgement: anything smaller is taken for an icon, and anything longer for a banner.
MIN_SIDE = 100
MAX_ASPECT = 3.5
_WORKING_SIDE = 400
_THUMBNAIL_SIDE = 160
_FINGERPRINT_SIDE = 16
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif", "AVIF": ".avif"}


@dataclass(frozen=True)
class Inspection:
    """What a first look at a download shows."""

    suffix: str
    thumbnail: Image.Image
    fingerprint: Floats
    flaw: DropReason | None


def inspect(data: bytes) -> tuple[Image.Image, Inspection]:
    image = flatten(decode(data, _WORKING_SIDE))
    try:
        with Image.open(io.BytesIO(data), formats=list(_SUFFIXES)) as original:
            short, long = sorted(original.size)
            suffix = _SUFFIXES.get(original.format or "", ".jpg")  # Some JPEGs open as MPO.
    except (OSError, Image.DecompressionBombError) as error:
        raise PictureError(Unreadable.NOT_A_PICTURE) from error
    flaw = (
        DropReason.BANNER
        if long > MAX_ASPECT * short
        else DropReason.ICON
        if short < MIN_SIDE
        else None
    )
    thumbnail = image.copy()
    thumbnail.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    tiny = image.resize((_FINGERPRINT_SIDE, _FINGERPRINT_SIDE), Image.Resampling.BILINEAR)
    return image, Inspection(suffix, thumbnail, np.asarray(tiny, np.float32).ravel(), flaw)


class DuplicateFinder:
    """Knows a picture again after it has been resized or saved anew."""

    def __init__(self) -> None:
        self._seen = np.empty((0, 3 * _FINGERPRINT_SIDE**2), np.float32)

    def admit(self, inspection: Inspection) -> bool:
        # Foggy pictures all look alike at this size, so the tolerance follows the contrast.
        tolerance = 1.5 + 0.05 * inspection.fingerprint.reshape(-1, 3).std(axis=0).mean()
        if (np.square(self._seen - inspection.fingerprint).mean(axis=1) < tolerance**2).any():
            return False
        self._seen = np.vstack([self._seen, inspection.fingerprint])
        return True


@dataclass(frozen=True)
class _Picture:
    file: str
    credit: Credit
    evidence: Evidence
    rank: int
    inspection: Inspection
    features: Floats


class Downloader:
    """Downloads candidates and filters them as they come, until enough fit."""

    def __init__(
        self,
        count: int,
        folder: GatheringFolder,
        client: Client,
        relevance: RelevanceFilter,
        workers: Executor,
        progress: Callable[[int, int], None],
    ) -> None:
        self._count = count
        self._folder = folder
        self._client = client
        self._relevance = relevance
        self._workers = workers
        self._progress = progress
        self._duplicates = DuplicateFinder()
        self._earlier: list[_Picture] = []
        self._pool: list[_Picture] = []
        self._fitting: list[_Picture] = []
        self._flawed: list[Dropped] = []
        self.has_candidates = False
        self._judged = 0
        self._finished = 0
        self._shown = 0
        self._downloads = 0
        self._bytes = 0

    async def run(self, candidates: AsyncIterator[Candidate]) -> None:
        under_way: set[asyncio.Task[_Picture | None]] = set()
        seen: set[str] = set()
        has_more = True
        try:
            while self._room():
                while has_more and len(under_way) < self._room():
                    candidate = await anext(candidates, None) if self._within_limits() else None
                    if candidate is None:
                        has_more = False
                        break
                    self.has_candidates = True
                    if candidate.key not in seen and not self._folder.has_kept(candidate.key):
                        seen.add(candidate.key)
                        under_way.add(asyncio.create_task(self._obtain(candidate, len(seen))))
                if not under_way:
                    break
                done, _ = await asyncio.wait(under_way, return_when=asyncio.FIRST_COMPLETED)
                under_way -= done
                self._admit([task.result() for task in done])
                # Judging starts afresh each time, so a large pool is judged less often.
                if len(self._pool) > 1.05 * self._judged:
                    await self._judge()
        finally:
            for task in under_way:
                task.cancel()
            await asyncio.gather(*under_way, return_exceptions=True)

    async def finish(self) -> tuple[list[Kept], list[Kept], list[Dropped]]:
        """Gives the pictures kept earlier, those to add, and the dropped."""
        if len(self._pool) > self._judged:
            await self._judge()
        added = self._fitting[: max(0, self._count - len(self._earlier))]
        fitting = {picture.file for picture in self._fitting}
        unlike = [
            Dropped(picture.inspection.thumbnail, picture.credit, DropReason.UNLIKE)
            for picture in self._pool
            if picture.file not in fitting
        ]
        return _as_kept(self._earlier), _as_kept(added), unlike + self._flawed

    def _room(self) -> int:
        """Estimates how many more downloads it takes to finish, up to the limit."""
        missing = self._count - len(self._earlier) - len(self._fitting)
        if len(self._earlier) >= self._count:
            return 0
        success = (len(self._fitting) + 1) / (self._finished + 1)
        unseen = self._relevance.sample_size - len(self._earlier) - len(self._pool)
        return min(_MAX_UNDER_WAY, max(0, unseen, ceil(missing / success)))

    def _within_limits(self) -> bool:
        if self._downloads < MAX_DOWNLOADS and self._bytes < MAX_DOWNLOAD_BYTES:
            return True
        limit = Notice("run_limit", count=MAX_DOWNLOADS, gigabytes=MAX_DOWNLOAD_BYTES // 10**9)
        self._client.record(Notice("this_run"), limit)
        return False

    async def recall(self) -> None:
        """Takes in what earlier runs kept."""
        kept = self._folder.kept()

        def reread(path: Path) -> _Picture | None:
            try:
                image, inspection = inspect(path.read_bytes())
            except PictureError:
                return None
            needed = len(kept) < self._count
            features = self._relevance.describe(image) if needed else np.empty(0, np.float32)
            return _Picture(path.name, kept[path], Evidence.STRONG, 0, inspection, features)

        loop = asyncio.get_running_loop()
        rereading = [loop.run_in_executor(self._workers, reread, path) for path in kept]
        self._earlier = [picture for picture in await asyncio.gather(*rereading) if picture]
        for picture in self._earlier:
            self._duplicates.admit(picture.inspection)
        self._show_progress()

    async def _obtain(self, candidate: Candidate, rank: int) -> _Picture | None:
        loop, draft = asyncio.get_running_loop(), self._folder.draft(candidate.key)
        cause = unreadable = Notice("sent_no_picture")
        for url in filter(None, (candidate.url, candidate.fallback_url)):
            try:
                data = None if draft.is_file() else await self._download(url, candidate.width)
                return await loop.run_in_executor(
                    self._workers, self._examine, candidate, rank, data
                )
            except FetchError as error:
                cause = error
            except PictureError:
                draft.unlink(missing_ok=True)
                cause = unreadable
        self._client.record(host_of(candidate.url), cause)
        return None

    async def _download(self, url: str, width: int | None) -> bytes:
        *larger, smallest = wikimedia.thumbnails(url, width) or [url]
        for thumbnail in larger:
            try:
                return await self._fetch(thumbnail)
            except StatusError as error:
                if error.status != 400:  # Which means that the file is not so wide.
                    raise
        return await self._fetch(smallest)

    async def _fetch(self, url: str) -> bytes:
        self._downloads += 1
        reply = await self._client.crawl(url, MAX_PICTURE_BYTES)
        self._bytes += len(reply.body)
        return reply.body

    def _examine(self, candidate: Candidate, rank: int, download: bytes | None) -> _Picture:
        key = candidate.key
        image, inspection = inspect(
            self._folder.draft(key).read_bytes() if download is None else download
        )
        if download is not None:
            self._folder.save_draft(key, download)
        features = np.empty(0, np.float32) if inspection.flaw else self._relevance.describe(image)
        file = key + inspection.suffix
        return _Picture(file, candidate.credit, candidate.evidence, rank, inspection, features)

    def _admit(self, results: list[_Picture | None]) -> None:
        self._finished += len(results)
        for picture in sorted(filter(None, results), key=_order):
            if picture.inspection.flaw is None and self._duplicates.admit(picture.inspection):
                self._pool.append(picture)
            else:
                reason = picture.inspection.flaw or DropReason.DUPLICATE
                self._flawed.append(Dropped(picture.inspection.thumbnail, picture.credit, reason))

    async def _judge(self) -> None:
        self._pool.sort(key=_order)
        pictures = self._earlier + self._pool
        features = [picture.features for picture in pictures]
        strong = np.array([picture.evidence == Evidence.STRONG for picture in pictures])
        fits = await asyncio.to_thread(self._relevance.select, features, strong)
        self._fitting = [self._pool[index] for index in np.flatnonzero(fits[len(self._earlier) :])]
        self._judged = len(self._pool)
        self._show_progress()

    def _show_progress(self) -> None:
        # A later judgement may keep fewer, but a progress bar should not run backwards.
        self._shown = max(self._shown, len(self._earlier) + len(self._fitting))
        self._progress(min(self._shown, self._count), self._count)


def _order(picture: _Picture) -> tuple[int, int]:
    return -picture.evidence, picture.rank


def _as_kept(pictures: list[_Picture]) -> list[Kept]:
    return [
        Kept(picture.inspection.thumbnail, picture.credit, picture.file) for picture in pictures
    ]
