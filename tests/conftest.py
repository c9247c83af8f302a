"""Libraries for tests. Each is indexed once, and every test gets its own copy of the home."""

import os
import sqlite3
from contextlib import closing

import pytest

from bot.conversation.services import Services
from bot.settings import VARIABLES, Settings
from bot.texts.errors import explain_in_log
from core.render.samples import draw_samples
from core.store.database import FILE_NAME

OWNER = 1001


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch, tmp_path):
    """Keeps a developer's own token, .env and library out of every test."""
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MOODLENS_HOME", os.fspath(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def caplog(caplog):
    """With notices worded, as in the server's log."""
    caplog.handler.addFilter(explain_in_log)
    return caplog


@pytest.fixture(scope="session")
def gallery(tmp_path_factory):
    """The 80 sample pictures as an ordinary folder. Tests must not change it."""
    folder = tmp_path_factory.mktemp("pictures") / "gallery"
    draw_samples(folder)
    return folder


@pytest.fixture(scope="session")
def indexed_database(gallery, tmp_path_factory):
    """Indexes the gallery with an engine, the first time that a test asks for it."""
    databases = {}

    def indexed(engine):
        if engine not in databases:
            app = Services.open(Settings(home=tmp_path_factory.mktemp(engine), engine=engine)).app
            app.indexer.index(app.library.folders.add(gallery))
            databases[engine] = app.library.database
        return databases[engine]

    return indexed


@pytest.fixture
def make_settings(indexed_database, tmp_path):
    """Settings for a home that holds the gallery. Called again, it gives the same home."""

    def make(engine="colour", **settings):
        home = tmp_path / "home"
        if not (home / FILE_NAME).exists():
            home.mkdir(exist_ok=True)
            with closing(sqlite3.connect(home / FILE_NAME)) as copy:
                indexed_database(engine).connection.conn.backup(copy)
        return Settings(**{"home": home, "engine": engine, "owners": (OWNER,)} | settings)

    return make


@pytest.fixture
def services(make_settings):
    """With the colour engine, which is quick."""
    return Services.open(make_settings())


@pytest.fixture
def full_services(make_settings):
    return Services.open(make_settings("full"))
