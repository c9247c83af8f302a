import sqlite3
from contextlib import closing

import numpy as np
import pytest

from bot.conversation.services import Services
from bot.settings import Settings
from core.store.credits import Credit, write_credits
from core.store.database import FILE_NAME
from tests.bot.conversation.chatting import Bot
from tests.bot.conversation.nested_home import Home
from tests.conftest import OWNER
from tests.core.gather.web import picture

SHARED, PRIVATE = 12, 24


@pytest.fixture(scope="session")
def two_folders(tmp_path_factory):
    """The folder "shared", whose credits are very long, and "family", which is never shared."""
    root = tmp_path_factory.mktemp("folders")
    colours = np.random.default_rng(0).integers(30, 226, (SHARED + PRIVATE, 3))
    app = Services.open(Settings(home=root / "home", engine="colour")).app
    for name, seeds in (("shared", range(SHARED)), ("family", range(SHARED, SHARED + PRIVATE))):
        (root / name).mkdir()
        for seed in seeds:
            (root / name / f"private-{seed}.jpg").write_bytes(picture(seed, colours[seed]))
        app.indexer.index(app.library.folders.add(root / name))
    credit = Credit("Title " * 99, "Ada " * 99, "CC BY " * 99, "https://example.org/" + "a" * 999)
    write_credits(root / "shared", {f"private-{seed}.jpg": credit for seed in range(SHARED)})
    return root / "shared", app.library.database


@pytest.fixture
def bot(two_folders, tmp_path):
    shared, database = two_folders
    home = tmp_path / "home"
    home.mkdir()
    with closing(sqlite3.connect(home / FILE_NAME)) as copy:
        database.connection.conn.backup(copy)
    return Bot(Settings(home=home, engine="colour", owners=(OWNER,)), shared)


@pytest.fixture
def owner(bot):
    return bot.person()


@pytest.fixture
def guest(bot):
    return bot.guest()


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def photos(home):
    return home.shared
