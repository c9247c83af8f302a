"""Every connection here is to a server of the test's own. 127.0.0.2 is the host not named."""

import asyncio

import httpx
import pytest

from bot.texts.errors import explain
from core.gather import guard
from core.gather.guard import GuardedTransport, is_public
from core.gather.request import FetchError, GatherError
from tests.core.gather.runs import from_api, from_pages, harbours
from tests.core.gather.web import Answer, Commons, Openverse, Site, picture, redirect
from tests.wording import worded


@pytest.fixture
def unnamed():
    try:
        server = Site("127.0.0.2")
    except OSError:
        pytest.skip("This system has only one loopback address.")
    with server:
        server.add("/harbour.jpg", picture(99))
        yield server


def get(url, addresses, times=1):
    """Requests the URL, with each look-up answered by the next of `addresses`."""

    async def resolve(host):
        if not addresses:
            raise OSError("unknown name")
        return addresses.pop(0)

    async def send():
        transport = GuardedTransport((), resolve)
        async with httpx.AsyncClient(transport=transport, trust_env=False) as client:
            return [(await client.get(url)).status_code for _ in range(times)]

    return asyncio.run(send())


@pytest.mark.parametrize(
    "addresses",
    [
        "127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0",
        "224.0.0.1 255.255.255.255 198.18.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1",
        "::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:c0a8:101:: 2001::1",
    ],
)
def test_private_addresses_in_every_dress(addresses):
    assert [address for address in addresses.split() if is_public(address)] == []


def test_public_addresses():
    assert all(map(is_public, ["11.0.0.1", "172.32.0.1", "2a00::1", "64:ff9b::11.0.0.1"]))


@pytest.mark.parametrize("host", ["127.0.0.2", "2130706434", "0x7f.2", "[::ffff:127.0.0.2]"])
def test_links_and_redirects_do_not_reach_an_unnamed_host(site, unnamed, folder, host):
    target = f"http://{host}:{unnamed.port}/harbour.jpg"
    links = [target, site.add("/hop", redirect(site.add("/skip", redirect(target))))]
    page = site.add_page("/links", "".join(f'<img alt="harbour" src="{url}">' for url in links))
    good = site.add_gallery("/a", harbours(1))
    report = from_pages(folder, page, good, site.add("/moved", redirect(target)))
    assert unnamed.visits == [] and len(report.kept) == 1
    assert sum(failure.count for failure in report.failures) == 3
    assert all("private address" in explain(failure.cause) for failure in report.failures)


def test_robots_txt_cannot_redirect_there(site, unnamed, folder):
    site.add("/robots.txt", redirect(unnamed.url + "/robots.txt"))
    with pytest.raises(GatherError, check=worded("private address")):
        from_pages(folder, site.add_gallery("/a", harbours(1)))
    assert unnamed.visits == []


@pytest.mark.parametrize("service", [Commons, Openverse])
def test_api_replies_cannot_lead_there(service, unnamed, folder):
    with service() as api:
        api.add_work("harbour", url=unnamed.url + "/harbour.jpg")
        api.interruptions = [redirect(unnamed.url)]
        for _ in ("a redirect", "a link"):
            with pytest.raises(GatherError, check=worded("private address")):
                from_api(folder, api)
    assert unnamed.visits == []


def test_naming_the_host_allows_it(site, unnamed, folder):
    page = site.add_page("/a", f'<img src="{unnamed.url}/harbour.jpg">')
    assert len(from_pages(folder, page, unnamed.add_page("/empty", "")).kept) == 1


def test_the_address_that_was_checked_is_the_one_used(site, unnamed, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.2")
    url = f"http://pictures.invalid:{unnamed.port}/harbour.jpg"
    with pytest.raises(FetchError):
        get(url, [["127.0.0.2", "127.0.0.1"]])
    later = [["127.0.0.2"], ["127.0.0.1"]]
    assert get(url, later, times=2) == [200, 200]
    assert later == [["127.0.0.1"]]
    assert {visit.headers["Host"] for visit in unnamed.visits} == {httpx.URL(url).netloc.decode()}


def test_a_proxy_is_asked_for_unnamed_hosts_only_over_https(site, unnamed, monkeypatch):
    monkeypatch.setenv("all_proxy", site.url)
    private = [["127.0.0.2"]]
    for url, addresses in [("https://a.invalid/", private), ("http://a.invalid/", [])]:
        with pytest.raises(FetchError):
            get(url, addresses)
    assert site.visits == []
    site.add("a.invalid:443", Answer(status=502))
    with pytest.raises(httpx.ProxyError):
        get("https://a.invalid/", [])
    assert site.paths() == ["a.invalid:443"]


def test_named_hosts_go_through_the_proxy_unless_exempt(site, unnamed, folder, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    page = unnamed.add_gallery("/a", harbours(1))
    with pytest.raises(GatherError, check=worded("404")):
        from_pages(folder, page)
    assert page in site.paths() and unnamed.visits == []
    monkeypatch.setenv("no_proxy", "127.0.0.2")
    assert len(from_pages(folder, page).kept) == 1
