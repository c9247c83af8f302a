"""What everyone's ratings (the common ones) and each person's have taught, in a search."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Generic, Literal, TypeVar
from zipfile import BadZipFile

import numpy as np
from cachetools import FIFOCache

from core.analysis.pictures import Pictures
from core.index.features import FeatureIndex, View
from core.learning.emotion.adjectives import is_among
from core.learning.emotion.pair_model import MIN_RATINGS, PairModel, learn_pair
from core.learning.emotion.pairs import Pair
from core.learning.emotion.ratings import Means, Ratings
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
from core.ranking.query_signals import HasLexicon
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats
from lexicon.query import Query, Term

T = TypeVar("T")

# Chosen by eye; `benchmarks.teaching` measures the whole search with them.
FULL_WEIGHT = 5.0
"""That of a certain rule, where the lexicon's own idea of the word has about 1."""
WEIGHT_BESIDE_OTHER_WORDS = 0.7
"""Any more, and "elegant dogs" would find whatever is most elegant."""
_MOST_FROM_SPACE = 0.6
_R_MARGIN = 0.04
"""The common space's share falls away as its r drops this far below that of the pair's own rule."""
_CACHED_SPACES, _CACHED_PAIRS = 64, 512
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
    """A summary of everyone's or one person's ratings."""

    factors: int
    explained: float
    pairs: list[PairReport]


class _Fits(Generic[T]):
    """Keeps what was fitted, and fits again only when the inputs have changed."""

    def __init__(self, size: int) -> None:
        self._lock = threading.Lock()
        self._kept: FIFOCache[object, tuple[object, str, T]] = FIFOCache(size)

    def get(
        self, key: object, version: object, read: Callable[[], tuple[str, Callable[[], T]]]
    ) -> T:
        """`read` gives the inputs' hash and the call that fits them; it runs on a new `version`."""
        with suppress(KeyError):  # Without the lock, so as not to wait for someone else's fit.
            if (kept := self._kept[key])[0] == version:
                return kept[2]
        with self._lock:
            inputs, fit = read()
            same = [kept[2] for kept in self._kept.values() if kept[1] == inputs]
            fitted = same[0] if same else fit()
            self._kept[key] = version, inputs, fitted
        return fitted


