"""Turns a board's contents into what the drawing code takes, at the size that is allowed."""

from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from io import BytesIO
from math import ceil

from PIL import Image

from core.boards.contents import Contents
from core.gallery import LARGE_SIZE, Picture, PictureGone
from core.imaging.colour import to_lab
from core.imaging.decoding import flatten
from core.imaging.palette import Palette, jpeg_histogram, prevailing_colours
from core.render.board import BoardPicture, BoardSection
from core.render.encoding import encode_jpeg
from core.search import THUMBNAIL_SIDE
from lexicon.query import Language


class Detail(Enum):
    """How much of each picture goes into a document. Its metadata never does."""

    PREVIEW = auto()
    LARGE = auto()
    """As large as an opened picture."""
    FULL = auto()
    NAMED = auto()
    """Full size, under the file's own name."""


def sections(contents: Contents, detail: Detail, language: Language) -> list[BoardSection]:
    """The board's pictures by section. Each is loaded only when it is drawn."""
    parts, found = contents.sections(), []
    for part in parts:
        pairs = zip(part.entries, part.pictures, strict=True)
        pictures = [_picture(contents, each, entry.note, detail) for entry, each in pairs]
        section = BoardSection(part.section, pictures)
        if part.section and len(parts) > 1:
            section = replace(section, palette=_colours(part), words=part.asked_moods(language))
        found.append(section)
    return found


def _colours(part: Contents) -> Palette:
    """Those that cover most of a section's pictures, from light to dark."""
    seen = [jpeg_histogram(part.gallery.preview(each), THUMBNAIL_SIDE) for each in part.sample]
    return tuple(sorted(prevailing_colours(seen), key=lambda swatch: -to_lab(swatch.rgb)[0]))


def _picture(contents: Contents, picture: Picture, note: str, detail: Detail) -> BoardPicture:
    width, height = Image.open(BytesIO(contents.gallery.preview(picture))).size
    load = partial(_load, contents, picture, detail)
    file = partial(_file, contents, picture, detail)
    return BoardPicture(width / height, load, file, note, picture.credit)


def _load(contents: Contents, picture: Picture, detail: Detail, side: int) -> Image.Image:
    if detail is Detail.PREVIEW:
        # It is resized as it is painted, and twice would double the time of every edit.
        preview = Image.open(BytesIO(contents.gallery.preview(picture)))
        scale = side / max(preview.size)
        preview.draft(None, (ceil(preview.width * scale), ceil(preview.height * scale)))
        return preview
    # A JPEG may be decoded a quarter smaller than asked.
    size = min(side * 4 // 3, LARGE_SIZE) if detail is Detail.LARGE else side * 4 // 3
    image = flatten(contents.gallery.large(picture, contents.view, size))
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return image


def _file(contents: Contents, picture: Picture, detail: Detail) -> tuple[str, bytes]:
    stem = picture.path.stem if detail is Detail.NAMED and picture.path else "picture"
    if detail in (Detail.FULL, Detail.NAMED):
        # With its drive unplugged, a picture still has its preview.
        with suppress(PictureGone):
            data, suffix = contents.gallery.full_size(picture, contents.view)
            return stem + suffix, data
    return f"{stem}.jpg", encode_jpeg(_load(contents, picture, detail, LARGE_SIZE))
