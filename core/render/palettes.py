"""Palettes as flat bands of colour, and one palette with all that a designer needs to use it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from PIL import Image, ImageDraw

from core.imaging.palette import Palette
from core.palettes.names import colour_names
from core.palettes.usage import (
    DEFICIENCIES,
    as_seen_with,
    contrast,
    passing_pairs,
    roles,
    text_pair,
)
from core.render.lettering import (
    BODY,
    CAPTION,
    HEADLINE,
    LONG_HEADLINE,
    SMALL,
    Style,
    drawable,
    measure,
    write,
)
from core.render.page import (
    CONTENT_WIDTH,
    GAP,
    INK,
    MARGIN,
    MUTED,
    RULE,
    Box,
    fill,
    heading_bottom,
    ink_on,
    paint_band,
    paint_strip,
    start_page,
)
from lexicon.query import Language

# The bands share this height until that would make them thinner than the minimum.
_BANDS_HEIGHT = 360
_MIN_BAND_HEIGHT = 104
_LABEL_HEIGHT = 38

CARD_WORDS = (
    "background",
    "text",
    "accent",
    "kept",
    "in_use",
    "passing",
    "none_pass",
    "vision",
    *DEFICIENCIES,
)
"""The keys of the wording that `draw_palette_card` needs."""
_NOTE = Style(SMALL.path, 20)
_SWATCH_HEIGHT, _LEGEND_HEIGHT = 240, 128
_POSTER = 400, 520
_CHIP_COLUMNS, _CHIP_ROWS, _CHIP_GAP = 4, 4, 10
_STRIP_HEIGHT = 56
_SMOOTHING = 3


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


def draw_palette_card(
    title: str,
    palette: Palette,
    language: Language,
    words: Mapping[str, str],
    kept: Sequence[str] = (),
) -> Image.Image:
    """Names, shares and roles; a poster; the pairs that pass WCAG AA; and colour-blind views."""
    top = heading_bottom(title, "")
    lower = top + _SWATCH_HEIGHT + _LEGEND_HEIGHT + GAP + _LABEL_HEIGHT
    page = start_page(lower + _POSTER[1] + MARGIN, title, "")
    _paint_swatches(page, top, palette, language, words, kept)

    poster = Box(MARGIN, lower, *_POSTER)
    left = poster.right + 2 * GAP
    width = MARGIN + CONTENT_WIDTH - left
    _label(page, poster, words["in_use"])
    _paint_poster(page, poster, title, palette, language)

    strips = len(DEFICIENCIES) * (_STRIP_HEIGHT + _CHIP_GAP) - _CHIP_GAP
    vision = Box(left, poster.bottom - strips, width, strips)
    pairs = Box(left, lower, width, vision.top - lower - _LABEL_HEIGHT - 2 * GAP)
    _label(page, pairs, words["passing"])
    _paint_pairs(page, pairs, palette, words["none_pass"])
    _label(page, vision, words["vision"])
    _paint_vision(page, vision, palette, words)
    return page


def _label(page: Image.Image, box: Box, text: str) -> None:
    write(page, (box.left, box.top - 14), text, CAPTION, MUTED, width=box.width)


def _columns(box: Box, count: int) -> list[Box]:
    edges = (box.left + box.width * index // count for index in range(count + 1))
    return [Box(left, box.top, right - left, box.height) for left, right in pairwise(edges)]


def _paint_swatches(
    page: Image.Image,
    top: int,
    palette: Palette,
    language: Language,
    words: Mapping[str, str],
    kept: Sequence[str],
) -> None:
    boxes = _columns(Box(MARGIN, top, CONTENT_WIDTH, _SWATCH_HEIGHT), len(palette))
    names, room = colour_names(palette, language), boxes[0].width - 10
    fitting = (s for s in (BODY, CAPTION, _NOTE) if all(measure(n, s) <= room for n in names))
    name_style = next(fitting, SMALL)
    details = zip(boxes, palette, names, roles(palette), strict=True)
    for number, (box, swatch, name, role) in enumerate(details, 1):
        paint_strip(page, box, (swatch,))
        ink, share = ink_on(swatch.rgb), f"{swatch.share:.0%}"
        write(page, (box.left + 14, box.top + 34), str(number), _NOTE, ink, width=room)
        write(page, (box.right - 14, box.top + 34), share, _NOTE, ink, width=room, align="right")
        if swatch.hex in kept:
            write(page, (box.left + 14, box.bottom - 52), words["kept"], _NOTE, ink, width=room)
        write(page, (box.left + 14, box.bottom - 18), swatch.hex.upper(), CAPTION, ink, width=room)
        write(page, (box.left, box.bottom + 42), name, name_style, INK, width=room)
        write(page, (box.left, box.bottom + 76), words[role], _NOTE, MUTED, width=room)


def _paint_poster(
    page: Image.Image, box: Box, title: str, palette: Palette, language: Language
) -> None:
    """A sun over arches, in the accents, above a headline in the text colour."""
    pair = text_pair(palette)
    ground, ink = palette[pair.background].rgb, palette[pair.text].rgb
    accents = [s.rgb for s, role in zip(palette, roles(palette), strict=True) if role == "accent"]
    # The arches take as many accents as there are, from the outside in.
    sun = max(accents, key=lambda rgb: max(rgb) - min(rgb), default=ink)
    arches = sorted((rgb for rgb in accents if rgb != sun), key=lambda rgb: -contrast(rgb, ground))

    inset, horizon = 32, 300
    art = Image.new("RGB", (box.width * _SMOOTHING, horizon * _SMOOTHING), ground)
    draw = ImageDraw.Draw(art)
    draw.circle((286 * _SMOOTHING, 114 * _SMOOTHING), 82 * _SMOOTHING, sun)
    centre = (inset + 150) * _SMOOTHING, horizon * _SMOOTHING
    draw.circle(centre, 157 * _SMOOTHING, ground)
    rings = [*arches, ink, ground]
    for index, rgb in enumerate(rings):
        radius = 150 - index * 110 / (len(rings) - 1)
        draw.circle(centre, radius * _SMOOTHING, rgb)
    paint_strip(page, box, (palette[pair.background],))
    art = art.reduce(_SMOOTHING).crop((1, 1, box.width - 1, horizon))
    page.paste(art, (box.left + 1, box.top + 1))

    left, room = box.left + inset, box.width - 2 * inset
    names = colour_names(palette, language)
    fill(page, Box(left, box.top + horizon, room, 3), ink)
    headline, style = next(
        (text, style)
        for text in (drawable(title, HEADLINE), names[0], "Aa")
        for style in (LONG_HEADLINE, Style(HEADLINE.path, 32))
        if text and measure(text, style) <= room
    )
    write(page, (left, box.top + horizon + 72), headline, style, ink, width=room)
    write(page, (left, box.top + horizon + 112), " / ".join(names[:2]), _NOTE, ink, width=room)
    for dot, rgb in zip(_columns(Box(left, box.bottom - 52, room, 20), 8), accents, strict=False):
        fill(page, Box(dot.left, dot.top, dot.width - 8, dot.height), rgb)


def _paint_pairs(page: Image.Image, box: Box, palette: Palette, none_pass: str) -> None:
    pairs = passing_pairs(palette)[: _CHIP_COLUMNS * _CHIP_ROWS]
    if not pairs:
        fill(page, Box(box.left, box.top, box.width, 1), RULE)
        write(page, (box.left, box.top + 44), none_pass, CAPTION, INK, width=box.width)
        return
    if len(pairs) <= 2:
        pairs += [replace(pair, background=pair.text, text=pair.background) for pair in pairs]
    columns = min(_CHIP_COLUMNS, max(2, -(-len(pairs) // 2)))
    rows = -(-len(pairs) // columns)
    pitch = (box.height + _CHIP_GAP) // rows
    cells = _columns(Box(box.left, 0, box.width + _CHIP_GAP, 0), columns)
    for index, pair in enumerate(pairs):
        cell, top = cells[index % columns], box.top + index // columns * pitch
        chip = Box(cell.left, top, cell.width - _CHIP_GAP, pitch - _CHIP_GAP)
        paint_strip(page, chip, (palette[pair.background],))
        ink, left, right = palette[pair.text].rgb, chip.left + 14, chip.right - 14
        style = HEADLINE if rows == 1 else LONG_HEADLINE if rows == 2 else _NOTE
        write(page, (left, chip.top + style.size + 2), "Aa", style, ink, width=chip.width)
        write(
            page, (right, chip.bottom - 12), pair.ratio, _NOTE, ink, width=chip.width, align="right"
        )
        places = f"{pair.text + 1} / {pair.background + 1}"
        write(page, (left, chip.bottom - 12), places, SMALL, ink, width=chip.width)


def _paint_vision(page: Image.Image, box: Box, palette: Palette, words: Mapping[str, str]) -> None:
    indent = 16 + round(max(measure(drawable(words[kind], _NOTE), _NOTE) for kind in DEFICIENCIES))
    for row, kind in enumerate(DEFICIENCIES):
        top = box.top + row * (_STRIP_HEIGHT + _CHIP_GAP)
        write(page, (box.left, top + 35), words[kind], _NOTE, INK, width=indent)
        strip = Box(box.left + indent, top, box.width - indent, _STRIP_HEIGHT)
        seen = as_seen_with(palette, kind)
        for part, swatch in zip(_columns(strip, len(seen)), seen, strict=True):
            paint_strip(page, part, (swatch,))
