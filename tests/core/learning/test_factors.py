import numpy as np
import pytest

from core.learning.emotion.space import EXPLAINED, Fit, factorise


def two_traits(seed, pictures=300):
    """Three pairs follow one hidden trait, and two follow another."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(pictures, 2))
    ratings = traits @ [[1, 1, -1, 0, 0], [0, 0, 0, 1, -1]]
    return traits, 3 + ratings + 0.2 * random.normal(size=ratings.shape)


def test_hidden_traits_come_out_as_factors():
    traits, ratings = two_traits(0)
    factors = factorise(ratings)
    assert np.abs(factors.loadings).round().tolist() == [[1, 0]] * 3 + [[0, 1]] * 2
    assert factors.loadings[0, 0] * factors.loadings[2, 0] < 0
    assert abs(np.corrcoef(traits[:, 0], factors.scores[:, 0])[0, 1]) > 0.97


@pytest.mark.parametrize("seed", range(10))
def test_the_fewest_factors_that_explain_enough_are_kept(seed):
    random = np.random.default_rng(seed)
    ratings = random.normal(size=(60, 8)) @ random.normal(size=(8, 8))
    factors = factorise(ratings)
    shares = np.square(factors.loadings).sum(axis=0) / 8
    assert shares[:-1].sum() < EXPLAINED <= shares.sum() == pytest.approx(factors.explained)
    standard = (ratings - ratings.mean(axis=0)) / ratings.std(axis=0)
    residue = standard - factors.scores @ factors.loadings.T
    assert residue.var() == pytest.approx(1 - factors.explained)
    assert factors.scores.T @ factors.scores / 60 == pytest.approx(np.eye(len(shares)))


def test_a_pairs_range_does_not_matter():
    _, ratings = two_traits(1)
    stretched = factorise(ratings * [1, 10, 0.1, 3, 1] + 7)
    assert stretched.loadings == pytest.approx(factorise(ratings).loadings)


@pytest.mark.parametrize("seed", range(5))
def test_a_gap_is_filled_from_related_pairs(seed):
    _, ratings = two_traits(seed)
    gaps = np.random.default_rng(seed).random(ratings.shape) < 0.3
    factors = factorise(np.where(gaps, np.nan, ratings))
    rebuilt = factors.scores @ factors.loadings.T
    assert np.corrcoef(rebuilt[gaps], ratings[gaps])[0, 1] > 0.7


def test_pairs_rated_on_different_pictures_stay_apart():
    _, ratings = two_traits(2)
    ratings[:150, :3] = ratings[150:, 3:] = np.nan
    factors = factorise(ratings)
    assert factors.evidence[:150, 0] == pytest.approx(0)
    assert factors.evidence[150:, 0] == pytest.approx(1)


def test_trust_grows_with_fit_and_with_pictures():
    assert Fit(20, 0.3, 1).trust == Fit(500, -0.9, 1).trust == 0
    assert 0 < Fit(20, 0.7, 1).trust < Fit(200, 0.7, 1).trust < Fit(200, 1.0, 1).trust < 1
