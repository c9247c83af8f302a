"""A careful web client: every request is bounded, paced and allowed by robots.txt."""

import asyncio
import re
import time
from collections import Counter, defaultdict
from contextlib import nullcontext
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from math import ceil
from urllib.parse import quote

import httpx
from protego import Protego
from pyrate_limiter import InMemoryBucket, Limiter, Rate, SingleBucketFactory
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from core.gather import wikimedia
from core.gather.report import Failure
from core.gather.request import FetchError, is_web_url
from lexicon.errors import Notice

ROBOT_NAME = "moodlens"
# RFC 9309 sets the least redirects and robots.txt size; the other bounds are by judgement.
MAX_REDIRECTS = 5
MAX_ATTEMPTS = 3
MAX_WAIT_SECONDS = 60
MAX_ROBOTS_BYTES = 512_000
MAX_DOCUMENT_BYTES = 5_000_000
MAX_PICTURE_BYTES = 20_000_000
_BUSY = (429, 502, 503, 504)
_TRANSIENT = (TimeoutError, httpx.TimeoutException, httpx.RemoteProtocolError, httpx.ReadError)
_CHUNK_BYTES = 16_384
_STRIKES = 3


@dataclass(frozen=True)
class Limits:
    """Bounds on connections and waiting, set by judgement to be polite."""

    connections: int = 8
    connections_per_host: int = 4
    silence_seconds: float = 10
    """For pages and pictures. A search may think for all of `request_seconds`."""
    request_seconds: float = 40


class TransientError(FetchError):
    """A failure that is worth another try."""


class StatusError(FetchError):
    """The server answered with an error status."""

    def __init__(self, status: int) -> None:
        super().__init__(
            "http_status", status=f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
        )
        self.status = status


class BusyError(StatusError, TransientError):
    """The server's status asks for another try."""


@dataclass(frozen=True)
class Fetched:
    """A fetched page, picture or API answer, with the address that it finally came from."""

    url: str
    content_type: str
    body: bytes


def paced(count: int, seconds: float) -> Limiter:
    """Admits at most `count` in any `seconds`."""
    bucket = InMemoryBucket([Rate(count, ceil(1000 * seconds))])
    # It lasts one run, so it needs no thread to clear it out.
    return Limiter(SingleBucketFactory(bucket, schedule_leak=False))


def retrying(error: type[Exception]) -> AsyncRetrying:
    """Calls a function again after this error, pausing for 1 s and then 2 s."""
    return AsyncRetrying(
        retry=retry_if_exception_type(error),
        stop=stop_after_attempt(MAX_ATTEMPTS),
        wait=wait_exponential(),
        reraise=True,
    )


@dataclass
class _Site:
    slots: asyncio.Semaphore
    reading_robots: asyncio.Lock = field(default_factory=asyncio.Lock)
    robots: Protego | None = None
    pace: Limiter | None = None
    busy_until: float = 0
    strikes: int = 0
    given_up: FetchError | None = None
    robots_failure: FetchError | None = None

    def strike(self, error: FetchError) -> FetchError:
        """Counts a failure, and gives the site up after several in a row."""
        self.strikes += 1
        if self.strikes >= _STRIKES:
            self.given_up = error
        return error


