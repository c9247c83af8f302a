"""Palettes for a mood, chosen from the colour scale."""

from collections.abc import Iterator
from colorsys import rgb_to_hsv
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.analysis.colour.chart import chart
from core.analysis.colour.predictor import shipped_model
from core.analysis.colour.relevance import mood_fit, word_scores
from core.analysis.colour.scale import SHARES, scale
from core.analysis.colour.tones import tone_of
from core.imaging.colour import parse_hex, to_lab
from core.imaging.palette import Palette, Swatch
from lexicon.mood import DIMENSIONS, Floats, Mood
from lexicon.query import Query, Via
from lexicon.vocabulary import Lexicon

Rgb = tuple[int, int, int]

_LATER_COMBINATION = 0.25
_SMALLER_PLACE = 0.3
_PALETTE_FIT = 0.5
_TONE_FIT = 1.5
_PLEASANT = 0.25
_GUESTS = 6
_REPLACED = 2
"""Named colours take at most this many places, so that palettes still differ."""

# CIELAB distances and chromas.
_DISTINCT = 7.0
_MISMATCH = 30.0
_LOOKS_ALIKE = 22.0
_TINTED = 8.5
_COLOURFUL = 20.0

_SAME_HUE = 25 / 360


@dataclass(frozen=True, eq=False)
class _Candidates:
    rgb: list[Rgb]
    """The chart's colours, as are `lab` and `hues`."""
    lab: Floats
    hues: Floats
    colours: NDArray[np.intp]
    """Each combination's three places in the chart."""
    words: NDArray[np.intp]
    places: NDArray[np.intp]
    """Where each combination stands among its word's."""
    moods: Mood


def suggest_palettes(query: Query, lexicon: Lexicon, count: int) -> list[Palette]:
    """Up to `count`, best first. Several mood words take turns, each starting with a blend."""
    colours = [term for term in query.terms if term.via is Via.COLOUR]
    # A subject's faint mood says nothing of its colours: "autumn" and "sea" would get the same.
    if not colours and not any(term.senses for term in query.terms):
        return []
    wanted = list(dict.fromkeys(parse_hex(term.match) for term in colours if term.weight > 0))
    avoided = [parse_hex(term.match) for term in colours if term.weight < 0]
    candidates = _candidates()
    scores = _mood_scores(query, lexicon) + _tone_scores(query, lexicon) + _colour_scores(wanted)
    allowed = np.flatnonzero(~_looks_like(avoided)[candidates.colours].any(axis=1))

    palettes: list[Palette] = []
    shown = np.empty((0, max(len(SHARES), len(wanted) + 1), 3), dtype=np.float32)
    rankings = candidates.colours[allowed[np.argsort(-scores[:, allowed], kind="stable")]]
    turns = [_offers(rankings, turn) for turn in range(len(rankings))]
    while len(palettes) < count:
        rgb = next(_fresh(turns[len(palettes) % len(turns)], wanted, shown), None)
        if rgb is None:
            break
        shown = np.concatenate([shown, to_lab([rgb])])
        shares = [*SHARES, *[SHARES[-1]] * (len(rgb) - len(SHARES))]
        palettes.append(tuple(map(Swatch, rgb, (share / sum(shares) for share in shares))))
    return palettes


def _mood_scores(query: Query, lexicon: Lexicon) -> Floats:
    """Shaped (mood word, combination)."""
    candidates = _candidates()
    if query.mood is None:
        return _PLEASANT * candidates.moods[None, :, DIMENSIONS.index("pleasure")]
    scores = word_scores(query, lexicon)[:, candidates.words]
    scores -= _LATER_COMBINATION * candidates.places
    if sum(term.mood is not None for term in query.terms) > 1:
        # Of one word's combinations, prefer those that lean towards the other words.
        scores += _PALETTE_FIT * mood_fit(candidates.moods, query)
    return scores


