"""Lets what people wrote of a picture speak for a subject that the model cannot see."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.analysis.pictures import Mask, Pictures
from core.index.facts import FactIndex
from core.index.features import View
from core.ranking.signal import Signal, SignalSource
from lexicon.mood import Floats
from lexicon.query import Query

LIFT = 5.0
"""Puts "Emma" ahead of what resembles that word by chance: about 4 among 100,000 pictures."""


class WithCaptions:
    """Raises a subject's score where a caption or keyword has its very words."""

    def __init__(self, source: SignalSource, facts: FactIndex) -> None:
        self._source = source
        self._facts = facts

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        return [self._lifted(signal, view) for signal in self._source.signals(query, view, person)]

    def _lifted(self, signal: Signal, view: View) -> Signal:
        term = signal.reason.term
        if not (view.with_facts and term and signal.reason.kind == "subject" and term.weight > 0):
            return signal
        written = self._facts.of(view).with_words(("caption", "keyword"), term.text)
        if not written.any():
            return signal
        return replace(
            signal,
            score=_plus(signal.score, written),
            rough=_plus(signal.rough, written),
            evidence=_plus(signal.evidence or signal.score, written),
        )


def _plus(
    score: Callable[[Pictures], Floats] | None, written: Mask
) -> Callable[[Pictures], Floats]:
    def lifted(pictures: Pictures) -> Floats:
        lift = np.float32(LIFT) * written[pictures.ids]
        return np.asarray(score(pictures) + lift if score else lift)

    return lifted
