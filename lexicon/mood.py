"""The seven-dimensional modality space of Wang et al. (2011)."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Mood: TypeAlias = Floats
"""One value in -LIMIT..LIMIT per dimension, along the last axis."""

DIMENSIONS = (
    "attention",
    "pleasure",
    "arousal",
    "nervousness",
    "certainty",
    "dominance",
    "determination",
)
PLEASURE, AROUSAL = DIMENSIONS.index("pleasure"), DIMENSIONS.index("arousal")
LIMIT = 2
# The paper's annotation frequencies, normalised.
WEIGHTS = np.array([0.137, 0.175, 0.203, 0.162, 0.095, 0.153, 0.075], dtype=np.float32)


def similarity(moods: Mood, target: Mood) -> Floats:
    """Returns 1 for equal moods, falling to 0.2 for opposite corners of the space."""
    closeness: Floats = 1 / (1 + np.sqrt(np.square(moods - target) @ WEIGHTS))
    return closeness


def agreement(first: Mood, second: Mood) -> float:
    """Returns the weighted cosine of two moods: 1 if alike, -1 if opposed."""
    lengths = np.sqrt((first**2 @ WEIGHTS) * (second**2 @ WEIGHTS))
    return float((first * second) @ WEIGHTS / max(lengths, 1e-6))


def named(mood: Mood) -> dict[str, float]:
    """Returns a mood's rounded values by dimension."""
    return {
        name: round(float(value), 2) + 0.0 for name, value in zip(DIMENSIONS, mood, strict=True)
    }
