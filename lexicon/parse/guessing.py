"""What to make of a word that no table lists: a typo, a mood, a subject or nothing.

An English word that the spelling dictionary lacks becomes the nearest known word, within one slip,
or two from eight letters on. A Chinese idiom may have one wrong character. Otherwise a ridge
regression predicts its mood and whether it is a mood at all, and its part of speech, its ending and
a degree word add evidence. What is no mood, or too faint a one to trust, is a subject.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from lexicon.mood import AROUSAL, PLEASURE
from lexicon.parse.grammar import MARKERS, Role
from lexicon.parse.tokens import Token, Tokeniser
from lexicon.query import Sense, Via
from lexicon.script import is_chinese
from lexicon.unknown import spelling
from lexicon.unknown.inflection import stems, undoubled
from lexicon.unknown.meanings import Estimate, MoodEstimator
from lexicon.vocabulary import dictionaries, glossary
from lexicon.vocabulary.lexicon import Lexicon

# Evidence that a word is a mood, added to that of its meaning. Above 0 it counts as one.
GRADED = 1.0
"""A degree word or a negator stands before it."""
UNDESCRIPTIVE = -2.0
"""Beside other words, a verb, a noun or a lone character is seldom meant as the mood."""
CHINESE_TAGS = {"a": 0.8, "ad": 0.8, "an": 0.6, "z": 0.6, "i": 0.6, "l": 0.3, "n": -0.35}
CHINESE_NAMES = {
    "ns": -0.7,
    "nz": -0.5,
    "nt": -0.7,
    "nr": -0.3,
    "nrt": -0.7,
    "s": -0.7,
    "t": -0.7,
    "": -0.5,
}
LOOKS = ("色", "式", "风")
"""The picture model knows colours and styles better than any near mood would show them."""
FAINTNESS = 1.5
SURE = 0.7
"""The model gives a word that it does not know little pleasure or arousal, and any neighbour."""
RARE_CHARACTER = 40
MISSPELLING_RARITY = 10
FUNCTION_TAGS = ("c", "p", "u", "y", "e", "r", "m", "q")
MOOD_ENDINGS = ("ful", "less", "ous", "ish", "ness", "ive", "esque", "ly", "able", "ible")
MOOD_ENDING, THING_ENDING, PICTURED = 0.4, -0.3, -0.4
DERIVED = 0.5
DENIED = -0.7
NEGATING_PREFIXES = ("un", "dis", "non", "in", "im", "ir")
DERIVING_ENDINGS = (
    *("ful", "ous", "ive", "y", "ment", "ion", "ation", "ity", "able"),
    *("al", "ic", "some", "esque", "like", "ance", "ence", "ism"),
)


class Setting(Enum):
    """Where an unknown word stands."""

    ALONE = auto()
    AMONG_OTHERS = auto()
    GRADED = auto()
    """After a degree word or a negator."""


def _moodiness(estimate: Estimate) -> float:
    """Returns the evidence that a word is a mood.

    A word with a faint mood is searched for as itself.
    """
    strength = float(np.abs(estimate.mood).max())
    return estimate.moodiness + FAINTNESS * min(strength - 1, 0)


def _as_subject(token: Token, estimate: Estimate | None) -> Token:
    mood = estimate.mood if estimate else None
    return replace(token, role=Role.SUBJECT, via=Via.SUBJECT, match=token.word, mood=mood)


class Guesser:
    """Reads an unlisted word as a typo, a mood or a subject; None leaves it out."""

    def __init__(self, lexicon: Lexicon, tokeniser: Tokeniser, estimator: MoodEstimator) -> None:
        self._lexicon = lexicon
        self._tokeniser = tokeniser
        self._estimator = estimator

    def __call__(self, token: Token, setting: Setting) -> Token | None:
        evidence = GRADED * (setting is Setting.GRADED)
        if is_chinese(token.word):
            if setting is Setting.AMONG_OTHERS and not self._describes(token.word):
                evidence += UNDESCRIPTIVE
            return self._chinese(token, evidence)
        return self._english(token, evidence)

    def _describes(self, word: str) -> bool:
        """Tells whether a Chinese word is labelled as a feeling, or is an adjective or an idiom."""
        if rated := self._estimator.rated(word):
            return len(word) > 1 or bool(abs(rated.mood[PLEASURE]) >= 1)
        if len(word) == 1:
            return False
        tag = dictionaries.chinese_tag(word)
        return not tag or CHINESE_TAGS.get(tag, 0) > 0

    def _chinese(self, token: Token, evidence: float) -> Token | None:
        word = token.word
        uses = dictionaries.chinese_uses
        idiom = self._tokeniser.segmenter.idiom_like(word)
        # The dictionary also lists common misspellings, but as rare words.
        if idiom and uses(word) * MISSPELLING_RARITY <= uses(idiom):
            return self._respelt(token, idiom)
        if not uses(word):
            word = undoubled(word) or word
        if len(word) > 2 and not uses(word) and not self._estimator.rated(word):
            if len(set(word)) == 1 or min(map(uses, word)) < RARE_CHARACTER:
                return None
            if evidence <= 0:
                return replace(_as_subject(token, self._estimator.estimate(word)), doubtful=True)
        tag = dictionaries.chinese_tag(word)
        # The dictionary's tags are unreliable for longer words.
        small = len(word) <= 2 and evidence <= 0 and tag.startswith(FUNCTION_TAGS)
        if small and not self._estimator.rated(word):
            return None
        evidence += CHINESE_TAGS.get(tag, 0) + CHINESE_NAMES.get(tag, 0)
        if word.endswith(LOOKS) or (len(word) == 1 and not self._estimator.rated(word)):
            evidence += 2 * THING_ENDING
        return self._by_meaning(replace(token, word=word), evidence)

    def _english(self, token: Token, evidence: float) -> Token | None:
        word = token.word
        if self._estimator.rated(word):
            return self._by_meaning(token, evidence + PICTURED)
        if spelling.is_real(word):
            evidence += MOOD_ENDING if word.endswith(MOOD_ENDINGS) else THING_ENDING
            return self._by_meaning(token, evidence)
        if meant := spelling.corrected(word, self._known_english):
            return self._respelt(token, meant)
        if self._by_affix(word):
            return self._by_meaning(token, evidence + MOOD_ENDING)
        if spelling.may_be_a_name(word):
            return replace(_as_subject(token, None), doubtful=True)
        return None

    def _respelt(self, token: Token, meant: str) -> Token:
        found = self._tokeniser.word(token.text, meant)
        return replace(found, via=Via.SPELLING) if found.role is Role.MOOD else found

    def _by_meaning(self, token: Token, evidence: float) -> Token:
        word = token.word
        estimate = self._estimator.estimate(word)
        senses = self._root(word, DERIVING_ENDINGS)
        if estimate is None or self._is_unsure(word, estimate):
            derived = self._by_affix(word)
            if derived is None and evidence < GRADED:
                return _as_subject(token, estimate)
            estimate = derived or estimate
        if estimate is None or _moodiness(estimate) + evidence <= 0 or not estimate.mood.any():
            return _as_subject(token, estimate)
        if not senses or self._lexicon.mood(senses) @ estimate.mood <= 0:
            senses = self._estimator.nearest(word, estimate.mood)
            unrelated = set(word).isdisjoint(senses[0].word)
            if unrelated and evidence < GRADED and self._estimator.misreads(word):
                return _as_subject(token, estimate)
        return replace(
            token,
            role=Role.MOOD,
            via=Via.SIMILAR,
            match=self._lexicon.name(senses[0].word, "zh" if is_chinese(word) else "en"),
            senses=senses,
            mood=estimate.mood,
        )

    def _is_unsure(self, word: str, estimate: Estimate) -> bool:
        faint = np.abs(estimate.mood[[PLEASURE, AROUSAL]]).max() < SURE
        return bool(faint) and not self._estimator.rated(word)

    def _by_affix(self, word: str) -> Estimate | None:
        """Estimates a mood from a word's stem.

        From the lexicon word that this is made of: "gloomful", "uncheerful", "mirthless".
        """
        if senses := self._root(word, DERIVING_ENDINGS):
            return Estimate(self._lexicon.mood(senses), DERIVED)
        denied = [word[len(prefix) :] for prefix in NEGATING_PREFIXES if word.startswith(prefix)]
        if senses := self._root(word, ["less"]) or self._first_mood(denied):
            return Estimate(DENIED * self._lexicon.mood(senses), DERIVED)
        return None

    def _root(self, word: str, endings: Sequence[str]) -> tuple[Sense, ...]:
        return self._first_mood(stems(word, *endings))

    def _first_mood(self, words: Iterable[str]) -> tuple[Sense, ...]:
        found = (self._tokeniser.word(word, word).senses for word in words if len(word) > 3)
        return next(filter(None, found), ())

    @cached_property
    def _known_english(self) -> list[str]:
        grammar = (word for word in MARKERS if len(word) > 5)
        words = {*self._lexicon.words, *glossary.subjects(), *glossary.colours(), *grammar}
        return sorted(word for word in words - self._lexicon.unlisted if word.isascii())
