"""Embedded captions and subjects, shipped so that using them needs no text model."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core.models.directions import unit
from lexicon.mood import Floats

ANCHORS_FILE = Path(__file__).with_name("anchors.npz")
SUBJECTS = {
    "people": ("a person", "a woman", "a man", "a child", "a group of people"),
    "buildings": ("a building", "a house", "architecture", "a city street"),
    "animals": ("an animal", "a dog", "a cat", "a bird", "wildlife"),
    "water": ("water", "a lake", "the sea", "a river"),
    "faces": ("a portrait", "a close-up of a face"),
    "trees": ("trees", "a forest"),
    "plants": ("flowers", "a plant", "leaves"),
    "mountains": ("mountains", "hills", "rocks"),
    "sky": ("the sky", "clouds"),
    "landscapes": ("a landscape", "scenery", "a wide view of nature"),
    "objects": ("an object", "a still life", "a product photo"),
    "food": ("food", "a meal", "a drink"),
    "vehicles": ("a car", "a boat", "a train"),
    "interiors": ("a room", "an interior"),
    "night": ("night", "lights in the dark"),
    "snow": ("snow", "winter"),
    "sunsets": ("a sunset", "dawn"),
    "paintings": ("a painting", "a drawing", "an illustration"),
    "patterns": ("an abstract pattern", "a texture"),
    "closeups": ("a macro photo", "a close-up"),
    "lettering": ("text", "a sign", "a poster"),
}
"""The broad subjects that someone's taste may turn on, each with its prompts."""


@dataclass(frozen=True, eq=False)
class Anchors:
    """Directions among picture embeddings. `python -m tools.anchors` rebuilds them."""

    captions: Floats
    """A row for each scene of tools/captions.csv."""
    evoked: Floats
    """The pleasure and arousal that a picture of each scene evokes."""
    subjects: Floats
    """A row for each of SUBJECTS, as against the others."""
    ordinary: Floats
    """The mean of many everyday scenes."""


@cache
def shipped_anchors() -> Anchors:
    """Loads the anchors."""
    with np.load(ANCHORS_FILE) as stored:
        captions, subjects = (unit(stored[n].astype(np.float32)) for n in ("captions", "subjects"))
        return Anchors(captions, stored["evoked"], subjects, stored["ordinary"])
