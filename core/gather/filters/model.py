"""Keeps what the picture model finds more like the text than like things in general."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PIL import Image

from core.gather.filters import Encoders, Mask
from lexicon.mood import Floats

TEMPLATES = ("a photo of {}", "a picture of {}.", "{}")
# fmt: off
THINGS = (
    "person", "face", "crowd", "animal", "bird", "plant", "food", "landscape", "water", "sky",
    "city", "building", "room", "vehicle", "tool", "household object", "texture", "sport",
    "painting", "diagram", "text", "logo", "night", "rubbish",
)
MOODS = (
    "happy", "sad", "calm", "tense", "dull", "lively", "ugly", "beautiful", "ordinary", "strange",
    "warm", "cold", "majestic", "dreamy", "lonely", "funny", "frightening", "nostalgic",
)
# fmt: on
# These were set on the 14 tuning themes of benchmarks.gathering, and checked on 13 others.
THINGS_SHARE = 0.6
THING_TO_MOOD = (-0.018, 0.005)
NEIGHBOURS_SHARE = 0.35
MAX_NEIGHBOURS = 8
CUT_OFF = 0.55
"""As a share of the mean score of the pictures that are kept."""
FLOOR_SLOPE = 0.15
VAGUE_LENGTH = 0.25


class ModelFilter:
    """Scores each picture's embedding against the text's, and keeps those that stand out."""

    sample_size = 20

    def __init__(self, text: str, encoders: Encoders) -> None:
        self._text = text
        self._encoders = encoders

    def describe(self, image: Image.Image) -> Floats:
        return self._encoders.picture(image)

    def select(self, features: Sequence[Floats], strong: Mask) -> Mask:
        """Marks the pictures above a cut between 0, where unrelated ones score, and the rest.

        Unlike a split into two groups, that keeps nearly all when nearly all are right.
        """
        direction, floor = self._standard
        pictures = np.stack(features)
        scores = _shared_with_neighbours(pictures @ direction, pictures)
        fits = scores >= np.quantile(scores, 0.85)
        for _ in range(20):
            fits = scores > max(floor, CUT_OFF * scores[fits].mean())
            if not fits.any():
                break
        return np.asarray(fits)

    @cached_property
    def _standard(self) -> tuple[Floats, float]:
        """The direction to score along, and a score too low even if all pictures are wrong."""
        text, things, moods = map(self._centre, ([self._text] * len(TEMPLATES), THINGS, MOODS))
        leaning = text @ (_unit(moods) - _unit(things))
        # A mood is best told from other moods, and shows too faintly in a picture for a floor.
        as_thing = float(np.interp(leaning, THING_TO_MOOD, (1, 0)))
        direction = text - moods - as_thing * THINGS_SHARE * (things - moods)
        # The more specific the text, the longer its direction and the higher a true match scores.
        specific = max(0, float(np.linalg.norm(direction)) - VAGUE_LENGTH)
        return direction, as_thing * FLOOR_SLOPE * specific

    def _centre(self, words: Sequence[str]) -> Floats:
        # Taking turns with the templates gives much the same mean as using all of them each time.
        texts = [TEMPLATES[n % len(TEMPLATES)].format(word) for n, word in enumerate(words)]
        return np.asarray(self._encoders.text(texts).mean(axis=0))


def _shared_with_neighbours(scores: Floats, pictures: Floats) -> Floats:
    count = min(MAX_NEIGHBOURS, len(scores) // 7)
    if count < 2:
        return scores
    centred = _unit(pictures - pictures.mean(axis=0) / 2)
    likeness = centred @ centred.T
    np.fill_diagonal(likeness, -1)
    nearest = np.argpartition(-likeness, count, axis=1)[:, :count]
    return np.asarray((1 - NEIGHBOURS_SHARE) * scores + NEIGHBOURS_SHARE * scores[nearest].mean(1))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
