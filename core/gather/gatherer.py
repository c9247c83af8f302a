"""Gathers pictures into a folder, from a request to a report."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import aclosing, suppress
from pathlib import Path

from core.gather import commons, openverse
from core.gather.candidate import Candidate, Keywords
from core.gather.client import Client, Limits, host_of
from core.gather.downloader import Downloader
from core.gather.filters import Encoders, make_filter
from core.gather.folder import Admit, GatheringFolder, locked
from core.gather.guard import GuardedTransport
from core.gather.pages import search_pages
from core.gather.report import Report
from core.gather.request import Endpoints, FetchError, GatherError, Request, Source
from lexicon.errors import Notice

_MAX_WORKERS = 8
_STOP_POLL_SECONDS = 0.05


def gather(
    request: Request,
    folder: Path,
    endpoints: Endpoints,
    encoders: Encoders | None,
    progress: Callable[[int, int], None],
    stop: threading.Event | None = None,
    admit: Admit = lambda _: True,
) -> Report:
    """Blocks until the text's folders hold `request.count` pictures or the source runs out.

    `progress` is given the number that fit so far and the number wanted. Setting `stop` keeps
    those that fit and returns. Raises GatherError if not one picture could be fetched.
    """
    with locked(folder):
        store = GatheringFolder(folder, admit)
        workers = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS))
        try:
            return asyncio.run(
                _gather(request, store, endpoints, encoders, workers, progress, stop)
            )
        finally:
            workers.shutdown(cancel_futures=True)


async def _gather(
    request: Request,
    folder: GatheringFolder,
    endpoints: Endpoints,
    encoders: Encoders | None,
    workers: Executor,
    progress: Callable[[int, int], None],
    stop: threading.Event | None,
) -> Report:
    relevance = make_filter(request, encoders)
    source = None if request.pages else request.source
    named = {
        host_of(url) for url in (*request.pages, endpoints.commons_url, endpoints.openverse_url)
    }
    async with GuardedTransport(named) as transport:
        client = Client(transport, endpoints.contact, Limits())
        downloader = Downloader(request.count, folder, client, relevance, workers, progress)
        await downloader.recall()
        async with aclosing(_candidates(request, endpoints, client)) as candidates:
            stopped = await _until_stopped(asyncio.create_task(downloader.run(candidates)), stop)
    earlier, added, dropped = await downloader.finish()
    if not (added or dropped or stopped or (earlier and downloader.has_candidates)):
        if client.failures:
            first = client.failures[0]
            raise GatherError("nothing_gathered", place=first.place, cause=first.cause)
        if not earlier:
            raise GatherError("nothing_found", text=" ".join(request.text.split()))
    holder, run = next((path.parent for path in reversed(folder.kept())), None), None
    if added:
        text = " ".join(request.text.split())
        holder, run = folder.keep(text, {item.file: item.credit for item in added})
    return Report(
        kept=(*earlier, *added),
        dropped=tuple(dropped),
        failures=client.failures,
        notice=Notice("from_openverse") if source == Source.OPENVERSE else None,
        folder=holder,
        run=run,
    )


async def _candidates(
    request: Request, endpoints: Endpoints, client: Client
) -> AsyncGenerator[Candidate]:
    keywords = Keywords(request.text, request.english)
    if request.pages:
        url, found = request.pages[0], search_pages(client, request.pages, keywords)
    elif request.source == Source.COMMONS:
        url = endpoints.commons_url
        found = commons.search_commons(client, endpoints, request.search_text, keywords)
    else:
        url = endpoints.openverse_url
        found = openverse.search_openverse(
            client, endpoints, request.search_text, keywords, any_licence=request.any_licence
        )
    try:
        async with aclosing(found):
            async for candidate in found:
                yield candidate
    except FetchError as error:  # What the source gave before it failed is still of use.
        client.record(host_of(url), error)


async def _until_stopped(work: asyncio.Task[None], stop: threading.Event | None) -> bool:
    try:
        while not work.done():
            if stop and stop.is_set():
                return True
            await asyncio.wait([work], timeout=_STOP_POLL_SECONDS)
        return False
    finally:
        work.cancel()
        with suppress(asyncio.CancelledError):
            await work
