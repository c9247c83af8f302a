"""What pictures are compared by. Each cue places a picture in a Euclidean space of its own."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from core.analysis.pictures import Pictures
from core.imaging.colour import to_lab
from core.imaging.descriptors import DESCRIPTORS, Descriptors
from core.ranking.likeness.aspects import Aspect
from lexicon.mood import WEIGHTS, Floats


@dataclass(frozen=True)
class Cue:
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


MOOD = Cue("mood", Aspect.MOOD, 0.8, 0.3)
EMBEDDING = Cue("embedding", Aspect.CONTENT, 0.92, 0.08)
PALETTE = Cue("palette", Aspect.COLOUR, 0.8, 0.2)
COLOUR_LAYOUT = Cue("colour_layout", Aspect.LAYOUT, 125, 23)
COLOUR_STRUCTURE = Cue("colour_structure", Aspect.COLOUR, 135, 24)
EDGE_HISTOGRAM = Cue("edge_histogram", Aspect.TEXTURE, 90, 20)
TEXTURE = Cue("homogeneous_texture", Aspect.TEXTURE, 50, 15)
CUES = (MOOD, EMBEDDING, PALETTE, COLOUR_LAYOUT, COLOUR_STRUCTURE, EDGE_HISTOGRAM, TEXTURE)

_ANCHOR_LEVELS = (16, 90, 165, 240)
_ANCHOR_REACH = 14
# Lightness varies more within one colour scheme than hue does.
_LAB_WEIGHTS = np.array([0.7, 1, 1], np.float32)


def palette_points(pictures: Pictures) -> Floats:
    """Soft histograms of the signature colours, so that near shades count as partly the same."""
    red, green, blue = np.moveaxis(pictures.features["rgb"] >> 4, -1, 0)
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
