"""What every reply shares: paper, margins, the heading and bands of colour."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from PIL import Image

from core.imaging.colour import to_lab
from core.imaging.palette import Palette
from core.render.lettering import (
    BODY,
    CAPTION,
    HEADLINE,
    LONG_HEADLINE,
    Colour,
    drawable,
    measure,
    write,
)

# Sizes and colours in this package were chosen by eye.
WIDTH = 1152
MARGIN = 48
GAP = 24
CONTENT_WIDTH = WIDTH - 2 * MARGIN

PAPER = (248, 246, 241)
INK = (30, 29, 27)
MUTED = (112, 108, 100)
RULE = (221, 217, 208)
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)

_TITLE_HEIGHT = 96
_SUBTITLE_HEIGHT = 56
_CODE_INSET = 18
_CODE_WIDTH = 112
# The L* at which black and white text have the same WCAG contrast (4.6).
_MIDDLE_LIGHTNESS = 49.4
_FAINT_DIFFERENCE = 14


@dataclass(frozen=True)
class Box:
    """A rectangle in pixels."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height


def fill(canvas: Image.Image, box: Box, colour: Colour) -> None:
    canvas.paste(colour, (box.left, box.top, box.right, box.bottom))


def heading_bottom(title: str, subtitle: str) -> int:
    """Where the content starts. A line with nothing to show takes no room."""
    title_height = _TITLE_HEIGHT if drawable(title, HEADLINE) else 0
    return MARGIN + title_height + (_SUBTITLE_HEIGHT if drawable(subtitle, BODY) else 0)


def start_page(height: int, title: str, subtitle: str) -> Image.Image:
    """Makes a blank page with its heading."""
    page = Image.new("RGB", (WIDTH, height), PAPER)
    is_long = measure(drawable(title, HEADLINE), HEADLINE) > CONTENT_WIDTH
    style = LONG_HEADLINE if is_long else HEADLINE
    write(page, (MARGIN, MARGIN + 60), title, style, INK, width=CONTENT_WIDTH)
    baseline = heading_bottom(title, subtitle) - 32
    write(page, (MARGIN, baseline), subtitle, BODY, MUTED, width=CONTENT_WIDTH)
    return page


def paint_strip(canvas: Image.Image, box: Box, palette: Palette) -> None:
    for swatch, part in zip(palette, _divide(box, palette, minimum=0), strict=True):
        _paint_colour(canvas, part, swatch.rgb)


def paint_band(canvas: Image.Image, box: Box, palette: Palette) -> None:
    """Paints a strip with hex codes, in which even the rarest colour has room for its code."""
    parts = _divide(
        box, palette, min(_CODE_WIDTH + 2 * _CODE_INSET, box.width // max(1, len(palette)))
    )
    for swatch, part in zip(palette, parts, strict=True):
        _paint_colour(canvas, part, swatch.rgb)
        origin = (part.left + _CODE_INSET, part.bottom - _CODE_INSET - 2)
        write(canvas, origin, swatch.hex.upper(), CAPTION, ink_on(swatch.rgb), width=part.width)


def ink_on(colour: Colour) -> Colour:
    """Black or white, whichever is easier to read on this colour."""
    return BLACK if to_lab(colour)[0] > _MIDDLE_LIGHTNESS else WHITE


def _divide(box: Box, palette: Palette, minimum: int) -> list[Box]:
    spare = box.width - minimum * len(palette)
    total = sum(swatch.share for swatch in palette)
    widths = (minimum + spare * swatch.share / total for swatch in palette)
    edges = map(round, accumulate(widths, initial=float(box.left)))
    return [Box(left, box.top, right - left, box.height) for left, right in pairwise(edges)]


def _paint_colour(canvas: Image.Image, box: Box, colour: Colour) -> None:
    # A colour close to the paper's would read as a hole without an outline.
    if max(abs(a - b) for a, b in zip(colour, PAPER, strict=True)) < _FAINT_DIFFERENCE:
        fill(canvas, box, RULE)
        box = Box(box.left + 1, box.top + 1, box.width - 2, box.height - 2)
    fill(canvas, box, colour)
