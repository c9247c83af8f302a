import os
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from core.imaging.sidecars import shot_and_stage
from core.index.facts import FactIndex
from core.indexing import facts as reading
from core.store.facts import searchable
from tests.core.store.small_home import NOT_UTF8, put
from tests.family import SANYA, photo, takeout


def facts_of(home, name, index=None):
    view = home.feature_index.view()
    return (index or FactIndex(home.library)).of(view).of(home.ids()[name])


def test_an_upgraded_library_gains_its_facts_with_nothing_analysed(small_home, tmp_path):
    folder = photo(tmp_path / "photos/a.jpg", 1, "2019-07-12 09:00", SANYA).parent
    small_home.index(folder)
    small_home.database.execute_many("DELETE FROM facts", [()])
    assert facts_of(small_home, "a.jpg") is None
    small_home.index(folder)
    facts = facts_of(small_home, "a.jpg")
    assert (facts.taken, facts.location.city.english) == (datetime(2019, 7, 12, 9), "Sanya")
    assert small_home.analysed == 1


def test_a_sidecar_is_noticed_as_it_comes_changes_and_goes(small_home, tmp_path):
    path, index = photo(tmp_path / "photos/a.jpg", 1), FactIndex(small_home.library)
    for caption in (None, "first", "the second", None):
        if caption:
            takeout(path, "2019-07-12 12:00", caption)
        else:
            path.with_name("a.jpg.json").unlink(missing_ok=True)
        small_home.index(path.parent)
        assert facts_of(small_home, "a.jpg", index).caption == (caption or "")
    assert not len(small_home.library.facts.matching(["caption"], "second"))


def test_a_rescan_reads_no_header_again(small_home, tmp_path, monkeypatch):
    folder = put(tmp_path / "photos", "a.jpg", "b.jpg", f"{NOT_UTF8}/{NOT_UTF8}.jpg")
    takeout(folder / "a.jpg", "2019-07-12 12:00")
    small_home.index(folder)
    monkeypatch.setattr(reading, "read_metadata", pytest.fail)
    small_home.index(folder)
    assert small_home.database.value("SELECT count(*) FROM facts") == 3


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_metadata_loses_no_picture(small_home, tmp_path):
    random, folder = np.random.default_rng(0), tmp_path / "photos"
    for seed in range(30):
        path = photo(folder / f"{seed}.jpg", seed, "2019-07-12 09:00", SANYA)
        data = bytearray(path.read_bytes())
        start = data.index(b"Exif\0\0")
        length = int.from_bytes(data[start - 2 : start]) - 2
        for place in random.integers(start + 6, start + length, 6):
            data[place] = random.integers(256)
        path.write_bytes(data)
        path.with_suffix(".xmp").write_bytes(random.bytes(40))
        path.with_suffix(".json").write_text('{"description": "\\ud800", "photoTakenTime": 1e999}')
    small_home.index(folder)
    assert len(small_home.names()) == 30
    assert all(facts_of(small_home, name) for name in small_home.names())


def test_the_previews_of_photo_programs_are_skipped(small_home, tmp_path):
    kept = "My.photoslibrary/originals/0/a.jpg", "Old.photolibrary/Masters/b.jpg", "resources/c.jpg"
    previews = (
        "My.photoslibrary/resources/derivatives/0/d.jpg",
        "My.photoslibrary/scopes/syndication/e.jpg",
        "Old.photolibrary/Thumbnails/f.jpg",
        "Catalog Previews.lrdata/0/g.jpg",
        "Copy/resources/derivatives/h.jpg",
    )
    small_home.index(put(tmp_path / "photos", *kept, *previews))
    assert small_home.names() == sorted(map(os.path.basename, kept))


def test_searchable_text_ignores_case_accents_and_script():
    assert searchable("Zoë's CAFÉ_2019春節") == "zoe s cafe 2019 春 节"


@pytest.mark.parametrize(
    ("earlier", "later", "same"),
    [
        ("a.CR2", "a.JPG", True),
        ("a.jpg", "a-Edit-2.tif", True),
        ("IMG_1234.HEIC", "IMG_E1234.jpg", True),
        ("a(1).jpg", "a-edited(1).jpg", True),
        ("a.jpg", "a.png", False),
        ("dog.jpg", "dog-smile.jpg", False),
    ],
)
def test_edits_and_raw_files_are_known_by_name(earlier, later, same):
    (shot, stage), (other, later_stage) = (shot_and_stage(Path(n)) for n in (earlier, later))
    assert (shot == other and stage < later_stage) == same
