"""The metrics that pictures are compared by, their common scale, and how much each counts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from core.analysis.pictures import COLOUR_LEVELS, Pictures
from core.imaging.colour import to_lab
from core.imaging.descriptors import DESCRIPTORS, Descriptors
from core.ranking.likeness.aspects import Aspect
from lexicon.mood import WEIGHTS, Floats


@dataclass(frozen=True)
class Metric:
    """Places pictures in a Euclidean space of its own."""

    name: str
    aspect: Aspect
    usual_distance: float
    usual_spread: float
    """How far unrelated photos lie from each other, for a library too small to tell."""

    @property
    def is_descriptor(self) -> bool:
        return self.name in (DESCRIPTORS.names or ())

    def points(self, pictures: Pictures, descriptors: Descriptors) -> Floats:
        if self.is_descriptor:
            return np.asarray(descriptors[self.name], np.float32)
        if self is EMBEDDING:
            return pictures.vectors
        if self is MOOD:
            return pictures.moods * np.sqrt(WEIGHTS)
        return palette_points(pictures)


MOOD = Metric("mood", Aspect.MOOD, 0.8, 0.3)
EMBEDDING = Metric("embedding", Aspect.CONTENT, 0.92, 0.08)
PALETTE = Metric("palette", Aspect.COLOUR, 0.8, 0.2)
COLOUR_LAYOUT = Metric("colour_layout", Aspect.LAYOUT, 125, 23)
COLOUR_STRUCTURE = Metric("colour_structure", Aspect.COLOUR, 135, 24)
EDGE_HISTOGRAM = Metric("edge_histogram", Aspect.TEXTURE, 90, 20)
TEXTURE = Metric("homogeneous_texture", Aspect.TEXTURE, 50, 15)
METRICS = (MOOD, EMBEDDING, PALETTE, COLOUR_LAYOUT, COLOUR_STRUCTURE, EDGE_HISTOGRAM, TEXTURE)

_ANCHOR_LEVELS = (16, 90, 165, 240)
_ANCHOR_REACH = 14
# Lightness varies more within one colour scheme than hue does.
_LAB_WEIGHTS = np.array([0.7, 1, 1], np.float32)

Weights: TypeAlias = Mapping[Metric, float]

# The weights and constants below were chosen on half of the groups of `benchmarks.likeness`.
ONE_EXAMPLE: Weights = {MOOD: 0.25, EMBEDDING: 0.6, PALETTE: 0.15}
BY_ASPECT: Mapping[Aspect, Weights] = {
    Aspect.MOOD: {MOOD: 0.5, EMBEDDING: 0.5},
    Aspect.COLOUR: {PALETTE: 0.5, COLOUR_STRUCTURE: 0.5},
    Aspect.LAYOUT: {COLOUR_LAYOUT: 0.65, EDGE_HISTOGRAM: 0.35},
    Aspect.TEXTURE: {TEXTURE: 0.65, EDGE_HISTOGRAM: 0.25, EMBEDDING: 0.1},
    Aspect.CONTENT: {EMBEDDING: 1.0},
}

SHARPNESS = 3.0
# People often mean the subject, while a few pictures often share a layout by chance.
_BIAS = {EMBEDDING: 0.4, COLOUR_LAYOUT: -0.4}
_NEGLIGIBLE = 0.05
_WORTH_NAMING = 0.5

PRIOR_PICTURES = 8
"""A metric's usual figures count as much as this many pictures of the library."""
# Without it, two pictures that happen to be the same by one metric would be infinitely close.
_SOFTENING = 0.25


