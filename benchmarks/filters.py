"""What filters cost: in a search of a large library, in indexing, and in memory.

Usage: python -m benchmarks.filters GALLERY [PICTURES]
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image
from PIL.ExifTags import IFD, Base

from benchmarks.albums import CITIES, in_albums
from benchmarks.tables import print_table
from core.app import App
from core.models.store import ModelStore
from core.search import SearchRequest

SEARCHES = (
    "happy",
    "happy photos from 2019",
    "happy, since 2008",
    "happy, taken in July",
    "happy, taken in Paris",
    "happy, vertical",
    "happy, tagged Emma",
    "happy, in the Wedding folder",
    "happy, vertical, taken in France in 2019",
    "2019",
)
ROUNDS = 25
INDEXED = 128


def searching(gallery: Path, count: int) -> None:
    app = App.open(in_albums(gallery, count), ModelStore())
    app.warm()

    def search(text: str) -> None:
        view = app.gallery.view()
        request = app.searcher.worded(SearchRequest(), text, view)
        assert request.filters or text == SEARCHES[0]
        assert len(app.searcher.search(request, view, 0).pictures) == 9

    # In turn, so that a busy moment hits all alike.
    times = [[_cpu(search, text) for text in SEARCHES] for _ in range(ROUNDS)]
    medians = [1000 * statistics.median(column) for column in zip(*times, strict=True)]
    rows = ((text, f"{ms:.1f}") for text, ms in zip(SEARCHES, medians, strict=True))
    print_table([f"Search of {count:,} pictures", "CPU, ms"], rows)


def indexing(gallery: Path) -> None:
    """Indexes 12 MP photos with dates and positions, and then times their facts alone."""
    with TemporaryDirectory() as scratch:
        photos = Path(scratch, "photos")
        photos.mkdir()
        sources = sorted(path for path in gallery.iterdir() if path.suffix != ".csv")
        for number, source in enumerate(sources[:INDEXED]):
            exif, (north, east) = Image.Exif(), CITIES[number % 3]
            exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2019:07:12 09:00:00"
            exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (north, 0, 0), 3: "E", 4: (east, 0, 0)})
            with Image.open(source) as image:
                large = image.convert("RGB").resize((4000, 3000), Image.Resampling.NEAREST)
            large.save(photos / f"{number}.jpg", exif=exif)
        rows = []
        for engine, models in (("full", ModelStore()), ("colour", None)):
            app = App.open(Path(scratch, engine), models)
            app.analyser.prepare()
            folder = app.library.folders.add(photos)
            whole = _cpu(app.indexer.index, folder)
            app.library.database.execute_many("DELETE FROM facts", [()])
            facts = _cpu(app.indexer.facts.read, folder, app.indexer.facts.unread(folder))
            each = (f"{1000 * seconds / INDEXED:.2f}" for seconds in (whole, facts))
            rows.append((engine, *each, f"{facts / (whole - facts):.1%}"))
        print_table(["Engine", "Indexing a photo, CPU ms", "Its facts", "Slower by"], rows)


def memory() -> None:
    random, process = np.random.default_rng(0), psutil.Process()
    with TemporaryDirectory() as home:
        gazetteer = App.open(Path(home), None).library.facts.gazetteer
        before = process.memory_info().rss
        for north, east in random.uniform((-50, -120), (60, 140), (3000, 2)).tolist():
            gazetteer.locate(north, east)
        print(f"The gazetteer adds {(process.memory_info().rss - before) / 1e6:.1f} MB.\n")


def _cpu(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


if __name__ == "__main__":
    memory()
    indexing(Path(sys.argv[1]))
    searching(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
