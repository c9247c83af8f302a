import sqlite3
from contextlib import closing

import pytest

from bot.texts.errors import explain
from core.store.backup import back_up, restore
from lexicon.errors import MoodlensError
from tests.core.store.small_home import NOT_UTF8, SmallHome, put
from tests.wording import worded


@pytest.fixture
def saved(small_home, photos, tmp_path):
    small_home.index(put(small_home.folders.samples, "sample.jpg", seed=9))
    small_home.index(photos)
    small_home.add_user_data("a.jpg", "b.jpg", "c.jpg")
    (small_home.home / "words.csv").write_bytes("word\r\n孤独".encode("utf-8-sig"))
    back_up(small_home.library, tmp_path / "my backup?#%.db")
    return tmp_path / "my backup?#%.db"


def test_a_restore_goes_back_and_can_itself_be_undone(small_home, saved):
    then, words = small_home.user_data(), small_home.home / "words.csv"
    small_home.database.execute("UPDATE votes SET value = -1")
    words.unlink()
    now = small_home.user_data()
    replaced = restore(SmallHome(small_home.home).library, saved).replaced
    assert small_home.user_data() == then and "孤独" in words.read_text("utf-8")
    restore(small_home.library, replaced)
    assert small_home.user_data() == now and not words.exists()


def test_a_new_home_gets_the_folders_but_not_the_old_samples(small_home, saved, photos, tmp_path):
    new = SmallHome(tmp_path / NOT_UTF8)
    restore(new.library, saved)
    assert new.user_data() == small_home.user_data()
    assert [folder.path for folder in new.folders.all()] == [photos]
    new.index(photos)
    assert new.library.hash_of(new.ids()["a.jpg"]) == new.database.value("SELECT hash FROM votes")


def test_what_was_put_away_since_stays_away(small_home, saved, photos, tmp_path):
    small_home.library.hide("later")
    small_home.folders.exclude(photos / "trip")
    small_home.index(put(tmp_path / "more", "d.jpg", seed=3))
    small_home.folders.remove(small_home.folders.find(photos))
    restore(small_home.library, saved)
    assert "later" in small_home.library.hidden() and small_home.folders.exclusions() == [
        photos / "trip"
    ]
    assert [folder.name for folder in small_home.folders.own()] == ["more"]


def test_a_backup_is_one_private_file_and_overwrites_nothing(small_home, saved, tmp_path):
    assert {path.name for path in tmp_path.iterdir()} == {"home", "photos", saved.name}
    assert saved.stat().st_mode & 0o077 == 0
    with pytest.raises(MoodlensError, check=worded("already exists")):
        back_up(small_home.library, saved)
    with pytest.raises(MoodlensError, check=worded("does not exist")):
        back_up(small_home.library, tmp_path / "nowhere/backup.db")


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
def test_a_bad_backup_changes_nothing(small_home, saved, spoil, problem):
    before = small_home.user_data()
    spoil(saved)
    with pytest.raises(MoodlensError, check=worded(problem)) as caught:
        restore(small_home.library, saved)
    assert str(saved) in explain(caught.value) and small_home.user_data() == before
