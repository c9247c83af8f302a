"""Finds the palettes that a query is about, before its named colours are worked in."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from core.analysis.colour.predictor import shipped_model
from core.analysis.colour.relevance import mood_fit, word_scores
from core.analysis.colour.scale import SHARES, scale
from core.analysis.colour.tones import tone_of
from core.imaging.colour import to_lab, to_rgb
from core.palettes.adjust import (
    Colours,
    cast,
    distances,
    from_hex,
    lighter,
    more_vivid,
    to_oklch,
    warmer,
)
from core.palettes.compose import NO_COLOURS, colours_of, fewer, without
from core.palettes.concepts import concepts, likeness_to, names_in, spelled
from core.palettes.names import shades_of
from core.palettes.wishes import Wishes
from lexicon.mood import PLEASURE, WEIGHTS, Floats, Mood
from lexicon.query import Form, Query, Term, Via
from lexicon.script import is_chinese
from lexicon.vocabulary.glossary import colour_name
from lexicon.vocabulary.lexicon import Lexicon

# These were chosen between a few values each by palette match (benchmarks/palettes.py).
_TEMPERATURE = 0.2
_VOTERS = 40
_OWN_RELATEDNESS = 0.3
_OUTVOTED = 0.4

# The rest were set by eye on sheets of briefs.
_SHORT_TEXT = 6
"""Up to this many words are read whole, since "out of the woods" is more than its terms."""
_NAMED = 0.35
_RUNNER_UP = 0.6
"""A named concept leads only if it is this share as related to the text as the nearest is."""
_NEAREST_MOODS = 3
_RULED_OUT = 0.4
_MISMATCH = 22.0
_HAS_COLOUR = 20.0
_KIN = 16.0
_LEAN, _LEAN_WIDTH = 0.25, 12.0
_LATER_COMBINATION = 0.25
_WARMTH = 1.5
"""Steps of "warmer" that a word for temperature gives to a subject's colours."""
_PALETTE_FIT, _TONE_FIT = 0.5, 1.5
_AT_ONCE = 40
"""As many palettes as a page of results chooses from. A batch takes little longer than one."""


@dataclass(frozen=True)
class _Named:
    row: int
    weight: float
    is_certain: bool = False
    """It is a word of the lexicon, and so not a chance part of a longer subject."""

    @property
    def is_mood(self) -> bool:
        return concepts().is_mood[self.row]


