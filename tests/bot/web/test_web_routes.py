import json
import socket
import tempfile

import httpx
import pytest

from bot.conversation.messages import MAX_PICTURES
from bot.texts import catalogue, say
from bot.web.chat import MAX_REQUEST_BYTES


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as client:
        yield client


def send(client, *photos, **fields):
    parts = [(name, (None, value)) for name, value in fields.items()]
    return client.post("/chat/en", files=[*parts, *(("photo", photo) for photo in photos)])


def first_post(response):
    return json.loads(response.text.splitlines()[-1])["reply"]["posts"][0]


def test_texts_are_the_catalogue(client):
    texts = client.get("/texts/zh").json()
    assert texts.keys() == catalogue().keys()
    assert texts["web.send"] == "发送"
    assert client.get("/texts/fr").status_code == 404


def test_only_visible_pictures_and_static_files_are_served(client, services):
    library = services.app.library
    picture = int(services.app.index.view().rows[0])
    digest = library.hash_of(picture)
    assert client.get(f"/pictures/{digest}").content == library.preview_jpeg(picture)
    library.hide(digest)
    for path in (f"/pictures/{digest}", f"/pictures/{picture}", "/static/%2e%2e/app.py"):
        assert client.get(path).status_code == 404, path


def test_bad_messages_get_one_line(client):
    assert first_post(send(client, b"plain words"))["text"] == say("en", "photo.not_a_picture")
    assert first_post(send(client, text=""))["text"].startswith("Tell me a mood")
    assert send(client, *[b"x"] * (MAX_PICTURES + 1)).status_code == 400
    assert client.post("/chat/en", json={"text": "calm"}).status_code == 415
    broken = {"Content-Type": "multipart/form-data; boundary=b"}
    assert client.post("/chat/en", content=b"nonsense", headers=broken).status_code == 400


def test_an_oversized_upload_is_refused_before_it_is_sent(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=10) as connection:
        connection.sendall(
            b"POST /chat/en HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\n"
            b"Content-Length: %d\r\n\r\n" % (MAX_REQUEST_BYTES + 1)
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_large_photo_needs_no_temporary_file(client, services, monkeypatch, tmp_path):
    app = services.app
    photo = app.library.preview_jpeg(app.index.view().rows[0]) + bytes(3_000_000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert first_post(send(client, photo))["attachment"]["type"] == "image/jpeg"
