import pytest

from lexicon.errors import MoodlensError
from tests.core.store.shelf import put, snapshot
from tests.wording import worded


@pytest.mark.parametrize("order", [("", "trip"), ("trip", "")])
def test_a_file_belongs_to_its_innermost_folder(shelf, photos, order):
    for name in order:
        shelf.index(photos / name)
    assert shelf.names(photos) == ["a.jpg", "b.jpg"]
    assert (shelf.names(photos / "trip"), shelf.analysed) == (["c.jpg"], 3)


def test_an_exclusion_holds_at_once_and_can_be_taken_back(shelf, photos):
    shelf.index(put(photos, "trip2/d.jpg", "trip.jpg", seed=3))
    shelf.folders.exclude(photos / "trip")
    shelf.folders.exclude(photos / "a.jpg")
    assert shelf.names() == ["b.jpg", "d.jpg", "trip.jpg"]
    shelf.index(photos)
    assert shelf.names() == ["b.jpg", "d.jpg", "trip.jpg"]
    shelf.indexer.index(shelf.folders.include(photos / "trip"))
    assert "c.jpg" in shelf.names() and shelf.analysed == 5


def test_a_link_is_excluded_by_its_own_name(shelf, photos, tmp_path):
    (photos / "link.jpg").symlink_to(put(tmp_path / "else", "d.jpg", seed=3) / "d.jpg")
    shelf.index(photos)
    shelf.folders.exclude(photos / "link.jpg")
    assert "link.jpg" not in shelf.names()


def test_the_outer_folder_does_not_take_over_a_removed_one(shelf, photos):
    shelf.index(photos / "trip")
    shelf.index(photos)
    before = snapshot(photos)
    shelf.folders.remove(shelf.folders.find(photos / "trip"))
    shelf.index(photos)
    assert (shelf.names(), snapshot(photos)) == (["a.jpg", "b.jpg"], before)
    shelf.index(photos / "trip")
    assert (len(shelf.names()), shelf.analysed, shelf.folders.exclusions()) == (3, 3, [])


def test_removal_ends_sharing_but_keeps_votes(shelf, photos):
    shelf.index(photos)
    precious = shelf.add_precious("a.jpg", "b.jpg", "c.jpg")
    shelf.folders.remove(shelf.folders.find(photos))
    assert not shelf.names() and shelf.precious() == precious | {"shares": []}


def test_removal_in_mid_scan_stops_the_work_and_stores_nothing(shelf, tmp_path):
    folder = shelf.folders.add(put(tmp_path / "many", *(f"{n}.jpg" for n in range(20))))
    shelf.analyser.before = lambda: shelf.folders.remove(folder)
    shelf.indexer.index(folder)
    assert shelf.analysed < 20 and not shelf.database.value("SELECT count(*) FROM previews")


def test_spellings_of_a_folder_are_one_folder(shelf, photos, tmp_path):
    (tmp_path / "link").symlink_to(photos)
    assert len(shelf.folders.add_all([photos, tmp_path / "link", photos / "trip/.."])) == 1


def test_one_wrong_folder_adds_none(shelf, photos):
    for name, problem in {"typo": "does not exist", "a.jpg": "is not a folder"}.items():
        with pytest.raises(MoodlensError, check=worded(problem)):
            shelf.folders.add_all([photos, photos / name])
    assert not shelf.folders.all()


@pytest.mark.parametrize(("name", "problem"), [("trpi", "does not exist"), ("", "not inside")])
def test_an_exclusion_that_would_do_nothing_is_refused(shelf, photos, name, problem):
    shelf.folders.add(photos)
    with pytest.raises(MoodlensError, check=worded(problem)):
        shelf.folders.exclude(photos / name)