def themes(
    query: Query,
    terms: Sequence[Term],
    wishes: Wishes,
    lexicon: Lexicon,
    relate: Callable[[str], Floats] | None,
) -> Iterator[Colours]:
    """Best first. `terms` are those of the query that name no colour.

    `relate` says how near each concept is to a text. The colour engine has none.
    """
    # An accent is added to the theme, and has no say in it.
    wishes = replace(wishes, named=tuple(c for c in wishes.named if c not in wishes.accents))
    terms = _without_stray_looks(query, terms)
    phrase, typical = _phrase(query), _typical(terms)
    if len(typical):
        # A reference's colours already have the moods that it brings.
        terms = [term for term in terms if not term.origin]
    named = _named(phrase, terms, lexicon)
    wanted = [one for one in named if one.weight > 0]
    has_moods = any(term.senses for term in terms)
    if relate is None and has_moods:
        wanted = [one for one in wanted if not one.is_mood]
    related = relate(phrase) if relate and phrase else None
    if related is None and not wanted and not len(typical) and (has_moods or not wishes.wanted):
        yield from _from_scale(replace(query, terms=tuple(terms)), wishes, lexicon)
        return

    known = concepts()
    is_one_name = spelled(phrase) in known.rows
    typical = NO_COLOURS if is_one_name else typical
    has_subjects = any(term.via is Via.SUBJECT and term.weight > 0 for term in terms)
    leads = [] if len(typical) else _leads(wanted, related, has_subjects)
    if query.form is Form.BRIEF and related is not None and leads and not leads[0].is_mood:
        # A brief's moods matter as much as its things, so the nearest gives hues too.
        felt = [one for one in wanted if one.is_mood and one.weight >= 1]
        leads[1:] = sorted(felt, key=lambda one: -one.weight * related[one.row])[:1] or leads[1:]
    voters, votes = _voters(wanted, related)
    voted = _voted_scores(voters, votes, named, related)
    scores = voted + _wanted_scores(known.colours, wishes)
    avoided = _avoided_scores(known.colours, wishes)

    lead = typical if len(typical) else _merged([known.colours[one.row] for one in leads])
    # Named colours sway the vote, and must not cost "navy wedding" its wedding.
    is_open = related is not None and not is_one_name and not wishes.wanted
    may_be_outvoted = is_open and len(leads) == 1
    if not len(lead):
        lead = known.colours[np.argmax(scores + avoided / 3)]
    elif may_be_outvoted and voted.max() - voted[leads[0].row] > _OUTVOTED:
        # The rest of the text points elsewhere, as in "burnt toast".
        lead = _with_key(known.colours[[scores.argmax()]], lead)[0]
    moods = [
        (known.colours[one.row], one.weight)
        for one in named
        if one.is_mood and (one.weight < 0 or len(typical) or (leads and one not in leads))
    ]
    if not is_one_name and (len(typical) or any(not one.is_mood for one in leads)):
        moods += _nameless_moods(terms, lexicon)
    # To rule out horror is not to ask for its opposite.
    moods = [(colours, weight * (_RULED_OUT if weight < 0 else 1)) for colours, weight in moods]
    neighbours = known.colours[voters]
    first = _toned(lead if len(typical) else _leaning(lead, neighbours, votes), moods)
    warmth = _warmth(terms) if (has_subjects or len(typical)) and not is_one_name else 0
    yield warmer(first, warmth) if warmth else first
    first = np.vstack([without(first, wishes), from_hex(wishes.wanted)])
    scores += avoided
    # The others are variations on the first, unless a named colour is all that there is to go by.
    if len(first) and (terms or len(typical)):
        scores += _kinship(first) + (0 if related is None else related)
    # They are chosen for being like the first, so they need less of the moods.
    moods = [(colours, weight / 2) for colours, weight in moods]
    for other in _variations(scores, moods, first, neighbours, votes):
        yield warmer(other, warmth) if warmth else other


def in_mood(colours: Colours, terms: Sequence[Term], lexicon: Lexicon) -> Colours:
    """The colours with the lightness, vividness and cast of the terms' moods."""
    named = _named("", [term for term in terms if term.senses], lexicon)
    moods = [(concepts().colours[one.row], one.weight) for one in named]
    return _toned(colours, moods + _nameless_moods(terms, lexicon))


def themes_like(colours: Colours, wishes: Wishes) -> Iterator[Colours]:
    """Variations on a palette, the nearest first."""
    scores = _kinship(colours) + _avoided_scores(concepts().colours, wishes)
    return _variations(scores, [], colours, colours[None], np.ones(1, np.float32))


def _variations(
    scores: Floats,
    moods: list[tuple[Colours, float]],
    lead: Colours,
    neighbours: Colours,
    votes: Floats,
) -> Iterator[Colours]:
    """The concepts' palettes, best first, each in the moods and with the lead's key colour."""
    order = np.argsort(-scores, kind="stable")
    for start in range(0, len(order), _AT_ONCE):
        batch = concepts().colours[order[start : start + _AT_ONCE]]
        keyed = _with_key(_toned(batch.reshape(-1, 3), moods).reshape(batch.shape), lead)
        yield from _leaning(keyed.reshape(-1, 3), neighbours, votes).reshape(batch.shape)


def _warmth(terms: Sequence[Term]) -> float:
    """How far to warm a subject's colours. A mood's trace of hue leaves a cold desert warm."""
    poles = ((term.pole, term.weight) for term in terms)
    asked = sum(
        pole.sign * weight for pole, weight in poles if pole and pole.scale == "temperature"
    )
    return _WARMTH * float(np.clip(asked, -1, 1))


def _kinship(colours: Colours) -> Floats:
    """Is highest for the concepts that have these colours, and none that is foreign to them."""
    gaps = concepts().gaps(colours)
    foreign = gaps.min(axis=0)
    apart = gaps.min(axis=1).mean(axis=0) + foreign.mean(axis=0) + 0.5 * foreign.max(axis=0)
    return np.asarray(-apart / _KIN)


