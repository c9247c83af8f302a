"""An emotion space (Wang and Wang, 2004): factors of ratings, and a regression into them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import Pictures, Rows
from core.learning.emotion.svr import fit_svr
from lexicon.mood import Floats

REVISION = 1
"""Raise it when a change to the learning makes saved spaces stale."""
MIN_PICTURES = 15
MAX_PICTURES = 1000
FOLDS = 5
NEUTRAL = 3.0
"""The length of a constant axis added to every picture's position. A plain cosine ignores how
strongly a picture feels, and with one factor can only be 1 or -1."""
MIN_TRUST = 0.15

# The regression's constants were chosen on other splits of OASIS than the benchmark reports.
_PENALTY, _TUBE = 1.0, 0.1
_MOOD_WEIGHT, _COLOUR_WEIGHT = 0.2, 0.2
_STANDARD_ERRORS = 1.64  # A one-sided 95% bound.
# Three levels each of L*, a* and b* make a soft histogram of 27 bins.
_COLOUR_LEVELS = np.array([(15, 50, 85), (-35, 0, 35), (-35, 0, 35)], np.float32)
_COLOUR_REACH = 25.0
_RIDGE = 0.05

Matrix: TypeAlias = NDArray[np.float64]

EXPLAINED = 0.87
_GAP_RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class Factors:
    """The result of a principal-component factor analysis."""

    loadings: Matrix
    """The paper's A: a row for each pair and a column for each factor."""
    scores: Matrix
    """The paper's F: a row for each picture."""
    evidence: Matrix
    """For each score, from 0 to 1: how much of it rests on ratings that were given."""
    explained: float


@dataclass(frozen=True)
class Fit:
    """The cross-validated accuracy for one pair."""

    pictures: int
    r: float
    """Between ratings and predictions for pictures that were held out."""
    spread: float
    """Of those predictions."""

    @property
    def trust(self) -> float:
        """The least that `r` is likely to be on new pictures, or 0 where that is poor."""
        margin = _STANDARD_ERRORS / math.sqrt(self.pictures - 3)
        least = math.tanh(math.atanh(min(max(self.r, 0), 0.999)) - margin)
        return least if least >= MIN_TRUST else 0.0


@dataclass(frozen=True, eq=False)
class FactorRegression:
    """Predicts a picture's place among the factors from its features."""

    factors: Factors
    slopes: Floats
    offsets: Floats

    @classmethod
    def learn(cls, features: Floats, ratings: Matrix) -> "FactorRegression":
        factors = factorise(ratings)
        penalties = _PENALTY * np.maximum(factors.evidence, 1e-6)
        slopes, offsets = fit_svr(features.astype(np.float64), factors.scores, penalties, _TUBE)
        return cls(factors, slopes.astype(np.float32), offsets.astype(np.float32))

    @property
    def adjectives(self) -> Floats:
        """Each pair's loadings as a unit vector."""
        loadings = self.factors.loadings.astype(np.float32)
        return np.asarray(loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-6))

    def cosines(self, features: Floats, neutral: float = NEUTRAL) -> Floats:
        """Compares each picture's place with each pair (the paper's equation 4)."""
        places = features @ self.slopes + self.offsets
        lengths = np.sqrt(np.square(places).sum(axis=1, keepdims=True) + neutral**2)
        return np.asarray(places @ self.adjectives.T / lengths)


@dataclass(frozen=True, eq=False)
class Space:
    """A fitted regression, with its accuracy for each pair."""

    mapping: FactorRegression
    fits: dict[str, Fit]
    """By pair, in the order of the loadings."""

    def scores(self, pictures: Pictures, pair: str) -> Floats:
        """Scores pictures on a pair: high for its positive pole, with mean 0 and spread 1."""
        cosines = self.mapping.cosines(features_of(pictures))
        return cosines[:, list(self.fits).index(pair)] / np.float32(self.fits[pair].spread)

    def direction(self, sample: Pictures, pair: str) -> Floats:
        """The linear function of the embedding that follows `scores` on pictures like these."""
        vectors, scores = sample.vectors - sample.vectors.mean(axis=0), self.scores(sample, pair)
        kernel = vectors @ vectors.T + _RIDGE * np.eye(len(sample), dtype=np.float32)
        return np.asarray(np.linalg.solve(kernel, scores - scores.mean()) @ vectors, np.float32)


