"""What filters cost: in a search of a large library, in indexing, and in memory.

Usage: python -m benchmarks.filters GALLERY [PICTURES]
"""

import shutil
import statistics
import sys
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image
from PIL.ExifTags import IFD, Base

from benchmarks.libraries import enlarged
from benchmarks.tables import print_table
from core.app import App
from core.imaging.metadata import Metadata
from core.models.store import ModelStore
from core.search import SearchRequest
from core.store.facts import Record
from core.store.paths import File

SEARCHES = (
    "happy",
    "happy photos from 2019",
    "happy, since 2008",
    "happy, taken in July",
    "happy, taken in Paris",
    "happy, vertical",
    "happy, tagged Emma",
    "happy, in the 5000 folder",
    "happy, vertical, taken in France in 2019",
    "2019",
)
POSITIONS = (48.86, 2.35), (18.25, 109.51), (39.9, 116.4), (40.75, -73.98), (35.01, 135.77)
ROUNDS = 25
INDEXED = 128


def add_facts(app: App) -> None:
    """Gives made-up pictures twenty years of dates, five cities, two shapes and some keywords."""
    random, store = np.random.default_rng(0), app.library.facts
    places = [location.keys for at in POSITIONS if (location := store.gazetteer.locate(*at))]
    for folder in app.library.folders.own():
        sql = "SELECT path, picture FROM files WHERE folder = ?"
        records = []
        for path, picture in app.library.database.execute(sql, folder.id).fetchall():
            city, turn = random.integers(len(places)), 1 if random.random() < 0.7 else -1
            width, height = (4000, 3000)[::turn]
            found = Metadata(
                taken=datetime(2006, 1, 1) + timedelta(random.random() * 7300),
                position=POSITIONS[city],
                keywords=("Emma",) if random.random() < 0.05 else (),
                width=width,
                height=height,
            )
            kind = 3 if random.random() < 0.05 else 1
            records.append(
                Record(File(path, 0, 0), picture, 0, found, places[city], kind, picture, 1)
            )
        store.store(folder.id, records)


def searching(gallery: Path, count: int) -> None:
    with TemporaryDirectory() as home:
        shutil.copy(enlarged(gallery, count) / "moodlens.db", home)
        add_facts(App.open(Path(home), None))
        app = App.open(Path(home), ModelStore())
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
            exif, (north, east) = Image.Exif(), POSITIONS[number % 3]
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
    searching(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