def _without_stray_looks(query: Query, terms: Sequence[Term]) -> Sequence[Term]:
    """Drops a brief's references if it names its own light, which their colours would override."""
    tones = any(t.pole and t.pole.is_tone and t.is_required for t in terms)
    if query.form is not Form.BRIEF or not tones:
        return terms
    return [t for t in terms if not (t.is_look or t.origin)]


def _typical(terms: Sequence[Term]) -> Colours:
    """The colours of the painters, brands and the like that are wanted, the weightiest first."""
    wanted = sorted((term for term in terms if term.weight > 0), key=lambda term: -term.weight)
    known, palettes = concepts(), []
    for reference in (term.reference for term in wanted if term.reference):
        # A concept's own palette was made to be used, and a reference's only to describe it.
        if (row := known.rows.get(spelled(reference.english))) is not None:
            palettes.append(known.colours[row])
        elif reference.colours:
            palettes.append(from_hex(reference.colours))
    return _merged(palettes[:2])


def _nameless_moods(terms: Sequence[Term], lexicon: Lexicon) -> list[tuple[Colours, float]]:
    """For each mood word that names no concept: the colours of those nearest to it in mood."""
    rows, moods = _concept_moods(lexicon)
    found = []
    for term in terms:
        is_own = term.senses and not (term.optional or term.reference)
        if is_own and term.mood is not None and not _matched_names(term, lexicon):
            nearest = np.argsort(np.square(moods - term.mood) @ WEIGHTS)[:_NEAREST_MOODS]
            found.append((concepts().colours[np.take(rows, nearest)].reshape(-1, 3), term.weight))
    return found


@lru_cache(2)
def _concept_moods(lexicon: Lexicon) -> tuple[list[int], Mood]:
    known = concepts()
    senses = {
        row: found
        for row, names in enumerate(known.english)
        if known.is_mood[row] and (found := lexicon.senses(names[0]))
    }
    return list(senses), np.array(list(map(lexicon.mood, senses.values())))


def _phrase(query: Query) -> str:
    """What is wanted, in few words, and in English as far as it is known."""
    whole = spelled(query.text)
    wanted = [term for term in query.terms if term.weight > 0 and not term.text.startswith("#")]
    plain = len(wanted) == len(query.terms)
    short = len(whole.split()) <= _SHORT_TEXT and "\n" not in query.text
    if plain and whole in concepts().rows:
        return query.text
    if plain and short and any(map(str.isalpha, whole)) and not (wanted and is_chinese(whole)):
        return query.text
    return " ".join(
        colour_name(term.match) or term.text if term.via is Via.COLOUR else term.match
        for term in wanted
        if not term.is_accent
    )


def _named(phrase: str, terms: Sequence[Term], lexicon: Lexicon) -> list[_Named]:
    """The concepts that the query names. A mood word may stand for a synonym's."""
    known = concepts()
    rows = known.rows
    if (whole := rows.get(spelled(phrase))) is not None and all(t.weight > 0 for t in terms):
        return [_Named(whole, 1)]
    found: dict[int, _Named] = {}
    for term in terms:
        names = names_in(term.text, rows)
        # A sentence names things, and its mood is in the word that it was matched with.
        if not names or term.via is Via.SIMILAR:
            names += _matched_names(term, lexicon)
        for name in names:
            found.setdefault(rows[name], _Named(rows[name], term.weight, bool(term.senses)))
    # A name may span terms, as "dark academia" does.
    for name in names_in(phrase, rows):
        if " " in name and rows[name] not in found:
            parts = {rows.get(part) for part in name.split()}
            found = {row: one for row, one in found.items() if row not in parts}
            found[rows[name]] = _Named(rows[name], 1)
    return list(found.values())


def _matched_names(term: Term, lexicon: Lexicon) -> list[str]:
    """The concepts in what a term was matched with, or else a synonym's mood."""
    known = concepts()
    entries = [lexicon.entries[lexicon.row(sense.word)] for sense in term.senses]
    words = (spelled(word) for entry in entries for word in (entry.word, *entry.english))
    moods = [word for word in words if word in known.rows and known.is_mood[known.rows[word]]]
    return names_in(term.match, known.rows) or moods[:1]


