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


class Classifier:
    """A trained model that scores each label for a message."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = {name: array for name, array in arrays.items() if name != "ngrams"}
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
        model = "alone" if encode is None else "beside"
        margins = self._arrays[f"{model}_weights"][:, columns] @ values * WEIGHT_STEP
        margins += self._arrays[f"{model}_bias"]
        if encode is not None:
            margins += self._arrays["embedding_weights"] @ encode([text])[0]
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
