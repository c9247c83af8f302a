"""Weighs the signals of a brief that asks for many things at once."""

from dataclasses import replace

from core.ranking.signal import Signal
from lexicon.query import Query, Term, Via
from lexicon.vocabulary.glossary import subjects

# Set by eye on the gallery. The first was chosen between a few values on the briefs benchmark.
FEW_TERMS = 7
"""Up to this many wishes and dislikes, a brief ranks as its keywords would."""
LOOK_SHARE = 0.6
"""What all the references together keep of one's weight."""
MOODS_A_THING = 1.5
"""With more moods and colours than this for each subject, showing one no longer comes first."""
TONE_GAIN = 2.5
"""A picture of the wrong light or saturation is the first to look out of place."""


def balanced(signals: list[Signal], query: Query) -> list[Signal]:
    """Keeps a crowded brief's subjects, references and dislikes from outweighing its moods.

    The wishes share one weight however many they are, while each of the others adds its own.
    """
    if sum(not term.optional for term in query.terms) <= FEW_TERMS:
        return signals
    looks = sum(term.is_look and term.weight > 0 for term in query.terms)
    dislikes = sum(map(_is_matter_of_taste, query.terms))
    wishes = [term for term in query.terms if term.is_required and not term.is_look]
    things = sum(term.via is Via.SUBJECT for term in wishes)
    shown = min(1, MOODS_A_THING * things / max(len(wishes) - things, 1))

    def share(signal: Signal) -> float:
        term = signal.reason.term
        if term is None:
            return 1
        if term.weight < 0:
            return 1 / dislikes if _is_matter_of_taste(term) else 1
        if term.is_look or term.origin:
            return LOOK_SHARE / max(looks, 1)
        if term.via is Via.SUBJECT and not term.optional:
            return shown if signal.required else shown**2
        return TONE_GAIN if _is_tone(term) and term.is_required else 1

    return [replace(signal, weight=signal.weight * share(signal)) for signal in signals]


def _is_matter_of_taste(term: Term) -> bool:
    """Tells a dislike from a tone or a plain thing, such as people, that must not be there."""
    is_thing = term.via is Via.SUBJECT and term.match in subjects()
    return term.weight < 0 and not (is_thing or _is_tone(term))


def _is_tone(term: Term) -> bool:
    return term.pole is not None and term.pole.is_tone
