from dataclasses import asdict
from itertools import permutations

import numpy as np
import pytest

from benchmarks.colour_scale import paper_features
from core.analysis.colour.predictor import shipped_model
from core.imaging.colour import parse_hex
from core.imaging.palette import Swatch
from lexicon.mood import LIMIT, named
from tests.core.colours import predict_mood
from tools.colour_model import fit, scale_examples, triples


def palette(text):
    colours = text.split()
    return tuple(Swatch(parse_hex(colour), 1 / len(colours)) for colour in colours)


def test_the_model_file_is_current():
    shipped = asdict(shipped_model())
    for name, fresh in asdict(fit(scale_examples())).items():
        np.testing.assert_allclose(
            shipped[name], fresh, atol=2e-3, err_msg="Run python -m tools.colour_model"
        )


def test_paper_features_are_the_sorted_colours_and_their_summaries():
    colours = np.array([[[90, 0, 6], [30, 3, 0], [60, -3, 0]]], dtype=np.float32)
    assert paper_features(colours).tolist() == [
        [30, 3, 0, 60, -3, 0, 90, 0, 6, 60, 600, 90, 30, 0, 6, 3, -3, 2, 8, 6, 0]
    ]


def test_paper_features_ignore_order_even_when_channels_tie():
    colours = np.random.default_rng(0).integers(0, 3, (50, 3, 3)).astype(np.float32)
    for order in permutations(range(3)):
        assert np.array_equal(paper_features(colours[:, order]), paper_features(colours))


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_moods_are_in_range_and_ignore_order(size):
    random = np.random.default_rng(size)
    for _ in range(10):
        colours = random.integers(0, 256, (size, 3)).tolist()
        swatches = tuple(map(Swatch, map(tuple, colours), random.dirichlet([1] * size)))
        mood = predict_mood(swatches)
        assert mood.shape == (7,)
        assert np.abs(mood).max() <= LIMIT
        assert all(np.array_equal(predict_mood(order), mood) for order in permutations(swatches))


def test_padding_changes_nothing():
    np.testing.assert_allclose(
        predict_mood(palette("#38c")), predict_mood(palette("#38c #38c #38c")), atol=1e-3
    )
    assert triples([])[0].shape == (0, 3, 3)


def test_moods_agree_with_common_sense():
    sunny, murky, fiery, misty = (
        named(predict_mood(palette(text)))
        for text in ("#fd4 #8df #fff", "#223 #444 #556", "#e11 #100 #f70", "#cde #eef #abc")
    )
    assert sunny["pleasure"] > 0.5 > -0.5 > murky["pleasure"]
    assert fiery["arousal"] > 0.5 > -0.5 > misty["arousal"]
    assert fiery["nervousness"] > misty["nervousness"]


def test_a_larger_share_counts_for_more():
    def arousal(red):
        return named(predict_mood((Swatch((230, 20, 30), red), Swatch((150, 150, 150), 1 - red))))

    assert arousal(0.9)["arousal"] > arousal(0.1)["arousal"]


def test_the_model_generalises_to_unseen_words():
    examples = scale_examples()
    train, test = (examples[np.flatnonzero(examples.words % 2 == half)] for half in (0, 1))
    error = np.square(fit(train).moods(test.lab, test.shares) - test.moods).mean()
    assert error < 0.8 * test.moods.var(axis=0).mean()