def _leads(wanted: list[_Named], related: Floats | None, has_subjects: bool) -> list[_Named]:
    """One or two concepts that give the hues: themes if there are any, and else moods."""
    leads = [one for one in wanted if not one.is_mood] or wanted
    if related is None:
        return sorted(leads, key=lambda one: -one.weight)[:2]
    if has_subjects:
        # The subject gives the hues even if it is no concept's name.
        leads = [one for one in leads if not (one.is_mood and one.is_certain)]
    leads = sorted(leads, key=lambda one: -one.weight * related[one.row])
    # A word that the whole is not about, as "fall" in "fall in love", does not lead.
    bar = _RUNNER_UP * related.max()
    return [one for one in leads if one.is_certain or related[one.row] >= bar][:2]


def _voters(wanted: list[_Named], related: Floats | None) -> tuple[list[int], Floats]:
    """The concepts nearest in meaning, and shares of a vote that add up to 1."""
    if related is None:
        return [one.row for one in wanted], np.full(
            len(wanted), 1 / max(1, len(wanted)), np.float32
        )
    related = related.copy()
    related[[one.row for one in wanted]] += _NAMED
    rows = np.argsort(-related, kind="stable")[:_VOTERS]
    votes = np.exp((related[rows] - related.max()) / _TEMPERATURE)
    return rows.tolist(), votes / votes.sum()


def _voted_scores(
    voters: list[int], votes: Floats, named: list[_Named], related: Floats | None
) -> Floats:
    """Each voter backs the palettes that look like its own; an unwanted concept opposes them."""
    known = concepts()
    scores = np.zeros(len(known.colours), dtype=np.float32)
    for row, vote in zip(voters, votes, strict=True):
        scores += vote * likeness_to(row)
    for one in named:
        if one.weight < 0:
            scores -= 0.5 * np.maximum(likeness_to(one.row), 0)
    return scores if related is None else scores + _OWN_RELATEDNESS * related


def _merged(palettes: list[Colours]) -> Colours:
    """Three colours of the first palette, and the two of the second that add most."""
    if len(palettes) < 2:
        return palettes[0] if palettes else NO_COLOURS
    first, second = palettes
    own = first[fewer(first, np.zeros(len(first), dtype=bool), 3)]
    both = np.vstack([own, second])
    both = both[fewer(both, np.arange(len(both)) < len(own), len(first))]
    return np.vstack([both[:1], both[len(own) :][:1], both[1 : len(own)], both[len(own) + 1 :]])


def _with_key(palettes: Colours, lead: Colours) -> Colours:
    """Every offer has the lead's most telling colour, or one like it."""
    if not len(lead):
        return palettes
    key = lead[[np.argmax((to_oklch(lead)[1] + 0.03) / (np.arange(len(lead)) + 1.5))]]
    gaps = distances(key, palettes.reshape(-1, 3)).reshape(palettes.shape[:2])
    keyed = palettes.copy()
    for row in np.flatnonzero(gaps.min(axis=1) >= _HAS_COLOUR).tolist():
        others = np.delete(palettes[row], gaps[row].argmin(), axis=0)
        keyed[row] = np.concatenate([others[:1], key, others[1:]])
    return keyed


def _leaning(colours: Colours, neighbours: Colours, votes: Floats) -> Colours:
    """Moves each colour a little towards the like colours of related palettes."""
    if not len(neighbours):
        return colours
    others = neighbours.reshape(-1, 3)
    weights = np.exp(-0.5 * np.square(distances(colours, others) / _LEAN_WIDTH))
    weights *= votes.repeat(neighbours.shape[1])
    lab = to_lab(colours)
    pull = weights @ to_lab(others) - weights.sum(axis=1, keepdims=True) * lab
    return to_rgb(lab + _LEAN * pull / (weights.sum(axis=1, keepdims=True) + 0.01))


def _toned(colours: Colours, moods: list[tuple[Colours, float]]) -> Colours:
    """Gives colours a mood's lightness, vividness and a trace of its hue: autumn, but calm."""
    if not moods:
        return colours
    usual = _usual_tone()
    weights = np.array([weight for _, weight in moods])
    tones = np.array([_tone(palette) for palette, _ in moods]) - usual
    lightness, vividness, a, b = weights @ tones / max(1, np.abs(weights).sum()) ** 0.5
    colours = more_vivid(
        lighter(colours, 6 * lightness), float(np.clip(1.3 * vividness, -1.5, 0.5))
    )
    return cast(colours, 0.12 * np.hypot(a, b), np.arctan2(b, a))


