"""Everyday sorting, with duplicates and half-indexed folders, neither leaks nor withholds."""

import os
import shutil

import pytest

from core.indexing.indexer import content_hash
from lexicon.errors import Problem
from tests.bot.conversation.chatting import OTHER, STRANGER
from tests.bot.conversation.nested_home import OPEN
from tests.bot.conversation.test_moved_pictures import crop_hard, old_backup
from tests.conftest import OWNER
from tests.core.store.small_home import put


def test_a_file_that_waited_to_be_indexed_stays_private_when_it_moves(home, photos):
    put(photos, "medical/scans/m3.jpg", "c.jpg", seed=20)
    for folder in home.folders.own():
        home.app.indexer.sweep(folder, folder.path)
    (photos / "medical/scans").rename(photos / "scans")
    (photos / "c.jpg").rename(photos / "d.jpg")
    assert "1 withheld" in home.rescan() and home.seen() == OPEN | {"d.jpg"}


@pytest.mark.parametrize("name", ["private", "medical"])
def test_a_private_directory_may_take_the_name_of_a_deleted_one(home, photos, name):
    put(photos, "trip/c.jpg", seed=20)
    home.rescan()
    shutil.rmtree(photos / "trip")
    put(photos / name, "new.jpg", seed=21).rename(photos / "trip")
    home.rescan()
    assert home.seen() == OPEN


@pytest.mark.parametrize("name", ["private", "medical"])
def test_a_picture_made_private_by_copy_and_delete_does_not_slip_back(home, photos, name):
    shutil.copy(photos / "a.jpg", photos / name)
    home.rescan()
    (photos / "a.jpg").unlink()
    home.rescan()
    home.guest(OTHER, folders="photos")
    shutil.copy(photos / name / "a.jpg", photos / "x.jpg")
    home.rescan()
    assert home.seen(OTHER) == {"b.jpg"}


def test_deleting_excluded_duplicates_leaves_their_originals_alone(home, photos):
    for name in OPEN:
        shutil.copy(photos / name, photos / "private")
    home.rescan()
    shutil.rmtree(photos / "private")
    os.utime(photos / "a.jpg", (0, 0))
    (photos / "b.jpg").rename(photos / "c.jpg")
    assert not home.rescan() and home.seen() == {"a.jpg", "c.jpg"}


@pytest.mark.parametrize("name", ["private/p1.jpg", "medical/m1.jpg"])
def test_one_private_picture_does_not_take_a_new_album_along(home, photos, name):
    shutil.copy(photos / name, put(photos / "party", "c.jpg", "d.jpg", seed=20))
    assert "1 withheld" in home.rescan() and home.seen() == OPEN | {"c.jpg", "d.jpg"}


def test_what_was_moved_out_of_an_exclusion_is_included_in_one_step(home, photos):
    put(photos / "private", "trip/c.jpg", "trip/d.jpg", "p3.jpg", "p4.jpg", seed=20)
    home.folders.exclude(photos / "a.jpg")
    home.rescan()
    (photos / "private/trip").rename(photos / "trip")
    assert "still excluded" in home.rescan()
    home.folders.include(photos)
    assert not home.rescan() and home.seen() == {"b.jpg", "c.jpg", "d.jpg"}
    with pytest.raises(Problem, match="not_excluded"):
        home.folders.include(photos)


def test_a_drive_that_was_unplugged_keeps_its_pictures_shared(home, photos, tmp_path):
    away = photos.rename(tmp_path / "away")
    home.rescan(put(tmp_path / "family", "f.jpg", seed=20))
    shutil.copy(away / "a.jpg", tmp_path / "family")
    home.rescan()
    away.rename(photos)
    home.rescan()
    (photos / "a.jpg").rename(photos / "c.jpg")
    assert not home.rescan() and home.seen() == {"b.jpg", "c.jpg"}


def test_a_new_public_folder_shows_the_copies_that_it_came_with(home, photos, tmp_path):
    portfolio = put(tmp_path / "portfolio", "c.jpg", seed=20)
    shutil.copy(photos / "a.jpg", portfolio)
    home.restart(public=(portfolio,))
    assert not home.rescan(portfolio) and home.seen(STRANGER) == {"a.jpg", "c.jpg"}
    shutil.copy(photos / "b.jpg", portfolio)
    assert "1 withheld" in home.rescan() and home.seen(STRANGER) == {"a.jpg", "c.jpg"}


def test_a_command_run_without_the_servers_settings_knows_what_is_public(home, photos, tmp_path):
    portfolio = put(tmp_path / "portfolio", "c.jpg", seed=20)
    home.restart(public=(portfolio,))
    home.app.library.privacy.publish()
    home.rescan(portfolio)
    home.restart(public=())
    (photos / "a.jpg").rename(portfolio / "a.jpg")
    home.rescan()
    home.restart(public=(portfolio,))
    assert home.seen(STRANGER) == {"c.jpg"}


def test_a_backup_still_guards_a_home_that_was_set_up_again_by_hand(home, photos):
    home.app.library.hide(content_hash(photos / "a.jpg"))
    backup = home.back_up()
    home.lose()
    (photos / "medical/m1.jpg").rename(photos / "m1.jpg")
    crop_hard(photos / "a.jpg")
    home.folders.add_all([photos, photos / "medical"])
    home.folders.exclude(photos / "private")
    home.rescan()
    home.guest(folders="photos")
    home.restore(backup)
    assert home.seen() == {"b.jpg"} and "m1.jpg" in home.seen(OWNER)


def test_a_restore_in_the_same_home_withholds_nothing_again(home, photos):
    backup = home.back_up()
    (photos / "medical/m1.jpg").rename(photos / "m1.jpg")
    home.rescan()
    home.app.library.privacy.release_under(photos)
    home.restore(backup)
    assert home.seen() == OPEN | {"m1.jpg"}


def test_a_directory_that_may_be_a_format_1_exclusion_stays_withheld_until_released(home, photos):
    home.lose()
    shutil.rmtree(photos / "medical")
    (photos / "private").rename(photos / "secret")
    home.restore(old_backup(photos))
    home.rescan()
    put(photos, "c.jpg", "secret/p3.jpg", "secret/more/p4.jpg", seed=20)
    assert "2 withheld" in home.rescan() and home.seen() == {"c.jpg"}
    home.app.library.privacy.release_under(photos / "secret")
    put(photos, "secret/p5.jpg", seed=30)
    assert not home.rescan() and "p5.jpg" in home.seen()


def test_a_file_put_away_before_it_was_read_does_not_slip_back(home, tmp_path):
    album = put(tmp_path / "album", "c.jpg", "d.jpg", seed=20)
    family = put(tmp_path / "family", "f.jpg", seed=30)
    home.app.indexer.sweep(home.folders.add(album), album)
    (album / "d.jpg").rename(family / "d.jpg")
    home.rescan(family)
    home.guest(OTHER, folders="album")
    (family / "d.jpg").rename(album / "d.jpg")
    assert "1 withheld" in home.rescan() and home.seen(OTHER) == {"c.jpg"}
