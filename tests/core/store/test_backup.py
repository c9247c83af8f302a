import sqlite3
from contextlib import closing

import pytest

from bot.texts.errors import explain
from core.store.backup import back_up, restore
from lexicon.errors import MoodlensError
from tests.core.store.shelf import NOT_UTF8, Shelf, put
from tests.wording import worded


@pytest.fixture
def saved(shelf, photos, tmp_path):
    shelf.index(put(shelf.folders.samples, "sample.jpg", seed=9))
    shelf.index(photos)
    shelf.add_precious("a.jpg", "b.jpg", "c.jpg")
    (shelf.home / "words.csv").write_bytes("word\r\n孤独".encode("utf-8-sig"))
    back_up(shelf.library, tmp_path / "my backup?#%.db")
    return tmp_path / "my backup?#%.db"


def test_a_restore_goes_back_and_can_itself_be_undone(shelf, saved):
    then, words = shelf.precious(), shelf.home / "words.csv"
    shelf.database.execute("UPDATE votes SET value = -1")
    words.unlink()
    now = shelf.precious()
    replaced = restore(Shelf(shelf.home).library, saved).replaced
    assert shelf.precious() == then and "孤独" in words.read_text("utf-8")
    restore(shelf.library, replaced)
    assert shelf.precious() == now and not words.exists()


def test_a_new_home_gets_the_folders_but_not_the_old_samples(shelf, saved, photos, tmp_path):
    new = Shelf(tmp_path / NOT_UTF8)
    restore(new.library, saved)
    assert new.precious() == shelf.precious()
    assert [folder.path for folder in new.folders.all()] == [photos]
    new.index(photos)
    assert new.library.hash_of(new.ids()["a.jpg"]) == new.database.value("SELECT hash FROM votes")


def test_what_was_put_away_since_stays_away(shelf, saved, photos, tmp_path):
    shelf.library.hide("later")
    shelf.folders.exclude(photos / "trip")
    shelf.index(put(tmp_path / "more", "d.jpg", seed=3))
    shelf.folders.remove(shelf.folders.find(photos))
    restore(shelf.library, saved)
    assert "later" in shelf.library.hidden() and shelf.folders.exclusions() == [photos / "trip"]
    assert [folder.name for folder in shelf.folders.own()] == ["more"]


def test_a_backup_is_one_private_file_and_overwrites_nothing(shelf, saved, tmp_path):
    assert {path.name for path in tmp_path.iterdir()} == {"home", "photos", saved.name}
    assert saved.stat().st_mode & 0o077 == 0
    with pytest.raises(MoodlensError, check=worded("already exists")):
        back_up(shelf.library, saved)
    with pytest.raises(MoodlensError, check=worded("does not exist")):
        back_up(shelf.library, tmp_path / "nowhere/backup.db")


def run_sql(sql):
    def spoil(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)

    return spoil


def blank_the_votes(path):
    with closing(sqlite3.connect(path)) as connection:
        sql = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'votes'"
        page, size = connection.execute(sql).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: path.write_bytes(b""), "not a moodlens backup"),
        (lambda path: path.write_text("votes" * 99), "not a moodlens backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "damaged"),
        (blank_the_votes, "damaged"),
        (run_sql("DELETE FROM backup"), "not a moodlens backup"),
        (run_sql("PRAGMA user_version = 0"), "not a moodlens backup"),
        (run_sql("PRAGMA user_version = 999"), "newer moodlens"),
    ],
)
def test_a_bad_backup_changes_nothing(shelf, saved, spoil, problem):
    before = shelf.precious()
    spoil(saved)
    with pytest.raises(MoodlensError, check=worded(problem)) as caught:
        restore(shelf.library, saved)
    assert str(saved) in explain(caught.value) and shelf.precious() == before