def learn_space(pictures: Pictures, pairs: Sequence[str], ratings: Matrix) -> Space | None:
    """Fits and cross-validates a space; None until a pair has enough varied ratings."""
    rows = _best_covered(ratings)
    columns = np.flatnonzero([_is_usable(values) for values in ratings[rows].T])
    if not len(columns):
        return None
    rows = rows[~np.isnan(ratings[np.ix_(rows, columns)]).all(axis=1)]
    pictures, ratings = pictures[rows], ratings[np.ix_(rows, columns)]
    features, folds = features_of(pictures), folds_of(pictures, FOLDS)
    predicted = np.zeros_like(ratings)
    for fold in np.unique(folds) if folds.any() else ():
        held = folds == fold
        predicted[held] = FactorRegression.learn(features[~held], ratings[~held]).cosines(
            features[held]
        )
    fits = {
        pairs[column]: _fit(ratings[:, at], predicted[:, at])
        for at, column in enumerate(columns.tolist())
    }
    return Space(FactorRegression.learn(features, ratings), fits)


def features_of(pictures: Pictures) -> Floats:
    """The regression's inputs: the embedding if any, the mood, and a colour histogram."""
    gaps = (pictures.lab[..., np.newaxis] - _COLOUR_LEVELS) / _COLOUR_REACH
    nearness = np.moveaxis(np.exp(-np.square(gaps) / 2), 2, 0)
    bins = np.einsum("pc,pcl,pca,pcb->plab", pictures.shares, *nearness)
    colours = bins.reshape(len(pictures), math.prod(bins.shape[1:]))
    weight = _COLOUR_WEIGHT if pictures.embedded else 1
    parts = [pictures.vectors, _MOOD_WEIGHT * pictures.moods, weight * colours]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _best_covered(ratings: Matrix) -> Rows:
    """Picks the rows to fit on, as time grows with their square. Rarely rated pairs keep theirs."""
    given = ~np.isnan(ratings)
    worth = given @ (1 / np.maximum(given.sum(axis=0), 1))
    return np.sort(np.argsort(-worth, kind="stable")[:MAX_PICTURES])


def _is_usable(values: Matrix) -> bool:
    given = values[~np.isnan(values)]
    return len(given) >= MIN_PICTURES and bool(np.ptp(given) > 1e-6)


def folds_of(pictures: Pictures, count: int) -> Rows:
    """Assigns folds. Near-duplicates share one, or they would give each other's ratings away."""
    groups = np.arange(len(pictures))
    for alike in pictures.near_duplicates(pictures) | np.eye(len(pictures), dtype=bool):
        if len(joined := groups[alike]) > 1:
            groups[np.isin(groups, joined)] = joined.min()
    return np.unique(groups, return_inverse=True)[1] % count


def _fit(ratings: Matrix, predicted: Matrix) -> Fit:
    given = ~np.isnan(ratings)
    spread = float(predicted[given].std())
    r = float(np.corrcoef(ratings[given], predicted[given])[0, 1]) if spread > 1e-6 else 0.0
    return Fit(int(given.sum()), r, max(spread, 1e-6))


def factorise(ratings: Matrix) -> Factors:
    """Finds the factors of ratings shaped (picture, pair), with NaN for a gap."""
    given = ~np.isnan(ratings)
    counts = np.maximum(given.sum(axis=0), 1)
    centred = np.nan_to_num(ratings - np.nansum(ratings, axis=0) / counts)
    standard = centred / np.maximum(np.sqrt(np.square(centred).sum(axis=0) / counts), 1e-6)
    # Two pairs that share few pictures count as less related, which keeps the matrix valid.
    correlations = standard.T @ standard / np.sqrt(np.outer(counts, counts))
    np.fill_diagonal(correlations, 1)
    variances, axes = np.linalg.eigh(correlations)
    shares = np.cumsum(variances[::-1]) / len(variances)
    kept = int(np.searchsorted(shares, EXPLAINED)) + 1
    spreads, axes = np.sqrt(variances[::-1][:kept]), axes[:, ::-1][:, :kept]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(kept)])
    scores = _filled(standard, given, correlations) @ axes / spreads
    return Factors(axes * spreads, scores, given @ np.square(axes), float(shares[kept - 1]))


def _filled(standard: Matrix, given: NDArray[np.bool_], correlations: Matrix) -> Matrix:
    """Fills each gap with what the picture's other ratings lead one to expect."""
    filled = standard.copy()
    for known in np.unique(given, axis=0):
        rows = (given == known).all(axis=1)
        among_known = correlations[np.ix_(known, known)] + _GAP_RIDGE * np.eye(known.sum())
        slopes = np.linalg.solve(among_known, correlations[np.ix_(known, ~known)])
        filled[np.ix_(rows, ~known)] = standard[np.ix_(rows, known)] @ slopes
    return filled
