"""A made-up library that is filed as a family's is: in albums, with dates, places and copies."""

import os
import shutil
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.libraries import enlarged, indexed
from core.analysis.kinds import Kind
from core.app import App
from core.imaging.descriptors import VERSION
from core.imaging.metadata import Metadata
from core.store.database import FILE_NAME
from core.store.facts import Record
from core.store.folders import Folder
from core.store.paths import File, as_path

ALBUM = 200
CITIES = (48.86, 2.35), (18.25, 109.51), (39.9, 116.4), (40.75, -73.98), (35.01, 135.77)
_EVENTS = "Wedding", "Birthday", "Hiking", "Garden", "春节", "毕业旅行", "Concert", "Camera Roll"
_SIZES = (4032, 3024), (3024, 4032), (6000, 4000), (1920, 1080), (1080, 1080)
_NEWEST, _YEARS = datetime(2025, 12, 31), 20
_BACKED_UP = 10
"""One album in so many has a second copy."""


def in_albums(gallery: Path, count: int) -> Path:
    """The home of `enlarged`, with facts and descriptors, as `serve` would leave it."""
    source = enlarged(gallery, count)
    home = source.with_name(f"{source.name}-albums")
    if not home.is_dir():
        print(f"Filing {count:,} pictures in albums", file=sys.stderr)
        draft, files = (home.with_name(f"{home.name}{end}") for end in (".partial", "-files"))
        for path in draft, files:
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(0o700)
        shutil.copy(source / FILE_NAME, draft)
        app = App.open(draft, None)
        database, folders = app.library.database, app.library.folders
        for old in folders.own():
            folders.remove(old)
        folder, real = folders.add(files), _real_descriptors(gallery)
        ids = database.column("SELECT id FROM pictures ORDER BY id")
        for number, start in enumerate(range(0, count, ALBUM)):
            with database.transaction():
                _file(app, folder, list(_album(app, number, ids[start : start + ALBUM], count)))
                _describe(app, ids[start : start + ALBUM], real)
        app.library.privacy.note_return(folder)
        database.connection.close()
        draft.rename(home)
    return home


def _album(app: App, number: int, ids: list[int], count: int) -> Iterator[Record]:
    """A tenth are RAW files of the photo before, and one in twenty is a screenshot or tagged."""
    random, stamp = np.random.default_rng(number), app.indexer.facts.stamp([])
    day = _NEWEST - timedelta(365 * _YEARS * number * ALBUM / count)
    city = CITIES[number % len(CITIES)]
    position = city if number % 2 else tuple(np.add(city, random.normal(0, 2, 2)).tolist())
    location = app.library.facts.gazetteer.locate(*position)
    album = f"{day:%Y/%Y-%m-%d} {random.choice(_EVENTS)} {number}"
    for copy, top in enumerate([""] if number % _BACKED_UP else ["", "Backup/"]):
        for at, picture in enumerate(ids):
            is_raw, draw = at % 10 == 1, hash((picture, 0)) % 100
            frame = picture - is_raw
            name = f"{top}{album}/IMG_{frame % 10_000:04}.{'dng' if is_raw else 'jpg'}"
            width, height = _SIZES[frame % 7 % len(_SIZES)]
            found = Metadata(
                taken=day + timedelta(minutes=at),
                position=position,
                keywords=("Emma",) if draw < 5 else (),
                width=width,
                height=height,
            )
            kind = Kind.SCREENSHOT if draw >= 95 else Kind.PHOTO
            places = location.keys if location else frozenset()
            file = File(os.fsencode(Path(name)), 0, 0)
            yield Record(
                file, picture, stamp, found, places, kind, 2 * frame + copy, int(not is_raw)
            )


def _file(app: App, folder: Folder, records: list[Record]) -> None:
    """The files are empty stand-ins, which a scan finds unchanged."""
    for directory in {os.path.split(record.file.path)[0] for record in records}:
        (folder.path / as_path(directory)).mkdir(parents=True)
    for record in records:
        path = folder.path / as_path(record.file.path)
        path.touch()
        os.utime(path, ns=(0, 0))
    rows = [(folder.id, record.file.path, record.picture) for record in records]
    app.library.database.execute_many("INSERT INTO files VALUES (?, ?, 0, 0, ?, NULL)", rows)
    app.library.facts.store(folder.id, records)


def _real_descriptors(gallery: Path) -> np.ndarray:
    app = indexed(gallery)
    view = app.gallery.view()
    descriptors = app.matcher.of_library(view.pictures[view.rows]).descriptors
    return descriptors.view(np.int8).reshape(len(descriptors), -1)


def _describe(app: App, ids: list[int], real: np.ndarray) -> None:
    first, second = real[np.random.default_rng(ids[0]).integers(len(real), size=(2, len(ids)))]
    mixed = np.rint(0.7 * first + 0.3 * second).astype(np.int8)
    rows = [(id, VERSION, row.tobytes()) for id, row in zip(ids, mixed, strict=True)]
    app.library.database.execute_many("REPLACE INTO descriptors VALUES (?, ?, ?)", rows)
