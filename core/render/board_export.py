"""Exports a board as a PDF, a PNG or a ZIP, fitted or split to keep within a byte limit."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import count, pairwise
from math import ceil, inf, sqrt
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TypeAlias, TypeVar
from zipfile import ZipFile

from PIL import Image

from core.render.board import BoardDocument, BoardPicture
from core.render.board_layout import Block, Frame
from core.render.board_pages import finish_pages, lay_out_pages
from core.render.board_poster import draw_board_poster
from core.render.encoding import encode_jpeg
from core.store.credits import CREDITS_FILE, Credit, write_credits
from lexicon.errors import Problem

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the steps done and the steps in all. They are equal once the files exist."""

_Item = TypeVar("_Item")

_PDF_DPIS = (300, 200, 150)
"""Print quality, down to the least that is still sharp on a screen. Past that, a PDF is split."""
_PDF_OVERHEAD = 150_000
"""An allowance for fonts and text. A part that still comes out too large is halved."""
_SMALLEST_SIDE = 512
_LARGEST_COPY = 4096
_BAND_HEIGHT = 256
_ZIP_ENTRY_OVERHEAD = 128
_LONGEST_STEM = 60
"""Characters, so that a Chinese name stays under the 255 bytes that file systems allow."""
_NO_CREDIT = Credit("", "", "", "")


class ExportTooLargeError(Problem):
    """Even the smallest part of an export is over the limit."""

    def __init__(self, max_bytes: float) -> None:
        super().__init__("board_too_large", megabytes=max_bytes / 1e6)


def export_board(
    board: BoardDocument,
    path: Path,
    *,
    palette_files: Mapping[str, bytes] | None = None,
    max_bytes: int | None = None,
    progress: Progress | None = None,
) -> list[Path]:
    """Writes the format that `path` ends in, and returns the files. A failure leaves none.

    The parts of a split export are NAME-1, NAME-2 and so on, each with its palette and credits.
    """
    suffix, limit = path.suffix.lower(), inf if max_bytes is None else max_bytes
    if suffix not in (".pdf", ".png", ".zip"):
        raise Problem("board_format", name=path.name)
    if not path.parent.is_dir():
        raise Problem("not_a_folder", path=path.parent)
    report, done, total = progress or (lambda *_: None), count(1), len(board.pictures) + 1

    def step() -> None:
        report(next(done), total)

    # Beside the result, so that the finished files are moved into place in one step.
    with TemporaryDirectory(dir=path.parent, prefix=".export-") as name:
        scratch = Path(name)
        if suffix == ".pdf":
            parts = _pdf_parts(board, scratch, limit, step)
        elif suffix == ".png":
            parts = [_png(board, scratch, limit, step)]
        else:
            parts = _zip_parts(board, palette_files or {}, scratch, limit, step)
        if any(part.stat().st_size > limit for part in parts):
            raise ExportTooLargeError(limit)
        files = [
            part.replace(path.with_stem(f"{path.stem}-{number}") if len(parts) > 1 else path)
            for number, part in enumerate(parts, 1)
        ]
    step()
    return files


def _pack(items: Iterable[tuple[_Item, int]], room: float) -> Iterator[list[_Item]]:
    """Divides items, given with their sizes, into runs that fit the room. There is always one."""
    run: list[_Item] = []
    used = 0
    for item, size in items:
        if run and used + size > room:
            yield run
            run, used = [], 0
        run.append(item)
        used += size
    yield run


