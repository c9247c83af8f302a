"""A message as a sparse vector of n-grams."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bot.conversation.intents.cues import cues
from bot.conversation.intents.pointing import masked
from lexicon.mood import Floats
from lexicon.parse.linear import FeatureNames
from lexicon.script import normalise

HEAD, TAIL = 140, 60
"""Characters read at each end of a long message, which is where a brief says what to do."""
SCALES = {"pair": 1.0, "word": 0.7, "letters": 0.6, "frame": 0.5, "cue": 0.4}
"""The length of each family's part of the vector; chosen on held-out messages."""
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_TOKEN = re.compile(r"[a-z]+|0+|[^\s.!'。~]")


def excerpt(text: str) -> str:
    """The normalised text that the classifier reads."""
    text = text.strip()
    if len(text) > HEAD + TAIL:
        text = f"{text[:HEAD]} {text[-TAIL:]}"
    return " ".join(normalise(text).split())


def tokens(text: str) -> list[str]:
    """Of an excerpt: English words, Chinese characters, numbers and signs."""
    return _TOKEN.findall(_DRAWN_OUT.sub(r"\1", masked(text).replace("'", "")))


def ngrams(text: str, common: Collection[str]) -> dict[str, list[str]]:
    """The n-grams of an excerpt, by family.

    A frame has a blank for each run of words that are not `common` in follow-ups. It lets
    "show me _" stand for subjects that no training message names. Every message has the cue
    "any", so that a lone cue does not take its family's whole length.
    """
    words = tokens(text)
    blanked = [word if word in common else "_" for word in words]
    frame = [word for word, _ in groupby(blanked)]
    blanks = round(4 * blanked.count("_") / max(len(words), 1))
    families = {
        "pair": _runs(words, 2),
        "word": words,
        "letters": [
            f"<{word}>"[start : start + size]
            for word in words
            if len(word) > 1
            for size in (2, 3, 4)
            for start in range(len(word) + 3 - size)
        ],
        "frame": [
            *(run for size in (2, 3) for run in _runs(frame, size) if "_" in run),
            f"blanks {blanks}",
            f"length {len(words).bit_length()}",
        ],
        "cue": [*cues(text), "any"],
    }
    return {
        family: [f"{family}:{gram}" for gram in dict.fromkeys(grams)]
        for family, grams in families.items()
    }


class Vectoriser:
    """Weighs n-grams by inverse document frequency."""

    def __init__(
        self, names: Sequence[str], uses: Iterable[int], messages: int, common: Iterable[str]
    ) -> None:
        self._columns = FeatureNames(names)
        self._rarity = 1 + np.log(messages / (1 + np.fromiter(uses, np.float64)))
        self._unseen = 1 + math.log(messages)
        self._common = frozenset(common)

    def __call__(self, text: str) -> tuple[NDArray[np.intp], Floats]:
        """The columns and values of an excerpt."""
        columns: list[int] = []
        values: list[float] = []
        for family, grams in ngrams(text, self._common).items():
            known = self._columns.find(grams)[0].tolist()
            rarities = self._rarity[known].tolist()
            # Unseen n-grams count towards the length, or one known word would speak for them all.
            length = math.hypot(*rarities, self._unseen * math.sqrt(len(grams) - len(known)))
            columns += known
            values += [SCALES[family] * rarity / length for rarity in rarities]
        return np.array(columns, np.intp), np.array(values, np.float32)


def _runs(words: Sequence[str], size: int) -> list[str]:
    edged = ["^", *words, "$"]
    return [" ".join(edged[start : start + size]) for start in range(len(edged) - size + 1)]
