"""From a JPEG file to five colours, beside fast-colorthief and Pylette at their defaults."""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import fast_colorthief
import pylette

from benchmarks.photos import NOISE, write_photos
from core.imaging.decoding import decode
from core.imaging.palette import DESIGN_COLOURS, design_palette

ROUNDS = 3


def measure(data: Path) -> list[tuple[str, str, float, float]]:
    """Rows of work, peer, our seconds and the peer's seconds."""
    rows = []
    for work, long_side, count, noise, name, peer in (
        ("Palette of a 12 MP JPEG", 4032, 8, NOISE, "fast-colorthief", _fast_colorthief),
        ("The same without grain", 4032, 8, 0, "fast-colorthief", _fast_colorthief),
        ("Palette of a 640 px JPEG", 640, 24, NOISE, "Pylette", _pylette),
    ):
        with TemporaryDirectory() as folder:
            photos = write_photos(data / "gallery", Path(folder), long_side, count, noise)
            times = [(_seconds(_ours, path), _seconds(peer, path)) for path in photos * ROUNDS]
        ours, theirs = zip(*times, strict=True)
        rows.append((work, name, median(ours), median(theirs)))
    return rows


def _ours(path: Path) -> object:
    return design_palette(decode(path, 512))


def _fast_colorthief(path: Path) -> object:
    return fast_colorthief.get_palette(str(path), color_count=DESIGN_COLOURS)


def _pylette(path: Path) -> object:
    return pylette.extract_colors(str(path), palette_size=DESIGN_COLOURS)


def _seconds(work: Callable[[Path], object], path: Path) -> float:
    start = perf_counter()
    work(path)
    return perf_counter() - start
