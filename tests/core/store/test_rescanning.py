"""Scans redo only what they must, and delete nothing that people made."""

import os
import shutil
import sqlite3
from collections import Counter

import numpy as np
import pytest

from bot.texts.errors import explain
from core.indexing.indexer import Outcome, content_hash
from core.store.paths import relative
from tests.core.store.small_home import NOT_UTF8, SmallHome, put

ALL = ["a.jpg", "b.jpg", "c.jpg"]


def test_unchanged_files_are_not_opened(small_home, photos, monkeypatch):
    small_home.index(photos)
    monkeypatch.setattr("core.indexing.indexer.open_file", pytest.fail)
    assert explain(small_home.index(photos).headline) == f"{photos}: 3 unchanged."


def test_the_newest_files_are_indexed_first(small_home, photos, monkeypatch):
    monkeypatch.setattr("core.indexing.indexer.usable_cores", lambda: 1)
    for name, days in {"a.jpg": 100, "b.jpg": 300, "trip/c.jpg": 200}.items():
        os.utime(photos / name, (days * 86_400,) * 2)
    small_home.index(photos)
    ids = small_home.ids()
    assert sorted(ids, key=ids.get) == ["b.jpg", "c.jpg", "a.jpg"]


def test_only_new_content_is_analysed(small_home, photos):
    small_home.index(photos)
    before = small_home.ids()
    (photos / "trip").rename(photos / "holiday")
    (photos / "a.jpg").touch()
    shutil.copy(photos / "a.jpg", photos / "copy.jpg")
    put(photos, "b.jpg", seed=7)
    assert small_home.index(photos).counts[Outcome.RECOGNISED] == 3
    assert small_home.analysed == 4
    assert small_home.library.path(before["c.jpg"]) == photos / "holiday/c.jpg"
    assert [name for name, id in small_home.ids().items() if before[name] != id] == ["b.jpg"]


def test_a_moved_root_keeps_everything(small_home, photos, tmp_path):
    small_home.index(photos)
    ids, user_data = small_home.ids(), small_home.add_user_data(*ALL)
    moved = photos.rename(tmp_path / "moved")
    small_home.index(moved)
    assert (small_home.ids(), small_home.user_data(), small_home.analysed) == (ids, user_data, 3)
    assert small_home.library.path(ids["a.jpg"]) == moved / "a.jpg"
    assert small_home.database.column("SELECT file_id FROM telegram_files") == ["file-id"]


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_drive_goes_and_returns(small_home, photos, tmp_path, leaves_mount_point):
    small_home.index(photos)
    away = photos.rename(tmp_path / "away")
    if leaves_mount_point:
        photos.mkdir()
    assert "Nothing was deleted" in explain(small_home.index(photos).headline)
    assert not small_home.names()
    away.replace(photos)
    assert explain(small_home.index(photos).headline) == f"{photos}: 3 unchanged."
    assert small_home.names() == ALL


def test_no_scan_deletes_what_people_made(small_home, photos):
    small_home.index(put(photos, "d.jpg", seed=3))
    user_data = small_home.add_user_data(*ALL)
    shutil.rmtree(photos)
    small_home.index(put(photos, "new.jpg", seed=4))
    assert small_home.database.value("SELECT count(*) FROM previews") == 5
    small_home.database.execute("UPDATE orphans SET since = 0")
    small_home.index(photos)
    assert small_home.database.value("SELECT count(*) FROM previews") == 4
    assert (small_home.names(), small_home.user_data()) == (["new.jpg"], user_data)


def test_a_stopped_run_goes_on_where_it_was(small_home, tmp_path):
    folder = small_home.folders.add(put(tmp_path / "many", *(f"{n}.jpg" for n in range(20))))
    small_home.indexer.index(folder, lambda done, _: done and small_home.indexer.stop.set())
    later = SmallHome(small_home.home)
    later.index(folder.path)
    assert small_home.analysed and later.analysed and small_home.analysed + later.analysed == 20


