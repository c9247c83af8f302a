"""The signals that come from a query's own words."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from core.analysis.colour.predictor import word_affinity
from core.analysis.colour.tones import Tone, tone_of
from core.analysis.pictures import Pictures
from core.index.features import View
from core.models.directions import Directions, shipped_table, unit
from core.ranking.balance import balanced
from core.ranking.colours import colour_signal, colours_signal, tone_score
from core.ranking.signal import NOTABLE, Reason, Signal
from lexicon.mood import AROUSAL, PLEASURE, Floats, Mood, similarity
from lexicon.query import Form, Query, Term, Via
from lexicon.vocabulary.lexicon import Lexicon

# These put each signal on the scale that signal.py describes.
WORD_SPREAD = 0.042
USUAL_MOODINESS = 0.05
SUBJECT_SPREAD = 0.025
USUAL_SUBJECT_COSINE = 0.03
MERELY_RELATED = 0.0125
"""A savannah scores this much for "giraffe" without showing one."""
PRESENCE_SPREAD = 0.025
SIMILARITY_SPREAD = 0.08
USUAL_SIMILARITY = 0.45
AFFINITY_SPREAD = 0.25

SIMILARITY_WEIGHT = 0.12
COLOUR_ENGINE_SIMILARITY_WEIGHT = 0.32
SUBJECT_WEIGHT = 2.5
SUBJECT_SHARE, MOOD_SHARE = 0.93, 0.1
"""The mixture that ranks as the encoded phrase "calm sea" does; set on OASIS's themes."""
SUBJECT_FIRST, SUBJECT_ALONE = 6.0, 0.1
"""What showing a subject is worth beside a mood or colour, and without one.

Set on OASIS's themes with a mood before them; from about 8 up, "calm sea" finds stormy ones.
"""
LIKELY_SHOWN, DOUBT = 0.055, 0.012
SURELY_SHOWN = 0.105
"""The presence from which a picture is said to show a subject.

Of 272 pairs of a gallery picture and a subject, model-labelled, 98% of those above it were true.
"""
HINT_WEIGHT = 0.15
"""Of an optional term. Set on the situations benchmark, and on verse by eye."""
TYPICAL_COLOURS, COLOUR_ENGINE_TYPICAL_COLOURS, VERSE_SCENE = 0.4, 1.5, 0.8
"""The weights of a reference's hints; set by eye."""
NO_OBSTACLE = 10.0
"""A score so high that a required signal holds no picture back."""
BESIDE_TONE = 0.3
AVOIDANCE = 2.0
TOLERATED = 0.6
SUSPICION = 1.0
"""A subject that was ruled out is often small in the picture."""
HUB_DAMPING = 0.5
LIBRARY_PULL = 0.6
SUBJECT_PULL = 0.2
PULLED_SPREAD = 1.2
LIBRARY_FOCUS = 2.0
FULL_PULL_PICTURES = 200
_EXPRESSIVE = re.compile(r"\b(?:face|expression|look|gaze|eye|smile|pose|posture|gesture)s?$")
"""Subjects that carry the mood themselves: in "a sad face", any other face is no answer."""


class HasLexicon(Protocol):
    """Gives the lexicon as it is now, since people can add words at any time."""

    @property
    def lexicon(self) -> Lexicon: ...


