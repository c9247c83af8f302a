"""A board as one image: a poster to export, or a quick preview for chat."""

from collections.abc import Callable
from dataclasses import replace
from math import sqrt

from PIL import Image

from core.render.board import BoardDocument
from core.render.board_layout import (
    DETAIL,
    GAP,
    LABEL,
    NOTE,
    Block,
    Fill,
    Text,
    balance_columns,
    colour_labels,
    credit_blocks,
    heading_block,
    rows_block,
    ruled,
    section_heading,
    side_by_side,
    swatches_block,
    text_block,
    title_block,
)
from core.render.lettering import Style, write
from core.render.page import PAPER, Box, fill
from core.render.paragraphs import TextStyle
from core.render.rows import justify

_POSTER_SCALE = 4.5
"""Pixels to the point: 324 dpi."""
_POSTER_PIXELS = 32_000_000
"""128 MB while it is drawn."""
_PREVIEW_SCALE = 2.4
_PREVIEW_SIDE = 2560
"""The longest side that Telegram keeps of a photo."""
_CREDIT_PITCH = 185
_NOTE_WIDTH = 480


def draw_board_preview(board: BoardDocument) -> Image.Image:
    """The whole board with numbers that can be read on a phone, without notes or credits."""
    sections = [
        replace(section, pictures=[replace(p, note="") for p in section.pictures])
        for section in board.sections
    ]
    count = len(board.pictures)
    width, margin = max(440, 88 * sqrt(count)), 20
    size = max(14, width / 60)
    numbers = replace(LABEL, size=size, leading=size * 1.15)
    content = title_block(replace(board, subtitle=""), width, max_lines=2)
    content.append(swatches_block(board.palette, width, width / 20), space=12)
    height = width * min(0.6, 0.72 / sqrt(max(1, count)))
    _add_sections(content, replace(board, sections=sections), width, height, height, numbers)
    scale = min(_PREVIEW_SCALE, _PREVIEW_SIDE / (max(width, content.height) + 2 * margin))
    return _paint(board, content, width, margin, scale, lambda: None)


def draw_board_poster(board: BoardDocument, on_picture: Callable[[], None]) -> Image.Image:
    """The whole board at print resolution. A larger board gets a wider poster."""
    count = max(1, len(board.pictures))
    width = max(720, 150 * sqrt(count))
    content = title_block(board, width, max_lines=3)
    content.append(text_block(board.note, NOTE, _NOTE_WIDTH), space=14)
    height = width * min(0.6, 0.78 / sqrt(count))
    _add_sections(content, board, width, height, height * 1.6, DETAIL)
    columns = round(width / _CREDIT_PITCH)
    pitch = width / columns
    entries = credit_blocks(board, [content], pitch - 20)
    if board.palette:
        content.append(heading_block(board.palette_heading, width), space=30)
        content.append(swatches_block(board.palette, width, width / 9), space=12)
        content.append(colour_labels(board, width), space=6)
    if entries:
        content.append(heading_block(board.credits_heading, width), space=30)
        content.append(side_by_side(balance_columns(entries, columns), pitch), space=12)
    margin = width / 13
    area = (width + 2 * margin) * (content.height + 2 * margin)
    scale = min(_POSTER_SCALE, sqrt(_POSTER_PIXELS / area))
    return _paint(board, content, width, margin, scale, on_picture)


def _add_sections(
    content: Block,
    board: BoardDocument,
    width: float,
    height: float,
    first_height: float,
    numbers: TextStyle,
) -> None:
    for number, section in board.numbered_sections():
        rows = justify(
            [picture.aspect for picture in section.pictures],
            width,
            height,
            GAP,
            max_height=min(width, height * 2.4),
            first_height=first_height if number == 1 else None,
        )
        heading = ruled(section_heading(section, width), width)
        content.append(heading, space=width / 32)
        block = rows_block(rows, section.pictures, number, numbers)
        content.append(block, space=10 if heading.marks else width / 28)


def _paint(
    board: BoardDocument,
    content: Block,
    width: float,
    margin: float,
    scale: float,
    on_picture: Callable[[], None],
) -> Image.Image:
    def pixel(position: float) -> int:
        return int((margin + position) * scale)

    canvas = Image.new("RGB", (pixel(width + margin), pixel(content.height + margin)), PAPER)
    pictures = board.pictures
    for mark in content.marks:
        left, top = pixel(mark.left), pixel(mark.top)
        if isinstance(mark, Text):
            style = Style(mark.style.font, max(1, round(mark.style.size * scale)))
            origin = (left, pixel(mark.baseline))
            write(canvas, origin, mark.line, style, mark.style.colour, width=canvas.width - left)
            continue
        right, bottom = pixel(mark.left + mark.width), pixel(mark.top + mark.height)
        box = Box(left, top, max(1, right - left), max(1, bottom - top))
        if isinstance(mark, Fill):
            fill(canvas, box, mark.colour)
        else:
            image = pictures[mark.number - 1].load(max(box.width, box.height))
            resized = image.resize((box.width, box.height), Image.Resampling.BICUBIC)
            canvas.paste(resized, (left, top))
            on_picture()
    return canvas
