"""Ranks a view: gathers signals, shortlists, scores, and chooses a page."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.pictures import Mask, Pictures, Rows
from core.index.features import View
from core.index.selection import Selection
from core.ranking import shortlist
from core.ranking.likeness.matcher import Likeness
from core.ranking.page import PAGE_SIZE, Page, Result, distinct, largest_copies, places_of
from core.ranking.signal import NOTABLE, Reason, Signal, SignalSource
from core.store.library import Library
from lexicon.mood import Floats
from lexicon.query import Query, Via

# Chosen by eye. `benchmarks.ranking` measures how often the bar calls a match weak.
STRICTNESS = 1.0
"""How far the least-met required signal outweighs the others."""
WORDS_BESIDE_EXAMPLES = 0.6
GOOD_MATCH = 1.8
SMALL_LIBRARY = 50
CHANCE_PER_DECADE = 0.25
"""Ten times the pictures hold a better match by luck alone."""
MAX_REASONS = 3
PASSES = (Reason("filter"),)
"""The reason for a picture that was found by filters alone."""


@dataclass(frozen=True, eq=False)
class Blend:
    """Combines signals into one score: a soft minimum of the required ones, plus the rest."""

    signals: Sequence[Signal]
    required_weight: float = 1.0

    def score(self, pictures: Pictures) -> Floats:
        total = np.zeros(len(pictures), np.float32)
        demands = []
        for signal, weight in zip(self.signals, self.weights, strict=True):
            if signal.required:
                share = weight / self.required_weight
                demands.append(math.log(share) - STRICTNESS * signal.score(pictures))
            else:
                total += weight * signal.score(pictures)
        if demands:
            # As `np.logaddexp.reduce`, which is ten times slower.
            worst = np.max(demands, axis=0)
            softened = worst + np.log(np.exp(demands - worst).sum(axis=0))
            total -= self.required_weight * softened / STRICTNESS
        return total

    @cached_property
    def weights(self) -> list[float]:
        """Each signal's effective weight. The required ones share one between them."""
        required = sum(signal.weight for signal in self.signals if signal.required)
        return [
            signal.weight * (self.required_weight / required if signal.required else 1)
            for signal in self.signals
        ]

    def evidence(self, pictures: Pictures) -> Floats:
        """How well each picture meets each signal, shaped (signal, picture)."""
        return np.array([(signal.evidence or signal.score)(pictures) for signal in self.signals])

    def reasons(self, evidence: Floats) -> tuple[Reason, ...]:
        """For one picture: the signals that speak for it, most telling first."""
        order = np.argsort(-evidence * self.weights)
        found = (
            self.signals[i].reason
            for i in order
            if evidence[i] > NOTABLE and self.weights[i] > 0 and self.signals[i].explains
        )
        return tuple(dict.fromkeys(found))[:MAX_REASONS]

    def is_weak(self, evidence: Floats, library_size: int) -> bool:
        """True if no picture meets all that was asked."""
        demands = [
            np.where(self._is_rated_high(signal, evidence), np.inf, own)
            for signal, own in zip(self.signals, evidence, strict=True)
            if signal.required or signal.reason.kind in ("likeness", "palette")
        ]
        if not demands:
            return False
        bar = GOOD_MATCH + CHANCE_PER_DECADE * np.log10(max(1, library_size / SMALL_LIBRARY))
        # Meeting several demands at once is rarer, and so is good at a lower level.
        return bool(np.min(demands, axis=0).max() < bar / len(demands) ** 0.5)

    def _is_rated_high(self, word: Signal, evidence: Floats) -> Mask:
        """Ratings vouch for a word, whatever the lexicon makes of it.

        They are not held to the bar: their score is a cosine, which may level off below it.
        """
        ratings = [
            s.reason.kind == "ratings" and s.reason.term is word.reason.term and s.weight > 0
            for s in self.signals
        ]
        return np.asarray((evidence[ratings] > NOTABLE).any(axis=0))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Pictures in order, with their scores."""

    rows: Rows
    """Best first."""
    scores: Floats


class Ranker:
    """Finds the best pictures for a query or for examples, from its sources' signals."""

    def __init__(
        self, library: Library, sources: Sequence[SignalSource], has_vision_model: bool
    ) -> None:
        self._library = library
        self._sources = sources
        self._has_vision_model = has_vision_model

    def can_rank(self, query: Query) -> bool:
        if self._has_vision_model:
            return bool(query.terms)
        return query.mood is not None or any(term.via is Via.COLOUR for term in query.terms)

    def blend(
        self, query: Query, view: View, person: int, likeness: Likeness | None = None
    ) -> Blend:
        signals = [s for source in self._sources for s in source.signals(query, view, person)]
        if likeness:
            signals = [
                replace(s, weight=min(s.weight, WORDS_BESIDE_EXAMPLES))
                if s.reason.kind == "ratings"
                else s
                for s in signals
            ]
            return Blend([likeness.signal, *signals], WORDS_BESIDE_EXAMPLES)
        return Blend(signals)

    def page(
        self,
        query: Query,
        view: View,
        person: int,
        count: int,
        likeness: Likeness | None = None,
        seen: Iterable[int] = (),
        selection: Selection | None = None,
    ) -> Page:
        """The best pictures that resemble neither each other, the examples nor those `seen`."""
        selection = selection or Selection.of_all(view)
        if not selection.passing.any() or not (likeness or self.can_rank(query)):
            return Page((), weak=False, has_more=False)
        blend = self.blend(query, view, person, likeness)
        taken = _pictures_of(seen, view)
        if likeness:
            taken = Pictures.joined([taken, likeness.examples.pictures])

        def ranked(passing: Mask, depth: int) -> Ranking:
            among = likeness.among(passing) if likeness and likeness.among else None
            return rank(blend, view, among, depth, passing)

        ranking, rows, set_aside = _choose(ranked, view, selection, count, taken)
        if not len(rows):
            return Page((), weak=False, has_more=False, set_aside=set_aside)

        places = places_of(rows[:count], ranking.rows)
        scores = ranking.scores[places]
        pictures = view.pictures[largest_copies(places, ranking.rows, view, selection.area, taken)]
        evidence = blend.evidence(pictures)
        results = tuple(
            Result(
                id,
                self._library.hash_of(id),
                float(scores[row]),
                pictures.moods[row],
                pictures.palette(row),
                blend.reasons(evidence[:, row]),
            )
            for row, id in enumerate(pictures.ids.tolist())
        )
        subjects_ignored = not self._has_vision_model and any(
            term.via is Via.SUBJECT and not (term.optional or term.reference)
            for term in query.terms
        )
        weak = blend.is_weak(evidence, int(np.count_nonzero(selection.passing)))
        return Page(results, weak, len(rows) > count, subjects_ignored, set_aside)

    def browse(
        self, view: View, count: int, seen: Iterable[int], selection: Selection, ages: Floats
    ) -> Page:
        """The newest pictures that resemble neither each other nor those `seen`."""
        taken = _pictures_of(seen, view)

        def ranked(passing: Mask, depth: int) -> Ranking:
            rows = np.flatnonzero(passing)
            if len(rows) > depth:
                rows = rows[np.argpartition(ages[rows], depth)[:depth]]
            return Ranking(rows[np.argsort(ages[rows])], np.zeros(len(rows), np.float32))

        ranking, rows, set_aside = _choose(ranked, view, selection, count, taken)
        places = places_of(rows[:count], ranking.rows)
        shown = view.pictures[largest_copies(places, ranking.rows, view, selection.area, taken)]
        results = tuple(
            Result(id, self._library.hash_of(id), 0.0, shown.moods[row], shown.palette(row), PASSES)
            for row, id in enumerate(shown.ids.tolist())
        )
        return Page(results, weak=False, has_more=len(rows) > count, set_aside=set_aside)

    def reasons(
        self, query: Query, view: View, person: int, pictures: list[int], likeness: Likeness | None
    ) -> list[tuple[Reason, ...]]:
        """Says why a search would find each of these pictures."""
        if not (query.terms or likeness):
            return [PASSES] * len(pictures)
        blend = self.blend(query, view, person, likeness)
        evidence = blend.evidence(view.pictures[pictures]).reshape(-1, len(pictures))
        return list(map(blend.reasons, evidence.T))


