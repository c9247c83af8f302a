"""A picture's own mood."""

import zlib
from functools import cache

import numpy as np

from core.analysis.colour.predictor import COLOUR_MODEL, shipped_model
from core.analysis.pictures import Pictures
from core.models.anchors import ANCHORS_FILE, shipped_anchors
from core.models.directions import TABLE_FILE, shipped_table
from lexicon.mood import AROUSAL, DIMENSIONS, LIMIT, PLEASURE, Floats, Mood

# Raise it when a change here changes the values: stored ones are then refreshed.
REVISION = 2
NEUTRAL = 0.35
"""A value nearer to 0 leans to neither pole; chosen by eye."""
# The blend of moods was chosen on the rated sets (benchmarks.ranking).
_TEMPERATURE = 0.04
# A mean over many words is timid.
_STRETCH = 1.8
# The same for the captioned scenes, and their share of pleasure and of arousal. Scenes alone do
# best on OASIS, but worse than words on the other rated sets.
_SCENE_TEMPERATURE = 0.025
_SCENE_STRETCH = 1.7
_SCENE_SHARES = np.array([0.35, 0.6], np.float32)
_ATTENTION = DIMENSIONS.index("attention")


@cache
def profiler() -> str:
    """Names all that stored moods depend on."""
    tables = zlib.crc32(ANCHORS_FILE.read_bytes(), zlib.crc32(TABLE_FILE.read_bytes()))
    return f"{REVISION}/{COLOUR_MODEL}/{tables:08x}"


def fill_in_moods(pictures: Pictures) -> None:
    """Predicts the pictures' moods and writes them into their features.

    With an embedding, the mood is the mean of all words' moods, by how well each fits. Pleasure
    and arousal also follow the scenes that the picture resembles: a snake stirs people by what it
    is, and no mood word says so.
    """
    features = pictures.features
    features["colour_mood"] = shipped_model().moods(pictures.lab, pictures.shares)
    if pictures.embedded:
        fits = pictures.vectors @ shipped_table().own.T
        anchors, evoked = shipped_anchors(), _evoked_moods()
        usual = evoked.mean(axis=0)
        moods = usual + _STRETCH * (_softmax_mean(fits / _TEMPERATURE, evoked) - usual)
        scenes = pictures.vectors @ anchors.captions.T / _SCENE_TEMPERATURE
        by_scene, both = _SCENE_STRETCH * _softmax_mean(scenes, anchors.evoked), [PLEASURE, AROUSAL]
        moods[:, both] += _SCENE_SHARES * (by_scene - moods[:, both])
        features["mood"] = moods.clip(-LIMIT, LIMIT)
        features["moodiness"] = fits.std(axis=1)


def _softmax_mean(logits: Floats, values: Floats) -> Floats:
    weights = np.exp(logits)
    return np.asarray(weights @ values / weights.sum(axis=1, keepdims=True))


@cache
def _evoked_moods() -> Mood:
    """The words' moods, adjusted to what a picture of each evokes.

    A picture stirs its viewer by being active, but also by being striking or deeply felt.
    """
    moods = shipped_table().moods.copy()
    extra = moods[:, _ATTENTION] + 2 * np.linalg.norm(moods, axis=1)
    moods[:, AROUSAL] = 0.55 * (moods[:, AROUSAL] + extra - extra.mean())
    return moods