@dataclass(frozen=True, eq=False)
class Comparison:
    """Distances from the examples by one metric, scaled by how far the library usually lies."""

    metric: Metric
    examples: Floats
    usual: Floats
    """The library's mean log distance from each example."""
    spread: float

    @classmethod
    def of(cls, metric: Metric, examples: Floats, library: Floats) -> "Comparison":
        gaps = _log_distance(metric, distances(library, examples))
        count = len(library) + PRIOR_PICTURES
        usual = gaps.sum(axis=0) / count
        squares = np.square(gaps - usual).sum() / len(examples)
        variance = (squares + PRIOR_PICTURES * (metric.usual_spread * _slope(metric)) ** 2) / count
        return cls(metric, examples, usual, float(np.sqrt(variance)))

    def closeness(self, points: Floats) -> Floats:
        """How many standard deviations nearer than usual each point is to the examples."""
        return np.asarray(self._standardised(distances(points, self.examples)).mean(axis=1))

    def estimated_closeness(self, pictures: Pictures) -> Floats:
        """The same of embeddings, from dot products alone, since all are about of unit length."""
        cosines = np.stack([pictures.along(example) for example in self.examples], axis=1)
        return np.asarray(self._standardised(np.sqrt((2 - 2 * cosines).clip(0))).mean(axis=1))

    @property
    def agreement(self) -> float:
        """The closeness of two or more examples to each other."""
        others = ~np.eye(len(self.examples), dtype=np.bool_)
        return float(self._standardised(distances(self.examples, self.examples))[others].mean())

    @property
    def direction(self) -> Floats:
        """About the gradient of `closeness`, if all points are of unit length."""
        rate = _slope(self.metric) / (self.metric.usual_distance * self.spread)
        return np.asarray(self.examples.mean(axis=0) * rate)

    def _standardised(self, gaps: Floats) -> Floats:
        return (self.usual - _log_distance(self.metric, gaps)) / np.float32(self.spread)


def _log_distance(metric: Metric, gaps: Floats) -> Floats:
    """Log distances, 0 at the usual one: differences among far pictures matter little."""
    relative = gaps / metric.usual_distance
    return np.asarray(np.log((relative + _SOFTENING) / (1 + _SOFTENING)))


def _slope(metric: Metric) -> float:
    """The derivative of the log distance at the usual distance."""
    return 1 / (metric.usual_distance * (1 + _SOFTENING))


def adaptive_weights(agreements: Mapping[Metric, float]) -> Weights:
    """Weighs each metric by how well the examples agree on it.

    Zhong et al. (2007) found that no fixed weights suit all queries.
    """
    biased = {metric: value + _BIAS.get(metric, 0) for metric, value in agreements.items()}
    best = max(biased.values())
    weights = {each: float(np.exp(SHARPNESS * (value - best))) for each, value in biased.items()}
    return {metric: weight for metric, weight in weights.items() if weight >= _NEGLIGIBLE}


def leading_aspects(weights: Weights) -> tuple[Aspect, ...]:
    """The one or two aspects that hold most of the weight."""
    totals: Counter[Aspect] = Counter()
    for metric, weight in weights.items():
        totals[metric.aspect] += round(100 * weight)
    leaders = totals.most_common(2)
    return tuple(aspect for aspect, total in leaders if total >= _WORTH_NAMING * leaders[0][1])


def palette_points(pictures: Pictures) -> Floats:
    """Soft histograms of the signature colours, so that near shades count as partly the same."""
    levels = np.unravel_index(pictures.cells, (COLOUR_LEVELS,) * 3)
    red, green, blue = (level * 16 // COLOUR_LEVELS for level in levels)
    memberships = _memberships()[red, green, blue]
    return np.asarray(np.sqrt(pictures.shares[:, np.newaxis] @ memberships)[:, 0])


def distances(points: Floats, targets: Floats) -> Floats:
    """Shaped (point, target)."""
    lengths = np.einsum("ij,ij->i", points, points)[:, np.newaxis]
    squared = lengths + np.square(targets).sum(axis=1) - 2 * (points @ targets.T)
    return np.asarray(np.sqrt(squared.clip(0)))


@cache
def _memberships() -> Floats:
    """How much each colour of four bits a channel belongs to each anchor."""
    grid = np.indices((16, 16, 16)).reshape(3, -1).T * 17
    anchors = np.array(_ANCHOR_LEVELS)[np.indices((len(_ANCHOR_LEVELS),) * 3).reshape(3, -1).T]
    gaps = distances(to_lab(grid) * _LAB_WEIGHTS, to_lab(anchors) * _LAB_WEIGHTS)
    nearness = np.exp(-0.5 * np.square(gaps / _ANCHOR_REACH).clip(max=60))
    return np.asarray(nearness / nearness.sum(axis=1, keepdims=True)).reshape(16, 16, 16, -1)
