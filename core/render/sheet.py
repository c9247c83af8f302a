"""The contact sheet: numbered pictures, each over its palette."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageOps

from core.imaging.palette import Palette
from core.render.lettering import BODY, SMALL, Style, fit, measure, write
from core.render.page import (
    CONTENT_WIDTH,
    GAP,
    INK,
    MARGIN,
    PAPER,
    Box,
    heading_bottom,
    paint_band,
    paint_strip,
    start_page,
)

CELL_SIZE = (CONTENT_WIDTH - 2 * GAP) // 3
"""The side of a picture, in pixels, on a full sheet of three columns."""

_MOOD_BAND_HEIGHT = 60
_MAX_ROOMY_COLUMNS = 4
_BADGE_EDGE = (200, 198, 190)
_DIMMED_VEIL = 185


@dataclass(frozen=True)
class Tile:
    image: Image.Image
    palette: Palette
    label: str = ""
    dimmed: bool = False


@dataclass(frozen=True)
class _Density:
    gap: int
    strip_height: int
    badge_height: int
    badge_style: Style


_ROOMY = _Density(gap=GAP, strip_height=24, badge_height=48, badge_style=BODY)
_DENSE = _Density(gap=8, strip_height=8, badge_height=24, badge_style=SMALL)


def draw_sheet(
    title: str,
    tiles: Sequence[Tile],
    *,
    subtitle: str = "",
    mood_palette: Palette = (),
    columns: int = 3,
) -> Image.Image:
    density = _ROOMY if columns <= _MAX_ROOMY_COLUMNS else _DENSE
    band = Box(MARGIN, heading_bottom(title, subtitle), CONTENT_WIDTH, _MOOD_BAND_HEIGHT)
    top = band.bottom + GAP + GAP // 2 if mood_palette else band.top
    cells = _lay_out(len(tiles), columns, top, density)
    page = start_page((cells[-1].bottom if cells else top) + MARGIN, title, subtitle)
    paint_band(page, band, mood_palette)
    for tile, cell in zip(tiles, cells, strict=True):
        _paint_tile(page, tile, cell, density)
    return page


def _lay_out(count: int, columns: int, top: int, density: _Density) -> list[Box]:
    rows = ceil(count / columns)
    if density is _ROOMY:
        # The first rows hold fewer, wider pictures, so that the sheet has no hole.
        row_lengths = [(count + row) // rows for row in range(rows)]
        across = count if rows == 1 else columns
    else:
        row_lengths = [columns] * rows
        across = columns
    gap = density.gap
    side = min((CONTENT_WIDTH + gap) // across - gap, CONTENT_WIDTH * 2 // 3)
    height = side + density.strip_height
    cells = []
    for row, length in enumerate(row_lengths):
        edges = [MARGIN + (CONTENT_WIDTH + gap) * column // length for column in range(length + 1)]
        for column in range(length):
            width = edges[column + 1] - edges[column] - gap
            cells.append(Box(edges[column], top + row * (height + gap), width, height))
    return cells[:count]


def _paint_tile(page: Image.Image, tile: Tile, cell: Box, density: _Density) -> None:
    size = (cell.width, cell.height - density.strip_height)
    # Heads are near the top of an upright picture.
    centre = (0.5, 0.2 if tile.image.height > tile.image.width else 0.5)
    cropped = ImageOps.fit(tile.image, size, Image.Resampling.BILINEAR, centering=centre)
    page.paste(cropped, (cell.left, cell.top))
    # A thread of paper parts the strip from a picture of the same colours.
    height = density.strip_height * 5 // 6
    paint_strip(page, Box(cell.left, cell.bottom - height, cell.width, height), tile.palette)
    if tile.dimmed:
        veil = Image.new("L", (cell.width, cell.height), _DIMMED_VEIL)
        page.paste(PAPER, (cell.left, cell.top), veil)
    _paint_badge(page, tile.label, cell, density)


def _paint_badge(page: Image.Image, label: str, cell: Box, density: _Density) -> None:
    height, style = density.badge_height, density.badge_style
    inset = height // 4
    room = cell.width - 4 * inset
    text = fit(label, style, room)
    if not text:
        return
    width = max(height, ceil(measure(text, style)) + 2 * inset)
    left, top = cell.left + inset, cell.top + inset
    page.paste(_BADGE_EDGE, (left - 1, top - 1), _pill(width + 2, height + 2))
    page.paste(PAPER, (left, top), _pill(width, height))
    baseline = top + round(height / 2 + style.size * 0.36)
    write(page, (left + width // 2, baseline), text, style, INK, width=room, align="centre")


@lru_cache(maxsize=64)
def _pill(width: int, height: int) -> Image.Image:
    scale = 4
    mask = Image.new("L", (width * scale, height * scale))
    corners = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(corners, mask.height // 2, fill=255)
    return mask.reduce(scale)
