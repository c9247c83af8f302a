"""A large library's search for the copies of hidden pictures finds what a small one's does."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

from core.analysis.pictures import Pictures
from core.index import features
from core.store import records
from tests.core.store.small_home import SmallHome, put

EDITS = (
    ImageOps.mirror,
    lambda image: image.resize((64, 48)),
    lambda image: image.crop((5, 3, 92, 70)),
)


@pytest.fixture(autouse=True)
def large(monkeypatch):
    monkeypatch.setattr(features, "_READ_AT_ONCE", 2)
    monkeypatch.setattr(records, "LARGE_LIBRARY", 2)


def test_it_follows_hiding_and_new_copies_across_restarts(tmp_path):
    random, home = np.random.default_rng(0), SmallHome(tmp_path / "home")
    root, most = put(tmp_path / "photos", *(f"{n}.jpg" for n in range(6))), 0
    for turn in range(18):
        source = f"{random.integers(6)}.jpg"
        EDITS[turn % 3](Image.open(root / source)).save(
            root / f"edit {turn}.jpg", quality=60 + turn
        )
        home.index(root)
        digest = home.library.hash_of(home.ids()[f"{random.integers(6)}.jpg"])
        if turn % 2:
            (home.library.unhide if digest in home.library.hidden() else home.library.hide)(digest)
        if turn % 5 == 0:
            home = SmallHome(home.home)
        view = home.feature_index.view()
        gone = view.hidden_with_copies()
        assert sorted(gone) == np.setdiff1d(view.rows, view.showable(view.rows)).tolist()
        most = max(most, len(gone) - len(view.hidden))
    assert most > 3


def test_only_a_newly_hidden_picture_takes_a_pass(small_home, photos, monkeypatch):
    small_home.index(photos)
    small_home.library.hide(small_home.library.hash_of(hidden := small_home.ids()["a.jpg"]))
    assert small_home.feature_index.view().hidden_with_copies().tolist() == [hidden]
    monkeypatch.setattr(Pictures, "may_copy", pytest.fail)
    ImageOps.mirror(Image.open(photos / "a.jpg")).save(photos / "mirrored.jpg")
    restarted = SmallHome(small_home.home)
    restarted.index(photos)
    gone = restarted.feature_index.view().hidden_with_copies()
    assert sorted(gone) == [hidden, restarted.ids()["mirrored.jpg"]]


def test_an_older_database_put_back_is_searched_again(small_home, photos):
    small_home.index(photos)
    small_home.library.hide(small_home.library.hash_of(hidden := small_home.ids()["a.jpg"]))
    with small_home.going_back():
        small_home.index(put(photos, *(f"later/{n}.jpg" for n in range(4))))
        assert small_home.feature_index.view().hidden_with_copies().tolist() == [hidden]
    shutil.rmtree(photos / "later")
    ImageOps.mirror(Image.open(photos / "a.jpg")).save(photos / "mirrored.jpg")
    small_home.index(photos)
    gone = small_home.feature_index.view().hidden_with_copies()
    assert sorted(gone) == [hidden, small_home.ids()["mirrored.jpg"]]
