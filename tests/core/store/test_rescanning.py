"""Scans redo only what they must, and delete nothing that people made."""

import shutil
import sqlite3

import numpy as np
import pytest

from bot.texts.errors import explain
from core.indexing.indexer import Outcome
from tests.core.store.shelf import Shelf, put

ALL = ["a.jpg", "b.jpg", "c.jpg"]


def test_unchanged_files_are_not_opened(shelf, photos, monkeypatch):
    shelf.index(photos)
    monkeypatch.setattr("core.indexing.indexer.open_file", pytest.fail)
    assert explain(shelf.index(photos).headline) == f"{photos}: 3 unchanged."


def test_only_new_content_is_analysed(shelf, photos):
    shelf.index(photos)
    before = shelf.ids()
    (photos / "trip").rename(photos / "holiday")
    (photos / "a.jpg").touch()
    shutil.copy(photos / "a.jpg", photos / "copy.jpg")
    put(photos, "b.jpg", seed=7)
    assert shelf.index(photos).counts[Outcome.RECOGNISED] == 3
    assert shelf.analysed == 4
    assert shelf.library.path(before["c.jpg"]) == photos / "holiday/c.jpg"
    assert [name for name, id in shelf.ids().items() if before[name] != id] == ["b.jpg"]


def test_a_moved_root_keeps_everything(shelf, photos, tmp_path):
    shelf.index(photos)
    ids, precious = shelf.ids(), shelf.add_precious(*ALL)
    moved = photos.rename(tmp_path / "moved")
    shelf.index(moved)
    assert (shelf.ids(), shelf.precious(), shelf.analysed) == (ids, precious, 3)
    assert shelf.library.path(ids["a.jpg"]) == moved / "a.jpg"
    assert shelf.database.column("SELECT file_id FROM telegram_files") == ["file-id"]


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_drive_goes_and_returns(shelf, photos, tmp_path, leaves_mount_point):
    shelf.index(photos)
    away = photos.rename(tmp_path / "away")
    if leaves_mount_point:
        photos.mkdir()
    assert "Nothing was deleted" in explain(shelf.index(photos).headline)
    assert not shelf.names()
    away.replace(photos)
    assert explain(shelf.index(photos).headline) == f"{photos}: 3 unchanged."
    assert shelf.names() == ALL


def test_no_scan_deletes_what_people_made(shelf, photos):
    shelf.index(put(photos, "d.jpg", seed=3))
    precious = shelf.add_precious(*ALL)
    shutil.rmtree(photos)
    shelf.index(put(photos, "new.jpg", seed=4))
    assert shelf.database.value("SELECT count(*) FROM previews") == 5
    shelf.database.execute("UPDATE orphans SET since = 0")
    shelf.index(photos)
    assert shelf.database.value("SELECT count(*) FROM previews") == 4
    assert (shelf.names(), shelf.precious()) == (["new.jpg"], precious)


def test_a_stopped_run_goes_on_where_it_was(shelf, tmp_path):
    folder = shelf.folders.add(put(tmp_path / "many", *(f"{n}.jpg" for n in range(20))))
    shelf.indexer.index(folder, lambda done, _: done and shelf.indexer.stop.set())
    later = Shelf(shelf.home)
    later.index(folder.path)
    assert shelf.analysed and later.analysed and shelf.analysed + later.analysed == 20


def test_a_full_database_loses_nothing(shelf, photos):
    shelf.index(photos)
    put(photos, *(f"{n}.jpg" for n in range(30)), seed=3)
    limit = shelf.database.value("PRAGMA page_count")
    shelf.analyser.before = lambda: shelf.database.value(f"PRAGMA max_page_count = {limit}")
    with pytest.raises(sqlite3.OperationalError) as caught:
        shelf.index(photos)
    assert "full" in explain(caught.value) and "has room" in explain(caught.value)
    assert set(ALL) <= set(shelf.names())
    assert not Shelf(shelf.home).index(photos).skipped and len(shelf.names()) == 33


def test_vectors_of_two_models_are_never_mixed(shelf, photos, tmp_path):
    more = put(tmp_path / "more", "d.jpg", seed=3)
    shelf.index(photos)
    precious = shelf.add_precious(*ALL)
    for model in (1, 2):
        switched = Shelf(shelf.home, model)
        assert not switched.names()
        assert photos in [folder.path for folder in switched.library.awaiting(f"model-{model}")]
        switched.index(photos)
        assert (switched.names(), switched.analysed) == (ALL, 3)
        switched.index(more)
        view = switched.feature_index.view()
        assert view.pictures[view.rows].embeddings.argmax(axis=1).tolist() == [model] * 4
        assert not switched.library.awaiting(f"model-{model}")
    assert shelf.precious() == precious


def test_a_spell_on_the_colour_engine_keeps_the_embeddings(shelf, photos):
    full = Shelf(shelf.home, 1)
    full.index(photos)
    shelf.index(put(photos, "d.jpg", seed=3))
    assert (len(shelf.names()), shelf.analysed, full.names()) == (4, 1, ALL)
    full.index(photos)
    assert (len(full.names()), full.analysed) == (4, 4)


def test_moods_are_refreshed_without_the_files(shelf, photos):
    Shelf(shelf.home, 1).index(photos)
    shelf.index(put(photos, "d.jpg", seed=3))
    shutil.rmtree(photos)
    right = {name: shelf.features(name).features for name in shelf.names()}
    for name, id in shelf.ids().items():
        stale = right[name].copy()
        stale["colour_mood"] = 9
        sql = "UPDATE pictures SET profiler = 'older', features = ? WHERE id = ?"
        shelf.database.execute(sql, stale.tobytes(), id)
    assert shelf.features("a.jpg").moods.min() == 9
    shelf.library.refresh_moods()
    for name, features in right.items():
        assert np.allclose(shelf.features(name).moods, features["colour_mood"], atol=1e-5)


def test_an_earlier_revision_stays_searchable_until_it_is_redone(shelf, photos):
    Shelf(shelf.home, 1).index(photos)
    shelf.database.execute("UPDATE pictures SET model = 'model-1@0'")
    upgraded = Shelf(shelf.home, 1)
    assert upgraded.features("a.jpg").embeddings.any() and upgraded.names() == ALL
    assert not upgraded.library.awaiting("model-1")
    upgraded.analyser.before = lambda: upgraded.names() == ALL or pytest.fail("A picture left")
    upgraded.index(photos)
    assert upgraded.analysed == 3
