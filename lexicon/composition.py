"""From terms to one mood, and from a search and its follow-up to the next search."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lexicon.mood import AROUSAL, DIMENSIONS, LIMIT, PLEASURE, WEIGHTS, Floats, Mood
from lexicon.query import Query, Term, Via
from lexicon.syntax import MAX_WEIGHT, bounded

MAX_TERMS = 12
MOOD_VIAS = (Via.LEXICON, Via.SPELLING, Via.SIMILAR)

# "Not happy" is rather sad, but "not sad" is barely happy; neither is as strong as an opposite.
DENIED_PLEASURE, DENIED_PAIN, DENIED_OTHER = 0.6, 0.3, 0.4
# Lacking a feeling is a quiet state, and an intense feeling a stirred one.
DENIED_AROUSAL, DENIED_CALM = 0.3, 0.4
AROUSAL_BY_DEGREE = 0.8
SUBJECT_EMPHASIS = 0.5

REPEAT_GAIN = 0.5
OPPOSITE = -0.7
"""The cosine under which two moods cannot both be asked for."""
AT_ODDS = -0.2
"""The cosine under which a new mood weakens an earlier one."""
YIELDING = 0.7


def weighted(term: Term, weight: float) -> Term:
    """The term at this weight, with the mood that follows from it."""
    weight = bounded(weight)
    if term.plain is None or (weight < 0 and term.via not in MOOD_VIAS):
        return replace(term, weight=weight, mood=None)
    return replace(term, weight=weight, mood=_shaded(term.plain, weight))


def compose(text: str, terms: Iterable[Term], *, refines: bool = False) -> Query:
    kept = _strongest(_merged(terms))
    moods = [term for term in kept if term.via in MOOD_VIAS and term.mood is not None]
    voters = moods or [term for term in kept if term.mood is not None]
    if not voters:
        return Query(text, kept, None, np.zeros(len(DIMENSIONS), np.float32), refines)
    mood, emphasis = _combined(voters)
    return Query(text, kept, mood, emphasis if moods else emphasis * SUBJECT_EMPHASIS, refines)


def refine(previous: Query, step: Query) -> Query:
    """The search that `previous` becomes after the follow-up `step`."""
    terms = list(previous.terms)
    changed: list[Term] = []
    for term in step.terms:
        if term.excess:
            term = weighted(replace(term, excess=False), -0.5)
        same = next((old for old in terms if _mean_the_same(old, term)), None)
        if same:
            terms.remove(same)
            same = replace(same, excess=False, denial=term.denial)
            term = weighted(same, _after(same.weight, term.weight))
        else:
            terms = [kept for old in terms if (kept := _giving_way(old, term))]
        changed.append(term)
    room = MAX_TERMS - len(changed)
    return compose(f"{previous.text}, {step.text}", [*_strongest(terms, room), *changed])


def _shaded(plain: Mood, weight: float) -> Mood:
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
    """Each word speaks on a dimension as loudly as its value there, so silence dilutes nothing.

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
    """A repeat counts once, at its strongest; a later change of mind wins."""
    merged: dict[str, Term] = {}
    for term in terms:
        old = merged.get(term.match)
        if old is None or old.weight * term.weight < 0 or abs(term.weight) > abs(old.weight):
            merged[term.match] = term
    return list(merged.values())


def _strongest(terms: Sequence[Term], limit: int = MAX_TERMS) -> tuple[Term, ...]:
    """In a long text moods come first, but they leave a third of the room to the rest."""
    ranked = sorted(terms, key=lambda term: (term.via is Via.SIMILAR, -abs(term.weight)))
    moods = [term for term in ranked if term.via in MOOD_VIAS]
    others = [term for term in ranked if term.via not in MOOD_VIAS]
    reserved = limit // 3
    kept = [*others[:reserved], *moods, *others[reserved:]][:limit]
    return tuple(term for term in terms if term in kept)


def _mean_the_same(old: Term, new: Term) -> bool:
    if old.match == new.match:
        return True
    if not old.senses or not new.senses:
        return False
    return old.senses[0].word == new.senses[0].word


def _after(old: float, step: float) -> float:
    if old * step > 0:
        return min(abs(old) + REPEAT_GAIN * abs(step), MAX_WEIGHT) * (1 if old > 0 else -1)
    # A first "less" halves a word, and a second turns it round.
    return old / 2 if -1 < step < 0 and old > 0.75 else step


def _giving_way(old: Term, new: Term) -> Term | None:
    """What is left of an earlier term once a new one has its say."""
    if old.via is Via.SUBJECT and new.via is Via.SUBJECT and new.weight < 0 < old.weight:
        return None if new.match in old.match.split() else old
    if old.via is Via.COLOUR and new.via is Via.COLOUR and min(old.weight, new.weight) > 0:
        return weighted(old, old.weight / 2)
    if old.via not in MOOD_VIAS or new.via not in MOOD_VIAS:
        return old
    if old.mood is None or old.plain is None or new.mood is None:
        return old
    lengths = np.sqrt((old.mood**2 @ WEIGHTS) * (new.mood**2 @ WEIGHTS))
    cosine = (old.mood * new.mood) @ WEIGHTS / max(lengths, 1e-6)
    if cosine < OPPOSITE and new.weight > 0:
        return None
    plain = np.where(old.mood * new.mood < 0, np.float32(0), old.plain)
    return weighted(replace(old, plain=plain), old.weight * (YIELDING if cosine < AT_ODDS else 1))
