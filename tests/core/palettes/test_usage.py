"""Names, roles, contrast, the drawing, and searching by a palette."""

import numpy as np
import pytest
from coloraide import Color
from PIL import Image

from core.analysis.analyser import Analyser
from core.analysis.pictures import Pictures
from core.palettes.adjust import distances, from_hex, from_oklch, to_hex, to_oklch
from core.palettes.compose import colours_of, with_shares
from core.palettes.concepts import concepts
from core.palettes.names import colour_code, colour_names, shades_of
from core.palettes.signal import palette_signal
from core.palettes.usage import as_seen_with, contrast, passing_pairs, roles
from core.render.palettes import CARD_WORDS, draw_palette_card, draw_palettes

RANDOM = np.random.default_rng(0).integers(0, 256, (200, 3), dtype=np.uint8)


def palette(codes):
    return with_shares(from_hex(codes.split()))


def test_oklch_agrees_with_coloraide_and_comes_back():
    lightness, chroma, hue = to_oklch(RANDOM)
    ours = np.column_stack([lightness, chroma * np.cos(hue), chroma * np.sin(hue)])
    theirs = [Color(to_hex(colour)).convert("oklab").coords() for colour in RANDOM]
    np.testing.assert_allclose(ours, theirs, atol=1e-6)
    assert (from_oklch(lightness, chroma, hue) == RANDOM).all()


def test_colours_have_plain_and_different_names():
    assert colour_names(palette("#000 #fff #1b2a55"), "en") == ["black", "white", "navy"]
    assert colour_names(palette("#d62828 #f5801e"), "zh") == ["红色", "橙色"]
    assert all(len(set(colour_names(with_shares(c), "zh"))) == 5 for c in concepts().colours[::9])


@pytest.mark.parametrize(
    ("name", "shades", "others"),
    [
        ("pink", "#ff69b4 #fde8ee #bb8288 #fa8072 #ff00ff", "#b3142f #f5f1e8 #7d45b0"),
        ("blue", "#000080 #dcedf5 #657d92 #00bfff", "#3d9a4b #7d45b0 #8c8c8c"),
        ("green", "#808000 #d5f1e5 #152b20 #9caf88", "#d9ab35 #2f6fd0"),
        ("navy", "#000080 #1a3478", "#87c5ee"),
    ],
)
def test_a_colour_takes_in_its_shades_and_no_others(name, shades, others):
    assert shades_of([colour_code(name)], from_hex(shades.split())).all()
    assert not shades_of([colour_code(name)], from_hex(others.split())).any()


def test_the_grey_that_just_passes_on_white_is_wcags():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    pairs = passing_pairs(palette("#fff #767676 #777777"))
    assert [(pair.background, pair.text) for pair in pairs] == [(0, 1)]


def test_roles_follow_the_palettes_key():
    assert roles(palette("#faf5ec #e8501f #22242a")) == ["background", "accent", "text"]
    assert roles(palette("#10142e #e8501f #faf5ec")) == ["background", "accent", "text"]
    assert roles(palette("#e8501f")) == ["background"]


def test_red_and_green_merge_without_green_cones_but_not_without_blue_ones():
    def apart(deficiency):
        seen = colours_of(as_seen_with(palette("#d0503c #6c8f3a"), deficiency))
        return distances(seen, seen)[0, 1]

    assert apart("deutan") < 10 < 40 < apart("tritan")


@pytest.mark.parametrize("size", [1, 2, 5, 8])
@pytest.mark.parametrize(("title", "language"), [("", "en"), ("敦煌" * 60, "zh")])
def test_the_drawings_show_every_colour(size, title, language):
    shown = with_shares(RANDOM[:size])
    words = {key: key for key in CARD_WORDS}
    card = draw_palette_card(title, shown, language, words, [shown[0].hex])
    for image, swatches in (
        (card, shown + as_seen_with(shown, "protan")),
        (draw_palettes(title, [shown]), shown),
    ):
        areas = {colour: count for count, colour in image.getcolors(1 << 24)}
        assert min(areas[swatch.rgb] for swatch in swatches) > 2000


def test_a_picture_with_the_whole_palette_beats_one_with_a_part():
    def stripes(codes):
        image = Image.fromarray(from_hex(codes.split())[None])
        return Analyser(None)(image.resize((90, 60), Image.Resampling.NEAREST))

    pictures = ["#1f8088 #ee7a60 #f4ecd8", "#1f8088", "#6a35ad #8cc63f #555555"]
    signal = palette_signal(palette("#17807e #f8806c #f8f1dd"))
    whole, part, other = signal.score(Pictures.joined(list(map(stripes, pictures))))
    assert whole > 2 > part > other
