"""Learns what a few ratings or votes turn on, by Bayesian model averaging.

Twenty answers cannot fix 768 weights, but they can choose among a few hundred simple accounts. Each
account is a linear regression on at most two traits, plus a Gaussian process on overall likeness,
plus noise. The rule is their mean, weighted by how likely each makes the answers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from core.analysis.looks import LOOKS
from core.analysis.pictures import Pictures
from core.learning.traits import (
    SURFACE,
    TRAITS,
    along_surface,
    subject_directions,
    surface_of,
    traits_of,
)
from core.models.directions import shipped_table
from lexicon.mood import DIMENSIONS, Floats

# All of these were chosen on simulated raters and voters like those of `benchmarks.teaching`.
_LIKENESS_SHARES = (0.0, 0.5, 0.85)
"""Of what the traits leave unexplained, how much may be likeness and not noise."""
_SLOPE_VARIANCES = (0.5, 4.0)
_NO_TRAIT, _TWO_TRAITS = 0.3, 0.15
_ROUNDING = 0.02
"""The least share of the answers' variance that is noise, since they come in whole steps."""
# Likeness: the scale of each look and mood, the embedding, and its part that mood words span.
_SURFACE_SCALES = np.repeat(np.array([0.08, 0.17], np.float32), [len(LOOKS), len(DIMENSIONS)])
_EMBEDDING_SCALE, _MOOD_AXES_SCALE = 1.0, 4.3
_HINT_SPREAD = 0.06
_HINT_ODDS = 20.0
_QUESTION_NOISE = 3.0
"""Expecting noisy answers favours marked pictures, whose answers show a faint rule soonest."""
_FOCUS = 2.0
"""How far the traits that seem to matter so far steer the next question."""

Odds = Mapping[str, float]
"""How likely a taste is to turn on each trait, beforehand. Those left out have 1."""


@dataclass(frozen=True, eq=False)
class Rule:
    """Predicts answers as a linear function of a picture's surface traits and its embedding."""

    slopes: Floats
    direction: Floats
    offset: float
    evidence: float
    """The logarithm of the Bayes factor against answers given at random."""
    relevance: NDArray[np.float64]
    """For each of TRAITS, the chance that the answers turn on it."""

    @property
    def certainty(self) -> float:
        """The chance that the answers follow any rule at all, from even odds."""
        return float(0.5 + np.tanh(self.evidence / 2) / 2)

    def by_surface(self, pictures: Pictures) -> Floats:
        """The part of the prediction that needs no embedding."""
        return along_surface(pictures, self.slopes) + np.float32(self.offset)

    def predict(self, pictures: Pictures) -> Floats:
        """The answer that each picture would get."""
        return self.by_surface(pictures) + pictures.along(self.direction)


def learn_rule(pictures: Pictures, answers: Floats, odds: Odds, hint: Floats | None = None) -> Rule:
    """Fits two or more answers. A `hint` is an embedding direction that they may well follow."""
    surface, directions, priors = surface_of(pictures), subject_directions(pictures), _priors(odds)
    if not pictures.embedded:
        directions, priors = directions[:, :0], priors[: len(SURFACE)]
    elif hint is not None:
        directions = np.column_stack([directions, hint / np.float32(_HINT_SPREAD)])
        priors = np.append(priors, _HINT_ODDS)
    traits = np.hstack([surface, pictures.vectors @ directions])
    to_surface, to_embedding = _likeness_terms(pictures)
    likeness = surface @ to_surface.T + pictures.vectors @ to_embedding.T
    weights, duals, evidence, relevance = _average(traits, likeness, answers, priors)
    slopes = weights[: len(SURFACE)] + duals @ to_surface
    direction = directions @ weights[len(SURFACE) :] + duals @ to_embedding
    offset = np.mean(answers - surface @ slopes - pictures.vectors @ direction)
    relevance = np.pad(relevance, (0, len(TRAITS)))[: len(TRAITS)]
    return Rule(
        slopes.astype(np.float32), direction.astype(np.float32), float(offset), evidence, relevance
    )


