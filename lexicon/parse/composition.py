"""From terms to one mood, and from a search and its follow-up to the next search."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lexicon.mood import AROUSAL, DIMENSIONS, LIMIT, PLEASURE, Floats, Mood
from lexicon.parse.grammar import MARKERS
from lexicon.parse.syntax import MAX_WEIGHT, bounded
from lexicon.query import Form, Query, Term, Via

MAX_TERMS = 12
MAX_CONSTRAINTS = 48
"""Hex codes and exclusions have this room of their own, which only bounds a search's time."""
MOOD_VIAS = (Via.LEXICON, Via.SPELLING, Via.SIMILAR)

# "Not happy" is rather sad, but "not sad" is barely happy; neither is as strong as an opposite.
DENIED_PLEASURE, DENIED_PAIN, DENIED_OTHER = 0.6, 0.3, 0.4
# Lacking a feeling is a quiet state, and an intense feeling a stirred one.
DENIED_AROUSAL, DENIED_CALM = 0.3, 0.4
AROUSAL_BY_DEGREE = 0.8
SUBJECT_EMPHASIS = 0.5

ONE_KIND = 0.3
"""How far a dislike of one kind, "airline blue" or "fierce animals", turns pictures from all."""

REPEAT_GAIN = 0.5
"""What asking for a word again adds to its weight; set by eye."""


def weighted(term: Term, weight: float) -> Term:
    """The term at this weight, with the mood that follows from it."""
    weight = bounded(weight)
    if term.plain is None or (weight < 0 and term.via not in MOOD_VIAS):
        return replace(term, weight=weight, mood=None)
    return replace(term, weight=weight, mood=_graded(term.plain, weight))


def compose(
    text: str,
    terms: Iterable[Term],
    *,
    refines: bool = False,
    form: Form = Form.KEYWORDS,
    ignored: Iterable[str] = (),
    limit: int = MAX_TERMS,
) -> Query:
    """Builds a query from terms, merging repeats and combining their moods."""
    merged = _sparing_wishes(_merged(terms))
    kept = _strongest(merged, limit)
    ignored = tuple(dict.fromkeys([*ignored, *(term.text for term in merged if term not in kept)]))
    voters = [term for term in kept if term.mood is not None]
    if not voters:
        return Query(
            text, kept, None, np.zeros(len(DIMENSIONS), np.float32), refines, form, ignored
        )
    first = min(map(_precedence, voters))
    voters = [term for term in voters if _precedence(term) == first]
    mood, emphasis = _combined(voters)
    if voters[0].via not in MOOD_VIAS:
        emphasis = emphasis * SUBJECT_EMPHASIS
    return Query(text, kept, mood, emphasis, refines, form, ignored)


def refine(previous: Query, step: Query) -> Query:
    """Returns the search that `previous` becomes after the follow-up `step`."""
    terms = list(previous.terms)
    changed: list[Term] = []
    for term in step.terms:
        if term.excess:
            term = weighted(replace(term, excess=False), -0.5)
        same = next((old for old in terms if _mean_the_same(old, term)), None)
        terms = [kept for old in terms if old is not same and (kept := _giving_way(old, term))]
        if same and not same.optional:
            same = replace(same, excess=False, denial=term.denial)
            term = weighted(same, _after(same, term.weight))
        elif term.pole and term.pole.is_tone:
            term = replace(term, tints=True)
        changed.append(term)
    return continued(previous, step.text, [*terms, *changed], step.ignored)


def continued(
    previous: Query, step: str, terms: Sequence[Term], ignored: Sequence[str] = ()
) -> Query:
    """Returns a search with the terms that a step has left it. A hint goes with its term."""
    named = {"", *(term.match for term in terms if term.weight > 0)}
    return compose(
        f"{previous.text}, {step}",
        [term for term in terms if term.origin in named],
        form=previous.form,
        ignored=(*previous.ignored, *ignored),
        limit=3 * MAX_TERMS,
    )


def is_constraint(term: Term) -> bool:
    """Tells whether a term is a hex code or an exclusion, which always count."""
    return term.weight < 0 or (term.via is Via.COLOUR and term.text.startswith("#"))


def _precedence(term: Term) -> tuple[bool, bool, bool]:
    """Orders the terms that may set the query's mood: only the first kind present does."""
    return term.via not in MOOD_VIAS, term.tints, term.optional


def _graded(plain: Mood, weight: float) -> Mood:
    """Applies degree or negation to a mood."""
    if weight > 0:
        mood = plain * np.float32(weight**0.7)
        if plain[AROUSAL] > -1 and plain[PLEASURE]:
            mood[AROUSAL] += AROUSAL_BY_DEGREE * (weight**0.7 - 1)
    else:
        size = (-weight) ** 0.7
        mood = plain * np.float32(-DENIED_OTHER * size)
        denied = DENIED_PLEASURE if plain[PLEASURE] > 0 else DENIED_PAIN
        mood[PLEASURE] = -plain[PLEASURE] * denied * size
        denied = DENIED_AROUSAL if plain[AROUSAL] > 0 else DENIED_CALM
        mood[AROUSAL] = -plain[AROUSAL] * denied * size
    return mood.clip(-LIMIT, LIMIT)


