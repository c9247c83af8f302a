"""Each kind of work beside its peer, in one run: python -m benchmarks.speed DATA_FOLDER"""

import os
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks import palettes
from benchmarks.albums import in_albums
from benchmarks.photos import write_photos
from benchmarks.recall import SEARCHED, TOP, compared, exact_scores
from benchmarks.tables import print_table
from core.app import App
from core.models import prepare, towers
from core.models.encoders import PATCH_SIDE, PICTURE_SIDE, patches
from core.models.graph import Precision
from core.models.store import SIGLIP, ModelStore
from core.processors import usable_cores
from core.search import SearchRequest

Row = tuple[str, str, float, float]
"""The work, the peer, our seconds and the peer's."""

ROUNDS = 5
PHOTOS = 48
SMALL_ENCODER_SIDE = 128
RESCANNED = 100_000
QUERIES = (
    *("浪漫", "lonely", "温馨", "eerie", "壮观", "playful", "复古", "serene", "不开心"),
    *("sad but hopeful", "安静的海边", "cosy but not gloomy", "calm, without people"),
    *("melancholy blue interiors", "dramatic sky", "优雅的紫色"),
)
NARROWED = (
    *("warm", "dark and mysterious", "#ffb7c5", "black and white portrait", "warm red, not blue"),
    *("happy photos from 2019", "calm, taken in Paris", "lonely, vertical", "happy, tagged Emma"),
    *("bright green, since 2008", "joyful, in the Wedding folder", "2019"),
)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def alternating(*works: Callable[[], float]) -> list[float]:
    """Medians. Taking turns lets a noisy neighbour slow all alike."""
    times = [[work() for work in works] for _ in range(ROUNDS)]
    return [median(column) for column in zip(*times, strict=True)]


def peer_encoder(scratch: Path, side: int) -> Callable[[Path], object]:
    """The same weights in float32, with onnxruntime's default settings, after a plain decode."""
    from onnxruntime import InferenceSession  # Only once `core.models` has turned telemetry off.

    tower = partial(towers.picture_tower, patches=(side // PATCH_SIDE) ** 2)
    weights = prepare.fetch(SIGLIP, prepare.WEIGHTS)
    run = InferenceSession(
        towers.build(tower, weights, scratch / f"{side}.onnx", Precision.FLOAT32)
    ).run
    return lambda path: run(None, {"input": patches(Image.open(path).convert("RGB"), side)})


def indexing(data: Path, scratch: Path) -> Iterator[Row]:
    peers = {
        "float32, 196 tokens": peer_encoder(scratch, PICTURE_SIDE),
        "float32, 64 tokens": peer_encoder(scratch, SMALL_ENCODER_SIDE),
    }

    def ours(folder: Path) -> float:
        app = App.open(Path(tempfile.mkdtemp(dir=scratch)), ModelStore())
        app.analyser(Image.open(next(folder.iterdir())))  # Warms up, as the peers do.
        return seconds(lambda: app.indexer.index(app.library.folders.add(folder)))

    def theirs(encode: Callable[[Path], object], paths: list[Path]) -> float:
        encode(paths[0])
        return seconds(lambda: [encode(path) for path in paths])

    for work, side in (("Index a 12 MP JPEG", 4032), ("Index an 800 px JPEG", 800)):
        paths = write_photos(data / "gallery", scratch / f"photos-{side}", side, PHOTOS)
        others = (partial(theirs, encode, paths) for encode in peers.values())
        own, *peer_times = alternating(partial(ours, paths[0].parent), *others)
        for peer, peer_time in zip(peers, peer_times, strict=True):
            yield work, peer, own / PHOTOS, peer_time / PHOTOS


def searching(data: Path) -> Iterator[Row]:
    """In a library with albums, dates, places and clutter."""
    app = App.open(in_albums(data / "gallery", SEARCHED), ModelStore())
    app.warm()
    view = app.gallery.view()
    matrix = np.multiply(view.pictures.embeddings, np.float32(0.005), dtype=np.float32)

    def ours(text: str) -> None:
        view = app.gallery.view()
        app.searcher.search(app.searcher.worded(SearchRequest(), text, view), view, 0, TOP)

    def ranked(text: str) -> None:
        app.ranker.page(app.words.read(text), app.gallery.view(), 0, TOP)

    def scan() -> float:
        with threadpool_limits(usable_cores()):
            taken = seconds(lambda: matrix @ matrix[1])
        time.sleep(0.2)  # BLAS threads spin for a while, which would slow the next search.
        return taken

    # The first round encodes any new text. A scan between searches empties the processor's caches.
    texts = (*QUERIES, *NARROWED)
    works = [*(partial(ours, text) for text in texts), *(partial(ranked, text) for text in QUERIES)]
    rounds = [[(seconds(work), scan()) for work in works] for _ in range(4)]
    later = np.median(rounds[1:], axis=0)
    peer = float(np.median(later[:, 1]))

    blends = [app.ranker.blend(app.words.read(text), view, 0) for text in QUERIES]
    exact = zip(blends, exact_scores(blends, view), strict=True)
    recall = np.mean([compared(blend, view, each, view.in_folders)[1] for blend, each in exact])
    plain, narrowed, alone = np.split(later[:, 0], [len(QUERIES), len(texts)])
    slowest = later[: len(texts), 0].argmax()
    for work, own in (
        (f"Words to a page of {SEARCHED:,} (recall@{TOP} {recall:.3f})", alone),
        ("With reading filters, clutter, largest copies and files' paths", plain),
        ("With a colour, tone or filter", narrowed),
        (f"The slowest of all, {texts[slowest]}", later[slowest, 0]),
    ):
        yield work, "float32 numpy scan", float(np.median(own)), peer


def rescanning(scratch: Path) -> Iterator[Row]:
    root = scratch / "many"
    # A picture is embedded once, and each further copy of it is checked against the earlier ones.
    tiny = [scratch / f"{number}.jpg" for number in range(RESCANNED // 100)]
    for number, path in enumerate(tiny):
        Image.new("RGB", (8, 8)).save(path, comment=str(number))
    for number in range(RESCANNED):
        album = root / f"album {number // 200}"
        album.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tiny[number % len(tiny)], album / f"IMG_{number}.jpg")
    app = App.open(scratch / "many-home", ModelStore())
    rescan = partial(app.indexer.index, app.library.folders.add(root))
    rescan()

    def walk(directory: str | Path = root) -> None:
        with os.scandir(directory) as entries:
            for entry in entries:
                walk(entry.path) if entry.is_dir() else entry.stat()

    times = alternating(partial(seconds, rescan), partial(seconds, walk))
    yield f"Rescan {RESCANNED:,} unchanged files", "`os.scandir` with `stat`", *times


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    vnni = ("yes" if "vnni" in info.read_text() else "no") if info.exists() else "unknown"
    return f"{platform.machine()}, {os.cpu_count()} cores, VNNI: {vnni}"


def main(data: Path, chosen: list[str]) -> None:
    print(describe_machine(), end="\n\n")
    # One BLAS thread, as in the `moodlens` program.
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        parts = {
            "index": lambda: indexing(data, Path(scratch)),
            "palette": lambda: palettes.measure(data),
            "search": lambda: searching(data),
            "rescan": lambda: rescanning(Path(scratch)),
        }
        rows = (
            [work, peer, f"{ours * 1000:.1f}", f"{theirs * 1000:.1f}", f"{theirs / ours:.2f}x"]
            for name in chosen or parts
            for work, peer, ours, theirs in parts[name]()
        )
        print_table(["Work", "Peer", "Ours, ms", "Peer, ms", "Speed-up"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
