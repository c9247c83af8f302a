"""Rebuilds core/models/anchors.npz, after a change to captions.csv or the prompts.

python -m tools.anchors

captions.csv is model-labelled: scenes, with the pleasure and arousal that a picture of each evokes.
"""

import zlib
from pathlib import Path

import numpy as np

from core.models.anchors import ANCHORS_FILE, SUBJECTS
from core.models.encoders import TextEncoder
from core.models.store import ModelStore
from lexicon.spreadsheet import read_rows

COLUMNS = ("caption", "pleasure", "arousal")
PLACES = (
    "mountains,a lake,the sea,a beach,a forest,a meadow,hills,a desert,a river,a city,"
    "a village street,a building,a garden,a tree,the sky,a field,a harbour,a bridge,cliffs"
)
CONDITIONS = "on a sunny day,at sunset,in fog,at night,in winter,in autumn,under clouds"
THINGS = (
    "a flower,leaves,grass,a blossom,an insect,a bird,a cat,a dog,a wild animal,fruit,a meal,"
    "a wall,stones,water drops,a woman,a man,a child,people,a room,a machine,coloured shapes,"
    "a gradient,lights,a staircase,mushrooms"
)
ORDINARY = (
    *(f"{place} {when}" for place in PLACES.split(",") for when in CONDITIONS.split(",")),
    *(f"a {kind} of {thing}" for thing in THINGS.split(",") for kind in ("photo", "close-up")),
    *(f"a painting of {thing}" for thing in f"{PLACES},{THINGS}".split(",")),
)


def captions() -> list[list[str]]:
    """The rows of captions.csv."""
    rows = read_rows(Path(__file__).with_name("captions.csv"), COLUMNS)
    return [[row[column] for column in COLUMNS] for row in rows]


def fingerprint() -> int:
    """Changes with any of the texts or values."""
    return zlib.crc32(repr((captions(), SUBJECTS, ORDINARY)).encode())


def main() -> None:
    encode, rows = TextEncoder(ModelStore()), captions()
    subjects = np.array([encode(prompts).mean(axis=0) for prompts in SUBJECTS.values()])
    np.savez(
        ANCHORS_FILE,
        captions=encode([row[0] for row in rows]).astype(np.float16),
        evoked=np.array([row[1:] for row in rows], np.float32),
        subjects=(subjects - subjects.mean(axis=0)).astype(np.float16),
        ordinary=encode(ORDINARY).mean(axis=0),
        fingerprint=fingerprint(),
    )


if __name__ == "__main__":
    main()
