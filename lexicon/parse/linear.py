"""The small linear models that read prose, and the text features that they share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexicon.mood import Floats
from lexicon.script import HAN, normalise
from lexicon.vocabulary.glossary import TABLES

Features: TypeAlias = Mapping[str, float]

MODELS_FILE = TABLES / "prose.npz"
_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:'[a-z]+)?|[!?:]")
_LETTERS = 4


class FeatureNames:
    """Numbers a model's features. It keeps only their 64-bit hashes, a tenth of a dict's memory."""

    def __init__(self, names: Iterable[str]) -> None:
        hashes = _hashed(names)
        self._places = np.argsort(hashes).astype(np.int32)
        self._hashes = hashes[self._places]

    def find(self, names: Iterable[str]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The numbers of the names that are known, and which ones those are."""
        hashes = _hashed(names)
        nearest = np.searchsorted(self._hashes[:-1], hashes)
        known = self._hashes[nearest] == hashes
        return self._places[nearest[known]], known


def _hashed(names: Iterable[str]) -> NDArray[np.int64]:
    """Hashes the UTF-8. As strings, "be" and 敢 have the same bytes, and so one hash."""
    return np.fromiter((hash(name.encode(errors="surrogatepass")) for name in names), np.int64)


@dataclass(frozen=True, eq=False)
class LinearModel:
    """Weights for named features and, optionally, for an embedding. See tools/prose.py."""

    outputs: list[str]
    rows: FeatureNames
    levels: NDArray[np.int8]
    """The weights as multiples of each feature's step, shaped (feature, output)."""
    steps: Floats
    embedding: Floats
    """Shaped (component, output); empty in a model for the colour engine."""
    intercept: Floats

    def __call__(self, features: Features, vector: Floats | None = None) -> Floats:
        rows, known = self.rows.find(features)
        values = np.fromiter(features.values(), np.float32)[known]
        scores = values @ (self.levels[rows] * self.steps[rows]) + self.intercept
        return np.asarray(scores if vector is None else scores + vector @ self.embedding)


@cache
def shipped(name: str) -> LinearModel:
    """Loads one of the packaged models."""
    with np.load(MODELS_FILE) as file:
        outputs, features = (
            file[f"{name}.{part}"].tobytes().decode().split("\n")
            for part in ("outputs", "features")
        )
        return LinearModel(
            outputs,
            FeatureNames(features),
            file[f"{name}.levels"],
            file[f"{name}.steps"],
            file[f"{name}.embedding"].astype(np.float32),
            file[f"{name}.intercept"],
        )


def units(text: str) -> list[str]:
    """Splits a text into English words and Chinese characters."""
    return _UNIT.findall(normalise(text))


def ngrams(text: str) -> dict[str, float]:
    """Returns a text's units, their pairs and the runs of letters in its words, at unit length."""
    words = units(text)
    found = dict.fromkeys(words, 1.0)
    found |= dict.fromkeys((f"{a} {b}" for a, b in pairwise(["^", *words, "$"])), 0.7)
    for word in (f"<{word}>" for word in words if len(word) >= _LETTERS):
        runs = (f"~{word[at : at + _LETTERS]}" for at in range(len(word) - _LETTERS + 1))
        found |= dict.fromkeys(runs, 0.4)
    length = sum(value**2 for value in found.values()) ** 0.5
    return {name: value / length for name, value in found.items()}


def softmax(scores: Floats) -> Floats:
    """Turns log-odds into probabilities."""
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