class QuerySignals:
    """Turns each term of a query, and its overall mood, into a signal."""

    def __init__(self, words: HasLexicon, directions: Directions) -> None:
        self._words = words
        self._directions = directions

    def signals(self, query: Query, view: View, person: int) -> list[Signal]:
        colours = [term for term in query.terms if term.via is Via.COLOUR]
        signals = [apply_negation(colour_signal(term), term) for term in colours]
        references = (term for term in query.terms if term.reference and term.weight > 0)
        signals += [s for term in references for s in self._typical(term, view)]
        if view.pictures.embedded:
            signals += self._seen(query, view)
        elif query.mood is not None:
            signals += [self._by_colour_scale(query), *self._by_tone(query)]
        if query.form is Form.BRIEF:
            signals = balanced(signals, query)
        if query.mood is not None:
            weight = (
                SIMILARITY_WEIGHT if view.pictures.embedded else COLOUR_ENGINE_SIMILARITY_WEIGHT
            )
            modality = _modality_signal(query.mood, weight * float(query.emphasis.max()), view)
            # Whoever asks for cats does not care that a rock feels like one.
            signals.append(replace(modality, explains=any(term.senses for term in query.terms)))
        return signals

    def _seen(self, query: Query, view: View) -> list[Signal]:
        """Returns the signals that need the vision model."""
        library, lexicon, signals = view.cross_section(), self._words.lexicon, []
        for term in query.terms:
            if term.untranslated:
                signals += [_unmet_signal(term)] if term.weight > 0 and not term.optional else []
            elif term.via is Via.SUBJECT and term.weight < 0:
                presence = _presence_signal(term, self._directions.of_presence(term.match))
                signals.append(apply_negation(presence, term))
            elif term.via is Via.SUBJECT:
                signals += self._of_subject(term, query, library)
            elif term.senses:
                direction = self._of_word(term, query)
                seen = _word_signal(Reason("word", term), direction, library)
                signals.append(apply_negation(_with_tone(seen, tone_of(term, lexicon)), term))
        denied = [_opposite(t.plain) for t in query.terms if t.senses and t.plain is not None]
        if denied and all(term.weight < 0 for term in query.terms):
            # "Not happy" asks for something sad, and not just for anything else.
            direction = shipped_table().of_mood(np.mean(denied, axis=0))
            signals.append(_word_signal(Reason("mood"), direction, library))
        return signals

    def _of_word(self, term: Term, query: Query) -> Floats:
        """Returns a mood word's direction. A brief's dislike spares what its wishes share with it.

        "Eerie, but no horror" must not lose its eeriest pictures.
        """
        lexicon = self._words.lexicon
        direction = self._directions.of_senses(term.senses, lexicon)
        if term.weight < 0 and query.form is Form.BRIEF:
            for wish in (t for t in query.terms if t.senses and t.is_required):
                wanted = self._directions.of_senses(wish.senses, lexicon)
                direction = direction - max(float(direction @ wanted), 0) * wanted
        return direction

    def _of_subject(self, term: Term, query: Query, library: Pictures) -> list[Signal]:
        """Returns how well a picture suits a wanted subject, and whether it shows it."""
        bare, direction = self._with_mood(term.match, query)
        if term.reference and not term.reference.is_thing:
            # Few libraries hold the thing itself, so its look counts as much as its name.
            cues = self._directions.of_subjects([term.reference.cues])[0]
            look = _subject_signal(term, unit(direction + cues), unit(bare + cues), library)
            return [apply_negation(replace(look, reason=Reason("look", term)), term)]
        fit = apply_negation(_subject_signal(term, direction, bare, library), term)
        if term.optional:
            return [replace(fit, explains=False)]
        wanted = [each.via for each in query.terms if each.is_required]
        contested = set(wanted) != {Via.SUBJECT} and not _EXPRESSIVE.search(term.match)
        weight = SUBJECT_FIRST / wanted.count(Via.SUBJECT) if contested else SUBJECT_ALONE
        shown = _shown_signal(term, self._directions.of_presence(term.match))
        return [replace(fit, explains=False), replace(shown, weight=weight * term.weight)]

    def _with_mood(self, subject: str, query: Query) -> Floats:
        """Returns a subject's direction, and the same with the query's first mood in it."""
        lexicon, directions = self._words.lexicon, self._directions
        mood = next((term for term in query.terms if term.senses and term.is_required), None)
        if mood is None:
            return directions.of_subjects([subject])[[0, 0]]
        if _EXPRESSIVE.search(subject):
            # A sad face is more than a face in a sad picture, and worth a second encoding.
            name = mood.match if mood.match.isascii() else lexicon.name(mood.senses[0].word, "en")
            return directions.of_subjects([subject, f"{name} {subject}"])
        bare, feeling = (
            directions.of_subjects([subject])[0],
            directions.of_senses(mood.senses, lexicon),
        )
        return np.stack([bare, SUBJECT_SHARE * bare + MOOD_SHARE * feeling])

    def _typical(self, term: Term, view: View) -> list[Signal]:
        """Returns a reference's hints: its colours, and the scene of a verse or a saying."""
        assert term.reference
        signals, sees = [], view.pictures.embedded
        if term.reference.colours and not (sees and term.reference.is_thing):
            weight = TYPICAL_COLOURS if sees else COLOUR_ENGINE_TYPICAL_COLOURS
            signals.append(colours_signal(term, term.reference.colours, weight))
        if sees and term.reference.is_feeling:
            cues = self._directions.of_subjects([term.reference.cues])[0]
            scene = _subject_signal(term, cues, cues, view.cross_section())
            weight = VERSE_SCENE if term.reference.kind == "verses" else HINT_WEIGHT
            signals.append(
                replace(scene, reason=Reason("word", term), weight=weight, required=False)
            )
        return signals

    def _by_colour_scale(self, query: Query) -> Signal:
        lexicon = self._words.lexicon

        def score(pictures: Pictures) -> Floats:
            return word_affinity(query, lexicon, pictures.lab) / np.float32(AFFINITY_SPREAD)

        wanted = next((term for term in query.terms if term.senses and term.weight > 0), None)
        return Signal(Reason("word", wanted) if wanted else Reason("mood"), score, required=True)

    def _by_tone(self, query: Query) -> list[Signal]:
        signals = []
        for term in query.terms:
            if tone := tone_of(term, self._words.lexicon):
                score = tone_score(tone)
                signal = Signal(Reason("word", term), score, required=True, rough=score)
                signals.append(apply_negation(signal, term))
        return signals


def _with_tone(signal: Signal, tone: Tone | None) -> Signal:
    if tone is None:
        return signal
    by_palette = tone_score(tone)

    def score(pictures: Pictures) -> Floats:
        return np.asarray(by_palette(pictures) + BESIDE_TONE * signal.score(pictures))

    direction = None if signal.direction is None else signal.direction * np.float32(BESIDE_TONE)
    return replace(signal, score=score, direction=direction, rough=by_palette, evidence=None)


