"""The images moodlens replies with. Callers supply all the wording."""

from core.render.card import draw_card, draw_picture
from core.render.encoding import encode_jpeg, encode_png
from core.render.palettes import draw_palette_card, draw_palettes
from core.render.sheet import CELL_SIZE, Tile, draw_sheet

__all__ = [
    "CELL_SIZE",
    "Tile",
    "draw_card",
    "draw_palette_card",
    "draw_palettes",
    "draw_picture",
    "draw_sheet",
    "encode_jpeg",
    "encode_png",
]
