import json
import re
import shutil
import socket
import tempfile

import httpx
import pytest
from click.testing import CliRunner
from PIL import Image

from bot.cli import cli
from bot.conversation.messages import MAX_PICTURES
from bot.texts import catalogue, say
from bot.web.chat import MAX_REQUEST_BYTES
from tests.core.imaging import files


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=30) as client:
        yield client


def send(client, *photos, **fields):
    parts = [(name, (None, value)) for name, value in fields.items()]
    return client.post("/chat/en", files=[*parts, *(("photo", photo) for photo in photos)])


def reply_in(response):
    return json.loads(response.text.splitlines()[-1])["reply"]


def first_post(response):
    return reply_in(response)["posts"][0]


def data_of(buttons, kind):
    return next(button["data"] for button in buttons if button["kind"] == kind)


def transcript(client):
    return client.get("/transcript/en").text


def stored(services):
    return "".join(services.database.column("SELECT entry FROM transcript"))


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
    assert first_post(send(client, photo))["figure"]["kind"] == "card"


@pytest.mark.parametrize("make", [files.dng, files.psd])
def test_raw_and_photoshop_files_get_a_card(client, make):
    assert first_post(send(client, make(files.card())))["figure"]["kind"] == "card"


def test_each_bad_file_is_named(client, photo):
    bad = ("notes.pdf", b"%PDF-1.7"), ("blank.jpg", b"")
    lines = [
        say("en", "photo.left_out_named", name=name, reason=say("en", f"photo.{reason}"))
        for name, reason in (("notes.pdf", "not_a_picture"), ("blank.jpg", "empty"))
    ]
    card = first_post(send(client, bad[0], ("good.jpg", photo), bad[1]))
    assert card["figure"]["notes"].splitlines()[:2] == lines
    assert first_post(send(client, *bad))["text"].splitlines() == lines


def test_look_alikes_open_after_their_example_is_hidden(client):
    example = first_post(send(client, text="lonely"))["figure"]["tiles"][0]
    alike = first_post(send(client, button=data_of(example["buttons"], "like")))["figure"]["tiles"]
    send(client, button=f"hide:{example['hash']}")
    opened = first_post(send(client, button=data_of(alike[-1]["buttons"], "open")))
    assert opened["figure"]["tiles"][0]["hash"] == alike[-1]["hash"]


def test_two_pictures_palettes_export_under_different_names(client):
    names, variables = set(), []
    for tile in first_post(send(client, text="lonely"))["figure"]["tiles"][:2]:
        rows = first_post(send(client, button=data_of(tile["buttons"], "open")))["buttons"]
        (css,) = (button for row in rows for button in row if button["label"] == "CSS")
        file = first_post(send(client, button=css["data"]))["file"]
        names.add(file["name"])
        variables.append(set(re.findall(r"--[\w-]+", client.get(file["url"]).text)))
    assert len(names) == 2 and all(variables) and variables[0].isdisjoint(variables[1])


def test_scrolling_numbers_on_without_repeats_and_ends(client):
    figure = first_post(send(client, text="lonely"))["figure"]
    again, shown = figure["again"], list(figure["tiles"])
    while figure["scroll"]:
        figure = first_post(send(client, button=figure["scroll"]))["figure"]
        shown += figure["tiles"]
    hashes = [tile["hash"] for tile in shown]
    assert len(set(hashes)) == len(hashes) > 40
    assert [tile["number"] for tile in shown] == list(range(1, len(shown) + 1))
    assert first_post(send(client, text="open 31"))["figure"]["tiles"][0]["hash"] == hashes[30]

    send(client, button=f"hide:{hashes[1]}")
    left = first_post(send(client, button=again))["figure"]["tiles"]
    assert [(tile["number"], tile["hash"]) for tile in left[:2]] == [(1, hashes[0]), (3, hashes[2])]


def test_a_picture_that_was_scrolled_to_can_be_pinned(client):
    scroll = first_post(send(client, text="lonely"))["figure"]["scroll"]
    fourteenth = first_post(send(client, button=scroll))["figure"]["tiles"][4]
    tiles = first_post(send(client, text="keep 14, replace the rest"))["figure"]["tiles"]
    assert tiles[13]["hash"] == fourteenth["hash"]


def test_a_board_of_look_alikes_is_named_by_their_mood(client):
    example = first_post(send(client, text="lonely"))["figure"]["tiles"][0]
    alike = first_post(send(client, button=data_of(example["buttons"], "like")))["figure"]
    board = first_post(send(client, button=data_of(alike["extras"], "makeboard")))["figure"]
    assert re.fullmatch(r"[A-Z][a-z -]+", board["title"])


def test_the_transcript_drops_what_is_hidden_or_removed(client, services):
    hashes = [tile["hash"] for tile in first_post(send(client, text="lonely"))["figure"]["tiles"]]
    for text in ("where is 2 from?", "2", "keep 2", "/board"):
        send(client, text=text)
    name = services.app.gallery.picture(hashes[1], services.app.gallery.view()).path.name
    assert name in transcript(client) and hashes[1] in transcript(client)
    services.app.library.hide(hashes[1])
    assert name not in transcript(client) and hashes[1] not in transcript(client)
    assert hashes[1] not in client.get("/board/en").text

    assert hashes[0] in transcript(client)
    folders = services.app.library.folders
    folders.remove(*folders.all())
    assert not any(digest in transcript(client) for digest in hashes)


def test_the_transcript_holds_no_photo_or_owners_list_and_is_erased(client, services, photo):
    card = first_post(send(client, ("holiday.jpg", photo)))
    send(client, text="/people")
    assert card["figure"]["words"] in transcript(client)
    for secret in (card["figure"]["image"][:40], "holiday", "/people"):
        assert secret not in stored(services)

    (erase,) = first_post(send(client, text="/forget"))["buttons"][0]
    assert reply_in(send(client, button=erase["data"], said=erase["label"]))["erased"]
    assert (transcript(client), stored(services)) == ("[]", "")


def test_the_samples_hint_works_beside_the_open_page(client, services, gallery, tmp_path):
    app, own = services.app, tmp_path / "own"
    app.library.folders.remove(*app.library.folders.all())
    shutil.copytree(gallery, app.library.folders.samples)
    app.indexer.index(app.library.folders.add(app.library.folders.samples))
    hint = client.get("/library/en").json()["notes"].partition("moodlens ")[2]
    own.mkdir()
    Image.new("RGB", (300, 200), "teal").save(own / "teal.png")
    arguments = [str(own) if word == "FOLDER" else word for word in hint.split()]
    assert CliRunner().invoke(cli, arguments, env={"MOODLENS_ENGINE": "colour"}).exit_code == 0
    overview = client.get("/library/en").json()
    assert (overview["notes"], len(overview["moods"])) == ("", 1)


def test_a_bad_edit_changes_no_board(client, services):
    for body in (b"nonsense", b'{"board": "", "change": "burn"}'):
        assert client.post("/board/en", content=body).status_code == 400
    assert client.post("/board/en", content=bytes(100_000)).status_code == 413
    for edit in ({"change": "add", "digest": "00"}, {"change": "rename", "text": "x" * 500}):
        board = client.post("/board/en", json={"board": ""} | edit).json()
        assert board["notice"] and (board["name"], board["tiles"]) == ("", [])
    assert client.get("/files/guess").status_code == 404