def _opposite(mood: Mood) -> Mood:
    """Returns the mood to look for when this one is denied.

    Who wants "not lively" wants calm, and not misery.
    """
    opposite = -mood
    if 0 < mood[PLEASURE] <= abs(mood[AROUSAL]):
        opposite[PLEASURE] = mood[PLEASURE]
    return opposite


def _word_signal(reason: Reason, direction: Floats, library: Pictures) -> Signal:
    def along(pictures: Pictures, line: Floats, offset: float = 0) -> Floats:
        # A picture that answers to every mood word says little about this one.
        moodiness = (pictures.moodiness / USUAL_MOODINESS) ** HUB_DAMPING
        return np.asarray((pictures.along(line) - offset) / (moodiness * WORD_SPREAD))

    pull, offset = _pull(along(library, direction), library, LIBRARY_PULL)
    line = ((direction + pull) / PULLED_SPREAD).astype(np.float32)
    return Signal(
        reason,
        lambda pictures: along(pictures, line, offset / PULLED_SPREAD),
        required=True,
        direction=(line / WORD_SPREAD).astype(np.float32),
        evidence=lambda pictures: along(pictures, direction),
    )


def _subject_signal(term: Term, direction: Floats, bare: Floats, library: Pictures) -> Signal:
    def along(pictures: Pictures, line: Floats, offset: float = 0) -> Floats:
        return np.asarray((pictures.along(line) - offset - USUAL_SUBJECT_COSINE) / SUBJECT_SPREAD)

    pull, offset = _pull(along(library, direction), library, SUBJECT_PULL)
    return Signal(
        Reason("subject", term),
        lambda pictures: along(pictures, direction + pull, offset),
        SUBJECT_WEIGHT,
        required=True,
        direction=((direction + pull) / SUBJECT_SPREAD).astype(np.float32),
        evidence=lambda pictures: along(pictures, bare, MERELY_RELATED),
    )


def _unmet_signal(term: Term) -> Signal:
    """Leaves the order to the other signals, and makes the page count as a weak match."""

    def level(value: float) -> Callable[[Pictures], Floats]:
        return lambda pictures: np.full(len(pictures), value, np.float32)

    return Signal(Reason("subject", term), level(NO_OBSTACLE), required=True, evidence=level(0))


def _presence_signal(term: Term, direction: Floats) -> Signal:
    line = (direction / PRESENCE_SPREAD).astype(np.float32)
    return Signal(
        Reason("subject", term),
        lambda pictures: pictures.along(line) + SUSPICION,
        direction=line,
    )


def _shown_signal(term: Term, direction: Floats) -> Signal:
    """Scores from 0 to 1 whether the subject is there, and leaves the rest to the mood."""
    return Signal(
        Reason("subject", term),
        lambda pictures: 1 / (1 + np.exp((LIKELY_SHOWN - pictures.along(direction)) / DOUBT)),
        # A quarter of the slope at its steepest, since it soon levels off.
        direction=direction / np.float32(16 * DOUBT),
        evidence=lambda pictures: pictures.along(direction) * np.float32(NOTABLE / SURELY_SHOWN),
    )


def _pull(fits: Floats, library: Pictures, strength: float) -> tuple[Floats, float]:
    """Returns a shift towards the library's best matches, and its mean over the library.

    They show how a word looks as no text can. The mean is taken off, so that scores do not shift.
    """
    odds = np.exp(LIBRARY_FOCUS * (fits - fits.max()) / max(float(fits.std()), 1e-3))
    # In a small library those few would mostly vote for themselves.
    strength *= min(1, len(library) / FULL_PULL_PICTURES)
    pull = strength * (odds @ library.vectors / odds.sum() - library.centre)
    return pull, float(library.centre @ pull)


def _modality_signal(mood: Mood, weight: float, view: View) -> Signal:
    def score(pictures: Pictures) -> Floats:
        return (similarity(pictures.moods, mood) - USUAL_SIMILARITY) / np.float32(SIMILARITY_SPREAD)

    return Signal(Reason("mood"), score, weight, rough=None if view.pictures.embedded else score)


def apply_negation(signal: Signal, term: Term) -> Signal:
    """Weights a wanted term's signal, or turns an unwanted term's into a penalty.

    Showing what was ruled out costs a picture much; being far from it gains little.
    """
    if term.weight > 0:
        if term.is_accent:
            return replace(signal, weight=term.weight, required=False)
        if term.optional:
            return replace(signal, weight=HINT_WEIGHT * term.weight, required=False)
        return replace(signal, weight=signal.weight * term.weight)
    return Signal(
        signal.reason,
        lambda pictures: _excess(signal.score(pictures)),
        AVOIDANCE * term.weight,
        direction=None if signal.direction is None else signal.direction * np.float32(0.1),
        rough=signal.rough,
    )


def _excess(scores: Floats) -> Floats:
    """How far scores lie above what is tolerated: a softplus, as `np.logaddexp` is slow."""
    over = scores - TOLERATED
    return np.asarray(np.maximum(over, 0) + np.log(1 + np.exp(-3 * np.abs(over))) / 3)
