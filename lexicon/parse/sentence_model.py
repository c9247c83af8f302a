"""The mood of a whole sentence, from its embedding, its n-grams and what the parser found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexicon.mood import AROUSAL, DIMENSIONS, LIMIT, PLEASURE, Floats, Mood
from lexicon.parse.grammar import Role
from lexicon.parse.linear import Features, ngrams, shipped, softmax
from lexicon.parse.tokens import Token
from lexicon.query import Sense, Term
from lexicon.script import is_chinese, normalise
from lexicon.unknown.meanings import Encode, MoodEstimator, Table

# These were set on the sentences benchmark.
SHARPNESS = 20.0
"""Turns the regression's scores for the mood words into log-odds."""
WORD_REGRESSION = 0.5
"""The say in pleasure of the regression for single words, which learnt from other labels."""
STIRRING, UPSET, INSISTENCE = 0.5, 0.2, 0.7
"""What strong feeling, unpleasantness and degree words add to arousal."""
SENSES = 4
NEUTRAL = "普通"
"""The label of sentences that have no feeling."""
FAINT = 0.6
"""The pleasure under which such a sentence gets no mood word; set by eye."""
WINDOW = 160
"""The characters that the model sees at once; Chinese gets a third of them."""
MAX_WINDOWS = 24
DENIED = -0.5
"""What a negator makes of an unlisted word's mood."""
_DEGREE = "=degree"


@dataclass(frozen=True)
class Gist:
    """What a sentence feels like."""

    mood: Mood
    senses: tuple[Sense, ...]
    """Empty for a plain statement."""


def gist_of(text: str, features: Features, encode: Encode | None) -> Gist:
    """Predicts a sentence's mood and the lexicon words for it, from `sentence_features`."""
    model = shipped("sentence_embedded" if encode else "sentence")
    vector = _embedded(normalise(text), encode) if encode else None
    mood, words = np.split(model(features, vector), [len(DIMENSIONS)])
    if vector is not None:
        mood[PLEASURE] += WORD_REGRESSION * vector @ Table.load().embedding[:-1, PLEASURE]
    mood[AROUSAL] += STIRRING * (abs(mood[PLEASURE]) - 1) - UPSET * mood[PLEASURE]
    mood[AROUSAL] += INSISTENCE * features[_DEGREE]
    neutral = model.outputs.index(NEUTRAL) - len(DIMENSIONS)
    if words.argmax() == neutral and abs(mood[PLEASURE]) < FAINT:
        return Gist(mood.clip(-LIMIT, LIMIT), ())
    words[neutral] = -np.inf
    best = np.argsort(-words, kind="stable")[:SENSES]
    shares = softmax(SHARPNESS * words[best])
    senses = (
        Sense(model.outputs[len(DIMENSIONS) + at], float(share))
        for at, share in zip(best, shares, strict=True)
    )
    return Gist(mood.clip(-LIMIT, LIMIT), tuple(senses))


def sentence_features(
    text: str, tokens: Sequence[Token], terms: Sequence[Term], estimator: MoodEstimator
) -> Features:
    """Describes a sentence by its n-grams and the moods of its words, after negation."""
    stated = [term.mood for term in terms if term.senses and term.mood is not None]
    implied = [
        estimate.mood * (DENIED if _is_denied(tokens, at) else 1)
        for at, token in enumerate(tokens)
        if token.role in (Role.UNKNOWN, Role.SUBJECT)
        and (estimate := estimator.estimate_without_model(token.word))
    ]
    pooled = {}
    for group, moods in {"stated": stated, "implied": implied, "all": stated + implied}.items():
        if moods:
            pooled[group] = np.sum(moods, axis=0) / len(moods) ** 0.5
    if pooled:
        pooled |= {"most": np.max(moods, axis=0), "least": np.min(moods, axis=0)}
    degree = sum(max(token.marker.amount - 1, 0) for token in tokens if token.marker)
    return (
        ngrams(text)
        | {_DEGREE: min(degree, 1)}
        | {
            f"={group} {name}": float(value) / (2 * LIMIT)
            for group, mood in pooled.items()
            for name, value in zip(DIMENSIONS, mood, strict=True)
        }
    )


def _is_denied(tokens: Sequence[Token], at: int) -> bool:
    return any(token.role in (Role.NEGATOR, Role.EXCLUDER) for token in tokens[max(at - 2, 0) : at])


def _embedded(text: str, encode: Encode) -> Floats:
    """Embeds a text of any length, as the mean of windows spread over all of it."""
    width = WINDOW // 3 if is_chinese(text) else WINDOW
    count = min(max(round(len(text) / width), 1), MAX_WINDOWS)
    size = -(-len(text) // count)
    mean = encode([text[at : at + size] for at in range(0, len(text), size)]).mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
