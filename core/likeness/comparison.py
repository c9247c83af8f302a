"""Puts every cue's distances on one scale, by how far a library's pictures usually lie."""

from dataclasses import dataclass

import numpy as np

from core.likeness.cues import Cue, distances
from lexicon.mood import Floats

# The usual figures count as much as this many pictures of the library.
PRIOR_PICTURES = 8


@dataclass(frozen=True, eq=False)
class Comparison:
    """With the examples, by one cue."""

    examples: Floats
    usual: Floats
    """The library's mean distance from each example."""
    spread: float

    @classmethod
    def of(cls, cue: Cue, examples: Floats, library: Floats) -> "Comparison":
        gaps, count = distances(library, examples), len(library) + PRIOR_PICTURES
        usual = (gaps.sum(axis=0) + PRIOR_PICTURES * cue.usual_distance) / count
        squares = np.square(gaps - usual).sum() / len(examples)
        variance = (squares + PRIOR_PICTURES * cue.usual_spread**2) / count
        return cls(examples, usual, float(np.sqrt(variance)))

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
        return np.asarray(self.examples.mean(axis=0) / (self.usual.mean() * self.spread))

    def _standardised(self, points: Floats) -> Floats:
        return (self.usual - distances(points, self.examples)) / np.float32(self.spread)
