import asyncio
import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from pyrate_limiter import clocks

from bot.texts.errors import explain
from core.gather import client as client_module
from core.gather import wikimedia
from core.gather.client import Client, Limits, paced, retry_after
from core.gather.guard import GuardedTransport
from core.gather.request import FetchError
from tests.core.gather.runs import from_pages, harbours
from tests.core.gather.web import Answer, Site, redirect


def crawl(*urls, max_bytes=1000, **limits):
    """Each body, or the cause of its failure."""

    async def one(client, url):
        try:
            return (await client.crawl(url, max_bytes)).body
        except FetchError as error:
            return explain(error)

    async def each():
        async with GuardedTransport({"127.0.0.1"}) as transport:
            client = Client(transport, "", Limits(**limits))
            return [await one(client, url) for url in urls]

    return asyncio.run(each())


@pytest.fixture
def pauses(monkeypatch):
    """Replaces the client's clock with one that sleeping moves on at once."""
    taken, sleep = [], asyncio.sleep

    class Clock:
        time = time.time

        @staticmethod
        def monotonic():
            return 1000 + sum(taken)

    async def skip(seconds):
        if seconds > 0:
            taken.append(seconds)
        await sleep(0)

    monkeypatch.setattr(client_module, "time", Clock)
    monkeypatch.setattr(clocks, "monotonic_ns", lambda: int(Clock.monotonic() * 1e9))
    monkeypatch.setattr(asyncio, "sleep", skip)
    return taken


def test_robots_txt_is_read_once_and_holds_after_redirects(site):
    site.add("/robots.txt", b"\xef\xbb\xbfUser-agent: moodlens\nDisallow: /closed*\n")
    closed, way_in = site.add("/closed", b"no"), site.add("/way", redirect("/closed"))
    forbidden = "its robots.txt forbids it"
    assert crawl(site.add("/open", b"yes"), closed, way_in) == [b"yes", forbidden, forbidden]
    assert site.paths() == ["/robots.txt", "/open", "/way"]


def test_a_failing_robots_txt_forbids_everything(site):
    site.add("/robots.txt", Answer(status=500))
    assert "robots.txt" in crawl(site.add("/a", b"a"))[0]
    assert site.paths() == ["/robots.txt"]


def test_crawl_delay_spaces_requests(site, pauses):
    site.add("/robots.txt", b"User-agent: *\nCrawl-delay: 7\n")
    assert crawl(*[site.add("/a", b"a")] * 3) == [b"a"] * 3
    assert pauses == pytest.approx([7, 7], abs=0.1)


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_waited_out(site, pauses, status):
    answers = [Answer(status=status, headers={"Retry-After": 30}), Answer(b"a")]
    assert crawl(site.add("/a", lambda visit: answers.pop(0))) == [b"a"]
    assert sum(pauses) == 30


def test_a_host_that_asks_for_a_long_rest_is_left_alone(site):
    busy = site.add("/a", Answer(status=429, headers={"Retry-After": 600}))
    assert all("600 s" in cause for cause in crawl(busy, site.add("/b", b"b")))
    assert site.paths() == ["/robots.txt", "/a"]


def test_a_host_that_stays_busy_is_given_up(site, pauses):
    assert all("429" in cause for cause in crawl(*[site.add("/a", Answer(status=429))] * 10))
    assert site.paths().count("/a") == 9


def test_retry_after_takes_a_date_and_ignores_nonsense():
    assert retry_after(formatdate(time.time() + 5000, usegmt=True), 1) == pytest.approx(
        5000, abs=99
    )
    assert retry_after(formatdate(0, usegmt=True), 1) == 0
    assert {retry_after(header, 3) for header in ("", "soon", "-1", "nan", "²")} == {3}


def test_pace_never_passes_its_rate(pauses):
    async def starts():
        pace, times = paced(10, 60), []
        for _ in range(25):
            await pace.try_acquire_async()
            times.append(sum(pauses))
        return times

    times = asyncio.run(starts())
    assert times[9] == 0
    assert all(later - earlier >= 60 for earlier, later in pairwise(times[::10]))


def test_only_wikimedia_is_held_to_its_bandwidth(site, pauses):
    data = bytes(int(3.5 * wikimedia.BYTES_PER_SECOND))
    assert crawl(site.add("/a", data), max_bytes=len(data)) == [data] and not pauses
    crawl(site.add("/wikipedia/commons/thumb/a/ab/A.jpg/960px-A.jpg", data), max_bytes=len(data))
    assert 3 <= sum(pauses) < 4


@pytest.mark.parametrize(
    ("name", "thumbnail"),
    [
        ("Caf%C3%A9.JPG", "500px-Caf%C3%A9.JPG"),
        ("Map.tif", "lossy-page1-500px-Map.tif.jpg"),
        ("Fog.webp", "500px-Fog.webp.png"),
        ("a" * 160 + ".jpeg", "500px-thumbnail.jpg"),
    ],
)
def test_wikimedia_names_a_thumbnail_after_its_file(name, thumbnail):
    root = "https://upload.example/wikipedia/commons"
    largest = wikimedia.thumbnails(f"{root}/a/ab/{name}?utm_source=x", 960)[0]
    assert largest == f"{root}/thumb/a/ab/{name}/{thumbnail}"
    assert wikimedia.serves(largest) and not wikimedia.thumbnails(largest, 960)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(bytes(1001)), "over the limit"),
        (Answer(bytes(1001), states_length=False), "over the limit"),
        (Answer(gzip.compress(bytes(99999)), headers={"Content-Encoding": "gzip"}), "over the"),
        (Answer(b"x", headers={"Content-Encoding": "gzip, gzip"}), "compressed"),
        (Answer(b"not gzip", headers={"Content-Encoding": "gzip"}), "broken"),
        (Answer(b"x", headers={"Content-Length": 9}, states_length=False), "cut short"),
        (redirect("/a"), "redirects more than 5"),
        (redirect("file:///picture.jpg"), "not a web address"),
        (redirect("http://127.0.0.1:99999/"), "not a web address"),
        (Answer(status=404), "404 Not Found"),
    ],
)
def test_bad_answers_have_a_cause(site, pauses, answer, cause):
    assert cause in crawl(site.add("/a", answer))[0]


def test_a_trickle_is_cut_off(site, pauses):
    slow = site.add("/a", Answer(bytes(1000), drip_seconds=0.02))
    assert crawl(slow, request_seconds=0.3) == ["it took too long to answer"]


def test_a_host_gets_a_few_requests_at_a_time(folder):
    with Site(latency=0.03) as site:
        from_pages(folder, site.add_gallery("/a", harbours(20)))
    assert 1 < site.most_at_once <= 4