def _pictures_of(ids: Iterable[int], view: View) -> Pictures:
    return view.pictures[[picture for picture in ids if picture < len(view.pictures)]]


def _choose(
    ranked: Callable[[Mask, int], Ranking],
    view: View,
    selection: Selection,
    count: int,
    taken: Pictures,
) -> tuple[Ranking, Rows, int]:
    """The ranking without clutter, its first distinct rows, and the clutter ahead of the last."""
    for depth in shortlist.depths(view, count + len(taken)):
        whole = ranked(selection.passing, depth)
        is_clutter = selection.clutter[whole.rows]
        ranking = Ranking(whole.rows[~is_clutter], whole.scores[~is_clutter])
        if 2 * is_clutter.sum() > len(whole.rows) < np.count_nonzero(selection.passing):
            ranking = ranked(selection.passing & ~selection.clutter, depth)
        rows = distinct(ranking.rows, view, count + 1, taken, selection.documents)
        if len(rows) > count or len(whole.rows) == np.count_nonzero(selection.passing):
            break
    if not is_clutter.any():
        return ranking, rows, 0
    # Only this page's stretch of the ranking counts, so that later pages do not say it again.
    shown = np.flatnonzero(np.isin(whole.rows, rows[:count]))
    end = shown[-1] if len(shown) == count else len(whole.rows)
    start = shown[0] if len(shown) and np.isin(whole.rows[: shown[0]], taken.ids).sum() > 1 else 0
    return ranking, rows, len(view.showable(whole.rows[start:end][is_clutter[start:end]]))


def rank(
    blend: Blend,
    view: View,
    among: Rows | None = None,
    depth: int | None = None,
    passing: Mask | None = None,
) -> Ranking:
    """Orders pictures exactly: those `among`, or else a shortlist of at least `depth`."""
    if among is None:
        rows, scores = shortlist.shortlist(
            blend.signals,
            blend.weights,
            blend.score,
            view,
            depth or shortlist.depths(view, PAGE_SIZE)[0],
            view.in_folders if passing is None else passing,
        )
    else:
        rows, scores = among, shortlist.scored(blend.score, view, among)
    order = np.argsort(-scores, kind="stable")
    return Ranking(rows[order], scores[order])
