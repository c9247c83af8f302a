"""Palettes for a query, and colours ranked by one."""

import random
from colorsys import rgb_to_hsv

import numpy as np
import pytest

from core.analysis.colour.predictor import word_affinity
from core.analysis.colour.scale import scale
from core.imaging.colour import to_lab
from core.palettes.suggest import suggest_palettes
from lexicon.entries import Entry
from lexicon.mood import named
from lexicon.query import Query, Term, Via
from lexicon.reader import Reader
from lexicon.vocabulary import Lexicon
from tests.core.colours import predict_mood
from tools.colour_model import triples

LEXICON = Lexicon.built_in()


def query(text, lexicon=LEXICON):
    """Words and hex colours; a leading minus keeps away from one."""
    terms = []
    for token in text.split():
        word, weight = token.lstrip("-"), -1 if token.startswith("-") else 1
        if word.startswith("#"):
            terms.append(Term(word, word, Via.COLOUR, weight))
        elif senses := lexicon.senses(word):
            mood = weight * lexicon.mood(senses)
            terms.append(Term(word, word, Via.LEXICON, weight, senses, mood))
        else:
            terms.append(Term(word, word, Via.SUBJECT, weight))
    moods = [term.mood for term in terms if term.mood is not None]
    mood = np.mean(moods, axis=0) if moods else None
    return Query(text, tuple(terms), mood, np.full(7, bool(moods), dtype=np.float32))


def suggest(text, count=4, lexicon=LEXICON):
    return suggest_palettes(query(text, lexicon), lexicon, count)


def hexes(palettes):
    return [[swatch.hex for swatch in palette] for palette in palettes]


def test_a_word_of_the_scale_gets_its_own_combinations_first():
    for word, own in scale().items():
        first, second = hexes(suggest(word, 2))
        assert first == hexes(own)[0], word
        assert second in hexes(own), word


def test_any_words_get_distinct_repeatable_palettes():
    chance = random.Random(0)
    for _ in range(60):
        words = [entry.word for entry in chance.sample(LEXICON.entries, chance.randint(1, 3))]
        colours = [f"#{chance.getrandbits(24):06x}" for _ in range(chance.randint(0, 3))]
        text = " ".join(words + colours)
        palettes = suggest(text, 6)
        assert palettes[:3] == suggest(text, 3)
        assert len({frozenset(shown) for shown in hexes(palettes)}) == 6, text
        assert all(set(colours) <= set(shown) for shown in hexes(palettes)), text
        for palette in palettes:
            shares = [swatch.share for swatch in palette]
            assert shares == sorted(shares, reverse=True)
            assert sum(shares) == pytest.approx(1)


def test_a_users_word_borrows_from_its_english_equivalent_or_else_its_mood():
    lexicon = LEXICON.overridden(
        [
            Entry("霓虹都市", "adj", (2, 1, 1, 0, 0, 0, 0), ("cyberpunk",)),
            Entry("蔫巴", "adj", (-1, -2, -2, 0, 0, -1, -1)),
        ]
    )
    assert hexes(suggest("霓虹都市", 1, lexicon))[0] in hexes(scale()["赛博朋克"])
    assert all(named(predict_mood(one))["pleasure"] < 0 for one in suggest("蔫巴", 4, lexicon))


def test_two_words_give_a_blend_and_something_of_each():
    blend, *others = hexes(suggest("浪漫 黑暗", 6))
    for word in ("浪漫", "黑暗"):
        own = hexes(scale()[word])
        assert any(colour in shown for colour in blend for shown in own)
        assert any(shown in own for shown in others)


def test_a_negated_word_gives_the_opposite_mood():
    assert max(named(predict_mood(palette))["pleasure"] for palette in suggest("-开心")) < 0


def test_a_named_colour_leaves_the_mood_in_charge_of_the_rest():
    palettes = suggest("悲伤 #f7d51d")
    assert palettes
    for palette in palettes:
        rest = to_lab([swatch.rgb for swatch in palette if swatch.hex != "#f7d51d"])
        assert np.hypot(rest[:, 1], rest[:, 2]).max() < 30


def test_a_colour_alone_is_enough():
    assert ["#d62828" in shown for shown in hexes(suggest("#d62828 #d62828"))] == [True] * 4
    assert len(suggest("-#000000")) == 4


def test_an_avoided_colour_is_absent_in_every_shade():
    palettes = suggest("宁静 -#1e5bd6", 8)
    assert len(palettes) == 8
    for rgb in (swatch.rgb for palette in palettes for swatch in palette):
        hue, saturation, _ = rgb_to_hsv(*rgb)
        assert saturation < 0.25 or not 195 < hue * 360 < 245


@pytest.mark.parametrize(("text", "count"), [("", 4), ("zebra", 4), ("浪漫", 0)])
def test_nothing_to_suggest(text, count):
    assert suggest(text, count) == []


def test_a_subjects_faint_mood_gives_no_palette():
    autumn = Reader(LEXICON, None).read("autumn")
    assert autumn.mood is not None
    assert suggest_palettes(autumn, LEXICON, 4) == []


def test_asking_for_too_many_gives_what_there_is():
    assert 10 < len(suggest("#d62828 #2e9e4f", 10_000)) < 200


def test_affinity_favours_a_words_own_colours_in_a_library_of_any_size():
    lab = triples([*scale()["茂盛"], *scale()["甜蜜"], *scale()["悲伤"]])[0]
    affinity = word_affinity(query("茂盛"), LEXICON, lab)
    assert affinity[:6].min() > affinity[6:].max()
    many = word_affinity(query("茂盛"), LEXICON, np.tile(lab[:, ::-1], (300, 1, 1)))
    np.testing.assert_allclose(many, np.tile(affinity, 300), atol=1e-2)
    assert word_affinity(query("茂盛"), LEXICON, lab[:0]).shape == (0,)
    assert not word_affinity(query("zebra"), LEXICON, lab).any()


@pytest.mark.parametrize(("lighter", "darker"), [("-dark", "-bright"), ("安静 -暗", "安静 暗")])
def test_a_tone_word_leans_the_palettes(lighter, darker):
    def lightness(text):
        return np.mean([to_lab(palette[0].rgb)[0] for palette in suggest(text)])

    assert lightness(lighter) > lightness(darker) + 25
