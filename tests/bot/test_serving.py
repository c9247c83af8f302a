import json
import shutil
import signal
import socket

import pytest

from core.learning.votes import Votes
from core.store.backup import back_up, restore
from tests.bot.processes import SLOWLY, Process, failure
from tests.bot.telegram.hosting import until
from tests.bot_api import BotApiServer
from tests.core.store.small_home import SmallHome, put

HEADER = "word,attention,pleasure,arousal,nervousness,certainty,dominance,determination\n"


def ask(client, text):
    response = client.post("/chat/en", files={"text": (None, text)})
    return json.loads(response.text.splitlines()[-1])["reply"]["posts"][0]["text"]


def test_a_first_day(gallery, tmp_path):
    """Samples, then a folder added beside the server, then a backup and a restore under it."""
    small_home = SmallHome(tmp_path / "home")
    shutil.copytree(gallery, small_home.folders.samples)
    with Process("serve") as server, server.client() as client:
        health = {"status": "ok", "indexing": False, "telegram": "off"}
        assert client.get("/health").json() == health
        assert "sample" in ask(client, "lonely")

        photos = put(tmp_path / "photos", "a.jpg")
        with Process("index", "photos") as beside:
            assert beside.end() == 0
        assert "sample" not in ask(client, "cheerful")
        put(photos, "b.jpg", seed=1)
        until(lambda: small_home.names() == ["a.jpg", "b.jpg"])

        words, votes = small_home.home / "words.csv", Votes(small_home.database)
        words.write_text(f"{HEADER}zorbly,1,1,1,1,1,1,1")
        votes.toggle(0, small_home.library.hash_of(small_home.ids()["a.jpg"]), "calm", 1, 1)
        back_up(small_home.library, tmp_path / "backup.db")
        votes.toggle(0, small_home.library.hash_of(small_home.ids()["b.jpg"]), "calm", 1, 1)
        words.unlink()
        assert "Read as: zorbly" not in ask(client, "zorbly")
        restore(small_home.library, tmp_path / "backup.db")
        assert "Read as: zorbly" in ask(client, "zorbly") and votes.tally().yes == 1

        words.write_text(f"{HEADER}zorbly,a typo,1,1,1,1,1,1")
        assert "Read as: zorbly" in ask(client, "zorbly")
        assert server.end(signal.SIGTERM) == 0
        assert "before this edit" in server.output and server.output.endswith("Stopped\n")


def test_it_answers_while_indexing_and_stops_without_loss(tmp_path):
    put(tmp_path / "many", *(f"{n}.jpg" for n in range(100)))
    small_home = SmallHome(tmp_path / "home")
    with Process("serve", "many", first=SLOWLY) as server, server.client() as client:
        done = len(until(small_home.names))
        assert "Still indexing" in ask(client, "calm") and client.get("/health").json()["indexing"]
        with Process("index") as beside:
            beside.await_output("Waiting for another moodlens")
            assert server.end(signal.SIGTERM) == 0 and beside.end() == 0
            assert "analysed" in beside.output and "unchanged" in beside.output
    assert done < len(small_home.names()) == 100


@pytest.mark.parametrize(
    ("stage", "number"), [(r"\| +numpy\.", signal.SIGINT), ("sample pictures", signal.SIGTERM)]
)
def test_a_signal_during_start_up_ends_it_cleanly(stage, number):
    with Process("serve", PYTHONPROFILEIMPORTTIME="1") as server:
        server.await_output(stage)
        assert server.end(number) == 0


def test_a_missing_folder_is_one_line():
    assert "missing does not exist" in failure("serve", "missing")


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "MOODLENS_PORT" in failure("serve", MOODLENS_PORT=str(taken.getsockname()[1]))


def test_a_wrong_token_is_one_line(services):
    token = "123456:" + "x" * 35
    with BotApiServer() as telegram:
        line = failure("serve", TELEGRAM_BOT_TOKEN=token, TELEGRAM_API_URL=telegram.url)
    assert "TELEGRAM_BOT_TOKEN" in line and token not in line
