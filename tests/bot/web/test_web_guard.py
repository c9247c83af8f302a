import os
import socket
import sys

import httpx
import pytest
from pyrate_limiter import MonotonicClock

from bot.settings import Settings
from bot.web.guard import LOCKOUT_SECONDS, MAX_WRONG_PASSWORDS, check_exposure
from lexicon.errors import MoodlensError

PASSWORD = "雨天: open sesame"
ROUTES = ["/", "/rate", "/annotate", "/chat/en", "/texts/en", "/static/chat.js", "/pictures/00"]
ROUTES += ["/transcript/en", "/board/en", "/library/en", "/indexing/en", "/files/00"]


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False) as client:
        yield client


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_needs_no_password(host):
    assert check_exposure(Settings(host=host)) is None


@pytest.mark.parametrize(
    "exposure", [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"web_hosts": "pics.test"}]
)
def test_anything_wider_needs_one(exposure):
    with pytest.raises(MoodlensError, match="MOODLENS_WEB_PASSWORD"):
        check_exposure(Settings(**exposure))
    check_exposure(Settings(**exposure, web_password=PASSWORD))


def test_other_sites_and_proxies_are_refused_on_every_route(site, client):
    foreign = [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test@localhost"},
        {"Host": "[broken"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Forwarded": "for=unknown"},
        {"X-Forwarded-Proto": "https"},
    ]
    for headers in foreign:
        statuses = {client.get(site.url + route, headers=headers).status_code for route in ROUTES}
        statuses.add(client.post(f"{site.url}/chat/en", headers=headers).status_code)
        assert statuses == {403}, headers


def test_own_names_and_links_to_the_front_page_are_let_in(site, client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers in ({"Host": "LocalHost:80"}, {"Host": "[::1]:80"}, {"Origin": site.url}, link):
        assert client.get(site.url, headers=headers).status_code == 200, headers
    assert client.get(f"{site.url}/chat/en", headers=link).status_code == 403


def test_a_password_covers_all_but_health(serve, client):
    url = serve(web_password=PASSWORD).url
    assert {client.get(url + route).status_code for route in ROUTES} == {401}
    assert client.get(url, auth=("me", "wrong")).status_code == 401
    assert client.get(url, headers={"Authorization": "Basic ?a"}).status_code == 401
    assert client.get(url, auth=("anyone", PASSWORD)).status_code == 200
    assert client.get(f"{url}/health", headers={"Host": "other.test"}).json() == {"status": "ok"}


def test_named_hosts_and_addresses_work_behind_a_proxy(serve, client):
    url = serve(web_password=PASSWORD, web_hosts="https://Pics.test/, nas.test:8443").url

    def status(**headers):
        proxied = {"X-Forwarded-Proto": "https", **headers}
        return client.get(url, auth=("", PASSWORD), headers=proxied).status_code

    assert status(Host="pics.test", Origin="https://pics.test") == 200
    assert status(Origin="https://nas.test:8443") == 200
    assert status(Host="192.0.2.7:8470") == 200
    assert status(Host="other.test") == 403
    assert status(Host="pics.test", Origin="https://other.test") == 403


def test_guessing_is_locked_out_for_a_while(serve, client, monkeypatch):
    url = serve(web_password=PASSWORD).url
    for guess in range(MAX_WRONG_PASSWORDS):
        assert client.get(url, auth=("", str(guess))).status_code == 401
    assert client.get(url, auth=("", PASSWORD)).status_code == 429
    later = MonotonicClock().now() + 1000 * LOCKOUT_SECONDS + 1
    monkeypatch.setattr(MonotonicClock, "now", lambda _: later)
    assert client.get(url, auth=("", PASSWORD)).status_code == 200


def test_answers_cannot_be_framed_or_stored(site, client):
    headers = client.get(f"{site.url}/chat/en").headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["referrer-policy"] == "no-referrer"
    assert headers["cache-control"] == "no-store"


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="Needs root on Linux")
def test_another_user_of_the_machine_is_refused(site):
    def status(user):
        os.seteuid(user)  # A socket belongs to whoever made it.
        try:
            connection = socket.socket()
        finally:
            os.seteuid(0)
        with connection:
            connection.connect(("127.0.0.1", site.port))
            connection.sendall(b"GET /chat/en HTTP/1.1\r\nHost: localhost\r\n\r\n")
            return int(connection.recv(12).split()[1])

    assert (status(0), status(65534)) == (200, 403)
