"""Palettes from words, with the real text model and without one."""

import random
from colorsys import rgb_to_hsv
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from core.imaging.colour import to_lab
from core.imaging.palette import histogram_of
from core.models.encoders import TextEncoder
from core.models.store import ModelStore
from core.palettes.adjust import distances, from_hex, to_oklch
from core.palettes.compose import colours_of
from core.palettes.concepts import TABLE_FILE, concepts, fingerprint, names_in
from core.palettes.editing import Draft, Edit, edited
from core.palettes.names import colour_code
from core.palettes.suggest import page_palette, suggest_palettes, variations
from core.palettes.wishes import read_wishes
from lexicon.errors import Problem
from lexicon.reader import Reader
from lexicon.vocabulary.lexicon import Lexicon

LEXICON = Lexicon.built_in()
read = Reader(LEXICON, None).read


@cache
def model():
    return TextEncoder(ModelStore())


@pytest.fixture(params=["full", "colour"])
def suggest(request):
    encode = model() if request.param == "full" else None

    def suggested(text, count=5, **options):
        return suggest_palettes(read(text), LEXICON, count, encode=encode, **options)

    return suggested


def hexes(palettes):
    return {swatch.hex for palette in palettes for swatch in palette}


def hues(palettes):
    """In HSV, of the colours that are plainly not grey."""
    colours = (rgb_to_hsv(*swatch.rgb) for palette in palettes for swatch in palette)
    return [360 * hue for hue, saturation, value in colours if saturation > 0.2 and value > 50]


def gap(palette, code):
    return distances(colours_of(palette), from_hex([code])).min()


def test_the_table_is_up_to_date_and_no_name_stands_twice():
    known = concepts()
    with np.load(TABLE_FILE) as stored:
        assert stored["fingerprint"] == fingerprint(), "run python -m tools.concepts"
    assert len(known.rows) == sum(map(len, known.english + known.chinese))


def test_names_are_found_whole_and_longest_first():
    rows = concepts().rows
    assert names_in("Cherry blossoms by the seas", rows) == ["cherry blossom", "sea"]
    assert names_in("青花瓷海报", rows) == ["青 花 瓷"]


@pytest.mark.parametrize("size", [2, 5, 8])
def test_any_words_get_usable_and_different_palettes(suggest, size):
    chance = random.Random(size)
    for _ in range(8):
        words = [chance.choice(LEXICON.words), chance.choice(concepts().chinese)[0], "zorb"]
        codes = [f"#{chance.getrandbits(24):06x}" for _ in range(chance.randint(0, 1))]
        text = ", ".join(chance.sample(words, chance.randint(1, 3)) + codes)
        palettes = suggest(text, size=size)
        assert len(set(palettes)) == 5, text
        assert palettes[2:] == suggest(text, 3, size=size, skip=2)
        for palette in palettes:
            colours, shares = colours_of(palette), [swatch.share for swatch in palette]
            assert len(palette) == size
            assert set(codes) <= hexes([palette])
            assert distances(colours, colours)[np.triu_indices(size, 1)].min() >= 10, text
            assert np.ptp(to_lab(colours)[:, 0]) > 30, text
            assert shares == sorted(shares, reverse=True)
            assert sum(shares) == pytest.approx(1)


def test_subjects_shape_a_mood_and_share_no_swatch(suggest):
    autumn, forest, sea = (suggest(f"calm {subject}") for subject in ("autumn", "forest", "sea"))
    assert np.median(hues(autumn)) < 50 < 70 < np.median(hues(forest)) < 160 < np.median(hues(sea))
    assert not any(hexes(a) & hexes(b) for a, b in combinations((autumn, forest, sea), 2))


def test_a_mood_shapes_a_subject(suggest):
    calm, gloomy = (to_lab(colours_of(suggest(f"{m} autumn")[0])) for m in ("calm", "dark"))
    assert calm[:, 0].mean() > gloomy[:, 0].mean() + 8


def test_the_model_knows_things_that_no_concept_names():
    (palette,) = suggest_palettes(read("spinach"), LEXICON, 1, encode=model())
    assert 70 < np.median(hues([palette])) < 160


def test_black_and_white_has_both_and_no_hue(suggest):
    for palette in suggest("black and white"):
        lab = to_lab(colours_of(palette))
        assert lab[:, 0].min() < 10 < 95 < lab[:, 0].max()
        assert np.abs(lab[:, 1:]).max() < 1


