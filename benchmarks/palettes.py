"""Palettes: their match with people's, their stability, and their speed.

python -m benchmarks.palettes DATA_FOLDER [SHEET.png]

The sheet shows the first palette for each of briefs.txt, to be judged by eye.

Match is the share of people's other palettes that lie further from our first one than the named one
does, by the mean CIELAB distance to the nearest colour, both ways. Spread is the mean distance
between a palette's colours; the people's is 39, and our goal at least 30. A picture's palette is
stable if all its colours stay within 10 ΔE at half size or quality 70; the goal is 85% of them.
"""

import csv
import io
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from PIL import Image

from benchmarks.photos import NOISE, write_photos
from benchmarks.tables import print_table
from core.imaging.colour import to_lab
from core.imaging.decoding import decode
from core.imaging.palette import DESIGN_COLOURS, design_palette
from core.models.encoders import MeaningEncoder, TextEncoder
from core.models.store import ModelStore
from core.palettes.adjust import distances, from_hex
from core.palettes.compose import colours_of
from core.palettes.suggest import suggest_palettes
from core.render import draw_palettes
from lexicon.reader import Reader
from lexicon.unknown.meanings import Encode
from lexicon.vocabulary.lexicon import Lexicon

ROUNDS = 3
BRIEFS = Path(__file__).with_name("briefs.txt").read_text(encoding="utf-8").splitlines()
SAME_COLOUR = 10
VIVID_PIXELS = 0.02


def match(data: Path, reader: Reader, encode: Encode | None) -> tuple[float, float, float]:
    """Palette match, spread, and the share of texts answered."""
    with (data / "colours" / "named-palettes.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    theirs = np.array([from_hex(row["colours"].split()) for row in rows])
    matches, spreads = [], []
    for own, row in enumerate(rows):
        palettes = suggest_palettes(reader.read(row["text"]), reader.lexicon, 1, encode=encode)
        if not palettes:
            matches.append(0.5)
            continue
        ours = colours_of(palettes[0])
        gaps = distances(ours, theirs.reshape(-1, 3)).reshape(len(ours), len(rows), -1)
        apart = gaps.min(axis=2).mean(axis=0) + gaps.min(axis=0).mean(axis=1)
        matches.append((apart > apart[own]).mean())
        spreads.append(distances(ours, ours)[np.triu_indices(len(ours), 1)].mean())
    return float(np.mean(matches)), float(np.mean(spreads)), len(spreads) / len(rows)


def milliseconds(reader: Reader, encode: Encode | None) -> tuple[float, float]:
    """Processor time to read a new brief and make five palettes: the median and the most."""
    times = []
    for brief in ["warm sunset, no pink", "unhappy", *BRIEFS]:
        start = process_time()
        suggest_palettes(reader.read(brief), reader.lexicon, 5, encode=encode)
        times.append(1000 * (process_time() - start))
    return median(times[2:]), max(times[2:])


def stability(data: Path) -> tuple[float, float, float]:
    """The shares of half-size and of re-saved copies that keep every colour, and how far a
    picture's most vivid pixels are from its palette."""
    kept, accents = [], []
    for path in sorted((data / "gallery").glob("*.webp")):
        picture, whole = decode(path, 512), Image.open(path).convert("RGB")
        colours = colours_of(design_palette(picture))
        half = whole.resize((whole.width // 2, whole.height // 2), Image.Resampling.LANCZOS)
        copies = (design_palette(_saved(half, 85)), design_palette(_saved(whole, 70)))
        gaps = [distances(colours, colours_of(copy)) for copy in copies]
        kept.append([max(g.min(axis=0).max(), g.min(axis=1).max()) <= SAME_COLOUR for g in gaps])
        sample = picture.convert("RGB").resize((60, 60), Image.Resampling.NEAREST)
        pixels = np.asarray(sample).reshape(-1, 3)
        chroma = np.linalg.norm(to_lab(pixels)[:, 1:], axis=1)
        vivid = pixels[chroma >= np.quantile(chroma, 1 - VIVID_PIXELS)]
        accents.append(distances(vivid, colours).min(axis=1).mean())
    resized, resaved = np.mean(kept, axis=0).tolist()
    return resized, resaved, float(np.mean(accents))


def sheet(reader: Reader, encode: Encode, columns: int = 4) -> Image.Image:
    parts = []
    for briefs in np.array_split(BRIEFS, columns):
        queries = map(reader.read, briefs.tolist())
        palettes = [suggest_palettes(q, reader.lexicon, 1, encode=encode)[0] for q in queries]
        parts.append(np.asarray(draw_palettes("", palettes, labels=briefs.tolist())))
    return Image.fromarray(np.hstack(parts))


def measure(data: Path) -> list[tuple[str, str, float, float]]:
    """From a JPEG file to five colours: rows of work, peer, our seconds and the peer's."""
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


def _saved(image: Image.Image, quality: int) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return decode(file.getvalue(), 512)


def _ours(path: Path) -> object:
    return design_palette(decode(path, 512))


def _fast_colorthief(path: Path) -> object:
    import fast_colorthief

    return fast_colorthief.get_palette(str(path), color_count=DESIGN_COLOURS)


def _pylette(path: Path) -> object:
    import pylette

    return pylette.extract_colors(str(path), palette_size=DESIGN_COLOURS)


def _seconds(work: Callable[[Path], object], path: Path) -> float:
    start = perf_counter()
    work(path)
    return perf_counter() - start


def main(data: Path, drawing: Path | None = None) -> None:
    store, lexicon = ModelStore(), Lexicon.built_in()
    full = Reader(lexicon, MeaningEncoder(store)), TextEncoder(store)
    engines = {"full": full, "colour": (Reader(lexicon, None), None)}
    for reader, _ in engines.values():
        reader.warm()
    print_table(
        ("Engine", "Five palettes, median ms", "Most", "Match", "Spread", "Answered"),
        ((name, *milliseconds(*parts), *match(data, *parts)) for name, parts in engines.items()),
    )
    print_table(("Half size", "Saved again", "Vivid pixels to palette"), [stability(data)])
    if drawing:
        sheet(*full).save(drawing)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
