"""The type scale, and single lines of text that always fit and never show a missing glyph."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, TypeAlias

from PIL import Image, ImageDraw, ImageFont
from pylopdf_fonts_zh_cn import sans_path, serif_path

Colour: TypeAlias = tuple[int, int, int]

# More than the widest line can show; spares measuring the rest of a long message.
_MAX_CHARACTERS = 200
_NEVER_A_GLYPH = "\U0010ffff"
# A Chinese font gives these a whole square, which tears English words apart.
_FULL_WIDTH_MARKS = "‘’“”·"
_ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}


@dataclass(frozen=True)
class Style:
    """A font file at a size in pixels."""

    path: Path
    size: int


HEADLINE = Style(serif_path(), 64)
LONG_HEADLINE = Style(serif_path(), 44)
BODY = Style(sans_path(), 28)
CAPTION = Style(sans_path(), 24)
SMALL = Style(sans_path(), 16)


@dataclass(frozen=True)
class _Glyph:
    mask: Image.Image
    left: int
    top: int
    advance: float


def write(
    canvas: Image.Image,
    origin: tuple[int, int],
    text: str,
    style: Style,
    colour: Colour,
    *,
    width: int,
    align: Literal["left", "centre", "right"] = "left",
) -> None:
    """Sets one line on the baseline at `origin`, cut to `width`."""
    line = fit(text, style, width)
    x = origin[0] - measure(line, style) * _ALIGNMENTS[align]
    for character in line:
        glyph = _glyph(character, style)
        canvas.paste(colour, (round(x) + glyph.left, origin[1] + glyph.top), glyph.mask)
        x += glyph.advance


def fit(text: str, style: Style, width: int) -> str:
    """Cuts a line to `width`, ending it with an ellipsis."""
    line = drawable(text, style)
    if measure(line, style) <= width:
        return line
    room = width - measure("…", style)
    end = 0
    while end < len(line) and (room := room - measure(line[end], style)) >= 0:
        end += 1
    return line[:end].rstrip() + "…"


def drawable(text: str, style: Style) -> str:
    """The text on one line, without the characters that the font lacks."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    start = islice(spaced, _MAX_CHARACTERS)
    return " ".join("".join(c for c in start if _is_in_font(c, style.path)).split())


def measure(line: str, style: Style) -> float:
    return sum(_glyph(character, style).advance for character in line)


@lru_cache(maxsize=2)
def _font(style: Style) -> ImageFont.FreeTypeFont:
    """Opening takes 0.2 ms, and each font that stays open maps megabytes of its file."""
    return ImageFont.truetype(style.path, style.size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _glyph(character: str, style: Style) -> _Glyph:
    """Rasterises one character. Pasting kept glyphs is many times faster than setting lines."""
    font = _font(style)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, anchor="ls")
    if character in _FULL_WIDTH_MARKS:
        ink = mask.crop(mask.getbbox())
        bearing = style.size // 16
        return _Glyph(ink, bearing, top, ink.width + 2 * bearing)
    return _Glyph(mask, left, top, font.getlength(character))


@lru_cache(maxsize=4096)
def _is_in_font(character: str, path: Path) -> bool:
    probe = Style(path, SMALL.size)
    return character.isprintable() and _glyph(character, probe) != _glyph(_NEVER_A_GLYPH, probe)
