"""One uncropped picture: on its own, or beside its mood profile."""

from collections.abc import Sequence

from PIL import Image

from core.analysis.mood import NEUTRAL
from core.imaging.palette import Palette
from core.render.lettering import BODY, CAPTION, write
from core.render.page import (
    CONTENT_WIDTH,
    GAP,
    INK,
    MARGIN,
    MUTED,
    PAPER,
    RULE,
    Box,
    fill,
    heading_bottom,
    paint_band,
    start_page,
)
from lexicon.mood import LIMIT, Mood

_BAND_HEIGHT = 88
_BAND_GAP = 6
_MOUNT = (236, 233, 226)

_MAX_CARD_PICTURE_HEIGHT = 704
_AXIS_HEIGHT = 56
_NAME_WIDTH = 216
_POLE_WIDTH = 168
_VALUE_WIDTH = 84
_BAR_HEIGHT = 16
_NEGATIVE = (74, 104, 134)
_POSITIVE = (190, 98, 66)

_MAX_SIDE = 1280
# Five hex codes fit side by side.
_MIN_FRAME_WIDTH = 744
_MIN_FRAME_HEIGHT = 160


def draw_card(
    image: Image.Image,
    palette: Palette,
    mood: Mood,
    *,
    words: Sequence[str],
    axes: Sequence[tuple[str, str, str]],
    sentence: str = "",
) -> Image.Image:
    """Draws a photo over its palette and a bar for each dimension of its mood.

    `axes` holds each dimension's name, negative pole and positive pole.
    """
    title = " · ".join(words)
    picture = _scale_into(image, CONTENT_WIDTH, _MAX_CARD_PICTURE_HEIGHT)
    frame_height = max(picture.height, _MIN_FRAME_HEIGHT)
    frame = Box(MARGIN, heading_bottom(title, sentence), CONTENT_WIDTH, frame_height)
    axes_top = frame.bottom + _BAND_GAP + _BAND_HEIGHT + GAP + GAP // 2
    page = start_page(axes_top + _AXIS_HEIGHT * len(axes) + MARGIN - GAP // 2, title, sentence)
    _paint_picture(page, frame, picture, palette)
    for row, (value, axis) in enumerate(zip(mood, axes, strict=True)):
        box = Box(MARGIN, axes_top + row * _AXIS_HEIGHT, CONTENT_WIDTH, _AXIS_HEIGHT)
        _paint_axis(page, box, round(float(value), 1), axis)
    return page


def draw_picture(image: Image.Image, palette: Palette) -> Image.Image:
    """Draws one picture over its palette."""
    below = _BAND_GAP + _BAND_HEIGHT
    room = _MAX_SIDE - 2 * GAP
    # A small picture grows only as far as the palette under it needs.
    width = min(room, max(image.width, _MIN_FRAME_WIDTH))
    picture = _scale_into(image, width, room - below)
    frame = Box(
        GAP, GAP, max(picture.width, _MIN_FRAME_WIDTH), max(picture.height, _MIN_FRAME_HEIGHT)
    )
    page = Image.new("RGB", (frame.right + GAP, frame.bottom + below + GAP), PAPER)
    _paint_picture(page, frame, picture, palette)
    return page


def _scale_into(image: Image.Image, width: int, height: int) -> Image.Image:
    # ImageOps.contain rounds the short side of a very thin picture down to nothing.
    scale = min(width / image.width, height / image.height)
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def _paint_picture(page: Image.Image, frame: Box, picture: Image.Image, palette: Palette) -> None:
    fill(page, frame, _MOUNT)
    left = frame.left + (frame.width - picture.width) // 2
    page.paste(picture, (left, frame.top + (frame.height - picture.height) // 2))
    paint_band(page, Box(frame.left, frame.bottom + _BAND_GAP, frame.width, _BAND_HEIGHT), palette)


def _paint_axis(page: Image.Image, box: Box, value: float, axis: tuple[str, str, str]) -> None:
    name, negative, positive = axis
    middle = box.top + box.height // 2
    left = box.left + _NAME_WIDTH + _POLE_WIDTH
    right = box.right - _VALUE_WIDTH - _POLE_WIDTH
    centre = (left + right) // 2
    length = round(min(abs(value) / LIMIT, 1) * (right - centre))
    start = centre - length if value < 0 else centre
    colour = MUTED if abs(value) < NEUTRAL else _NEGATIVE if value < 0 else _POSITIVE
    fill(page, Box(left, middle - _BAR_HEIGHT // 2, right - left, _BAR_HEIGHT), _MOUNT)
    fill(page, Box(start, middle - _BAR_HEIGHT // 2, length, _BAR_HEIGHT), colour)
    fill(page, Box(centre - 1, box.top, 2, box.height), RULE)

    baseline = middle + 9
    pad = 16
    room = _POLE_WIDTH - pad
    write(page, (box.left, baseline), name, BODY, INK, width=_NAME_WIDTH)
    ink = colour if value < 0 else MUTED
    write(page, (left - pad, baseline), negative, CAPTION, ink, width=room, align="right")
    ink = colour if value > 0 else MUTED
    write(page, (right + pad, baseline), positive, CAPTION, ink, width=room)
    figure = f"{value:+.1f}".replace("-", "−") if value else "0.0"
    write(page, (box.right, baseline), figure, CAPTION, INK, width=_VALUE_WIDTH, align="right")
