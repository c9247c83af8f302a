import io

import numpy as np
import pytest
from PIL import Image

from core.imaging.palette import Swatch
from core.render import (
    Tile,
    draw_card,
    draw_palettes,
    draw_picture,
    draw_sheet,
    encode_jpeg,
    encode_png,
)
from core.render.lettering import BODY, drawable, fit, measure
from core.render.page import BLACK, INK, MARGIN, PAPER, WHITE, ink_on

RED, GREEN, BLUE = (200, 20, 30), (10, 140, 60), (20, 40, 180)
PALETTE = (Swatch(RED, 0.75), Swatch(BLUE, 0.25))
AXES = [("愉悦", "unpleasant", "pleasant")] * 7


def flat(colour=GREEN, size=(512, 384)):
    return Image.new("RGB", size, colour)


def where(image, colour):
    return np.nonzero((np.asarray(image) == colour).all(axis=2))


def area(image, colour):
    return len(where(image, colour)[0])


@pytest.mark.parametrize(("count", "columns"), [(1, 3), (2, 3), (5, 3), (9, 3), (113, 10)])
def test_a_sheet_shows_every_picture_in_reading_order(count, columns):
    colours = [(255, 0, 2 * index) for index in range(count)]
    tiles = [Tile(flat(colour, (40, 30)), PALETTE) for colour in colours]
    sheet = draw_sheet("浪漫", tiles, columns=columns)
    seen = sheet.resize((sheet.width // 8, sheet.height // 8), Image.Resampling.NEAREST)
    firsts = [(rows[0], across[0]) for rows, across in (where(seen, colour) for colour in colours)]
    assert firsts == sorted(firsts)
    assert 1080 <= sheet.width <= 1200


@pytest.mark.parametrize("size", [(512, 384), (300, 512), (512, 40), (40, 512), (512, 8)])
def test_a_sheet_shows_pictures_whole(size):
    others = [Tile(flat(BLACK), ())] * 4
    framed = flat(size=size)
    framed.paste(BLUE, (size[0] // 4, 0, size[0] * 3 // 4, size[1] // 2))
    sheet = draw_sheet("", [*others, Tile(framed, ()), *others])
    height, width = (np.ptp(axis) + 1 for axis in where(sheet, GREEN))
    assert width / height == pytest.approx(size[0] / size[1], rel=0.07)
    assert area(sheet, BLUE) / (width * height) == pytest.approx(1 / 4, abs=0.05)


def test_strips_are_divided_by_share():
    sheet = draw_sheet("", [Tile(flat(), PALETTE)] * 9)
    assert area(sheet, RED) / area(sheet, BLUE) == pytest.approx(3, rel=0.02)


def test_labels_show_without_covering_the_pictures():
    plain, labelled, dimmed = (
        draw_sheet("", [Tile(flat(), PALETTE, **options)] * 9)
        for options in ({}, {"label": "7"}, {"dimmed": True})
    )
    assert area(labelled, INK) > area(plain, INK) == 0
    assert area(labelled, GREEN) == area(plain, GREEN) > area(dimmed, GREEN) == 0


def test_a_sheet_without_pictures_still_shows_the_mood():
    assert area(draw_sheet("eerie", [], mood_palette=PALETTE), RED) > 0


@pytest.mark.parametrize(
    ("text", "shown"),
    [("浪漫 🌙\ufe0f مرحبا night", "浪漫 night"), ("a\n\u202eb\x00", "a b"), ("e\u0301溫", "é溫")],
)
def test_characters_the_font_lacks_are_dropped(text, shown):
    assert drawable(text, BODY) == shown
    assert draw_palettes(text, [PALETTE]) == draw_palettes(shown, [PALETTE])


def test_long_text_is_ellipsised_inside_the_margin():
    text = "安静 and lonely " * 400
    line = fit(text, BODY, 300)
    assert line.endswith("…")
    assert 250 < measure(line, BODY) <= 300
    page = draw_palettes(text, [PALETTE], subtitle=text, labels=[text])
    margin = page.crop((page.width - MARGIN + 2, 0, page.width, page.height))
    assert [colour for _, colour in margin.getcolors()] == [PAPER]


def test_hex_codes_contrast_with_their_colour():
    assert {ink_on(c) for c in [BLACK, (0, 0, 255), (100, 100, 100)]} == {WHITE}
    assert {ink_on(c) for c in [WHITE, (0, 255, 0), (130, 130, 130)]} == {BLACK}


def test_a_png_keeps_exact_colours_and_room_for_the_rarest():
    page = draw_palettes("cosy", [(Swatch(RED, 0.999), Swatch(BLUE, 0.001))] * 6)
    decoded = Image.open(io.BytesIO(encode_png(page))).convert("RGB")
    assert decoded.tobytes() == page.tobytes()
    assert np.ptp(where(decoded, BLUE)[1]) > measure("#1428B4", BODY)


def test_card_bars_grow_from_the_centre_towards_their_pole():
    def changed_columns(value):
        cards = [
            np.asarray(draw_card(flat(), PALETTE, np.full(7, v), words=["calm"], axes=AXES))
            for v in (0, value)
        ]
        # Only a bar changes whole runs of pixels; the lettering beside it does not.
        changed = (cards[0] != cards[1]).any(axis=2)
        row = changed[changed.sum(axis=1).argmax()]
        return np.nonzero(np.convolve(row, np.ones(40), "same") == 40)[0]

    assert changed_columns(-2).max() < changed_columns(2).min()
    assert len(changed_columns(2)) > len(changed_columns(1)) > 0


@pytest.mark.parametrize("size", [(1600, 1200), (900, 1600), (9000, 300), (1, 1600), (1, 1)])
def test_any_shape_of_picture_is_shown_whole(size):
    opened = draw_picture(flat(size=size), PALETTE)
    assert max(opened.size) <= 1280
    assert max(opened.size) / min(opened.size) < 5
    card = draw_card(flat(size=size), PALETTE, np.zeros(7), words=[], axes=AXES)
    for page in (opened, card):
        height, width = (np.ptp(axis) + 1 for axis in where(page, GREEN))
        assert width / height == pytest.approx(size[0] / size[1], rel=0.03, abs=0.002)


@pytest.mark.parametrize("encode", [encode_jpeg, encode_png])
def test_encoding_leaves_metadata_behind(encode):
    image = flat()
    image.info = dict.fromkeys(["comment", "icc_profile", "exif", "xmp"], b"private")
    decoded = Image.open(io.BytesIO(encode(image)))
    assert decoded.size == image.size
    assert not decoded.info.keys() & image.info.keys()