def _tone_scores(query: Query, lexicon: Lexicon) -> Floats:
    """Of a mood's combinations, "darker" prefers the dark ones and "not dark" the light."""
    candidates = _candidates()
    scores = np.zeros(len(candidates.colours), dtype=np.float32)
    for term in query.terms:
        if tone := tone_of(term, lexicon):
            means = tone.measure(candidates.lab)[candidates.colours] @ SHARES
            scores += _TONE_FIT * term.weight * tone.fit(means)
    return scores


def _colour_scores(wanted: list[Rgb]) -> Floats:
    """A named colour fits best where it stands in for one much like it, above all the main one."""
    candidates = _candidates()
    scores = np.zeros(len(candidates.colours), dtype=np.float32)
    for rgb in wanted:
        gaps = _gaps(candidates.lab, to_lab(rgb))[candidates.colours]
        scores -= (gaps / _MISMATCH + _SMALLER_PLACE * np.arange(len(SHARES))).min(axis=1)
    return scores


def _looks_like(avoided: list[Rgb]) -> NDArray[np.bool_]:
    """For each colour of the chart. "No blue" rules out navy and sky blue as well."""
    candidates = _candidates()
    alike = np.zeros(len(candidates.lab), dtype=bool)
    tinted = _gaps(candidates.lab[:, 1:], 0) > _TINTED
    for rgb in avoided:
        lab = to_lab(rgb)
        alike |= _gaps(candidates.lab, lab) < _LOOKS_ALIKE
        if _gaps(lab[1:], 0) > _COLOURFUL:
            turn = (candidates.hues - rgb_to_hsv(*rgb)[0] + 0.5) % 1 - 0.5
            alike |= tinted & (np.abs(turn) < _SAME_HUE)
    return alike


def _offers(rankings: NDArray[np.intp], turn: int) -> Iterator[list[Rgb]]:
    """One word's combinations, after a blend of its best with the next word's main colour."""
    candidates = _candidates()
    own, other = rankings[turn], rankings[(turn + 1) % len(rankings)]
    if len(rankings) > 1 and len(own):
        main, _, accent = own[0]
        for guest in other[:_GUESTS, 0]:
            if _gaps(candidates.lab[[main, accent]], candidates.lab[guest]).min() > _LOOKS_ALIKE:
                yield [candidates.rgb[place] for place in (main, guest, accent)]
                break
    for places in own:
        yield [candidates.rgb[place] for place in places]


def _fresh(offers: Iterator[list[Rgb]], wanted: list[Rgb], shown: Floats) -> Iterator[list[Rgb]]:
    """The next combinations, with the named colours in, that look like none already shown."""
    for offer in offers:
        rgb = _with_colours(offer, wanted)
        gaps = _gaps(shown[:, :, None], to_lab(rgb))
        apart = np.maximum(gaps.min(axis=1).mean(axis=1), gaps.min(axis=2).mean(axis=1))
        if len(set(rgb)) == len(rgb) and (apart >= _DISTINCT).all():
            yield rgb


def _with_colours(rgb: list[Rgb], wanted: list[Rgb]) -> list[Rgb]:
    free = list(range(len(rgb)))
    for colour in wanted[:_REPLACED]:
        place = free.pop(_gaps(to_lab(rgb)[free], to_lab(colour)).argmin())
        rgb[place] = colour
    return rgb + wanted[_REPLACED:]


def _gaps(first: Floats, second: ArrayLike) -> Floats:
    return np.asarray(np.sqrt(np.square(first - np.asarray(second)).sum(axis=-1)))


@cache
def _candidates() -> _Candidates:
    rgb = list(chart().values())
    lab = to_lab(rgb)
    in_chart = {colour: place for place, colour in enumerate(rgb)}
    rows = np.array(
        [
            (word, place, *(in_chart[swatch.rgb] for swatch in palette))
            for word, palettes in enumerate(scale().values())
            for place, palette in enumerate(palettes)
        ]
    )
    colours = rows[:, 2:]
    hues = np.array([rgb_to_hsv(*colour)[0] for colour in rgb], dtype=np.float32)
    moods = shipped_model().moods(lab[colours], np.array([SHARES], dtype=np.float32))
    return _Candidates(rgb, lab, hues, colours, rows[:, 0], rows[:, 1], moods)
