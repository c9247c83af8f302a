"""Fits the colour model to the colour scale again: `python -m tools.colour_model`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis.colour.predictor import MODEL_FILE, ColourModel, basis, weighted_features
from core.analysis.colour.scale import scale
from core.imaging.colour import to_lab
from core.imaging.palette import SIGNATURE_COLOURS, Palette
from lexicon.mood import Floats, Mood
from lexicon.vocabulary.lexicon import Lexicon

LANDMARKS = 100
GAMMA = 0.02
RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    lab: Floats
    shares: Floats
    moods: Mood
    words: NDArray[np.intp]
    """Each combination's word, numbered from 0."""

    def __getitem__(self, rows: NDArray[np.intp]) -> "TrainingSet":
        return TrainingSet(self.lab[rows], self.shares[rows], self.moods[rows], self.words[rows])


def triples(palettes: Sequence[Palette]) -> tuple[Floats, Floats]:
    """The three largest colours in CIELAB, (n, 3, 3), and their shares, (n, 3).

    A shorter palette is padded with its largest colour, at no share.
    """
    rgb, shares = [], []
    for palette in palettes:
        largest = sorted(palette, key=lambda swatch: (-swatch.share, swatch.rgb))
        largest = largest[:SIGNATURE_COLOURS]
        missing = SIGNATURE_COLOURS - len(largest)
        rgb.append([swatch.rgb for swatch in largest] + [largest[0].rgb] * missing)
        shares.append([swatch.share for swatch in largest] + [0.0] * missing)
    return (
        to_lab(np.reshape(rgb, (-1, SIGNATURE_COLOURS, 3))),
        np.array(shares, dtype=np.float32).reshape(-1, SIGNATURE_COLOURS),
    )


def scale_examples() -> TrainingSet:
    lexicon = Lexicon.built_in()
    words = np.repeat(np.arange(len(scale())), [len(palettes) for palettes in scale().values()])
    lab, shares = triples([palette for palettes in scale().values() for palette in palettes])
    moods = lexicon.moods[[lexicon.row(word) for word in scale()]]
    return TrainingSet(lab, shares, moods[words], words)


def fit(examples: TrainingSet) -> ColourModel:
    features = weighted_features(examples.lab, examples.shares).astype(np.float64)
    stretch = np.sqrt(GAMMA) / features.std(axis=0)
    points = features * stretch
    landmarks = points[np.linspace(0, len(points) - 1, LANDMARKS).astype(int)]
    inputs = basis(points, landmarks)
    solver = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(LANDMARKS), inputs.T)
    is_word = np.eye(examples.words.max() + 1)[examples.words]
    arrays = stretch, landmarks, solver @ examples.moods, solver @ is_word
    return ColourModel(*(array.astype(np.float32) for array in arrays))


if __name__ == "__main__":
    np.savez(MODEL_FILE, **asdict(fit(scale_examples())))
    print(f"Wrote {MODEL_FILE}")
