"""Turns example pictures into a ranking signal."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from PIL import Image

from core.analysis.analyser import ANALYSIS_SIZE, Analyser
from core.analysis.pictures import Mask, Pictures, Rows
from core.imaging.descriptors import DESCRIPTORS, describe
from core.index.codes import Estimates
from core.index.descriptors import DescriptorStore
from core.index.features import View
from core.ranking.likeness.aspects import Aspect
from core.ranking.likeness.candidates import DESCRIBED_ON_DEMAND, candidates, is_held
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.metrics import (
    BY_ASPECT,
    EMBEDDING,
    METRICS,
    MOOD,
    ONE_EXAMPLE,
    PALETTE,
    PRIOR_PICTURES,
    Comparison,
    Metric,
    Weights,
    adaptive_weights,
    leading_aspects,
)
from core.ranking.signal import Reason, Signal
from core.store.library import Library
from lexicon.errors import Problem
from lexicon.mood import Floats

SAMPLE_SIZE = 96
_CACHED_SHORTLISTS = 64
# How far below this a picture lies says nothing of what a good match is.
_UNRELATED = -1.5


@dataclass(frozen=True, eq=False)
class Likeness:
    """A search by example, ready to be ranked."""

    examples: Examples
    aspects: tuple[Aspect, ...]
    """What was asked for, or the one or two that the examples have most in common."""
    signal: Signal
    among: Callable[[Mask], Rows] | None
    """Picks the only pictures to score, if others would first have to be described."""
    inferred: bool = False
    """Whether `aspects` came from comparing the examples with each other."""


@dataclass(frozen=True, eq=False)
class _ViewCache:
    """What is worth keeping about one view."""

    sample: Pictures
    shortlists: LRUCache[object, Rows]


class Matcher:
    """Describes example pictures, and scores a view by likeness to them."""

    def __init__(self, library: Library, analyser: Analyser) -> None:
        self._analyser = analyser
        self._store = DescriptorStore(library.database)
        self._lock = threading.Lock()
        self._caches: WeakKeyDictionary[View, _ViewCache] = WeakKeyDictionary()

    def of_images(self, images: Sequence[Image.Image], known: Pictures | None = None) -> Examples:
        images = [_as_indexed(image) for image in images]
        pictures = known or Pictures.joined([self._analyser(image) for image in images])
        return Examples(pictures, np.concatenate([describe(image) for image in images]))

    def of_library(self, pictures: Pictures) -> Examples:
        return Examples(pictures, self._store.of(pictures.ids))

    def catch_up(self) -> None:
        """Brings the table of descriptors up to date."""
        self._store.stored()

    def describe_missing(self, stop: threading.Event, limit: int) -> int:
        """Describes up to `limit` of the library's pictures, and says how many it did."""
        return self._store.describe_missing(stop, limit)

    def match(self, examples: Examples, view: View, aspect: Aspect | None) -> Likeness:
        """Compares by the given aspect, or else by what the examples have in common."""
        if aspect is Aspect.CONTENT and not examples.pictures.embedded:
            raise Problem("cannot_compare_content")
        if aspect:
            return self.weighted(examples, view, BY_ASPECT[aspect], (aspect,))
        if examples.pictures.near_duplicates(examples.pictures).all():
            # Copies of one picture agree on everything, which says no more than one does.
            return self.weighted(examples, view, ONE_EXAMPLE, (Aspect.MOOD,))
        comparisons = self._comparisons(examples, view, _usable(METRICS, examples))
        weights = adaptive_weights({metric: each.agreement for metric, each in comparisons.items()})
        aspects = leading_aspects(weights)
        return replace(self.weighted(examples, view, weights, aspects), inferred=True)

    def weighted(
        self, examples: Examples, view: View, weights: Weights, aspects: tuple[Aspect, ...] = ()
    ) -> Likeness:
        """Compares by fixed weights."""
        metrics = _usable(list(weights), examples)
        whole = sum(weights[metric] for metric in metrics)
        weights = {metric: weights[metric] / whole for metric in metrics}
        comparisons = self._comparisons(examples, view, metrics)

        def blend(pictures: Pictures) -> Floats:
            total, exact = np.zeros(len(pictures), np.float32), metrics
            if isinstance(pictures, Estimates) and EMBEDDING in metrics:
                total += weights[EMBEDDING] * comparisons[EMBEDDING].estimated_closeness(pictures)
                exact = [metric for metric in metrics if metric is not EMBEDDING]
            for metric, points in self._points(pictures, exact).items():
                total += weights[metric] * comparisons[metric].closeness(points)
            return total

        # A mean over metrics and examples varies less than any one of them.
        usual = blend(self._others(examples, view)).clip(_UNRELATED)
        squares = np.square(usual).sum() + PRIOR_PICTURES * sum(w**2 for w in weights.values())
        spread = float(np.sqrt(squares / (len(usual) + PRIOR_PICTURES)))

        def score(pictures: Pictures) -> Floats:
            return blend(pictures) / np.float32(spread)

        def rough(pictures: Pictures) -> Floats:
            return comparisons[MOOD].closeness(self._points(pictures, [MOOD])[MOOD])

        signal, among = Signal(Reason("likeness"), score), None
        heaviest = max(metrics, key=weights.__getitem__)
        if heaviest is PALETTE or any(metric.is_descriptor for metric in metrics):
            among = partial(self._shortlist, examples, view, weights)
        elif EMBEDDING in metrics:
            signal = replace(
                signal, direction=comparisons[EMBEDDING].direction / np.float32(spread)
            )
        else:
            signal = replace(signal, rough=rough)
        return Likeness(examples, aspects, signal, among)

    def _comparisons(
        self, examples: Examples, view: View, metrics: Sequence[Metric]
    ) -> dict[Metric, Comparison]:
        return {
            each: Comparison.of(each, each.points(examples.pictures, examples.descriptors), library)
            for each, library in self._points(self._others(examples, view), metrics).items()
        }

    def _others(self, examples: Examples, view: View) -> Pictures:
        """Samples the view, less the examples, which would stretch the scale."""
        sample = self._cache_of(view).sample
        return sample[np.flatnonzero(~sample.near_duplicates(examples.pictures).any(axis=1))]

    def _points(self, pictures: Pictures, metrics: Sequence[Metric]) -> dict[Metric, Floats]:
        needed = any(metric.is_descriptor for metric in metrics)
        descriptors = self._store.of(pictures.ids) if needed else np.zeros(0, DESCRIPTORS)
        return {metric: metric.points(pictures, descriptors) for metric in metrics}

    def _shortlist(self, examples: Examples, view: View, weights: Weights, passing: Mask) -> Rows:
        if np.count_nonzero(passing) <= DESCRIBED_ON_DEMAND:
            return np.flatnonzero(passing)
        # A shortlist is made anew whenever the pictures left to describe have halved.
        held = is_held(self._store.stored(), len(passing))
        progress = int(np.count_nonzero(passing & ~held)).bit_length()
        key = (
            examples.to_bytes(""),
            tuple(weights.items()),
            progress,
            hash(np.packbits(passing).tobytes()),
        )
        remembered = cached(self._cache_of(view).shortlists, lambda *_: key, self._lock)
        return remembered(candidates)(examples, view, weights, self._store, passing)

    def _cache_of(self, view: View) -> _ViewCache:
        if view not in self._caches:
            sample = view.pictures[view.showable(_stable_sample(view.rows))]
            self._caches[view] = _ViewCache(sample, LRUCache(_CACHED_SHORTLISTS))
        return self._caches[view]


def _usable(metrics: Sequence[Metric], examples: Examples) -> list[Metric]:
    return [metric for metric in metrics if metric is not EMBEDDING or examples.pictures.embedded]


def _stable_sample(rows: Rows) -> Rows:
    """Samples by a hash, so that a growing library keeps most of it, already described."""
    if len(rows) <= SAMPLE_SIZE:
        return rows
    hashes = rows.astype(np.uint32) * np.uint32(0x9E3779B1)
    return np.sort(rows[np.argpartition(hashes, SAMPLE_SIZE)[:SAMPLE_SIZE]])


def _as_indexed(image: Image.Image) -> Image.Image:
    scale = ANALYSIS_SIZE / max(image.size)
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.HAMMING)
