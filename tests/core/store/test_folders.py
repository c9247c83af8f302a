import pytest

from lexicon.errors import MoodlensError
from tests.core.store.small_home import put, snapshot
from tests.wording import worded


@pytest.mark.parametrize("order", [("", "trip"), ("trip", "")])
def test_a_file_belongs_to_its_innermost_folder(small_home, photos, order):
    for name in order:
        small_home.index(photos / name)
    assert small_home.names(photos) == ["a.jpg", "b.jpg"]
    assert (small_home.names(photos / "trip"), small_home.analysed) == (["c.jpg"], 3)


def test_an_exclusion_holds_at_once_and_can_be_taken_back(small_home, photos):
    small_home.index(put(photos, "trip2/d.jpg", "trip.jpg", seed=3))
    small_home.folders.exclude(photos / "trip")
    small_home.folders.exclude(photos / "a.jpg")
    assert small_home.names() == ["b.jpg", "d.jpg", "trip.jpg"]
    small_home.index(photos)
    assert small_home.names() == ["b.jpg", "d.jpg", "trip.jpg"]
    small_home.indexer.index(small_home.folders.include(photos / "trip"))
    assert "c.jpg" in small_home.names() and small_home.analysed == 5


def test_a_link_is_excluded_by_its_own_name(small_home, photos, tmp_path):
    (photos / "link.jpg").symlink_to(put(tmp_path / "else", "d.jpg", seed=3) / "d.jpg")
    small_home.index(photos)
    small_home.folders.exclude(photos / "link.jpg")
    assert "link.jpg" not in small_home.names()


def test_the_outer_folder_does_not_take_over_a_removed_one(small_home, photos):
    small_home.index(photos / "trip")
    small_home.index(photos)
    before = snapshot(photos)
    small_home.folders.remove(small_home.folders.find(photos / "trip"))
    small_home.index(photos)
    assert (small_home.names(), snapshot(photos)) == (["a.jpg", "b.jpg"], before)
    small_home.index(photos / "trip")
    assert (len(small_home.names()), small_home.analysed, small_home.folders.exclusions()) == (
        3,
        3,
        [],
    )


def test_removal_ends_sharing_but_keeps_votes(small_home, photos):
    small_home.index(photos)
    user_data = small_home.add_user_data("a.jpg", "b.jpg", "c.jpg")
    small_home.folders.remove(small_home.folders.find(photos))
    assert not small_home.names() and small_home.user_data() == user_data | {"shares": []}


def test_removal_in_mid_scan_stops_the_work_and_stores_nothing(small_home, tmp_path):
    folder = small_home.folders.add(put(tmp_path / "many", *(f"{n}.jpg" for n in range(20))))
    small_home.analyser.before = lambda: small_home.folders.remove(folder)
    small_home.indexer.index(folder)
    assert small_home.analysed < 20 and not small_home.database.value(
        "SELECT count(*) FROM previews"
    )


def test_spellings_of_a_folder_are_one_folder(small_home, photos, tmp_path):
    (tmp_path / "link").symlink_to(photos)
    assert len(small_home.folders.add_all([photos, tmp_path / "link", photos / "trip/.."])) == 1


def test_one_wrong_folder_adds_none(small_home, photos):
    for name, problem in {"typo": "does not exist", "a.jpg": "is not a folder"}.items():
        with pytest.raises(MoodlensError, check=worded(problem)):
            small_home.folders.add_all([photos, photos / name])
    assert not small_home.folders.all()


@pytest.mark.parametrize(("name", "problem"), [("trpi", "does not exist"), ("", "not inside")])
def test_an_exclusion_that_would_do_nothing_is_refused(small_home, photos, name, problem):
    small_home.folders.add(photos)
    with pytest.raises(MoodlensError, check=worded(problem)):
        small_home.folders.exclude(photos / name)


def test_subfolders_are_found_by_name_wherever_they_sort_among_files(small_home, tmp_path):
    names = (
        "a.jpg",
        "m/a.jpg",
        "m/trip/a.jpg",
        "m/z.jpg",
        "m/zz/x/Trip/a.jpg",
        "m0.jpg",
        "trip/a.jpg",
    )
    small_home.index(put(tmp_path / "root", *names, "z.jpg"))
    found = {each.within for each in small_home.library.subfolders_named("trip")}
    assert found == {b"m/trip", b"m/zz/x/Trip", b"trip"}
