"""The contact sheet: uncropped pictures in justified rows, each over its number and palette."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from math import ceil, sqrt

from PIL import Image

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
from core.render.rows import contain, justify

CELL_SIZE = 232
"""The height, in pixels, that rows aim for at three columns. Three 3:2 photos fill such a row."""

_MOOD_BAND_HEIGHT = 60
_MAX_ROOMY_COLUMNS = 4
_MAX_ROW_HEIGHT = 800
_DIMMED_VEIL = 185


@dataclass(frozen=True)
class Tile:
    """One picture of a contact sheet, with its palette and label."""

    image: Image.Image | bytes
    """A JPEG is decoded only while it is painted, and no larger than it has to be."""
    palette: Palette
    label: str = ""
    dimmed: bool = False

    def opened(self) -> Image.Image:
        return Image.open(BytesIO(self.image)) if isinstance(self.image, bytes) else self.image


@dataclass(frozen=True)
class _Density:
    gap: int
    strip_height: int
    label_style: Style

    @property
    def footer_height(self) -> int:
        return self.label_style.size + self.gap // 4


# A phone shows the sheet at a third of its size, which makes a roomy number 13 points.
_ROOMY = _Density(gap=16, strip_height=20, label_style=Style(BODY.path, 40))
_DENSE = _Density(gap=8, strip_height=8, label_style=SMALL)


def draw_sheet(
    title: str,
    tiles: Sequence[Tile],
    *,
    subtitle: str = "",
    mood_palette: Palette = (),
    columns: int = 3,
) -> Image.Image:
    """Draws about `columns` pictures to a row: more if they are upright, fewer if wide."""
    density = _ROOMY if columns <= _MAX_ROOMY_COLUMNS else _DENSE
    band = Box(MARGIN, heading_bottom(title, subtitle), CONTENT_WIDTH, _MOOD_BAND_HEIGHT)
    top = band.bottom + GAP + GAP // 2 if mood_palette else band.top
    cells = _lay_out(tiles, columns, top, density)
    page = start_page((cells[-1].bottom if cells else top) + MARGIN, title, subtitle)
    paint_band(page, band, mood_palette)
    for tile, cell in zip(tiles, cells, strict=True):
        _paint_tile(page, tile, cell, density)
    return page


def _lay_out(tiles: Sequence[Tile], columns: int, top: int, density: _Density) -> list[Box]:
    """Each tile's box, its footer included."""
    # A few results are shown larger.
    across = min(columns, sqrt(len(tiles) or 1)) if density is _ROOMY else columns
    height = CELL_SIZE * 3 / across
    aspects = [image.width / image.height for image in map(Tile.opened, tiles)]
    tallest = min(2.2 * height, _MAX_ROW_HEIGHT)
    boxes = []
    for row in justify(aspects, CONTENT_WIDTH, height, density.gap, max_height=tallest):
        for cell in row.cells:
            left, right = round(cell.left), round(cell.left + cell.width)
            boxes.append(
                Box(MARGIN + left, top, right - left, round(row.height) + density.footer_height)
            )
        top = boxes[-1].bottom + density.gap * 3 // 2
    return boxes


def _paint_tile(page: Image.Image, tile: Tile, cell: Box, density: _Density) -> None:
    image, room = tile.opened(), cell.height - density.footer_height
    # Half a pixel of slack keeps rounding from leaving a sliver of the cell bare.
    whole = contain(image.width / image.height, cell.width + 0.5, room + 0.5)
    size = (min(cell.width, ceil(whole[0])), min(room, ceil(whole[1])))
    corner = (cell.left + (cell.width - size[0]) // 2, cell.top + (room - size[1]) // 2)
    image.draft(None, size)
    # Reducing by a whole factor first makes a dense sheet nearly twice as quick.
    page.paste(image.resize(size, Image.Resampling.BILINEAR, reducing_gap=1), corner)

    style = density.label_style
    label = fit(tile.label, style, cell.width)
    write(page, (cell.left, cell.bottom - 1), label, style, INK, width=cell.width)
    indent = ceil(measure(label, style)) + style.size // 4 if label else 0
    # The strip is level with the middle of the digits.
    top = cell.bottom - round(style.size * 0.38 + density.strip_height / 2)
    if cell.width - indent >= density.strip_height:
        strip = Box(cell.left + indent, top, cell.width - indent, density.strip_height)
        paint_strip(page, strip, tile.palette)
    if tile.dimmed:
        veil = Image.new("L", (cell.width, cell.height), _DIMMED_VEIL)
        page.paste(PAPER, (cell.left, cell.top), veil)