class Client:
    """Fetches from many sites at once, and counts the failures for the report."""

    def __init__(self, transport: httpx.AsyncBaseTransport, contact: str, limits: Limits) -> None:
        operator = quote(contact.strip(), safe="@:/?=&#+,; ")
        agent = f"{ROBOT_NAME}/{version('moodlens')} ({operator or 'picture gatherer'})"
        self._transport = transport
        self._headers = {
            "User-Agent": f"{agent} httpx/{httpx.__version__}",
            "Accept": "*/*",
            "Accept-Encoding": "gzip",
        }
        self._limits = limits
        self._slots = asyncio.Semaphore(limits.connections)
        self._sites: dict[tuple[str, bytes], _Site] = defaultdict(
            lambda: _Site(asyncio.Semaphore(limits.connections_per_host))
        )
        self._wikimedia_slots = asyncio.Semaphore(wikimedia.CONNECTIONS)
        self._wikimedia_chunks = paced(wikimedia.BYTES_PER_SECOND // _CHUNK_BYTES, 1)
        self._failures: Counter[tuple[str | Notice, Notice]] = Counter()

    @property
    def failures(self) -> tuple[Failure, ...]:
        return tuple(Failure(*key, count) for key, count in self._failures.items())

    def record(self, place: str | Notice, cause: Notice) -> None:
        self._failures[place, Notice(cause.code, **cause.values)] += 1

    async def crawl(self, url: str, max_bytes: int) -> Fetched:
        """Fetches a page or picture, if robots.txt allows it and every redirect on the way."""
        return await self._follow(url, max_bytes, obey_robots=True)

    async def ask(self, url: str, parameters: dict[str, str], pace: Limiter) -> Fetched:
        """Calls an API. APIs have terms and rates of their own in place of robots.txt."""
        address = str(_parsed(url).copy_merge_params(parameters))
        return await self._follow(address, MAX_DOCUMENT_BYTES, obey_robots=False, pace=pace)

    async def _follow(
        self, address: str, max_bytes: int, *, obey_robots: bool, pace: Limiter | None = None
    ) -> Fetched:
        url = _parsed(address)
        for _ in range(MAX_REDIRECTS + 1):
            site = self._sites[url.scheme, url.netloc]
            if obey_robots and not (await self._robots(url, site)).can_fetch(str(url), ROBOT_NAME):
                raise FetchError("robots_forbid")
            response, body = await self._retry(url, site, max_bytes, pace)
            if response.is_success:
                content_type = response.headers.get("Content-Type", "").lower()
                return Fetched(str(url), content_type, body)
            if not response.has_redirect_location:
                raise StatusError(response.status_code)
            url = _parsed(response.headers["Location"], base=url)
        raise FetchError("too_many_redirects", limit=MAX_REDIRECTS)

    async def _robots(self, url: httpx.URL, site: _Site) -> Protego:
        async with site.reading_robots:
            if site.robots is None and not site.robots_failure:
                try:
                    site.robots = Protego.parse(await self._robots_text(url))
                    delay = site.robots.crawl_delay(ROBOT_NAME) or 0
                    if not delay <= MAX_WAIT_SECONDS:
                        raise FetchError("robots_delay", seconds=delay)
                    site.pace = paced(1, delay) if delay > 0 else None
                except FetchError as error:
                    site.robots_failure = error
        if site.robots_failure:
            raise _final(site.robots_failure)
        assert site.robots is not None
        return site.robots

    async def _robots_text(self, url: httpx.URL) -> str:
        """Fetches robots.txt. By RFC 9309 a missing one allows all, a broken server nothing."""
        try:
            address = str(url.join("/robots.txt"))
            reply = await self._follow(address, MAX_ROBOTS_BYTES, obey_robots=False)
        except StatusError as error:
            if error.status < 500 and error.status not in _BUSY:
                return ""
            raise FetchError("robots_failed", cause=error) from error
        return reply.body.decode("utf-8-sig", "replace")

    async def _retry(
        self, url: httpx.URL, site: _Site, max_bytes: int, api_pace: Limiter | None
    ) -> tuple[httpx.Response, bytes]:
        try:
            return await retrying(TransientError)(self._attempt, url, site, max_bytes, api_pace)
        except TransientError as error:
            site.strike(error)
            raise

    async def _attempt(
        self, url: httpx.URL, site: _Site, max_bytes: int, api_pace: Limiter | None
    ) -> tuple[httpx.Response, bytes]:
        silence = self._limits.request_seconds if api_pace else self._limits.silence_seconds
        # Wikimedia counts the connections to all of its hosts together.
        async with (
            site.slots,
            self._wikimedia_slots if wikimedia.serves(str(url)) else nullcontext(),
        ):
            await self._take_turn(site, api_pace or site.pace)
            try:
                response, body = await self._exchange(url, max_bytes, silence)
            except _TRANSIENT as error:
                raise TransientError(_cause(error)) from error
            except (httpx.HTTPError, OSError, UnicodeError) as error:
                raise site.strike(FetchError(_cause(error))) from error
            finally:
                self._slots.release()
            if response.status_code not in _BUSY:
                site.strikes = 0
                return response, body
            wait = retry_after(response.headers.get("Retry-After", ""), default=1)
            site.busy_until = max(site.busy_until, time.monotonic() + wait)
            if wait > MAX_WAIT_SECONDS:
                site.given_up = FetchError("site_busy", seconds=wait)
                raise _final(site.given_up)
            raise BusyError(response.status_code)

    async def _take_turn(self, site: _Site, pace: Limiter | None) -> None:
        """Waits until the site is willing, and takes a connection slot."""
        while not site.given_up:
            await asyncio.sleep(site.busy_until - time.monotonic())
            if pace:
                await pace.try_acquire_async()
            await self._slots.acquire()
            if site.busy_until <= time.monotonic() and not site.given_up:
                return
            self._slots.release()
        raise _final(site.given_up)

    async def _exchange(
        self, url: httpx.URL, max_bytes: int, silence: float
    ) -> tuple[httpx.Response, bytes]:
        timeout = httpx.Timeout(silence, connect=self._limits.silence_seconds).as_dict()
        request = httpx.Request("GET", url, headers=self._headers, extensions={"timeout": timeout})
        chunks = self._wikimedia_chunks if wikimedia.serves(str(url)) else None
        async with asyncio.timeout(self._limits.request_seconds):
            response = await self._transport.handle_async_request(request)
            try:
                body = await _read(response, max_bytes, chunks) if response.is_success else b""
            finally:
                await response.aclose()
        return response, body


def retry_after(header: str, default: float) -> float:
    """The seconds to wait, from a number or a date."""
    if header.strip().isdecimal():
        return float(header)
    try:
        date = parsedate_tz(header)
        return max(0, mktime_tz(date) - time.time()) if date else default
    except (ValueError, OverflowError):
        return default


def host_of(url: str) -> str:
    try:
        return _parsed(url).host
    except FetchError:
        return "a link"


def _parsed(address: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(address) if base else httpx.URL(address)
        if url.host and is_web_url(str(url)):
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise FetchError("not_a_web_address")


async def _read(response: httpx.Response, max_bytes: int, chunks: Limiter | None) -> bytes:
    too_large = FetchError("download_too_large", megabytes=max_bytes / 10**6)
    length = response.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > max_bytes:
        raise too_large
    # Layers of compression could swell one small chunk past any limit.
    if re.search(",|br|zstd", response.headers.get("Content-Encoding", "").lower()):
        raise FetchError("odd_compression")
    body = bytearray()
    async for chunk in response.aiter_bytes(_CHUNK_BYTES):
        body += chunk
        if len(body) > max_bytes:
            raise too_large
        if chunks:
            await chunks.try_acquire_async()
    return bytes(body)


def _final(error: FetchError) -> FetchError:
    """Copies a site's earlier failure as one that is not tried again."""
    return FetchError(error.code, **error.values)


def _cause(error: Exception) -> str:
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return "timed_out"
    if isinstance(error, httpx.ProxyError):
        return "proxy_failed"
    if isinstance(error, httpx.ConnectError):
        return "no_connection"
    return "broken_answer"
