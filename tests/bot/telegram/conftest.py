import logging
import sys

import pytest

from bot.conversation.services import Services
from bot.runtime.logs import OWN_LOGGERS
from bot.telegram import albums, inline, uploader
from tests.bot.telegram.hosting import Hosted
from tests.bot_api import BotApiServer
from tests.conftest import OWNER


@pytest.fixture
def server():
    with BotApiServer() as server:
        yield server


@pytest.fixture
def owner(server):
    return server.user(OWNER)


@pytest.fixture
def configured(server, make_settings):
    """Gives settings and services, opened afresh on one home as after a restart."""

    def configure(**changes):
        usual = {"telegram_bot_token": server.token, "telegram_api_url": server.url}
        settings = make_settings(**usual | changes)
        return settings, Services.open(settings)

    return configure


@pytest.fixture
def start(configured, owner, monkeypatch):
    """Starts a bot with the given settings. Its pauses are shorter than in real life."""
    monkeypatch.setattr(albums, "QUIET_SECONDS", 0.3)
    monkeypatch.setattr(inline, "TYPING_SECONDS", 0.01)
    monkeypatch.setattr(inline, "WAIT_SECONDS", 8)
    monkeypatch.setattr(uploader, "PRIVATE_PACE", uploader.Pace(1000, 1))
    started = []

    def start_bot(wait=True, **settings):
        started.append(Hosted(*configured(**settings)))
        return started[-1].reach("running") if wait else started[-1]

    yield start_bot
    for bot in started:
        bot.stop()


@pytest.fixture
def bot(start):
    return start()


@pytest.fixture
def logging_restored(monkeypatch):
    root = logging.getLogger()
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    levels = {name: logging.getLogger(name).level for name in ("", "telegram", *OWN_LOGGERS)}
    yield
    logging.captureWarnings(False)
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