def test_a_full_database_loses_nothing(small_home, photos):
    small_home.index(photos)
    put(photos, *(f"{n}.jpg" for n in range(30)), seed=3)
    limit = small_home.database.value("PRAGMA page_count")
    small_home.analyser.before = lambda: small_home.database.value(
        f"PRAGMA max_page_count = {limit}"
    )
    with pytest.raises(sqlite3.OperationalError) as caught:
        small_home.index(photos)
    assert "full" in explain(caught.value) and "has room" in explain(caught.value)
    assert set(ALL) <= set(small_home.names())
    assert not SmallHome(small_home.home).index(photos).skipped and len(small_home.names()) == 33


def test_vectors_of_two_models_are_never_mixed(small_home, photos, tmp_path):
    more = put(tmp_path / "more", "d.jpg", seed=3)
    small_home.index(photos)
    user_data = small_home.add_user_data(*ALL)
    for model in (1, 2):
        switched = SmallHome(small_home.home, model)
        assert not switched.names()
        assert photos in [folder.path for folder in switched.library.awaiting(f"model-{model}")]
        switched.index(photos)
        assert (switched.names(), switched.analysed) == (ALL, 3)
        switched.index(more)
        view = switched.feature_index.view()
        assert view.pictures[view.rows].embeddings.argmax(axis=1).tolist() == [model] * 4
        assert not switched.library.awaiting(f"model-{model}")
    assert small_home.user_data() == user_data


def test_a_spell_on_the_colour_engine_keeps_the_embeddings(small_home, photos):
    full = SmallHome(small_home.home, 1)
    full.index(photos)
    small_home.index(put(photos, "d.jpg", seed=3))
    assert (len(small_home.names()), small_home.analysed, full.names()) == (4, 1, ALL)
    full.index(photos)
    assert (len(full.names()), full.analysed) == (4, 4)


def test_moods_are_refreshed_without_the_files(small_home, photos):
    SmallHome(small_home.home, 1).index(photos)
    small_home.index(put(photos, "d.jpg", seed=3))
    shutil.rmtree(photos)
    right = {name: small_home.features(name).features for name in small_home.names()}
    for name, id in small_home.ids().items():
        stale = right[name].copy()
        stale["colour_mood"] = 9
        sql = "UPDATE pictures SET profiler = 'older', features = ? WHERE id = ?"
        small_home.database.execute(sql, stale.tobytes(), id)
    assert small_home.features("a.jpg").moods.min() == 9
    small_home.library.refresh_moods()
    for name, features in right.items():
        assert np.allclose(small_home.features(name).moods, features["colour_mood"], atol=1e-5)


def test_an_earlier_revision_stays_searchable_until_it_is_redone(small_home, photos):
    SmallHome(small_home.home, 1).index(photos)
    small_home.database.execute("UPDATE pictures SET model = 'model-1@0'")
    upgraded = SmallHome(small_home.home, 1)
    assert upgraded.features("a.jpg").embeddings.any() and upgraded.names() == ALL
    assert not upgraded.library.awaiting("model-1")
    upgraded.analyser.before = lambda: upgraded.names() == ALL or pytest.fail("A picture left")
    upgraded.index(photos)
    assert upgraded.analysed == 3


def test_rescans_follow_random_changes_among_names_that_sort_around_a_directory(
    small_home, tmp_path
):
    random, root = np.random.default_rng(0), put(tmp_path / "root", "kept.jpg")
    ways = ["", "a", "a b", "a.b", "a0", "a/a", "a/a-", "b/a/c", NOT_UTF8]
    for turn in range(25):
        for way in random.choice(ways, 3):
            put(root / way, f"{random.choice(['a', 'a0', 'z'])}.jpg", seed=int(random.integers(4)))
        if turn % 2:
            shutil.rmtree(root / random.choice(ways[1:]), ignore_errors=True)
        small_home.index(root)
        on_disk = {relative(path, root): content_hash(path) for path in root.rglob("*.jpg")}
        sql = "SELECT path, hash FROM {} JOIN pictures ON pictures.id = picture"
        for table in ("files", "facts"):
            assert dict(small_home.database.execute(sql.format(table))) == on_disk
    assert small_home.index(root).counts == Counter({Outcome.UNCHANGED: len(on_disk)})