def _tone(colours: Colours) -> Floats:
    lightness, chroma, hue = to_oklch(colours)
    parts = lightness, np.log(chroma + 0.03), chroma * np.cos(hue), chroma * np.sin(hue)
    return np.asarray(np.mean(parts, axis=1), dtype=np.float32)


@cache
def _usual_tone() -> Floats:
    return _tone(concepts().colours.reshape(-1, 3))


def _avoided_scores(palettes: Colours, wishes: Wishes) -> Floats:
    if not wishes.avoided:
        return np.zeros(len(palettes), dtype=np.float32)
    avoided = shades_of(wishes.avoided, palettes.reshape(-1, 3)).reshape(palettes.shape[:2])
    return np.asarray(-0.5 * avoided.sum(axis=1), dtype=np.float32)


def _wanted_scores(palettes: Colours, wishes: Wishes) -> Floats:
    """Prefers palettes that have the wanted colours already, above all in the first places."""
    shape, colours = palettes.shape[:2], palettes.reshape(-1, 3)
    scores = np.zeros(len(palettes))
    if wishes.wanted:
        gaps = distances(from_hex(wishes.wanted), colours).reshape(-1, *shape) / _MISMATCH
        scores -= (gaps + 0.12 * np.arange(shape[1])).min(axis=2).sum(axis=0)
        # A vivid colour far from all that was named is a stray.
        scores -= 0.25 * (gaps.min(axis=0) * to_oklch(colours)[1].reshape(shape) / 0.1).mean(axis=1)
    return np.asarray(scores, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class _Scale:
    colours: Colours
    """Shaped (combination, colour, 3)."""
    words: list[int]
    places: Floats
    """Where each combination stands among its word's."""
    moods: Mood


def _from_scale(query: Query, wishes: Wishes, lexicon: Lexicon) -> Iterator[Colours]:
    """The colour scale's combinations. Several mood words start with a blend, then take turns."""
    known = _scale()
    scores = _mood_scores(query, lexicon) + _wanted_scores(known.colours, wishes)
    scores += 4 * _avoided_scores(known.colours, wishes)
    for term in query.terms:
        if tone := tone_of(term, lexicon):
            means = tone.measure(to_lab(known.colours)) @ np.array(SHARES, dtype=np.float32)
            scores += _TONE_FIT * term.weight * tone.fit(means)
    rankings = np.argsort(-scores, kind="stable")
    neighbours = known.colours[rankings[:, :_VOTERS].ravel()]
    votes = np.tile(1 / np.arange(2, _VOTERS + 2), len(rankings)).astype(np.float32)
    if len(rankings) > 1:
        yield _leaning(
            np.hstack(list(known.colours[rankings[:2, 0]])).reshape(-1, 3), neighbours, votes
        )
    for row in rankings.T.ravel():
        yield _leaning(known.colours[row], neighbours, votes)


def _mood_scores(query: Query, lexicon: Lexicon) -> Floats:
    """Shaped (mood word, combination)."""
    known = _scale()
    if query.mood is None or not any(term.senses for term in query.terms):
        # With nothing else to go by, the text picks among the combinations of a fitting mood.
        chance = np.random.default_rng(zlib.crc32(spelled(query.text).encode()))
        fit = mood_fit(known.moods, query) + 0.25 * known.moods[:, PLEASURE]
        return np.asarray(fit + chance.random((1, len(fit)), dtype=np.float32))
    scores = word_scores(query, lexicon)[:, known.words] - _LATER_COMBINATION * known.places
    if sum(term.mood is not None for term in query.terms) > 1:
        # Of one word's combinations, prefer those that lean towards the other words.
        scores += _PALETTE_FIT * mood_fit(known.moods, query)
    return np.asarray(scores)


@cache
def _scale() -> _Scale:
    rows = [
        (word, place, colours_of(palette))
        for word, palettes in enumerate(scale().values())
        for place, palette in enumerate(palettes)
    ]
    words, places, combinations = zip(*rows, strict=True)
    colours = np.array(combinations)
    moods = shipped_model().moods(to_lab(colours), np.array([SHARES], dtype=np.float32))
    return _Scale(colours, list(words), np.array(places, dtype=np.float32), moods)
