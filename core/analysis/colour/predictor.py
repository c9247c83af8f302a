"""What a combination of colours feels like, by a ridge regression fitted to the colour scale.

Sixteen features describe it, none of which depends on the order of the colours: the mean,
deviation, maximum and minimum of lightness, a, b and chroma. Wang et al. (2011) use 21 features and
seven decision trees, which measure worse (benchmarks.colour_scale) and leave more ties in a
ranking. A combination's affinity to each word of the scale tells apart words with similar moods but
different colours, such as "lush" and "sweet".
"""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core.analysis.colour.relevance import word_scores
from lexicon.mood import LIMIT, Floats, Mood
from lexicon.query import Query
from lexicon.vocabulary.lexicon import Lexicon

MODEL_FILE = Path(__file__).with_name("model.npz")
COLOUR_MODEL = f"ridge-{zlib.crc32(MODEL_FILE.read_bytes()):08x}"
"""Changes with the model, so that stored moods can be refreshed."""

_BATCH = 4096
# The softmax temperature over the scale's words; chosen by eye.
_AFFINITY_WIDTH = 2.0


@dataclass(frozen=True, eq=False)
class ColourModel:
    """A ridge regression on radial basis functions, from three colours to a mood and words."""

    stretch: Floats
    """Scales each feature to the width of the radial basis functions."""
    landmarks: Floats
    """Their centres, in stretched features."""
    to_mood: Floats
    """Shaped (landmark, dimension)."""
    to_words: Floats
    """Shaped (landmark, word of the scale)."""

    def moods(self, lab: Floats, shares: Floats) -> Mood:
        moods = basis(weighted_features(lab, shares) * self.stretch, self.landmarks) @ self.to_mood
        return np.asarray(np.clip(moods, -LIMIT, LIMIT))


def basis(points: Floats, landmarks: Floats) -> Floats:
    """The Gaussian of each point's distance from each landmark."""
    exponents = points @ (2 * landmarks.T)
    exponents -= np.square(points).sum(axis=1, keepdims=True)
    exponents -= np.square(landmarks).sum(axis=1)
    return np.asarray(np.exp(exponents, out=exponents))


@cache
def shipped_model() -> ColourModel:
    with np.load(MODEL_FILE) as arrays:
        return ColourModel(**arrays)


def word_affinity(query: Query, lexicon: Lexicon, lab: Floats) -> Floats:
    """How much each of (n, 3, 3) CIELAB combinations is like the scale's own for these words.

    0 for one that suits them no better than other words, and about 1 for the most telling.
    """
    affinity = np.zeros(len(lab), dtype=np.float32)
    scores = word_scores(query, lexicon)
    if not len(scores):
        return affinity
    odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / _AFFINITY_WIDTH)
    wanted = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    model = shipped_model()
    direction = model.to_words @ (wanted - wanted.mean())
    direction /= np.abs(basis(model.landmarks, model.landmarks) @ direction).max()
    for start in range(0, len(lab), _BATCH):
        batch = lab[start : start + _BATCH]
        features = weighted_features(batch, np.ones(batch.shape[:2], dtype=np.float32))
        affinity[start : start + _BATCH] = (
            basis(features * model.stretch, model.landmarks) @ direction
        )
    return affinity


def weighted_features(lab: Floats, shares: Floats) -> Floats:
    """The paper's summaries with chroma as a fourth channel, and with colours counted by share."""
    # With the combinations last, each reduction is over long rows, which is several times quicker.
    lightness, a, b = np.ascontiguousarray(lab.T)
    channels = np.stack([lightness, a, b, np.sqrt(a * a + b * b)], axis=1)
    weights = np.ascontiguousarray(shares.T)[:, None]
    weights = weights / weights.sum(axis=0)
    mean = (channels * weights).sum(axis=0)
    deviation = np.sqrt((np.square(channels - mean) * weights).sum(axis=0))
    return np.vstack([mean, deviation, channels.max(axis=0), channels.min(axis=0)]).T