def _pdf_parts(
    board: BoardDocument, scratch: Path, limit: float, step: Callable[[], None]
) -> list[Path]:
    # Imported here because fpdf2 is slow to load, which no search should wait for.
    from core.render.board_pdf import write_pdf

    pages = lay_out_pages(board)
    jpegs = _pdf_jpegs(board, pages, scratch, limit - _PDF_OVERHEAD, step)
    names = (scratch / f"{number}.pdf" for number in count())

    def write(run: Sequence[Block]) -> list[Path]:
        part = next(names)
        write_pdf(part, board.title, finish_pages(board, run), jpegs)
        if part.stat().st_size <= limit:
            return [part]
        if len(run) == 1:
            raise ExportTooLargeError(limit)
        return write(run[: len(run) // 2]) + write(run[len(run) // 2 :])

    sizes = (sum(jpegs[frame].stat().st_size for frame in page.frames) for page in pages)
    runs = _pack(zip(pages, sizes, strict=True), limit - _PDF_OVERHEAD)
    return [part for run in runs for part in write(run)]


def _pdf_jpegs(
    board: BoardDocument,
    pages: Sequence[Block],
    scratch: Path,
    room: float,
    step: Callable[[], None],
) -> dict[Frame, Path]:
    """A JPEG on disk for each frame, at the best resolution at which all fit the room."""
    frames = [frame for page in pages for frame in page.frames]
    files = {frame: scratch / f"{index}.jpg" for index, frame in enumerate(frames)}

    def side(frame: Frame, dpi: int) -> int:
        return ceil(max(frame.width, frame.height) * dpi / 72)

    def save(image: Image.Image, frame: Frame, dpi: int) -> None:
        copy = image.convert("RGB")
        copy.thumbnail((side(frame, dpi),) * 2, Image.Resampling.LANCZOS)
        files[frame].write_bytes(encode_jpeg(copy))

    for number, picture in enumerate(board.pictures, 1):
        own = [frame for frame in frames if frame.number == number]
        image = picture.load(max(side(frame, _PDF_DPIS[0]) for frame in own))
        for frame in own:
            save(image, frame, _PDF_DPIS[0])
        step()
    for dpi in _PDF_DPIS[1:]:
        if sum(file.stat().st_size for file in files.values()) <= room:
            break
        for frame, file in files.items():
            with Image.open(file) as saved:
                if max(saved.size) > side(frame, dpi):
                    save(saved, frame, dpi)
    return files


def _png(board: BoardDocument, scratch: Path, limit: float, step: Callable[[], None]) -> Path:
    image, file = draw_board_poster(board, step), scratch / "board.png"
    while True:
        # The default level takes much longer and saves little on photographs.
        image.save(file, compress_level=3)
        size = file.stat().st_size
        if size <= limit:
            return file
        # A smaller copy has more detail in each pixel, so it is aimed below the limit.
        scale = 0.9 * sqrt(limit / size)
        if max(image.size) * scale < _SMALLEST_SIDE:
            raise ExportTooLargeError(limit)
        image = _resized_in_bands(image, scale)


def _resized_in_bands(image: Image.Image, scale: float) -> Image.Image:
    """Resizing all at once would hold a third, half-resized copy."""
    width, height = ceil(image.width * scale), ceil(image.height * scale)
    resized = Image.new("RGB", (width, height))
    for top, bottom in pairwise([*range(0, height, _BAND_HEIGHT), height]):
        box = (0, top * image.height / height, image.width, bottom * image.height / height)
        resized.paste(image.resize((width, bottom - top), Image.Resampling.LANCZOS, box), (0, top))
    return resized


def _zip_parts(
    board: BoardDocument,
    palette_files: Mapping[str, bytes],
    scratch: Path,
    limit: float,
    step: Callable[[], None],
) -> list[Path]:
    extras = {_safe_name(name): content for name, content in palette_files.items()}
    room = limit - sum(_zip_size(name, len(data)) for name, data in extras.items())
    room -= _zip_size(CREDITS_FILE, _ZIP_ENTRY_OVERHEAD)
    pictures, staged = board.pictures, []
    for number, picture in enumerate(pictures, 1):
        credit = picture.credit or _NO_CREDIT
        name, content = picture.file()
        # The number keeps the board's order, and parts files of the same name.
        name = f"{number:0{max(2, len(str(len(pictures))))}}-{_safe_name(name)}"
        # Quoting can double a row of credits.csv.
        overhead = _zip_size(name, 2 * len("".join([name, *astuple(credit)]).encode()))
        if len(content) + overhead > room:
            name, content = f"{Path(name).stem}.jpg", _shrunk(picture, room - overhead)
        (scratch / name).write_bytes(content)
        staged.append(((name, credit), len(content) + overhead))
        step()

    parts = []
    for number, run in enumerate(_pack(staged, room)):
        write_credits(scratch, dict(run))
        parts.append(scratch / f"part{number}.zip")
        with ZipFile(parts[-1], "w") as archive:
            for name in [*dict(run), CREDITS_FILE]:
                archive.write(scratch / name, name)
                (scratch / name).unlink()
            for name, content in extras.items():
                archive.writestr(name, content)
    return parts


def _zip_size(name: str, size: int) -> int:
    return size + 2 * len(name.encode()) + _ZIP_ENTRY_OVERHEAD


def _shrunk(picture: BoardPicture, room: float) -> bytes:
    """The largest JPEG that fits the room, or else the smallest that is worth having."""
    side = _LARGEST_COPY
    while len(content := encode_jpeg(picture.load(side))) > room and side > _SMALLEST_SIDE:
        side = side * 3 // 4
    return content


def _safe_name(name: str) -> str:
    """A file name without folders, that unpacks on any system."""
    printable = "".join(c if c.isprintable() else "_" for c in PurePosixPath(name).name)
    path = PurePosixPath(re.sub(r'[<>:"\\|?*]', "_", printable).strip(". ") or "picture")
    return path.stem[:_LONGEST_STEM] + path.suffix[:10]
