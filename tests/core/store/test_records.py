import gc
import multiprocessing
import os
import resource
import shutil
import signal
import sqlite3
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from core.analysis.pictures import FEATURES, Pictures
from core.index.descriptors import DescriptorStore
from core.index.features import FeatureIndex
from core.models.encoders import WIDTH
from core.store import records
from core.store.database import Database
from core.store.library import Library
from core.store.paths import File
from core.store.record_file import RecordFile
from tests.core.store.small_home import SmallHome, as_on_windows

MODEL = "model@1"


@pytest.fixture(autouse=True)
def every_library_is_large(monkeypatch):
    monkeypatch.setattr(records, "LARGE_LIBRARY", 0)
    monkeypatch.setattr(records, "_MIN_CAPACITY", 4)
    monkeypatch.setattr(records, "_READ_AT_ONCE", 7)


class Home:
    """A library of made-up pictures in four folders, which changes at random."""

    def __init__(self, path, seed=0):
        self.path, self.random = path, np.random.default_rng(seed)
        self.database = Database.open(path / "home")
        self.library = Library(self.database)
        for name in "abcd":
            (path / name).mkdir(exist_ok=True)
        self.folders = [self.library.folders.add(path / name) for name in "abcd"]
        self.file = path / "home/records/features.records"

    def index(self, model=MODEL):
        return FeatureIndex(self.library, model)

    def add(self, count=1, digest=None, model=MODEL):
        for _ in range(count):
            features = np.zeros(1, FEATURES)
            features["shares"] = self.random.uniform(0.1, 1, 3)
            embedding = self.random.integers(-127, 128, (1, WIDTH), np.int8)
            name = digest or self.random.bytes(16).hex()
            with self.database.transaction():
                self.library.store(name, Pictures(np.zeros(1), features, embedding), model, b"")
                for folder in self.random.choice(self.folders, self.random.integers(1, 6)):
                    self.library.place(folder, File(name.encode(), 0, 0), name)
        return self

    def delete(self, digest):
        self.database.execute("DELETE FROM files WHERE path = ?", digest.encode())
        self.database.execute("UPDATE orphans SET since = 0")
        self.library.forget_old_orphans()

    def change(self, count):
        for _ in range(count):
            digest = str(self.random.choice(self.database.column("SELECT hash FROM pictures")))
            match self.random.integers(6):
                case 0:
                    self.delete(digest)
                case 1:
                    self.add(digest=digest, model=str(self.random.choice([MODEL, "other"])))
                case 2:
                    sql = "DELETE FROM files WHERE path = ? AND folder = ?"
                    self.database.execute(sql, digest.encode(), self.random.choice(self.folders).id)
                case _:
                    self.add()

    def check(self, index):
        for folder in self.folders:
            view = index.view([folder.id])
            expected = self.database.execute(
                """SELECT id, features, embedding FROM pictures JOIN files ON picture = id
                WHERE folder = ? AND model = ? ORDER BY id""",
                folder.id,
                MODEL,
            ).fetchall()
            assert view.rows.tolist() == [row[0] for row in expected]
            pictures = view.pictures[view.rows]
            assert pictures.features.tobytes() == b"".join(row[1] for row in expected)
            assert pictures.embeddings.tobytes() == b"".join(row[2] for row in expected)
            assert np.array_equal(view.pictures.embeddings[view.rows], pictures.embeddings)

    def copy_database(self, source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path).add(20)


def reads_of(index):
    """Catches up, and counts the pictures that were read from the database."""
    counts, read = [], index._table._read
    index._table._read = lambda ids, codebook: counts.append(len(ids)) or read(ids, codebook)
    index.view()
    return sum(counts)


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    return child


@pytest.mark.parametrize("large_from", [0, 30, 1000])
@pytest.mark.parametrize("seed", range(2))
def test_records_follow_any_changes(tmp_path, monkeypatch, seed, large_from):
    monkeypatch.setattr(records, "LARGE_LIBRARY", large_from)
    home = Home(tmp_path, seed).add(10)
    indexes = [home.index(), home.index()]
    for _ in range(15):
        home.change(6)
        home.check(home.random.choice([*indexes, home.index()]))
    assert home.file.exists() == (large_from < 1000)


def test_a_new_process_reads_only_what_changed(home):
    home.index().view()
    assert reads_of(home.index()) == 0
    assert reads_of(home.add(2).index()) == 2
    assert reads_of(home.add(30).index()) == 30
    home.check(home.index())


def test_files_are_private_and_keep_nothing_of_a_deleted_picture(home):
    home.index().view()
    assert home.file.stat().st_mode & 0o777 == home.database.path.stat().st_mode & 0o777 == 0o600
    digest, embedding = home.database.execute("SELECT hash, embedding FROM pictures").fetchone()
    assert embedding in home.file.read_bytes()
    home.delete(digest)
    assert embedding not in home.file.read_bytes()
    assert reads_of(home.index()) == 1