def most_informative(
    candidates: Pictures, answered: Pictures, odds: Odds, rule: Rule | None = None
) -> int:
    """The row of the candidate whose answer would most reduce the doubt about all of them.

    `rule` is what the answers so far suggest.
    """
    pictures, priors, count = Pictures.joined([answered, candidates]), _priors(odds), len(answered)
    traits, (to_surface, to_embedding) = traits_of(pictures), _likeness_terms(pictures)
    likeness = surface_of(pictures) @ to_surface.T + pictures.vectors @ to_embedding.T
    focus = priors / priors.sum() + (_FOCUS * rule.relevance if rule else 0)
    kernel = 2 * (traits * focus) @ traits.T + likeness / 2
    # Measured from the mean picture, with a constant for the rater's own middle.
    kernel += 1 + kernel.mean() - kernel.mean(axis=0) - kernel.mean(axis=1, keepdims=True)
    known, across = kernel[:count, :count] + _QUESTION_NOISE * np.eye(count), kernel[:count, count:]
    doubt = kernel[count:, count:] - across.T @ np.linalg.solve(known, across)
    gains = np.square(doubt).sum(axis=0) / (doubt.diagonal() + _QUESTION_NOISE)
    return int(gains.argmax())


def _priors(odds: Odds) -> NDArray[np.float64]:
    return np.array([odds.get(name, 1) / TRAITS.count(name) for name in TRAITS])


def _likeness_terms(pictures: Pictures) -> tuple[Floats, Floats]:
    """For each picture, the weights on another's surface and embedding that give their likeness."""
    to_embedding = _EMBEDDING_SCALE**2 * pictures.vectors
    if pictures.embedded:
        axes = shipped_table().basis
        to_embedding += _MOOD_AXES_SCALE**2 * (pictures.vectors @ axes) @ axes.T
    # With no embedding, the surface alone must make up a likeness of the same size.
    scales = _SURFACE_SCALES if pictures.embedded else 2 * _SURFACE_SCALES
    return surface_of(pictures) * np.square(scales), to_embedding


def _average(
    traits: Floats, likeness: Floats, answers: Floats, priors: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64], float, NDArray[np.float64]]:
    """The traits' mean weights, the process's duals, the evidence, and each trait's relevance.

    The answers' mean and scale are integrated out. In the likeness's eigenbasis every account's
    covariance is a diagonal plus rank two, so all of them have closed forms (Woodbury).
    """
    count, width = traits.shape
    contrasts = np.linalg.qr(np.ones((count, 1)), mode="complete")[0][:, 1:]
    variances, axes = np.linalg.eigh(contrasts.T @ likeness @ contrasts)
    axes = contrasts @ axes
    # A last column of zeros stands for "no trait".
    x, y = np.pad(axes.T @ traits, ((0, 0), (0, 1))), axes.T @ answers
    first, second, prior = _accounts(priors)
    floor = _ROUNDING * (y @ y) + 1e-9

    scores, fits = [], []
    for share, slope_variance in product(_LIKENESS_SHARES, _SLOPE_VARIANCES):
        precision = 1 / (share * variances.clip(0) + 1 - share)
        gram, moments = (x.T * precision) @ x, (y * precision) @ x
        a, c = (gram.diagonal()[trait] + 1 / slope_variance for trait in (first, second))
        b, p, q = gram[first, second], moments[first], moments[second]
        determinant = a * c - b * b
        one, other = (c * p - b * q) / determinant, (a * q - b * p) / determinant
        residual = (y * precision) @ y - one * p - other * q
        volume = np.log(precision).sum() - np.log(determinant * slope_variance**2)
        scores.append(np.log(prior) + (volume - len(y) * np.log(residual + floor)) / 2)
        fits.append((share * precision, one, other))

    total = np.logaddexp.reduce(scores, axis=None)
    weights, relevance, duals = np.zeros(width + 1), np.zeros(width + 1), np.zeros(len(y))
    for chances, (gain, one, other) in zip(np.exp(np.array(scores) - total), fits, strict=True):
        part = np.bincount(first, chances * one) + np.bincount(second, chances * other)
        weights += part
        relevance += np.bincount(first, chances) + np.bincount(second, chances)
        duals += gain * (chances.sum() * y - x @ part)
    by_chance = -len(y) / 2 * np.log(y @ y + floor)
    return (
        weights[:width],
        axes @ duals,
        float(total - np.log(len(scores)) - by_chance),
        relevance[:width],
    )


def _accounts(
    priors: NDArray[np.float64],
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """Every choice of two, one or none of the traits, and its prior probability."""
    none, shares = len(priors), priors / priors.sum()
    first, second = np.triu_indices(none, 1)
    both = shares[first] * shares[second]
    return (
        np.r_[first, np.arange(none), none],
        np.r_[second, np.full(none, none), none],
        np.r_[_TWO_TRAITS * both / both.sum(), (1 - _TWO_TRAITS - _NO_TRAIT) * shares, _NO_TRAIT],
    )
