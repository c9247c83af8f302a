"""Puts every cue's distances on one scale, by how far a library's pictures usually lie."""

from dataclasses import dataclass

import numpy as np

from core.ranking.likeness.cues import Cue, distances
from lexicon.mood import Floats

PRIOR_PICTURES = 8
"""A cue's usual figures count as much as this many pictures of the library."""
# Without it, two pictures that happen to be the same by one cue would be infinitely close.
_SOFTENING = 0.25


@dataclass(frozen=True, eq=False)
class Comparison:
    """With the examples, by one cue."""

    cue: Cue
    examples: Floats
    usual: Floats
    """The library's mean remoteness from each example."""
    spread: float

    @classmethod
    def of(cls, cue: Cue, examples: Floats, library: Floats) -> "Comparison":
        remoteness, count = _remoteness(cue, library, examples), len(library) + PRIOR_PICTURES
        usual = remoteness.sum(axis=0) / count
        squares = np.square(remoteness - usual).sum() / len(examples)
        variance = (squares + PRIOR_PICTURES * (cue.usual_spread * _slope(cue)) ** 2) / count
        return cls(cue, examples, usual, float(np.sqrt(variance)))

    def closeness(self, points: Floats) -> Floats:
        """In standard deviations nearer than usual, on the mean over the examples."""
        return np.asarray(self._standardised(points).mean(axis=1))

    @property
    def agreement(self) -> float:
        """The closeness of two or more examples to each other."""
        others = ~np.eye(len(self.examples), dtype=np.bool_)
        return float(self._standardised(self.examples)[others].mean())

    @property
    def direction(self) -> Floats:
        """About the gradient of `closeness`, if all points are of unit length."""
        rate = _slope(self.cue) / (self.cue.usual_distance * self.spread)
        return np.asarray(self.examples.mean(axis=0) * rate)

    def _standardised(self, points: Floats) -> Floats:
        return (self.usual - _remoteness(self.cue, points, self.examples)) / np.float32(self.spread)


def _remoteness(cue: Cue, points: Floats, examples: Floats) -> Floats:
    """0 at the usual distance. A logarithm, as the difference among far pictures matters little."""
    relative = distances(points, examples) / cue.usual_distance
    return np.asarray(np.log((relative + _SOFTENING) / (1 + _SOFTENING)))


def _slope(cue: Cue) -> float:
    """Of remoteness, at the usual distance."""
    return 1 / (cue.usual_distance * (1 + _SOFTENING))
