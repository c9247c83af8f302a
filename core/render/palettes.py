"""A mood's palettes, as flat bands of colour."""

from collections.abc import Sequence

from PIL import Image

from core.imaging.palette import Palette
from core.render.lettering import CAPTION, write
from core.render.page import (
    CONTENT_WIDTH,
    GAP,
    MARGIN,
    MUTED,
    Box,
    heading_bottom,
    paint_band,
    start_page,
)

# The bands share this height until that would make them thinner than the minimum.
_BANDS_HEIGHT = 360
_MIN_BAND_HEIGHT = 104
_LABEL_HEIGHT = 38


def draw_palettes(
    title: str, palettes: Sequence[Palette], *, subtitle: str = "", labels: Sequence[str] = ()
) -> Image.Image:
    band_height = max(_MIN_BAND_HEIGHT, _BANDS_HEIGHT // max(1, len(palettes)))
    label_height = _LABEL_HEIGHT if any(labels) else 0
    pitch = label_height + band_height + GAP
    top = heading_bottom(title, subtitle)
    page = start_page(top + pitch * len(palettes) - GAP + MARGIN, title, subtitle)
    for row, palette in enumerate(palettes):
        band = Box(MARGIN, top + row * pitch + label_height, CONTENT_WIDTH, band_height)
        paint_band(page, band, palette)
        if row < len(labels):
            write(page, (MARGIN, band.top - 14), labels[row], CAPTION, MUTED, width=band.width)
    return page
