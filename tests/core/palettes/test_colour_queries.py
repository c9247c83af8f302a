"""The colour scale as a source of palettes, and colours ranked by a query."""

import numpy as np
import pytest

from core.analysis.colour.predictor import word_affinity
from core.analysis.colour.scale import scale
from core.imaging.colour import to_lab
from core.palettes.adjust import distances
from core.palettes.compose import colours_of
from core.palettes.concepts import concepts
from core.palettes.suggest import suggest_palettes
from lexicon.mood import named
from lexicon.query import Query, Term, Via
from lexicon.vocabulary.entries import Entry
from lexicon.vocabulary.lexicon import Lexicon
from tests.core.colours import predict_mood
from tools.colour_model import triples

LEXICON = Lexicon.built_in()
MOODS = {
    name
    for row, names in enumerate(concepts().chinese)
    for name in names
    if concepts().is_mood[row]
}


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


def pleasure(palette):
    return named(predict_mood(palette[:3]))["pleasure"]


def gap(palette, others):
    """How far the nearest of `others` is from being part of the palette."""
    ours = colours_of(palette)
    return min(distances(colours_of(other), ours).min(axis=1).mean() for other in others)


def test_a_word_of_the_scale_starts_from_its_own_combinations():
    gaps = [gap(suggest(word, 1)[0], own[:1]) for word, own in scale().items() if word in MOODS]
    assert len(gaps) > 100
    assert np.quantile(gaps, 0.95) < 6


def test_a_users_word_borrows_from_its_english_equivalent_or_else_its_mood():
    lexicon = LEXICON.overridden(
        [
            Entry("电幻", "adj", (2, 1, 1, 0, 0, 0, 0), ("cyberpunk",)),
            Entry("蔫巴", "adj", (-1, -2, -2, 0, 0, -1, -1)),
        ]
    )
    assert gap(suggest("电幻", 1, lexicon)[0], scale()["赛博朋克"]) < 6
    assert all(pleasure(one) < 0 for one in suggest("蔫巴", 4, lexicon))


def test_two_words_give_a_blend_and_something_of_each():
    blend, *others = suggest("浪漫 黑暗", 6)
    for word in ("浪漫", "黑暗"):
        assert gap(blend, [own[:1] for own in scale()[word]]) < 6
        assert min(gap(other, scale()[word]) for other in others) < 6


def test_a_negated_word_gives_the_opposite_mood():
    assert all(pleasure(palette) < 0 for palette in suggest("-开心"))


def test_a_named_colour_leaves_the_mood_in_charge_of_the_rest():
    rest = to_lab([s.rgb for palette in suggest("悲伤 #f7d51d") for s in palette[1:]])
    assert np.hypot(rest[:, 1], rest[:, 2]).mean() < 25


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
