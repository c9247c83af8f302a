"""Text to a Query."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lexicon.errors import Problem
from lexicon.parse.briefs import Brief, BriefReader
from lexicon.parse.clauses import split_clauses
from lexicon.parse.composition import compose
from lexicon.parse.forms import form_of, is_verse
from lexicon.parse.grammar import Role
from lexicon.parse.phrases import PhraseParser
from lexicon.parse.requests import situation_in
from lexicon.parse.sentences import SentenceReader
from lexicon.parse.tokens import Token, Tokeniser
from lexicon.query import Form, Language, Query, Term
from lexicon.script import is_chinese, language_of, length_of, normalise
from lexicon.unknown.meanings import Encode, MoodEstimator
from lexicon.vocabulary import dictionaries
from lexicon.vocabulary.lexicon import Lexicon

MAX_QUERY_LENGTH = 4096
SUGGESTIONS = 6
_REMEMBERED = 64
"""A reply reads its text several times, and a follow-up all the texts before it."""
STARTERS = ("浪漫", "宁静", "温馨", "孤独", "神秘", "欢快", "复古", "壮观")


class Reader:
    """Reads texts with one lexicon. Without an encoder it uses no model."""

    def __init__(self, lexicon: Lexicon, encode: Encode | None) -> None:
        self.lexicon = lexicon
        self._tokeniser = Tokeniser(lexicon)
        self._estimator = MoodEstimator(lexicon, encode)
        self._parser = PhraseParser(lexicon, self._tokeniser, self._estimator)
        self._briefs = BriefReader(self._parser, self._estimator, encode)
        self._sentences = SentenceReader(lexicon, self._parser, self._estimator, encode)
        self._remembered = lru_cache(_REMEMBERED)(self._read)

    def read(self, text: str, *, guessing: bool = True) -> Query:
        """Returns what the text asks for, whether it is keywords, a sentence or a brief.

        Without `guessing` no model is called: all is keywords, and unknown words are subjects.
        """
        return self._remembered(text, guessing)

    def _read(self, text: str, guessing: bool) -> Query:
        if (length := length_of(text)) > MAX_QUERY_LENGTH:
            raise Problem("text_too_long", length=length, limit=MAX_QUERY_LENGTH)
        tokens = self._tokeniser(text)
        if not guessing:
            tokens = list(map(_unguessed, tokens))
        form, unsure = form_of(text, tokens) if guessing else (Form.KEYWORDS, False)
        if form is Form.KEYWORDS and not (unsure and self._sentences.is_troubled(text, tokens)):
            phrase = self._parser(tokens)
            return compose(text, phrase.terms, refines=phrase.refines, ignored=phrase.unread)
        clauses = split_clauses(text, self._tokeniser)
        if form is Form.BRIEF:
            return self._brief(text, self._briefs(clauses))
        constraints = [term for clause in clauses for term in self._briefs.constraints(clause)]
        if not (unsure or is_verse(text)):
            constraints += [term for clause in clauses for term in self._briefs.scene(clause)]
        return self._sentence(text, situation_in(text), constraints, literal=unsure)

    def suggest(self, text: str, language: Language) -> list[str]:
        """Mood words to try: those that the text may have been heading for, then a varied few."""
        found: list[str] = []
        for word in normalise(text[:MAX_QUERY_LENGTH]).split()[:3]:
            found += self.lexicon.complete(word[: 1 if is_chinese(word) else 4], 2)
        found = [word for word in found if language_of(word) == language and len(text) > 1]
        found += [self.lexicon.name(word, language) for word in STARTERS if word in self.lexicon]
        return list(dict.fromkeys(found))[:SUGGESTIONS]

    def knows(self, word: str) -> bool:
        """Tells whether the tables hold every part of the word, without guessing."""
        return all(token.role is not Role.UNKNOWN for token in self._tokeniser(word))

    def warm(self) -> None:
        """Loads all that is lazy."""
        dictionaries.load()
        self._estimator.warm()
        self.read("兴高彩烈 peacful")
        self.read("We sell tea to busy people. It should feel calm, and never cheap.")
        self.read("I found my old diary in the attic last night.")

    def _brief(self, text: str, brief: Brief) -> Query:
        """Builds a brief's query. One that names nothing to look for is read as a sentence."""
        terms, ignored = brief.terms, brief.ignored
        wishes = [term for term in terms if term.weight > 0 and (brief.wanted or not term.optional)]
        asks = wishes or (not ignored and any(not term.optional for term in terms))
        if not asks and (said := brief.wanted or ignored):
            query = self._sentence(text, ", ".join(said), terms)
            return replace(query, ignored=tuple(part for part in ignored if part not in said))
        return compose(text, terms, refines=brief.refines, form=Form.BRIEF, ignored=ignored)

    def _sentence(
        self, text: str, said: str, constraints: Sequence[Term], *, literal: bool = False
    ) -> Query:
        """Builds the query for `said`, which is the text or the telling part of it."""
        tokens = self._tokeniser(said)
        gist = self._sentences.gist(said, tokens)
        terms = [*self._sentences.terms(said, tokens, gist, literal=literal), *constraints]
        query = compose(text, terms, form=Form.SENTENCE)
        # The words of a plain statement would overstate its mood.
        return query if gist.senses or query.mood is None else replace(query, mood=gist.mood)


def _unguessed(token: Token) -> Token:
    is_unknown = token.role is Role.UNKNOWN and not token.word.isdigit()
    return replace(token, role=Role.SUBJECT) if is_unknown else token
