"""The emotion spaces of everyone's ratings (the common one) and of each person's, in a search."""

import logging
import os
import threading
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

import numpy as np
from cachetools import FIFOCache

from core.analysis.pictures import Pictures
from core.index.features import FeatureIndex, View
from core.learning.emotion.adjectives import is_among
from core.learning.emotion.pairs import Pair
from core.learning.emotion.ratings import Ratings
from core.learning.emotion.space import (
    MIN_PICTURES,
    REVISION,
    FactorRegression,
    Factors,
    Fit,
    Space,
    features_of,
    learn_space,
)
from core.learning.words import Words
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats
from lexicon.query import Query, Term

# `benchmarks.emotion_space` measures the fit from this many; the weights were chosen by eye.
MIN_PERSONAL_PICTURES = 20
FULL_WEIGHT = 4.0
"""That of a perfect fit, where the lexicon's own idea of the word has about 1."""
WEIGHT_BESIDE_OTHER_WORDS = 0.8
"""Any more, and "elegant dogs" would find whatever is most elegant."""
_CACHED_SPACES = 64
_DIRECTION_SAMPLE = 300

logger = logging.getLogger(__name__)

SPACE_FILE = "emotion-space.npz"


@dataclass(frozen=True)
class PairReport:
    """How well one pair's ratings are predicted, and whether searches use them."""

    pair: Pair
    pictures: int
    state: Literal["used", "poor", "too_few", "no_spread"]
    r: float | None = None
    loadings: tuple[float, ...] = ()


@dataclass(frozen=True)
class FitReport:
    """A summary of one fitted space."""

    factors: int
    explained: float
    pairs: list[PairReport]


@dataclass(frozen=True)
class _Fitted:
    version: object
    inputs: str
    space: Space | None


class RatingModels:
    """The signal source for ratings. It keeps the common space and the personal ones fitted."""

    def __init__(self, ratings: Ratings, index: FeatureIndex, words: Words) -> None:
        self._ratings = ratings
        self._index = index
        self._words = words
        self._lock = threading.Lock()
        self._fitted: FIFOCache[int | None, _Fitted] = FIFOCache(_CACHED_SPACES)

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        if not self._ratings.exist():
            return []
        lexicon, pairs = self._words.lexicon, self._ratings.pairs.by_name().values()
        signals = []
        for term in query.terms:
            candidates = [
                (space, pair, sign)
                for pair in pairs
                for pole, sign in ((pair.positive, 1), (pair.negative, -1))
                if is_among(term, pole, lexicon) and (space := self.trusted(pair, person))
            ]
            if candidates:
                best = max(candidates, key=lambda found: found[0].fits[found[1].name].trust)
                signals.append(_signal(term, *best, view))
        scale = FULL_WEIGHT if len(signals) == len(query.terms) else WEIGHT_BESIDE_OTHER_WORDS
        return [replace(signal, weight=scale * signal.weight) for signal in signals]

    def trusted(self, pair: Pair, person: int) -> Space | None:
        """The space that this person's searches for the pair use."""
        for whose in (person, None):
            enough = self._ratings.has_enough(pair, whose, _needed(whose))
            space = self.space(whose) if enough else None
            if space and pair.name in space.fits and space.fits[pair.name].trust:
                return space
        return None

    def report(self, person: int | None) -> FitReport:
        """Reports on every pair that has a rating."""
        space, counts = self.space(person), self._ratings.counts(person)
        loadings = (
            dict(zip(space.fits, space.mapping.factors.loadings, strict=True)) if space else {}
        )
        lines = []
        for name, pair in self._ratings.pairs.by_name().items():
            count = counts.get(name, 0)
            if space and name in space.fits and count >= _needed(person):
                fit, row = space.fits[name], tuple(loadings[name].round(3).tolist())
                lines.append(
                    PairReport(pair, count, "used" if fit.trust else "poor", round(fit.r, 3), row)
                )
            elif count:
                lines.append(
                    PairReport(pair, count, "too_few" if count < _needed(person) else "no_spread")
                )
        if space is None or not any(line.loadings for line in lines):
            return FitReport(0, 0, lines)
        factors = space.mapping.factors
        return FitReport(factors.loadings.shape[1], round(factors.explained, 3), lines)

    def space(self, person: int | None) -> Space | None:
        """A person's space, or the common one for None; refitted only if its inputs changed."""
        version = self._ratings.version(), self._index.view()
        with suppress(KeyError):  # Without the lock, so as not to wait for someone else's fit.
            if (fitted := self._fitted[person]).version == version:
                return fitted.space
        with self._lock:
            fitted = self._fitted[person] = self._refitted(person, version)
        return fitted.space

    def _refitted(self, person: int | None, version: object) -> _Fitted:
        means = self._ratings.means(person)
        digests, pictures = self._index.known(means.digests)
        rows = {digest: row for row, digest in enumerate(means.digests)}
        values = means.values[[rows[digest] for digest in digests]]
        learned_from = sha256(repr((REVISION, means.pairs)).encode())
        learned_from.update(values.tobytes() + features_of(pictures).tobytes())
        inputs, home = learned_from.hexdigest(), self._ratings.home
        known = (fitted.space for fitted in self._fitted.values() if fitted.inputs == inputs)
        space = next(known, None) or _load_space(home, inputs)
        if space is None:
            space = learn_space(pictures, means.pairs, values)
            # A personal space stays in memory, so that /forget leaves nothing of it behind.
            if space and person is None:
                _save_space(home, inputs, space)
        return _Fitted(version, inputs, space)


def _needed(person: int | None) -> int:
    return MIN_PICTURES if person is None else MIN_PERSONAL_PICTURES


def _signal(term: Term, space: Space, pair: Pair, pole: int, view: View) -> Signal:
    sign = pole if term.weight > 0 else -pole

    def score(pictures: Pictures) -> Floats:
        return sign * space.scores(pictures, pair.name)

    weight = space.fits[pair.name].trust * abs(term.weight)
    reason = Reason("ratings", term)
    sample = view.sample(_DIRECTION_SAMPLE)
    if not view.pictures.embedded or not len(sample):
        return Signal(reason, score, weight, rough=score)
    direction = sign * space.direction(view.pictures[sample], pair.name)
    return Signal(reason, score, weight, direction=direction)


def _save_space(home: Path, inputs: str, space: Space) -> None:
    """Saves the common space, which spares a new process the fitting and its slow imports."""
    partial = home / f".{os.getpid()}-{SPACE_FILE}"
    try:
        np.savez(
            partial,
            inputs=inputs,
            pairs=list(space.fits),
            fits=[astuple(fit) for fit in space.fits.values()],
            slopes=space.mapping.slopes,
            offsets=space.mapping.offsets,
            **asdict(space.mapping.factors),
        )
        partial.replace(home / SPACE_FILE)
    except OSError as error:
        logger.warning("The emotion space could not be saved: %s", error)


def _load_space(home: Path, inputs: str) -> Space | None:
    """Loads the saved space, if the file is sound and was learned from the same inputs."""
    try:
        with (home / SPACE_FILE).open("rb") as file, np.load(file) as archive:
            if archive["inputs"] != inputs:
                return None
            saved = dict(archive)
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return None
    factors = Factors(
        saved["loadings"], saved["scores"], saved["evidence"], float(saved["explained"])
    )
    fits = [Fit(int(pictures), r, spread) for pictures, r, spread in saved["fits"].tolist()]
    mapping = FactorRegression(factors, saved["slopes"], saved["offsets"])
    return Space(mapping, dict(zip(saved["pairs"].tolist(), fits, strict=True)))
