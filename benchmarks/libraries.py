"""Indexed libraries for the benchmarks, kept in the cache folder between runs."""

import hashlib
import io
import os
import shutil
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from platformdirs import user_cache_path

from core.analysis.mood import fill_in_moods
from core.analysis.pictures import Pictures, quantised
from core.app import App
from core.models.directions import unit
from core.models.store import PICTURE_MODEL, REVISION, ModelStore
from core.store.database import Database
from core.store.folders import Folder
from core.store.library import Library
from core.store.paths import File

HOMES = user_cache_path("moodlens") / "benchmarks"
FULL_PREVIEWS = 100_000
"""Larger libraries get one tiny preview for all, since a million real ones take 30 GB."""
_BATCH = 5000


def home_of(folder: Path, suffix: str = "") -> Path:
    return HOMES / (hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:12] + suffix)


def indexed(folder: Path) -> App:
    app = App.open(home_of(folder), ModelStore())
    app.indexer.index(app.library.folders.add(folder))
    return app


def file_names(app: App) -> dict[str, int]:
    """Each file's picture."""
    rows = app.library.database.execute("SELECT path, picture FROM files WHERE picture NOT NULL")
    return {Path(os.fsdecode(path)).name: picture for path, picture in rows}


def enlarged(gallery: Path, count: int) -> Path:
    """A home of `count` made-up pictures, each a real one's embedding mixed with two others'.

    Their files are empty stand-ins, which a scan finds unchanged.
    """
    home = home_of(gallery, f"-{count}-{REVISION}")
    if not home.is_dir():
        print(f"Making a library of {count:,} pictures", file=sys.stderr)
        draft = home.with_name(f"{home.name}.partial")
        shutil.rmtree(draft, ignore_errors=True)
        library, source = Library(Database.open(draft)), indexed(gallery)
        files = home.with_name(f"{home.name}-files")
        files.mkdir(exist_ok=True)
        folder = library.folders.add(files)
        for start in range(0, count, _BATCH):
            _add_perturbed(
                library, source, folder, start, min(_BATCH, count - start), count <= FULL_PREVIEWS
            )
        library.database.connection.close()
        draft.rename(home)
    return home


def _add_perturbed(
    library: Library, source: App, folder: Folder, start: int, count: int, previews: bool
) -> None:
    random, view = np.random.default_rng(start), source.index.view()
    main, second, third = (view.pictures[random.choice(view.rows, count)] for _ in range(3))
    centre = main.vectors.mean(axis=0)
    mixed = 0.7 * (main.vectors - centre) + 0.5 * (second.vectors - third.vectors)
    noise = random.normal(0, 0.008, mixed.shape)
    features = main.features.copy()
    features["rgb"] = (features["rgb"] + random.integers(-14, 15, features["rgb"].shape)).clip(
        0, 255
    )
    features["sketch"] = random.integers(0, 256, features["sketch"].shape)
    pictures = Pictures(main.ids, features, quantised(unit(centre + mixed + noise)))
    fill_in_moods(pictures)

    (folder.path / str(start)).mkdir(exist_ok=True)
    tiny = io.BytesIO()
    Image.new("RGB", (8, 8)).save(tiny, "JPEG", optimize=True)
    with library.database.transaction():
        for row in range(count):
            name = os.fsencode(Path(str(start), f"{start + row}.jpg"))
            stand_in = folder.path / name.decode()
            stand_in.touch()
            os.utime(stand_in, ns=(0, 0))
            digest = hashlib.sha256(name).hexdigest()[:32]
            preview = source.library.preview_jpeg(main.ids[row]) if previews else tiny.getvalue()
            library.store(digest, pictures[row : row + 1], PICTURE_MODEL, preview)
            library.place(folder, File(name, 0, 0), digest)
