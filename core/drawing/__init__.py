"""The images moodlens replies with. Callers supply all the wording."""

from core.drawing.card import draw_card, draw_picture
from core.drawing.encoding import encode_jpeg, encode_png
from core.drawing.palettes import draw_palettes
from core.drawing.sheet import CELL_SIZE, Tile, draw_sheet

__all__ = [
    "CELL_SIZE",
    "Tile",
    "draw_card",
    "draw_palettes",
    "draw_picture",
    "draw_sheet",
    "encode_jpeg",
    "encode_png",
]
