import shutil
import threading

import psutil
import pytest

from bot.texts.errors import explain
from core.indexing import watcher as watching
from core.indexing.events import changed_paths_from_helper
from core.store import records
from tests.bot.telegram.hosting import until
from tests.core.store.small_home import NOT_UTF8, SmallHome, put
from tests.family import takeout


class Watched:
    def __init__(self, small_home):
        self.small_home, self.ticks = small_home, 0
        self.watcher = watching.Watcher(small_home.library, small_home.indexer, self._tick)

    def _tick(self, *_):
        self.ticks += 1

    def shows(self, *names):
        until(lambda: self.small_home.names() == sorted(f"{name}.jpg" for name in names))
        self.settle()

    def settle(self):
        ticks = self.ticks
        until(lambda: self.ticks > ticks + 1)


BOTH_SIZES = pytest.mark.parametrize("watched", ["small", "large"], indirect=True)


@pytest.fixture
def watched(small_home, photos, monkeypatch, request):
    if getattr(request, "param", None) == "large":
        monkeypatch.setattr(records, "LARGE_LIBRARY", 0)
    monkeypatch.setattr(watching, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(watching, "RETRY_SECONDS", 0.05)
    (photos / "alias").symlink_to("trip")
    (photos / "zlias").symlink_to("trip")
    small_home.index(photos)
    watched = Watched(small_home)
    thread = threading.Thread(target=watched.watcher.run)
    thread.start()
    try:
        watched.settle()
        yield watched
    finally:
        watched.watcher.stop.set()
        thread.join()


@BOTH_SIZES
def test_added_changed_moved_and_deleted_files(watched, small_home, photos):
    put(photos, "trip/d.jpg", seed=3)
    watched.shows(*"abcd")
    old = small_home.ids()["a.jpg"]
    put(photos, "a.jpg", seed=4)
    until(lambda: small_home.ids().get("a.jpg", old) != old)
    (photos / "b.jpg").rename(photos / "trip/e.jpg")
    watched.shows(*"acde")
    (photos / "trip").rename(photos / "holiday")
    until(
        lambda: (
            small_home.library.path(small_home.ids().get("c.jpg", 0)) == photos / "holiday/c.jpg"
        )
    )
    put(photos, "holiday/deep/er/f.jpg", seed=5)
    watched.shows(*"acdef")
    shutil.rmtree(photos / "holiday")
    watched.shows("a")
    assert small_home.analysed == 6


def test_folders_changed_by_another_process_are_followed(watched, small_home, photos, tmp_path):
    other, more = SmallHome(small_home.home), put(tmp_path / "more", "d.jpg", seed=3)
    other.index(more)
    other.folders.exclude(photos / "trip")
    watched.shows(*"abd")
    put(photos, "trip/private.jpg", seed=4)
    put(more, "e.jpg", seed=5)
    watched.shows(*"abde")
    assert small_home.analysed + other.analysed == 5


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_drive_goes_and_returns(
    watched, small_home, photos, tmp_path, caplog, leaves_mount_point
):
    away = photos.rename(tmp_path / "away")
    if leaves_mount_point:
        photos.mkdir()
    watched.shows()
    away.replace(photos)
    watched.shows(*"abc")
    assert (caplog.text.count("Nothing was deleted"), small_home.analysed) == (1, 3)
    put(photos, "d.jpg", seed=3)
    watched.shows(*"abcd")


def test_a_root_swapped_for_another_is_watched_anew(watched, photos, tmp_path):
    fresh = put(tmp_path / "fresh", "d.jpg", seed=3)
    photos.rename(tmp_path / "old")
    fresh.rename(photos)
    watched.shows("d")
    put(photos, "e.jpg", seed=4)
    watched.shows(*"de")


@BOTH_SIZES
def test_names_that_are_not_utf8_do_not_blind_it(watched, small_home, photos, tmp_path, caplog):
    put(photos, f"{NOT_UTF8}.jpg", seed=3)
    watched.shows(*"abc", NOT_UTF8)
    small_home.folders.add(put(tmp_path / NOT_UTF8, "d.jpg", seed=4))
    watched.shows(*"abcd", NOT_UTF8)
    put(photos, "e.jpg", seed=5)
    watched.shows(*"abcde", NOT_UTF8)
    assert caplog.text.count("its name is not UTF-8") == 1


def test_other_files_cause_no_scan(watched, small_home, photos, monkeypatch):
    scans = []
    monkeypatch.setattr(small_home.indexer, "index", lambda *scan: scans.append(scan))
    put(photos, "notes.txt", ".DS_Store", ".git/a.jpg")
    watched.settle()
    assert not scans


def test_a_failure_is_logged_once_and_outlived(watched, small_home, photos, caplog):
    attempts = []

    def fail():
        attempts.append(1)
        raise OSError(28, "No space left on device")

    small_home.analyser.before = fail
    put(photos, "d.jpg", seed=3)
    until(lambda: len(attempts) > 2)
    assert "No space" in explain(watched.watcher.problem)
    small_home.analyser.before = lambda: None
    watched.shows(*"abcd")
    assert watched.watcher.problem is None
    assert caplog.text.count("No space") == 1 and "Traceback" not in caplog.text


def test_a_deleted_file_goes_while_another_folder_is_being_indexed(
    watched, small_home, photos, tmp_path
):
    started, may_go_on = threading.Event(), threading.Event()
    small_home.analyser.before = lambda: started.set() or may_go_on.wait(60)
    try:
        small_home.folders.add(put(tmp_path / "large", "d.jpg", seed=3))
        until(started.is_set)
        (photos / "a.jpg").unlink()
        until(lambda: small_home.names() == ["b.jpg", "c.jpg"])
    finally:
        may_go_on.set()
    watched.shows(*"bcd")


def test_a_file_put_into_an_exclusion_is_known_when_it_leaves(watched, small_home, photos, caplog):
    small_home.folders.exclude(photos / "trip")
    watched.shows(*"ab")
    put(photos, "trip/d.jpg", seed=3)
    until(lambda: len(small_home.folders.excluded_files.sizes(photos / "trip")) == 2)
    (photos / "trip/d.jpg").rename(photos / "d.jpg")
    (photos / "trip").rename(photos / "secret")
    until(lambda: "still excluded" in caplog.text and "excluded too" in caplog.text)
    watched.shows(*"ab")


def test_a_new_sidecar_is_read(watched, small_home, photos):
    takeout(photos / "a.jpg", "2019-07-12 12:00", "picnic")
    until(lambda: len(small_home.library.facts.matching(["caption"], "picnic")))


def test_the_helper_ends_with_the_watch_and_says_if_it_cannot_start(tmp_path, monkeypatch):
    before = set(psutil.Process().children())
    watch = changed_paths_from_helper([tmp_path], 0.05, threading.Event())
    assert next(watch) == [] and set(psutil.Process().children()) - before
    watch.close()
    assert not set(psutil.Process().children()) - before
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    with pytest.raises(OSError, match="exit status"):
        next(changed_paths_from_helper([tmp_path], 0.05, threading.Event()))
