"""Time, memory and disk by library size: python -m benchmarks.scale DATA_FOLDER [SIZE...]"""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.albums import in_albums
from benchmarks.photos import write_photos
from benchmarks.serving import Served, command_seconds, served
from benchmarks.speed import QUERIES, seconds
from benchmarks.tables import print_table
from core.store.database import FILE_NAME, Database
from core.store.library import Library

SIZES = (50, 10_000, 100_000, 1_000_000)
PATIENCE_SECONDS = 120
IMPORTED = 150
"""Photos that keep the indexer busy for longer than the replies take."""
COLUMNS = (
    "Pictures",
    "`serve` to its first result, s",
    "Chat reply, ms",
    "While indexing, ms",
    "The slowest of those",
    "Cold `search 浪漫`, s",
    "New file to result, s",
    "Peak memory, MB",
    "While indexing, MB",
    "Disk a picture, kB",
)


def until_found(server: Served, library: Library, photo: Path, album: Path) -> float:
    """From saving a file in a watched folder until the library has its picture."""
    latest, start = "SELECT max(id) FROM pictures", time.perf_counter()
    before = library.database.value(latest)
    shutil.copy(photo, album)
    _wait_until(lambda: library.database.value(latest) != before)
    server.send(text="calm")
    return time.perf_counter() - start


def replies(server: Served) -> list[float]:
    return [seconds(lambda text=text: server.send(text=text)) for text in QUERIES]


def replies_while_indexing(server: Served, photo: Path, album: Path) -> list[float]:
    """Each photo has other bytes after its end, so each is decoded and analysed."""
    for number in range(IMPORTED):
        (album / f"import-{number}.jpg").write_bytes(photo.read_bytes() + b"%d" % number)
    _wait_until(lambda: _is_indexing(server))
    times = []
    while _is_indexing(server):
        text = QUERIES[len(times) % len(QUERIES)]
        times.append(seconds(lambda text=text: server.send(text=text)))
        # As between people's messages: new pictures arrive before each.
        time.sleep(0.3)
    return times


def _wait_until(has_happened: Callable[[], bool]) -> None:
    deadline = time.perf_counter() + PATIENCE_SECONDS
    while not has_happened():
        if time.perf_counter() > deadline:
            raise TimeoutError("The new files were not noticed.")
        time.sleep(0.02)


def _is_indexing(server: Served) -> bool:
    return server.client.get("/health").json()["indexing"]


def measure(gallery: Path, size: int) -> list[object]:
    home = in_albums(gallery, size)
    command_seconds(home, "index")
    cold = median(command_seconds(home, "search", "浪漫") for _ in range(5))
    root = Library(Database(home / FILE_NAME)).folders.own()[0].path
    with TemporaryDirectory(dir=root) as name, served(home) as server:
        starting = server.start_up + seconds(lambda: server.send(text="calm"))
        library, album = Library(Database(server.home / FILE_NAME)), Path(name)
        photos = write_photos(gallery, server.home, 4032, 3)
        # The scan that follows start-up finds the first, and the second waits for its end.
        *_, adding = (until_found(server, library, photo, album) for photo in photos)
        # Both rounds below are then of words that have been encoded before.
        replies(server)
        quiet = replies(server)
        server.send(photos[0], text="like this but colder")
        for text in (
            "怏怏不乐的灯塔守望者",
            "happy, taken in Paris in 2019",
            "similar texture to 1",
        ):
            server.send(text=text)
        peak, busy = server.peak_megabytes(), replies_while_indexing(server, photos[0], album)
        stored = sum(path.stat().st_blocks for path in home.rglob("*")) * 512
        return [
            f"{size:,}",
            f"{starting:.1f}",
            *(round(each * 1000) for each in (median(quiet), median(busy), max(busy))),
            f"{cold:.2f}",
            f"{adding:.1f}",
            peak,
            server.peak_megabytes(),
            f"{stored / size / 1000:.1f}",
        ]


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[2:])) or SIZES
    print_table(COLUMNS, (measure(Path(sys.argv[1], "gallery"), size) for size in sizes))
