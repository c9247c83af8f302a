"""The fitted linear model: how likely each kind of wording is for a message."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.conversation.intents.features import Vectoriser, excerpt
from lexicon.unknown.meanings import Encode

MODEL = Path(__file__).with_name("model.npz")
WEIGHT_STEP = 1 / 24
"""N-gram weights are stored as whole multiples of this, in a byte each."""
SHARPNESS = 6.0
"""Turns margins into probabilities; of 3, 4.5 and 6, the least log loss on held-out messages."""


class _SparseWeights:
    """Keeps only the weights that are not 0, which are one in sixteen."""

    def __init__(self, weights: NDArray[np.int8]) -> None:
        columns, kinds = np.nonzero(weights.T)
        self._values, self._kinds = weights[kinds, columns], kinds.astype(np.uint8)
        self._starts = np.searchsorted(columns, range(weights.shape[1] + 1)).astype(np.int32)
        self._count = len(weights)

    def of(self, columns: NDArray[np.intp]) -> NDArray[np.int8]:
        """The weights of some n-grams, shaped (n-gram, kind)."""
        rows = np.zeros((len(columns), self._count), np.int8)
        for row, start, end in zip(
            rows, self._starts[columns], self._starts[columns + 1], strict=True
        ):
            row[self._kinds[start:end]] = self._values[start:end]
        return rows


class Classifier:
    """A trained model that scores each label for a message."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._embedding_weights = arrays["embedding_weights"]
        self._models = {
            name: (_SparseWeights(arrays[f"{name}_weights"]), arrays[f"{name}_bias"])
            for name in ("alone", "beside")
            if f"{name}_weights" in arrays
        }
        self.kinds = unpack(arrays["kinds"])
        self._vectorise = Vectoriser(
            unpack(arrays["ngrams"]),
            arrays["uses"].tolist(),
            int(arrays["messages"]),
            unpack(arrays["common"]),
        )

    def __call__(self, text: str, encode: Encode | None) -> dict[str, float]:
        """The probability of each kind. Without an encoder, n-grams alone decide."""
        text = excerpt(text)
        columns, values = self._vectorise(text)
        weights, bias = self._models["alone" if encode is None else "beside"]
        margins = values @ weights.of(columns) * WEIGHT_STEP + bias
        if encode is not None:
            margins += self._embedding_weights @ encode([text])[0]
        odds = np.exp(SHARPNESS * (margins - margins.max()))
        return dict(zip(self.kinds, (odds / odds.sum()).tolist(), strict=True))


@cache
def shipped(*, with_encoder: bool) -> Classifier:
    """Loads the weights for one engine."""
    unused = "alone_" if with_encoder else "beside_"
    with np.load(MODEL, allow_pickle=False) as arrays:
        return Classifier({name: arrays[name] for name in arrays if not name.startswith(unused)})


def unpack(lines: NDArray[np.uint8]) -> list[str]:
    return lines.tobytes().decode().split("\n")