@pytest.mark.parametrize(
    ("text", "code"),
    [("navy wedding", "#1b2a55"), ("森林，金色", "#d9ab35"), ("dusty rose and cream", "#d9a6a6")],
)
def test_a_named_colour_is_plainly_there(suggest, text, code):
    assert max(gap(palette, code) for palette in suggest(text)) < 12


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("barbie, no pink", 305, 355),
        ("forest, no green", 65, 170),
        ("大海，不要蓝色", 190, 245),
        ("lavender field without purple", 260, 300),
    ],
)
def test_an_excluded_colour_is_absent_in_every_shade(suggest, text, low, high):
    palettes = suggest(text, 10)
    assert len(palettes) == 10
    assert not [hue for hue in hues(palettes) if low < hue < high]


def test_a_references_colours_lead(suggest):
    green = read("Starbucks").terms[0].reference.colours[0]
    first, *others = suggest("Starbucks")
    assert green in hexes([first])
    assert max(gap(palette, green) for palette in others) < 25
    assert gap(suggest("coffee, not like Starbucks")[0], green) > 15


def test_a_mood_that_names_no_concept_still_sets_the_tone(suggest):
    plain, homesick = (colours_of(suggest(text)[0]) for text in ("autumn", "homesick autumn"))
    assert to_oklch(homesick)[1].mean() < 0.9 * to_oklch(plain)[1].mean()


def test_only_a_text_without_a_word_gets_nothing(suggest):
    assert suggest("") == suggest("?! 42") == []
    assert all(len(suggest(text)) == 5 for text in ("xqzt", "the", "no people", "no black"))


def test_sizes_out_of_range_are_refused(suggest):
    with pytest.raises(Problem, match=r"palette_size.*9"):
        suggest("calm", size=9)
    with pytest.raises(Problem, match=r"palette_size.*9"):
        suggest(" ".join(f"#{level}0a0b0" for level in range(9)))


def test_variations_keep_what_is_kept(suggest):
    draft = edited(Draft(suggest("autumn", size=6)[0]), [Edit("keep", target="2")])
    others = variations(draft, 4)
    assert len({draft.palette, *others}) == 5
    assert all(len(one) == 6 and draft.palette[1].hex in hexes([one]) for one in others)


def test_a_pages_palette_follows_its_pictures_and_its_wishes():
    def page(text, *colours):
        images = [Image.new("RGB", (40, 30), colour) for colour in colours]
        return page_palette(read(text), LEXICON, list(map(histogram_of, images)), encode=model())

    greens, blues = ("#3f6b3c", "#a9c27a", "#eef0d8"), ("#1f4a80", "#7fb0dc", "#eef3f8")
    assert 70 < np.median(hues([page("calm", *greens)])) < 160
    assert 190 < np.median(hues([page("", *blues)])) < 240
    wished = page("calm #ff8800, no green", *greens)
    assert "#ff8800" in hexes([wished])
    assert not [hue for hue in hues([wished]) if 65 < hue < 170]
    assert len(page("calm")) == 5


@pytest.mark.parametrize(
    ("text", "named", "avoided"),
    [
        ("wedding in sage and gold", ["sage", "gold"], []),
        ("dusty rose and cream", ["dusty rose", "cream"], []),
        ("navy, no lavender", ["navy"], ["lavender"]),
        ("forest, no green", [], ["green"]),
        ("coffee shop in blue", ["blue"], []),
        ("lavender", [], []),
        ("powder blue nursery", ["powder blue"], []),
        ("豆沙色和雾蓝", ["豆沙色", "雾蓝"], []),
    ],
)
def test_things_are_colours_only_where_they_are_meant_as_such(text, named, avoided):
    wishes, _ = read_wishes(read(text))
    assert wishes.named == tuple(map(colour_code, named))
    assert wishes.avoided == tuple(map(colour_code, avoided))


@pytest.mark.parametrize(
    ("subject", "word", "sign"), [("desert", "cold", -1), ("ocean", "warm", 1)]
)
def test_a_temperature_shows_in_a_subjects_colours(suggest, subject, word, sign):
    plain, toned = (to_lab(colours_of(suggest(text)[0])) for text in (subject, f"{word} {subject}"))
    assert sign * (toned - plain)[:, 1:].mean(axis=0).sum() > 10


def test_a_pages_palette_encodes_no_text_that_its_search_did_not():
    asked, encode = [], model()

    def watched(texts):
        asked.extend(texts)
        return encode(texts)

    grey = [histogram_of(Image.new("RGB", (40, 30), "#888888"))]
    sea = page_palette(read("calm ocean"), LEXICON, grey, encode=watched)
    assert asked == ["ocean"]
    assert 170 < np.median(hues([sea])) < 240
