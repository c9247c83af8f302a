import numpy as np

from core.analysis.colour.chart import HUES, NEUTRALS, TONES, chart
from core.analysis.colour.scale import scale
from core.imaging.colour import to_lab
from lexicon.mood import DIMENSIONS
from lexicon.vocabulary.lexicon import Lexicon


def test_every_chart_colour_is_different():
    assert len(set(chart().values())) == len(HUES) * len(TONES) + len(NEUTRALS)


def test_chart_colours_keep_their_hue_and_darken_with_their_tone():
    for letter, hue in HUES.items():
        lightness, a, b = to_lab([chart()[letter + tone] for tone in "wplbvsdkx"]).T
        turn = np.angle((a + 1j * b) / np.exp(1j * np.radians(hue.angle)), deg=True)
        assert np.abs(turn).max() < 8, letter
        assert (np.diff(lightness[[0, 1, 2, 5, 6, 7, 8]]) < 0).all(), letter


def test_the_scale_is_large_and_repeats_no_combination():
    combinations = [
        frozenset(swatch.rgb for swatch in palette)
        for palettes in scale().values()
        for palette in palettes
    ]
    assert len(scale()) >= 210
    assert len(set(combinations)) == len(combinations) >= 1260
    assert {len(colours) for colours in combinations} == {3}


def test_the_scale_covers_both_ends_of_every_dimension():
    lexicon = Lexicon.built_in()
    moods = lexicon.moods[[lexicon.row(word) for word in scale()]]
    assert (moods > 0).sum(axis=0).min() >= 10
    assert (moods < 0).sum(axis=0).min() >= 10
    assert (moods[:, DIMENSIONS.index("pleasure")] < 0).mean() >= 1 / 3
