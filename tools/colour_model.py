"""Fits the colour model to the colour scale again: `python -m tools.colour_model`."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from core.analysis.colour.features import triples, weighted_features
from core.analysis.colour.predictor import MODEL_FILE, ColourModel, basis
from core.analysis.colour.scale import scale
from lexicon.mood import Floats, Mood
from lexicon.vocabulary import Lexicon

LANDMARKS = 100
GAMMA = 0.02
RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class Examples:
    lab: Floats
    shares: Floats
    moods: Mood
    words: NDArray[np.intp]
    """Each combination's word, numbered from 0."""

    def __getitem__(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(self.lab[rows], self.shares[rows], self.moods[rows], self.words[rows])


def scale_examples() -> Examples:
    lexicon = Lexicon.built_in()
    words = np.repeat(np.arange(len(scale())), [len(palettes) for palettes in scale().values()])
    lab, shares = triples([palette for palettes in scale().values() for palette in palettes])
    moods = lexicon.moods[[lexicon.row(word) for word in scale()]]
    return Examples(lab, shares, moods[words], words)


def fit(examples: Examples) -> ColourModel:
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
