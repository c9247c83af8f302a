"""Reads a sentence, a situation or a verse: as a whole first, with its words as hints."""

from collections.abc import Sequence
from dataclasses import replace

from lexicon.mood import PLEASURE, Mood, agreement
from lexicon.parse.composition import weighted
from lexicon.parse.grammar import Role
from lexicon.parse.phrases import MAX_GUESSES, PhraseParser
from lexicon.parse.pictured import times_pictured
from lexicon.parse.sentence_model import Gist, gist_of, sentence_features
from lexicon.parse.tokens import Token
from lexicon.query import Denial, Term, Via
from lexicon.script import language_of
from lexicon.unknown.meanings import Encode, MoodEstimator
from lexicon.vocabulary.lexicon import Lexicon

AGREEMENT = 0.7
"""The cosine from which a stated mood agrees with the whole; set by eye."""
TROUBLED = -0.5
"""The pleasure under which a text is unhappy; set by eye."""
MAX_HINTS = 3
"""Of each kind: moods, and things."""
MAX_QUOTED = 60


class SentenceReader:
    """Gives a text one mood term for the whole, and optional terms for its words."""

    def __init__(
        self,
        lexicon: Lexicon,
        parser: PhraseParser,
        estimator: MoodEstimator,
        encode: Encode | None,
    ) -> None:
        self._lexicon = lexicon
        self._parser = parser
        self._estimator = estimator
        self._encode = encode

    def gist(self, text: str, tokens: Sequence[Token]) -> Gist:
        """Returns the feeling of the whole text."""
        words = self._parser(tokens, guesses=0).terms
        return gist_of(text, sentence_features(text, tokens, words, self._estimator), self._encode)

    def is_troubled(self, text: str, tokens: Sequence[Token]) -> bool:
        """Tells whether a text is unhappy though no word says so, as a plain scene seldom is."""
        if any(t.role is Role.MOOD and t.mood is not None and t.mood[PLEASURE] < 0 for t in tokens):
            return False
        return bool(self.gist(text, tokens).mood[PLEASURE] < TROUBLED)

    def terms(self, text: str, tokens: Sequence[Token], gist: Gist, *, literal: bool) -> list[Term]:
        """Returns the term for the whole and its hints; a plain statement is read word by word.

        A `literal` text may be a description of the picture, so its things stay required.
        """
        if not gist.senses:
            return list(self._parser(tokens).terms)
        words = self._parser(tokens, MAX_GUESSES if literal else 0).terms
        name = self._lexicon.name(gist.senses[0].word, language_of(text) or "en")
        whole = Term(_quoted(text), name, Via.SIMILAR, senses=gist.senses, plain=gist.mood)

        stated = [t for t in words if t.senses and t.weight > 0 and _agrees(t.mood, gist.mood)]
        if literal:
            things = [
                t for t in words if not t.senses and (t.weight > 0 or t.denial is Denial.EXCLUDED)
            ]
            return [weighted(whole, 1), *_hints(stated, name), *things]
        pictured = {t.text for t in tokens if t.role is Role.SUBJECT and times_pictured(t)}
        things = [
            term
            for term in words
            if not term.senses
            and term.weight > 0
            and (
                term.via is Via.COLOUR
                or term.reference
                or any(word in term.text for word in pictured)
            )
        ]
        return [weighted(whole, 1), *_hints(stated, name), *_hints(things, name)]


def _hints(terms: Sequence[Term], besides: str) -> list[Term]:
    """Keeps the longest terms, which tend to be the most specific, as optional ones."""
    kept = sorted((t for t in terms if t.match != besides), key=lambda t: -len(t.text))[:MAX_HINTS]
    return [weighted(replace(term, optional=True), 1) for term in terms if term in kept]


def _agrees(stated: Mood | None, whole: Mood) -> bool:
    return stated is not None and agreement(stated, whole) > AGREEMENT


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= MAX_QUOTED else f"“{text[: MAX_QUOTED - 1].rstrip()}…”"
