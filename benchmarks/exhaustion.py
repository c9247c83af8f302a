"""What visitors can cost `serve`: python -m benchmarks.exhaustion DATA_FOLDER. Needs Linux.

Peak memory while ten visitors send the costliest files that are accepted, and the time that a
crowd's stored votes add to someone else's search.

Over 10,000 pictures, each visitor sends an album of ten 20 MB files while ten uploads of four
arrive at the web chat. The files are the costliest form found of each format, and two that are
refused: a TIFF whose 1,000 tags each name the whole file, and a PNG one pixel wide. Memory is what
`serve` and its helper process have resident, sampled every 10 ms. The crowd is 100 visitors with
300 votes each.
"""

import argparse
import io
import random
import re
import shutil
import string
import struct
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pillow_heif
import pylibjxl
from PIL import Image

from benchmarks.chat import invite
from benchmarks.libraries import HOMES, enlarged
from benchmarks.serving import Served, served
from benchmarks.tables import print_table
from bot.conversation.messages import MAX_PICTURES
from bot.settings import Settings
from core.app import App
from core.imaging.decoding import PictureError, decode, limits
from core.models.store import ModelStore
from tests.bot_api import User
from tests.core.imaging.files import dng_of

VISITORS = 10
TELEGRAM_BYTES, WEB_BYTES = 20 * 2**20, 100 * 10**6
PATIENCE_SECONDS = 900
_QUICK = {"preset": "ultrafast"}


def saved(mode: str, format: str, side: int, **options: object) -> bytes:
    file = io.BytesIO()
    Image.new(mode, (side, side), (90, 20, 30, 100)[: len(mode)]).save(file, format, **options)
    return file.getvalue()


def deep_heic(side: int) -> bytes:
    file, pixels = io.BytesIO(), np.full((side, side, 4), 20_000, np.uint16).tobytes()
    heic = pillow_heif.from_bytes("RGBA;16", (side, side), pixels)
    heic.save(file, chroma=444, enc_params=_QUICK, color_primaries=9, transfer_characteristics=16)
    return file.getvalue()


def jxl(side: int) -> bytes:
    return pylibjxl.encode(np.full((side, side, 4), 100, np.uint8), effort=1)