class RatingModels:
    """The signal source for ratings. Where `whose` is None, the common ratings are meant."""

    def __init__(self, ratings: Ratings, index: FeatureIndex, words: HasLexicon) -> None:
        self._ratings = ratings
        self._index = index
        self._words = words
        self._spaces = _Fits[Space | None](_CACHED_SPACES)
        self._models = _Fits[PairModel | None](_CACHED_PAIRS)

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        if not self._ratings.exist():
            return []
        lexicon, pairs = self._words.lexicon, self._ratings.pairs.by_name().values()
        signals = []
        for term in query.terms:
            candidates = [
                (model, whose, pair, sign)
                for pair in pairs
                for pole, sign in ((pair.positive, 1), (pair.negative, -1))
                if is_among(term, pole, lexicon)
                for whose in (person, None)
                if (model := self.in_use(pair, whose))
            ]
            if candidates:
                best = max(candidates, key=lambda c: (c[1] is not None, c[0].rule.evidence))
                signals.append(self._signal(term, *best, view))
        scale = FULL_WEIGHT if len(signals) == len(query.terms) else WEIGHT_BESIDE_OTHER_WORDS
        return [replace(signal, weight=scale * signal.weight) for signal in signals]

    def in_use(self, pair: Pair, whose: int | None) -> PairModel | None:
        """The pair's model, if the ratings are unlikely to be chance."""
        model = self.model(pair, whose)
        return model if model and model.counts else None

    def model(self, pair: Pair, whose: int | None) -> PairModel | None:
        """What the ratings on this pair alone teach; None until there are enough that differ."""
        if not self._ratings.has_enough(pair, whose, MIN_RATINGS):
            return None

        def read() -> tuple[str, Callable[[], PairModel | None]]:
            pictures, means, inputs = self._inputs(whose, pair)
            return inputs + pair.in_full, lambda: learn_pair(pair, pictures, means.values.ravel())

        return self._models.get((pair, whose), self._version(), read)

    def space(self, whose: int | None) -> Space | None:
        """The paper's emotion space, over all the pairs."""

        def read() -> tuple[str, Callable[[], Space | None]]:
            pictures, means, inputs = self._inputs(whose)
            return inputs, lambda: fit(pictures, means, inputs)

        def fit(pictures: Pictures, means: Means, inputs: str) -> Space | None:
            if space := _load_space(self._ratings.home, inputs):
                return space
            space = learn_space(pictures, means.pairs, means.values)
            # A personal space stays in memory, so that /forget leaves nothing of it behind.
            if space and whose is None:
                _save_space(self._ratings.home, inputs, space)
            return space

        return self._spaces.get(whose, self._version(), read)

    def report(self, whose: int | None) -> FitReport:
        """Reports on every pair that has a rating."""
        space, counts = self.space(whose), self._ratings.counts(whose)
        rows = space.mapping.factors.loadings.round(3).tolist() if space else []
        loadings = dict(zip(space.fits if space else (), map(tuple, rows), strict=True))
        lines = []
        for name, pair in self._ratings.pairs.by_name().items():
            count = counts.get(name, 0)
            if count and (model := self.model(pair, whose)):
                line = PairReport(pair, count, "used" if model.counts else "poor")
                lines.append(replace(line, r=round(model.r, 3), loadings=loadings.get(name, ())))
            elif count:
                lines.append(
                    PairReport(pair, count, "too_few" if count < MIN_RATINGS else "no_spread")
                )
        if space is None:
            return FitReport(0, 0, lines)
        return FitReport(len(rows[0]), round(space.mapping.factors.explained, 3), lines)

    def _version(self) -> object:
        return self._ratings.version(), self._index.view()

    def _inputs(self, whose: int | None, pair: Pair | None = None) -> tuple[Pictures, Means, str]:
        """The rated pictures that have features, their mean ratings, and a hash of both."""
        means = self._ratings.means(whose, pair)
        digests, pictures = self._index.known(means.digests)
        # In the order of their hashes, so that the first few hundred are a fair sample.
        pictures = pictures[np.argsort(digests)]
        means = Means(sorted(digests), means.pairs, means.values[np.isin(means.digests, digests)])
        inputs = sha256(repr((REVISION, means.pairs)).encode())
        inputs.update(means.values.tobytes() + features_of(pictures).tobytes())
        return pictures, means, inputs.hexdigest()

    def _signal(
        self, term: Term, model: PairModel, whose: int | None, pair: Pair, pole: int, view: View
    ) -> Signal:
        sign, rule = np.float32(pole if term.weight > 0 else -pole), model.rule
        usual = rule.predict(view.cross_section() if len(view.rows) else model.pictures)
        # The spread of the rated pictures is a floor, or a uniform folder would magnify noise.
        centre, spread = usual.mean(), max(usual.std(), rule.predict(model.pictures).std() / 3)
        space, share = self._common_space(pair, model) if whose is None else (None, 0.0)
        scale, from_space = sign * np.float32((1 - share) / spread), sign * np.float32(share)

        def score(pictures: Pictures) -> Floats:
            scores: Floats = scale * (rule.predict(pictures) - centre)
            return scores + from_space * space.scores(pictures, pair.name) if space else scores

        signal = Signal(Reason("ratings", term), score, rule.certainty * abs(term.weight))
        if not view.pictures.embedded:
            return replace(signal, rough=score)
        direction = scale * rule.direction
        if space and len(sample := view.sample(_DIRECTION_SAMPLE)):
            direction += from_space * space.direction(view.pictures[sample], pair.name)
        return replace(signal, direction=direction, rough=lambda p: scale * rule.by_surface(p))

    def _common_space(self, pair: Pair, model: PairModel) -> tuple[Space | None, float]:
        """The common space with its share of the pair's score, by how the two cross-validate."""
        space = self.space(None) if len(model.pictures) >= MIN_PICTURES else None
        if not (space and pair.name in space.fits and space.fits[pair.name].trust):
            return None, 0
        lead = (space.fits[pair.name].r - model.r) / _R_MARGIN
        return space, _MOST_FROM_SPACE / (1 + float(np.exp(-lead)))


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
