"""The snapshot of the facts gives what the database would, whatever has happened since."""

import os
import shutil
import stat
import time

import numpy as np
import pytest
from filelock import FileLock

from core.index import files
from core.index.facts import FactIndex
from tests.core.store.small_home import NOT_UTF8, SmallHome, as_on_windows
from tests.family import PARIS, SANYA, keywords, photo

WAYS = "", "trip", "trip/2019 Paris", "家", NOT_UTF8
NAMES = "a.jpg", "a-edited.jpg", "b.jpg", "b-edited.jpg"


@pytest.fixture(autouse=True)
def saved_often(monkeypatch):
    monkeypatch.setattr(files, "SAVED_AFTER", 4)


def put_some(root, random, count):
    """Of few enough contents that there are copies, which differ in their sidecars and places."""
    for _ in range(count):
        seed = int(random.integers(14))
        taken = f"{2010 + seed}-07-12 09:00" if seed % 4 else None
        path = root / random.choice(WAYS) / random.choice(NAMES)
        photo(path, seed, taken, (None, SANYA, PARIS)[seed % 3], size=(96, 60 + 4 * seed))
        if random.random() < 0.3:
            keywords(path, "Emma")


def answers(index, view):
    facts = index.of(view)
    masks = [facts.at_place(name) for name in ("Sanya", "France")]
    masks += [facts.in_folder(name) for name in ("trip", "家", "trip/paris")]
    masks += [facts.with_words(["keyword"], "Emma"), facts.having("keyword"), facts.named]
    masks += [facts.of_size(lambda width, height: width > height), facts.is_read, facts.located]
    return (
        [array.tolist() for array in (*masks, facts.kind, facts.area, facts.ages, facts.days[2])],
        sorted(zip(*(side.tolist() for side in facts.successions), strict=True)),
        [facts.of(picture) for picture in range(len(view.in_folders))],
        [facts.has_folder(name) for name in ("trip", "Paris", "家")],
    )


def from_the_database(home, view):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "SAVED_AFTER", 10**6)
        patch.setattr(files.Snapshot, "load", lambda _: None)
        return answers(FactIndex(home.library), view)


def saved(home):
    """Whether a new process would start from the snapshot."""
    return files.FileIndex(home.database)._snapshot.load() is not None


@pytest.fixture
def root(small_home, tmp_path):
    put_some(tmp_path / "root", np.random.default_rng(1), 14)
    small_home.index(tmp_path / "root")
    FactIndex(small_home.library).of(small_home.feature_index.view())
    assert saved(small_home)
    return tmp_path / "root"


def test_it_follows_arrivals_deletions_moves_and_hiding_in_every_view(small_home, root):
    random, running = np.random.default_rng(0), FactIndex(small_home.library)
    trip = small_home.folders.at(root / "trip").scope
    for turn in range(16):
        put_some(root, random, turn % 3)
        path = random.choice(sorted(root.rglob("*.jpg")))
        path.unlink() if turn % 2 else path.rename(root / "trip" / f"moved {turn}.jpg")
        small_home.index(root)
        if turn == 8:
            small_home.library.hide(small_home.library.hash_of(max(small_home.ids().values())))
        view_of = small_home.feature_index.view
        for view in view_of(), view_of([trip], with_facts=[trip]), view_of([trip.folder]):
            expected = from_the_database(small_home, view)
            assert answers(running, view) == expected
            assert answers(FactIndex(small_home.library), view) == expected


def test_it_is_as_private_as_the_database(small_home, root):
    assert stat.S_IMODE((small_home.home / "records/facts.npy").stat().st_mode) == 0o600


@pytest.mark.parametrize("restarted", [False, True])
def test_the_name_of_a_deleted_directory_leaves_it_after_a_day(small_home, root, restarted):
    path = small_home.home / "records/facts.npy"
    shutil.rmtree(root / "trip/2019 Paris")
    small_home.index(root)
    running = FactIndex(small_home.library)
    running.catch_up()
    assert b"2019 Paris" in path.read_bytes()
    os.utime(path, (0, time.time() - 90_000))
    (FactIndex(small_home.library) if restarted else running).catch_up()
    assert b"2019 Paris" not in path.read_bytes()


@pytest.mark.parametrize("kept", [0, 5, 200, -9])
def test_a_cut_file_is_made_again(small_home, root, kept):
    path, view = small_home.home / "records/facts.npy", small_home.feature_index.view()
    path.write_bytes(path.read_bytes()[:kept])
    assert answers(FactIndex(small_home.library), view) == from_the_database(small_home, view)
    assert saved(small_home)


def test_a_writer_that_is_at_work_or_was_killed_holds_nobody_up(small_home, root):
    (small_home.home / "records/facts.npy").rename(small_home.home / "records/facts.partial")
    view = small_home.feature_index.view()
    with FileLock(small_home.home / "records/facts.lock"):
        assert answers(FactIndex(small_home.library), view) == from_the_database(small_home, view)
        assert not saved(small_home)
    FactIndex(small_home.library).of(view)
    assert saved(small_home) and not list(small_home.home.rglob("*.partial"))


def test_it_is_not_used_with_an_older_database_that_went_its_own_way(small_home, root, tmp_path):
    (tmp_path / "older").mkdir()
    small_home.database.execute("VACUUM INTO ?", str(tmp_path / "older/moodlens.db"))
    for seed in range(20, 26):
        photo(root / f"private/{seed}.jpg", seed, "2001-01-01 09:00", SANYA)
    small_home.index(root)
    FactIndex(small_home.library).of(small_home.feature_index.view())
    (root / "private").rename(root / "open")
    older = SmallHome(tmp_path / "older")
    shutil.copytree(small_home.home / "records", older.home / "records")
    assert not saved(older) and not (older.home / "records/facts.npy").exists()
    older.index(root)
    assert not saved(older)
    view = older.feature_index.view()
    assert answers(FactIndex(older.library), view) == from_the_database(older, view)


def test_a_running_process_notices_an_older_database_put_back(small_home, root):
    running = FactIndex(small_home.library)
    with small_home.going_back():
        for seed in range(20, 26):
            photo(root / f"trip/{seed}.jpg", seed, "2001-01-01 09:00", SANYA)
        small_home.index(root)
        running.catch_up()
    for seed in range(20, 26):
        (root / f"trip/{seed}.jpg").unlink()
    small_home.index(photo(root / "new.jpg", 30).parent)
    view = small_home.feature_index.view()
    assert answers(running, view) == from_the_database(small_home, view)


def test_it_is_renewed_where_a_mapped_file_cannot_be_replaced(small_home, root, caplog):
    running = FactIndex(small_home.library)
    shutil.rmtree(root / "trip")
    with as_on_windows():
        for turn in range(3):
            running.catch_up()
            for seed in range(20 + 5 * turn, 25 + 5 * turn):
                photo(root / f"{seed}.jpg", seed)
            small_home.index(root)
        running.catch_up()
    assert "Cannot write" not in caplog.text
    assert files.FileIndex(small_home.database)._snapshot.load()[0] == running._files._seen
    assert not any(b"2019 Paris" in path.read_bytes() for path in small_home.home.rglob("*.npy"))