def see_through_psd(side: int) -> bytes:
    # PackBits: the level 100, in runs of 128 and of 8.
    row = b"\x81\x64" * (side // 128) + b"\xf9\x64" * (side % 128 // 8)
    header = struct.pack(">4sH6xHIIHHII", b"8BPS", 1, 4, side, side, 8, 3, 0, 0)
    layers = struct.pack(">IIhI", 10, 2, -1, 0)
    return header + layers + b"\0\1" + struct.pack(">H", len(row)) * 4 * side + row * 4 * side


def raw_without_preview(side: int) -> bytes:
    return dng_of(np.full((side, side), 100, np.uint8))


def tiff_of_repeated_tags(length: int, tags: int) -> bytes:
    """A file whose tags all name the whole of it, so that its header alone fills any memory."""
    entries = (struct.pack("<HHII", 40_000 + tag, 7, length - 8, 8) for tag in range(tags))
    return (b"II*\0" + struct.pack("<IH", 8, tags) + b"".join(entries)).ljust(length, b"\0")


KINDS: dict[str, tuple[Callable[[int], bytes], float]] = {
    # The costliest form of each format, and the bytes a pixel at which it is counted.
    "Progressive CMYK JPEG": (partial(saved, "CMYK", "JPEG", progressive=True), 8.4),
    "PNG with alpha": (partial(saved, "RGBA", "PNG", compress_level=3), 4),
    "WebP with alpha": (partial(saved, "RGBA", "WEBP", lossless=True, method=0), 16.5),
    "TIFF in one strip": (
        partial(saved, "RGBA", "TIFF", compression="tiff_deflate", strip_size=2**30),
        12,
    ),
    "AVIF 4:4:4 with alpha": (partial(saved, "RGBA", "AVIF", subsampling="4:4:4", speed=10), 15),
    "HDR HEIC 4:4:4 with alpha": (deep_heic, 20.5),
    "JPEG XL with alpha": (jxl, 36),
    "PSD with alpha": (see_through_psd, 11),
    # Counted at 12, but no larger one fits into a file of this size.
    "RAW without a preview": (raw_without_preview, 17.5),
}


def worst_files() -> Iterator[tuple[str, bytes]]:
    """Each just within the budget once it is padded to Telegram's limit."""
    room = limits.MAX_DECODING_BYTES - 2 * TELEGRAM_BYTES - 27_000_000
    for name, (make, each) in KINDS.items():
        side = int((room / each) ** 0.5) // 8 * 8
        path = HOMES / f"{name.replace(':', '')} {side}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(make(side))
        data = path.read_bytes()
        padding = TELEGRAM_BYTES - len(data)
        yield name, data + struct.pack(">I4s", padding, b"free").ljust(padding, b"\0")
    yield "TIFF of repeated tags", tiff_of_repeated_tags(TELEGRAM_BYTES, 1000)
    yield "1 x 25,000,000 PNG", png_strip()


def png_strip() -> bytes:
    file = io.BytesIO()
    Image.new("L", (1, 25_000_000)).save(file, "PNG")
    return file.getvalue()


def megabytes(process: int) -> float:
    """Resident now, with its helper processes."""
    folder, total = Path(f"/proc/{process}"), 0.0
    with suppress(OSError, TypeError):
        total += int(re.search(r"VmRSS:\s+(\d+)", (folder / "status").read_text())[1]) * 1024e-6
        for children in folder.glob("task/*/children"):
            total += sum(megabytes(int(child)) for child in children.read_text().split())
    return total


def besiege(server: Served, visitors: list[User], files: list[bytes], album: int) -> float:
    """The peak while each visitor sends an album on Telegram and 100 MB to the web chat."""
    peak, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            peak[0] = max(peak[0], megabytes(server.process.pid))

    def on_telegram(number: int) -> None:
        person = visitors[number]
        person.send_album([files[(number + n) % len(files)] for n in range(album)], kind="document")
        person.next_message(PATIENCE_SECONDS)

    def on_the_web(number: int) -> None:
        count = min(album, WEB_BYTES // TELEGRAM_BYTES)
        parts = [("photo", ("photo", files[(number + n) % len(files)])) for n in range(count)]
        server.client.post("/chat/en", files=parts, timeout=PATIENCE_SECONDS).raise_for_status()

    with ThreadPoolExecutor(2 * VISITORS + 1) as threads:
        threads.submit(watch)
        sent = [
            threads.submit(send, n) for n in range(VISITORS) for send in (on_telegram, on_the_web)
        ]
        try:
            for each in sent:
                each.result()
        finally:
            done.set()
    return peak[0]


def uploads(home: Path, album: int) -> None:
    files, rows = dict(worst_files()), []
    for name, data in files.items():
        start, outcome = time.perf_counter(), "read"
        try:
            decode(data, 1280)
        except PictureError as error:
            outcome = error.reason
        rows.append([name, outcome, round(time.perf_counter() - start, 2)])
    print_table(["File", "Outcome", "Seconds"], rows)
    with served(home) as server:
        visitors = [server.telegram.user(100 + number) for number in range(VISITORS)]
        invite(Settings(home=server.home), visitors)
        idle = megabytes(server.process.pid)
        peak = besiege(server, visitors, list(files.values()), album)
        figures = map(round, (idle, peak, megabytes(server.process.pid)))
        print_table(["Before, MB", "Peak, MB", "After, MB"], [list(figures)])


def votes(home: Path, people: int) -> None:
    dice = random.Random(0)

    def word() -> str:
        return "".join(dice.choices(string.ascii_lowercase, k=7))

    kinds = {
        "None": None,
        "4,080 x U+FDFA": lambda: f"calm {word()} " + "\ufdfa" * 4080,
        "Eight unknown words": lambda: "calm " + " ".join(word() for _ in range(8)),
        "The search itself": lambda: "calm",
    }
    rows = []
    for name, text in kinds.items():
        with tempfile.TemporaryDirectory() as scratch:
            app = App.open(shutil.copytree(home, Path(scratch, "home")), ModelStore())
            database, view = app.library.database, app.index.view()
            digests = [app.library.hash_of(row) for row in view.rows[:300]]
            cast = ((100 + n, digest, text()) for n in range(people) for digest in digests if text)
            database.execute_many("INSERT INTO votes VALUES (?, ?, ?, 1, 1, 0)", list(cast))
            start = time.process_time()
            app.warm()
            times = [time.process_time() - start]
            for _ in range(5):
                start = time.process_time()
                app.ranker.page(app.words.read("calm"), view, 1, 9)
                times.append(time.process_time() - start)
            rows.append([name, round(times[0], 1), round(1000 * max(times[1:]))])
    print_table([f"{people} x 300 votes on", "Start, CPU s", "Slowest search, CPU ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pictures", type=int, default=10_000)
    parser.add_argument("--album", type=int, default=MAX_PICTURES)
    parser.add_argument("--voters", type=int, default=100)
    options = parser.parse_args()
    home = enlarged(options.data / "gallery", options.pictures)
    uploads(home, options.album)
    votes(home, options.voters)


if __name__ == "__main__":
    main()
