"""Time, memory and disk by library size: python -m benchmarks.scale DATA_FOLDER [SIZE...]"""

import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.libraries import enlarged
from benchmarks.photos import write_photos
from benchmarks.serving import Served, command_seconds, served
from benchmarks.speed import QUERIES, seconds
from benchmarks.tables import print_table
from core.store.database import FILE_NAME, Database
from core.store.library import Library

SIZES = (1_000, 10_000, 100_000, 1_000_000)
PATIENCE_SECONDS = 120
COLUMNS = (
    "Pictures",
    "`serve` starts, s",
    "Chat reply, ms",
    "Cold `search 浪漫`, s",
    "New file to result, s",
    "Peak memory, MB",
    "Disk a picture, kB",
)


def until_found(server: Served, photo: Path) -> float:
    """From saving a file in a watched folder until the library has its picture."""
    library = Library(Database(server.home / FILE_NAME))
    arrival = library.folders.own()[0].path / "0" / photo.name
    latest, start = "SELECT max(id) FROM pictures", time.perf_counter()
    before = library.database.value(latest)
    try:
        arrival.write_bytes(photo.read_bytes())
        while library.database.value(latest) == before:
            if time.perf_counter() - start > PATIENCE_SECONDS:
                raise TimeoutError("The new file was not noticed.")
            time.sleep(0.02)
        server.send(text="calm")
        return time.perf_counter() - start
    finally:
        arrival.unlink()


def measure(gallery: Path, size: int) -> list[object]:
    home = enlarged(gallery, size)
    cold = median(command_seconds(home, "search", "浪漫") for _ in range(5))
    with served(home) as server:
        first, second = write_photos(gallery, server.home, 4032, 2)
        # The first also waits out the scan that follows start-up.
        until_found(server, first)
        adding = until_found(server, second)
        reply = median(seconds(lambda text=text: server.send(text=text)) for text in QUERIES)
        server.send(first, text="like this but colder")
        server.send(text="怏怏不乐的灯塔守望者")
        return [
            f"{size:,}",
            f"{server.start_up:.1f}",
            round(reply * 1000),
            f"{cold:.2f}",
            f"{adding:.1f}",
            server.peak_megabytes(),
            f"{(home / FILE_NAME).stat().st_size / size / 1000:.1f}",
        ]


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[2:])) or SIZES
    print_table(COLUMNS, (measure(Path(sys.argv[1], "gallery"), size) for size in sizes))