def test_a_new_database_drops_the_old_ones_files(home):
    home.index().view()
    home.database.path.unlink()
    Database.open(home.database.path.parent)
    assert not home.file.exists()


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize(
    "harm",
    [
        lambda file, _: file.unlink(),
        lambda file, _: shutil.rmtree(file.parent),
        lambda file, _: os.truncate(file, 0),
        lambda file, _: os.truncate(file, 40),
        lambda file, _: os.truncate(file, file.stat().st_size // 2),
        lambda file, _: file.write_bytes(np.random.default_rng(0).bytes(file.stat().st_size)),
        lambda file, earlier: file.write_bytes(earlier),
    ],
)
def test_a_harmed_or_stale_file_is_mended(home, harm, running):
    index = home.index()
    index.view()
    earlier = home.file.read_bytes()
    home.change(8)
    index.view()
    harm(home.file, earlier)
    home.check(index if running else home.index())


@pytest.mark.parametrize("further", [0, 3, 30])
def test_an_older_database_put_back_is_noticed_however_far_it_then_goes(home, further):
    index = home.index()
    home.copy_database(home.database.path, home.path / "old.db")
    home.change(5)
    index.view()
    home.copy_database(home.path / "old.db", home.database.path)
    home.add(further)
    home.check(home.index())
    home.check(index)


def test_a_power_cut_that_loses_commits_but_keeps_half_a_catch_up(home, monkeypatch):
    home.index().view()
    home.copy_database(home.database.path, home.path / "old.db")
    home.add(digest=home.library.hash_of(1))
    with monkeypatch.context() as patch:
        patch.setattr(RecordFile, "finish", lambda *_: None)
        home.index().view()
    home.copy_database(home.path / "old.db", home.database.path)
    home.check(home.index())


def test_each_model_and_engine_gets_its_own_features(home):
    home.add(3, model="other")
    for _ in range(2):
        assert [home.index(model).view().size for model in (MODEL, "other", "")] == [20, 3, 23]
    assert not home.index("").view().pictures[[1]].embedded


def test_writers_killed_at_any_moment_beside_a_reader(home):
    index = home.index()
    for seed in range(12):

        def work(seed=seed):
            other = Home(home.path, seed + 1)
            while True:
                other.change(3)
                if seed % 3 == 0:
                    other.file.unlink(missing_ok=True)
                other.index().view()

        # A connection must not cross a fork.
        home.database.connection.close()
        del home.database._local.connection
        child, end = in_child(work), time.monotonic() + home.random.uniform(0.05, 0.2)
        while time.monotonic() < end:
            assert index.view().size
            time.sleep(0.01)
        child.kill()
        child.join()
        assert child.exitcode == -signal.SIGKILL
        home.check(index if seed % 2 else home.index())


@pytest.mark.parametrize("built", [False, True])
def test_a_full_disk_leaves_the_features_in_memory(home, built, caplog):
    index = home.index()
    if built:
        index.view()
        home.change(4)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        home.check(index)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Using memory instead" in caplog.text
    home.change(4)
    home.check(index)
    home.check(home.index())


def test_no_file_takes_the_last_of_a_disk_and_it_is_written_once_there_is_room(home, monkeypatch):
    monkeypatch.setattr(records, "_RETRY_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(records, "_SPARE_BYTES", 2 * shutil.disk_usage(home.path).total)
        home.check(index := home.index())
    assert not home.file.exists()
    home.add(1).check(index)
    assert home.file.exists()


def test_a_picture_that_is_analysed_again_is_described_again(small_home, photos):
    store, stop = DescriptorStore(small_home.database), threading.Event()
    small_home.index(photos)
    assert store.describe_missing(stop, 100) == len(small_home.ids())
    SmallHome(small_home.home, model=1).index(photos)
    assert store.describe_missing(stop, 100) == len(small_home.ids())
    assert store.describe_missing(stop, 100) == 0


def test_a_file_too_old_to_check_is_made_anew(home):
    home.index().view()
    home.database.execute("UPDATE sqlite_sequence SET seq = seq + 1000000 WHERE name = 'changes'")
    assert reads_of(home.add(1).index()) > 20
    assert home.database.value("SELECT count(*) FROM stamps") < 20


def test_a_picture_that_another_process_withholds_meanwhile_is_not_shown(home, monkeypatch):
    index, other, shared = home.index(), home.index(), home.folders[0]
    arriving = int(np.setdiff1d(other.view().rows, other.view([shared.id]).rows)[0])
    digest, withheld_ids = home.library.hash_of(arriving), home.library.privacy.withheld_ids

    def overtaken(scope):
        ids = withheld_ids(scope)
        sql = "INSERT INTO withheld (folder, hash, seen) VALUES (?, ?, 0)"
        home.database.execute(sql, os.fsencode(shared.path), digest)
        home.library.place(shared, File(b"moved.jpg", 0, 0), digest)
        other.view()
        return ids

    monkeypatch.setattr(home.library.privacy, "withheld_ids", overtaken)
    view = index.view([shared.id])
    assert view.size and not view.shows(arriving)


def test_files_are_renewed_where_one_that_is_open_cannot_be_removed(home, caplog):
    indexes = [home.index(), home.index()]
    with as_on_windows():
        for turn in range(4):
            for index in indexes:
                home.check(index)
            indexes[0]._table.discard() if turn == 2 else home.add(25).change(5)
        assert reads_of(indexes[0]) and reads_of(home.index()) == reads_of(indexes[1]) == 0
        gc.collect()
        home.library.forget_old_orphans()
    assert "Cannot write" not in caplog.text
    assert len(list(home.file.parent.glob("*.records"))) == 1