def _combined(terms: Sequence[Term]) -> tuple[Mood, Floats]:
    """Returns the terms' joint mood and its emphasis.

    Each word speaks on a dimension as loudly as its value there, so silence dilutes nothing.

    Where words disagree, the louder side sets the value and the emphasis falls: the ranker then
    looks for both words, rather than for a neutral picture.
    """
    moods = np.array([term.mood for term in terms], dtype=np.float32)
    if len(terms) == 1:
        return moods[0], np.minimum(np.abs(moods[0]), 1)
    voices = np.abs(moods) * np.array([[abs(term.weight)] for term in terms], dtype=np.float32)
    balance = (voices * np.sign(moods)).sum(axis=0)
    agreement = np.abs(balance) / np.maximum(voices.sum(axis=0), 1e-6)
    winning = voices * (moods * balance > 0)
    value = (winning * moods).sum(axis=0) / np.maximum(winning.sum(axis=0), 1e-6)
    mood = (value * np.sqrt(agreement)).clip(-LIMIT, LIMIT)
    return mood, (np.minimum(np.abs(value), 1) * agreement).clip(0, 1)


def _merged(terms: Iterable[Term]) -> list[Term]:
    """Merges repeated terms.

    A repeat counts once, at its strongest; a later change of mind wins, and so does a hex code.
    """
    merged: dict[str, Term] = {}
    for term in terms:
        old = merged.get(term.match)
        if old and term.optional and not old.optional:
            continue
        if (
            old is None
            or old.optional
            or old.weight * term.weight < 0
            or abs(term.weight) > abs(old.weight)
            or term.text.startswith("#")
        ):
            merged[term.match] = term
    return list(merged.values())


def _sparing_wishes(terms: Sequence[Term]) -> list[Term]:
    """Weakens a dislike of one kind of a wanted thing: "roses, but no pink roses"."""
    wishes = tuple(f" {t.match}" for t in terms if t.via is Via.SUBJECT and t.is_required)
    return [
        weighted(term, -ONE_KIND) if term.weight < 0 and term.match.endswith(wishes) else term
        for term in terms
    ]


def _strongest(terms: Sequence[Term], limit: int) -> tuple[Term, ...]:
    """Keeps the strongest terms, in their order.

    Moods come first, but they leave a third of the room to the rest. Hints get what is left.
    """
    ranked = sorted(terms, key=lambda t: (t.optional, t.via is Via.SIMILAR, -abs(t.weight)))
    constraints = [term for term in ranked if is_constraint(term)]
    moods = [term for term in ranked if term.via in MOOD_VIAS and not is_constraint(term)]
    others = [term for term in ranked if term.via not in MOOD_VIAS and not is_constraint(term)]
    reserved = limit // 3
    # A named colour is missed at once, in the palette.
    others.sort(key=lambda term: (term.optional, term.via is not Via.COLOUR))
    wanted = [*others[:reserved], *moods, *others[reserved:]]
    wanted.sort(key=lambda term: (bool(term.origin), term.optional))
    kept = wanted[:limit] + constraints[:MAX_CONSTRAINTS]
    return tuple(term for term in terms if term in kept)


def _mean_the_same(old: Term, new: Term) -> bool:
    if old.match == new.match:
        return True
    if not old.senses or not new.senses:
        return False
    return old.senses[0].word == new.senses[0].word


def _after(old: Term, step: float) -> float:
    """Returns a term's weight once a follow-up has named it again."""
    if old.weight * step > 0:
        size = min(abs(old.weight) + REPEAT_GAIN * abs(step), MAX_WEIGHT)
        return size if step > 0 else -size
    # A first "less" halves a mood, and a second turns it round. Half a colour or a subject would
    # still fill the page.
    return old.weight / 2 if old.senses and -1 < step < 0 and old.weight > 0.75 else step


def _giving_way(old: Term, new: Term) -> Term | None:
    """Returns what is left of an earlier term: all of it, unless the new one speaks against it."""
    if old.weight < 0:
        return old
    if new.weight < 0:
        return _without_word(old, new.match) if old.via is new.via is Via.SUBJECT else old
    opposed = old.pole is not None and old.pole.opposite == new.pole
    return None if opposed or (new.replaces and _kind(old) == _kind(new)) else old


def _kind(term: Term) -> str:
    if term.pole and term.pole.is_tone:
        return term.pole.scale
    return "mood" if term.senses else term.via


def _without_word(subject: Term, word: str) -> Term | None:
    """Takes a word out of a subject: "cat on a sofa" without "sofa" is "cat"."""
    before, found, after = (part.split() for part in f" {subject.match} ".partition(f" {word} "))
    if not found:
        return subject
    while before and before[-1] in MARKERS:
        before.pop()
    while after and not before and after[0] in MARKERS:
        after.pop(0)
    rest = " ".join(before + after)
    return replace(subject, text=rest, match=rest) if rest else None
