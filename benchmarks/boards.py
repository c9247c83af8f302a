"""Measures how a board's pictures are chosen, and what showing and exporting one costs.

python -m benchmarks.boards GALLERY

Spread is the mean distance from the board's centre: in CIELAB lightness, colour and chroma for
tone, and on the seven dimensions for mood. "Nearest neighbour" is the mean embedding cosine of each
picture to the one most like it. Exports are of 12 MP photos at full size, within Telegram's 50 MB,
once each in a new process. Memory is what the work adds to that process's peak.
"""

import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.libraries import home_of, indexed
from benchmarks.photos import write_photos
from benchmarks.tables import print_table
from bot.conversation.drawing import as_file
from bot.conversation.messages import BoardSheet
from bot.texts.boards import write_board
from core.app import App
from core.boards import choosing
from core.boards.board import Board
from core.boards.briefs import BOARD_SIZE
from core.boards.contents import Contents
from core.boards.documents import Detail
from core.search import SearchRequest, SearchResult

BRIEFS = Path(__file__).with_name("briefs.txt")
LARGE_BOARD = 200
TELEGRAM_BYTES = 50_000_000


def compare_choices(app: App) -> None:
    """The best matches as they come, against the pictures chosen for a board."""
    searcher, view = app.searcher, app.gallery.view()
    chooser = choosing.Chooser(searcher, view, 0)
    lines = BRIEFS.read_text(encoding="utf-8").splitlines()
    requests = [SearchRequest((line,)) for line in lines if app.words.read(line).terms]

    def measured(found: SearchResult, request: SearchRequest) -> list[float]:
        ranked = [each.id for each in searcher.search(request, view, 0, 200).pictures]
        pictures = view.pictures[[each.id for each in found.pictures]]
        likeness = pictures.vectors @ pictures.vectors.T
        np.fill_diagonal(likeness, 0)
        return [
            float(np.median([ranked.index(id) + 1 for id in pictures.ids])),
            chooser.appearances(found.pictures).colour_gaps(range(len(pictures))).mean(),
            np.linalg.norm(pictures.moods - pictures.moods.mean(axis=0), axis=1).mean(),
            likeness.max(axis=1).mean(),
        ]

    ways: dict[str, Callable[[SearchRequest], SearchResult]] = {
        "The best twelve": lambda each: searcher.search(each, view, 0, BOARD_SIZE),
        "A board": lambda each: chooser.choose(each, BOARD_SIZE),
    }
    rows = []
    for name, way in ways.items():
        figures = np.mean([measured(way(each), each) for each in requests], axis=0).tolist()
        start = time.process_time()
        for each in requests:
            way(each)
        rows.append([name, *figures, round(1000 * (time.process_time() - start) / len(requests))])
    header = "Median rank", "Colour spread", "Mood spread", "Nearest neighbour", "CPU ms"
    print_table([f"{len(requests)} briefs", *header], rows)


def cost(home: Path, count: int, format: str) -> list[object]:
    """Run it in a new process, whose peak memory is then its own."""
    app = App.open(home, None)
    view = app.gallery.view()
    contents = Contents(
        Board("", "Board").adding(app.gallery.hashes(view)[:count]), view, app.searcher
    )
    before, start = _peak_megabytes(), time.process_time()
    with TemporaryDirectory(dir=home) as folder:
        if format == "In chat":
            sizes = [len(as_file(BoardSheet(contents, "en"), app.gallery).data)]
        else:
            path = Path(folder, f"board.{format}")
            parts = write_board(contents, "en", path, Detail.FULL, TELEGRAM_BYTES)
            sizes = [part.stat().st_size for part in parts]
    seconds, megabytes = f"{time.process_time() - start:.1f}", f"{sum(sizes) / 1e6:.1f}"
    return [count, format, seconds, _peak_megabytes() - before, len(sizes), megabytes]


def _peak_megabytes() -> int:
    (kilobytes,) = re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return round(int(kilobytes) * 1024 / 1e6)


def measure_costs(gallery: Path) -> None:
    home, photos = home_of(gallery, "-boards"), home_of(gallery, "-boards-photos")
    if not home.is_dir():
        write_photos(gallery, photos, 4032, LARGE_BOARD)
    app = App.open(home, None)
    app.indexer.index(app.library.folders.add(photos))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = (
            pool.submit(cost, home, count, format).result()
            for count in (BOARD_SIZE, LARGE_BOARD)
            for format in ("In chat", "PDF", "PNG", "ZIP")
        )
        print_table(["12 MP photos", "As", "CPU s", "Added peak, MB", "Files", "MB"], rows)


if __name__ == "__main__":
    compare_choices(indexed(Path(sys.argv[1])))
    measure_costs(Path(sys.argv[1]))
