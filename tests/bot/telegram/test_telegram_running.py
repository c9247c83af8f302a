import asyncio
import logging
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from telegram.error import NetworkError

from bot.runtime.logs import configure_logging
from bot.telegram import application, client, retrying
from bot.telegram.receiving import SECRET_HEADER
from lexicon.errors import MoodlensError
from tests.bot.telegram.hosting import free_port, picture, search, until


def complaints(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def test_start_up_publishes_the_link_and_the_menus(server, bot, capsys):
    assert bot.services.access.link == f"https://t.me/{server.username}"
    server.wait_for(lambda: len(server.commands) == 4)
    everyone, owners = server.commands["default", "zh"], server.commands["chat", ""]
    assert everyone["mood"] == "按情绪找图" and not {"invite", "upload"} & everyone.keys()
    assert {"mood", "invite", "storage", "upload"} <= owners.keys()
    assert "start=" not in capsys.readouterr().err
    assert bot.stop() is None and bot.bot.state == "stopped"


@pytest.mark.parametrize(
    ("token", "cause"), [("123:wrong-secret", "rejected"), ("my secret/秘密", "not a bot token")]
)
def test_a_bad_token_is_one_line_without_the_token(start, token, cause):
    error = start(wait=False, telegram_bot_token=token).ended.exception(20)
    assert isinstance(error, MoodlensError) and cause in str(error)
    assert "secret" not in str(error) and "\n" not in str(error) and error.__cause__ is None


def test_debug_logs_never_show_the_token(server, start, bot, owner, capsys, logging_restored):
    configure_logging(bot.settings.model_copy(update={"log_level": "debug"}))
    server.fail("download", 400, f"No such file: /file/bot{server.token}/photo")
    owner.send_photo(picture())
    owner.next_message()
    secret = server.token.partition(":")[2]
    server.bot_id += 1
    owner.say("/help")
    assert isinstance(bot.ended.exception(20), MoodlensError)
    logs = capsys.readouterr().err
    assert "Could not download" in logs and secret not in logs and "Traceback" not in logs


def test_it_waits_for_the_network_with_one_warning(server, start, owner, caplog):
    server.go_down()
    bot = start(wait=False)
    until(lambda: complaints(caplog))
    assert bot.bot.state == "connecting"
    server.fail("getMe", 502)
    server.come_back()
    assert search(owner).photo and len(complaints(caplog)) == 1


def test_it_stops_while_the_network_is_down(server, start, caplog):
    server.go_down()
    bot = start(wait=False)
    until(lambda: complaints(caplog))
    assert bot.stop() is None


def test_a_reply_outlasts_a_network_loss(server, bot, owner, caplog, monkeypatch):
    monkeypatch.setattr(retrying, "PATIENCE_SECONDS", 0)
    begun, release = bot.hold("/help")
    owner.say("/help")
    assert begun.wait(10)
    server.go_down()
    bot.reach("reconnecting")
    release.set()
    owner.say("/lang")
    owner.unread(0.4)
    server.come_back()
    assert [bool(reply.buttons) for reply in owner.next_messages(2)] == [False, True]
    assert owner.unread() == [] and bot.bot.state == "running"
    assert len([line for line in complaints(caplog) if "Cannot reach" in line]) == 1


@pytest.mark.parametrize("code", [429, 502, 503])
def test_a_refused_send_is_repeated(server, bot, owner, code):
    server.fail("sendPhoto", code, "Any words" if code != 429 else None)
    assert "9" in search(owner).labels
    assert owner.unread(0) == []


def test_a_send_that_times_out_is_not_repeated(server, start, owner, monkeypatch, caplog):
    monkeypatch.setattr(client, "READ_SECONDS", 1)
    start()
    server.delay("sendPhoto", 8)
    owner.say("calm")
    owner.say("/help")
    sheet, palette, help = owner.next_messages(3)
    assert sheet.photo != palette.photo and "/mood" in help.text
    assert len(server.calls_to("sendPhoto")) == 2


def test_a_second_instance_is_one_clear_line(server, start, bot, caplog, monkeypatch):
    monkeypatch.setattr(retrying, "CONFLICT_PAUSE_SECONDS", 0.05)
    second = start(wait=False)
    server.wait_for(lambda: len(server.rejected) >= 6)
    second.stop()
    lines = complaints(caplog)
    assert 1 <= len(lines) <= 2 and all("Another program" in line for line in lines)
    bot.reach("running")


def test_a_blocked_bot_carries_on_quietly(server, bot, owner, caplog):
    begun, release = bot.hold("calm")
    owner.say("calm")
    assert begun.wait(10)
    owner.block()
    release.set()
    server.wait_for(lambda: server.calls_to("sendPhoto"))
    owner.unblock()
    owner.say("/help")
    assert "/mood" in owner.next_message().text and complaints(caplog) == []


def test_stopping_finishes_replies_and_a_restart_repeats_none(start, bot, owner):
    begun, release = bot.hold("calm")
    owner.say("calm")
    assert begun.wait(10)
    bot.ask_to_stop()
    assert owner.unread(0.2) == []
    release.set()
    assert bot.stop() is None and len(owner.unread(0)) == 2
    start()
    owner.say("/help")
    assert "/mood" in owner.next_message().text


def test_stopping_does_not_wait_for_a_reply_that_hangs(bot, owner, monkeypatch, caplog):
    monkeypatch.setattr(application, "GRACE_SECONDS", 0.1)
    begun, release = bot.hold("calm")
    owner.say("calm")
    assert begun.wait(10)
    assert bot.stop() is None and owner.unread(0) == [] and complaints(caplog) == []
    release.set()


@pytest.mark.filterwarnings("error")
def test_a_vote_under_way_at_a_stop_is_acknowledged_and_ticked(bot, owner):
    sheet = search(owner)
    begun, release = bot.hold("")
    press = owner.press(sheet, "👍")
    assert begun.wait(10)
    bot.ask_to_stop()
    assert owner.unread(0.3) == []
    release.set()
    assert bot.stop() is None and press.wait().text and "👍✓" in sheet.labels


def test_a_stale_backlog_is_worked_off_quietly(server, start, bot, owner, caplog):
    sheet = search(owner)
    bot.stop()
    server.query_lifetime = 0
    for length in range(1, 9):
        owner.inline("qwzxqwzx"[:length])
    owner.press(sheet, "👍")
    owner.say("/help", date=1_000_000_000)
    restarted = start()
    assert "/mood" in owner.next_message().text
    restarted.stop()
    assert len(server.calls_to("answerInlineQuery")) == 1
    assert bot.column("SELECT value FROM votes") == [1] and complaints(caplog) == []


def webhook():
    port = free_port()
    return {"telegram_webhook_url": f"http://127.0.0.1:{port}/hook", "telegram_webhook_port": port}


@pytest.mark.parametrize("secret", [None, "a-secret-of-my-own-choice"])
def test_a_webhook_takes_each_update_once_and_only_with_its_secret(server, start, owner, secret):
    start(**webhook(), telegram_webhook_secret=secret)
    assert search(owner).photo and not server.calls_to("getUpdates")
    url, used = server.webhook["url"], server.webhook["secret_token"]
    assert used == (secret or used) and len(used) >= 16 and used not in server.token

    message = {"message_id": 1, "date": 1, "chat": owner.json(), "from": owner.sender}
    update = {"update_id": 10**6, "message": message | {"text": "/help"}}
    with httpx.Client(trust_env=False) as telegram:
        assert telegram.post(url, json=update).status_code == 403
        assert telegram.post(url, json=update, headers={SECRET_HEADER: "x"}).status_code == 403
        telegram.headers[SECRET_HEADER] = used
        assert telegram.post(url, content=b"[").status_code == 400
        assert telegram.get(url).status_code == 405
        assert [telegram.post(url, json=update).status_code for _ in range(2)] == [200, 200]
    assert "/mood" in owner.next_message().text and owner.unread() == []


# As a server of an older version sends it, without fields that the library now requires.
OLD_POLL = {"id": "1", "question": "private words", "options": [], "total_voter_count": 0}
OLD_POLL |= {"is_closed": False, "is_anonymous": True, "type": "regular"}


@pytest.mark.parametrize("by_webhook", [False, True])
def test_an_unreadable_update_is_skipped_and_acknowledged(
    server, start, owner, capsys, logging_restored, by_webhook
):
    bot = start(**webhook() if by_webhook else {})
    configure_logging(bot.settings.model_copy(update={"log_level": "debug"}))
    with server.changed:  # one batch
        owner.say("/lang")
        owner.say("", poll=OLD_POLL)
        owner.say("/help")
        server.push("callback_query", "private words")
    assert [bool(reply.buttons) for reply in owner.next_messages(2)] == [True, False]
    until(lambda: not server.updates)
    assert bot.stop() is None
    logs = capsys.readouterr().err
    assert logs.count("Skipped an update") == 2 and "private words" not in logs


def test_polling_takes_over_from_a_webhook_and_loses_nothing(server, start, owner):
    start(**webhook()).stop()
    owner.say("/help")
    start()
    assert "/mood" in owner.next_message().text and server.webhook == {}


def test_a_webhook_that_cannot_work_is_one_line(server, start):
    def cause(**settings):
        error = start(wait=False, **settings).ended.exception(20)
        assert isinstance(error, MoodlensError)
        return str(error)

    settings = webhook()
    assert "web chat's port" in cause(**settings, port=settings["telegram_webhook_port"])
    taken = httpx.URL(server.url).port
    assert "TELEGRAM_WEBHOOK_PORT" in cause(**settings | {"telegram_webhook_port": taken})
    server.fail("setWebhook", 400, "Bad Request: bad webhook: an HTTPS URL must be provided")
    assert "https url must be provided" in cause(**settings).lower()


def test_all_traffic_goes_through_the_proxy(server, start, owner):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def relay(self):
            assert self.path.startswith(server.url)
            seen.append(self.headers["Proxy-Authorization"])
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            headers = {"Content-Type": self.headers["Content-Type"] or ""}
            with suppress(httpx.HTTPError, OSError, RuntimeError):
                answer = onward.request(self.command, self.path, content=body, headers=headers)
                self.send_response_only(answer.status_code)
                self.end_headers()
                self.wfile.write(answer.content)

        do_GET = do_POST = relay

    with (
        httpx.Client(trust_env=False, timeout=60) as onward,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        bot = start(telegram_proxy=f"http://ann:pw@127.0.0.1:{proxy.server_port}")
        owner.send_photo(picture())
        assert owner.next_message().photo
        bot.stop()
        proxy.shutdown()
    assert len(seen) >= len(server.calls) and set(seen) == {"Basic YW5uOnB3"}


def test_patience_starts_again_when_an_outage_ends(monkeypatch):
    monkeypatch.setattr(retrying, "_BACKOFF", lambda _: 0.1)

    def outcome(**options):
        causes = [httpx.ConnectError("down")] * 7 + [httpx.PoolTimeout("busy")]

        async def send():
            if causes:
                raise NetworkError("failed") from causes.pop(0)
            return "sent"

        return asyncio.run(retrying.retry(send, 0.5, repeatable=False, **options))

    assert outcome(outlast_outage=True) == "sent"
    with pytest.raises(NetworkError):
        outcome()
