"""What the release of format 2 stored and posted is still whole, and still works."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.conversation import actions
from bot.conversation.inline import InlineSearch
from bot.people.history import INLINE_CHAT
from bot.settings import Settings
from bot.web.chat import WEB_CHAT
from bot.web.transcript import Transcript
from core.store import migrations
from core.store.backup import restore
from core.store.database import FILE_NAME, Database, checked_version
from core.store.schema import TABLES
from tests.bot.conversation.chatting import GROUP, GUEST, OTHER, STRANGER, Bot, shown, text_of
from tests.conftest import OWNER
from tests.core.store.test_database import structure, write

FORMAT_2 = Path(__file__).with_name("format-2.sql").read_text(encoding="utf-8")
REMOVED = 2004
# An upgrade may compute these again, or keep them another way.
DERIVED = ("_sqlite", "sqlite_", "fact_words", "pictures", "descriptors", "changes")


@pytest.fixture
def released():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(FORMAT_2)
        yield connection


@pytest.fixture
def bot(tmp_path):
    home = write(tmp_path / "old" / FILE_NAME, FORMAT_2).parent
    return Bot(Settings(home=home, public=(Path("/open"),)), tmp_path / "photos")


def assert_holds(database, released, tables):
    for table in tables:
        rows = released.execute(f"SELECT * FROM {table}")
        columns, rows = ", ".join(column[0] for column in rows.description), set(rows)
        assert rows and rows <= set(database.execute(f"SELECT {columns} FROM {table}")), table


def found(bot, person, text):
    ids = bot.app.library.ids(shown(bot.person(person).say(f"/mood {text}")))
    return {bot.app.library.path(id).stem for id in ids.values()}


def test_it_opens_with_every_row(bot, released, tmp_path):
    assert checked_version(bot.database.path) == migrations.VERSION
    assert structure(bot.database) == structure(Database.open(tmp_path / "new"))
    tables = [
        row[0] for row in released.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    ]
    assert_holds(bot.database, released, [name for name in tables if not name.startswith(DERIVED)])
    for digest, embedding in released.execute("SELECT hash, embedding FROM pictures"):
        assert bot.app.index.known([digest])[1].embeddings.tobytes() == embedding


def test_each_person_finds_what_they_did(bot):
    shared = {"sand", "sea", "rose", "moss", "sky"}
    assert found(bot, OWNER, "calm") == shared | {"scan", "moved"}
    assert found(bot, GUEST, "calm") == shared
    assert found(bot, OTHER, "calm") == {"sand", "sea", "sky"}
    assert found(bot, STRANGER, "calm") == found(bot, REMOVED, "calm") == {"sky"}
    assert found(bot, OWNER, "2019 in Sanya") == found(bot, GUEST, "tagged grandma") == {"sea"}


def test_every_stored_search_still_answers_its_buttons(bot, released):
    sql = "SELECT token, person, chat FROM searches WHERE chat NOT IN (?, ?)"
    for token, id, chat in released.execute(sql, (INLINE_CHAT, WEB_CHAT)):
        person = bot.person(id, group=chat if chat < 0 else None)
        search = bot.services.history.get(token, chat)
        assert person.send_button(actions.Nudge(token, "warmer").data).query.terms
        if search.palettes:
            assert person.send_button(f"export:{token}:css").posts[0].attachment
        if digests := bot.app.gallery.shown(search.page, bot.app.gallery.view()):
            assert person.send_button(f"open:{token}:{next(iter(digests))}").pictures
    (token,) = released.execute("SELECT token FROM searches WHERE chat = ?", (GUEST,)).fetchone()
    assert InlineSearch(bot.conversation).search(bot.person(GUEST).sender, f"[{token}]").offers


def test_screens_boards_and_the_web_conversation_go_on(bot):
    owner = bot.person()
    assert owner.say("2").pictures
    board = bot.app.boards(OWNER).get()
    assert (board.name, board.note) == ("Tea 茶", "Spring range")
    assert [entry.note or entry.section for entry in board.entries] == ["For the lid", "", "Greens"]
    assert owner.send_button(f"boardfile:{board.id}:pdf").posts[0].attachment
    owner.send_button("unboard")
    assert bot.app.boards(OWNER).get().note == ""
    assert len(bot.person(GUEST, group=GROUP).say("/board").pictures) == 1
    assert "leaden" in text_of(owner.say("/taught"))
    entries = Transcript(bot.conversation.caller(owner.sender), WEB_CHAT).entries()
    assert [entry["said"] for entry in entries if entry["post"]] == ["romantic", "1"]


def test_a_backup_is_restored_into_a_new_home(small_home, released, tmp_path):
    sql = f"{FORMAT_2} CREATE TABLE backup (words BLOB); INSERT INTO backup VALUES (NULL)"
    restore(small_home.library, write(tmp_path / "backup.db", sql))
    tables = {row[0] for row in released.execute("SELECT name FROM sqlite_master")}
    backed_up = {table.name for table in TABLES if table.on_restore} & tables
    # Folders get new ids, and boundaries are marked as scanned.
    assert_holds(small_home.database, released, backed_up - {"folders", "boundaries"})
    assert len(small_home.folders.own()) == 3
