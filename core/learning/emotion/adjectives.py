"""How an adjective that people typed relates to the lexicon and to a search's words."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from lexicon.errors import Problem
from lexicon.mood import DIMENSIONS
from lexicon.parse.grammar import MARKERS, Role
from lexicon.parse.tokens import Tokeniser
from lexicon.query import Term, Via
from lexicon.reader import Reader
from lexicon.script import is_chinese, normalise
from lexicon.unknown.inflection import respellings
from lexicon.vocabulary.entries import MAX_WORD_LENGTH, WORD
from lexicon.vocabulary.lexicon import Lexicon


def spelt(text: str) -> str:
    """The text in its normal spelling and spacing."""
    return " ".join(normalise(text).split())


def is_word(word: str) -> bool:
    return len(word) <= MAX_WORD_LENGTH and bool(WORD.fullmatch(word)) and not word.isdigit()


def checked_word(text: str) -> str:
    word = spelt(text)
    if not is_word(word):
        raise Problem("bad_adjective", word=word[:MAX_WORD_LENGTH], limit=MAX_WORD_LENGTH)
    return word


def usual_spelling(word: str) -> str:
    """The built-in lexicon's spelling of a word that it has in any spelling; else the word."""
    for spelling in respellings(word)[:2] if word.isascii() else ():
        for form in (spelling, spelling.replace(" ", "-"), spelling.replace("-", " ")):
            if form in Lexicon.built_in():
                return form
    return word


def can_annotate(word: str) -> bool:
    """False for what an entry would break: a colour, a grammar word, "warmer" or "no people"."""
    lexicon = Lexicon.built_in()
    if word in lexicon and (is_chinese(word) or word not in MARKERS):
        return True
    whole, first = (_tokeniser().word(part, part) for part in (word, word.split()[0]))
    denies = first.role in (Role.NEGATOR, Role.EXCLUDER)
    return not (whole.marker or whole.role is Role.COLOUR or denies)


def annotatable(text: str) -> str:
    """The word in its usual spelling. Raises a Problem if it cannot be annotated."""
    word = usual_spelling(checked_word(text))
    if not can_annotate(word):
        raise Problem("not_annotatable", word=word)
    return word


def translation(word: str) -> str | None:
    """The built-in word of the other language, where each of the two is the other's closest."""
    lexicon = Lexicon.built_in()
    if word not in lexicon:
        return None
    english = lexicon.name(word, "en") if is_chinese(word) else word
    chinese = lexicon.senses(english)[0].word
    if lexicon.name(chinese, "en") != english or word not in (english, chinese):
        return None
    other = english if word == chinese else chinese
    return other if can_annotate(other) else None


@cache
def _tokeniser() -> Tokeniser:
    return Tokeniser(Lexicon.built_in())


def provisional_mood(word: str, reader: Reader) -> tuple[int, ...]:
    """Guesses a mood for a word that cannot be searched for without an entry; else nothing."""
    if word in reader.lexicon or word in MARKERS:
        return ()
    query = reader.read(word)
    if len(query.terms) == 1:
        term = query.terms[0]
        whole = spelt(term.text) == word and term.via not in (Via.SUBJECT, Via.SPELLING)
        if whole or (term.weight < 0 and term.via is Via.LEXICON):
            return ()
    if query.mood is None or any(term.via is Via.SPELLING for term in query.terms):
        return (0,) * len(DIMENSIONS)
    return tuple(np.rint(query.mood).astype(int).tolist())


def is_among(term: Term, adjectives: Iterable[str], lexicon: Lexicon) -> bool:
    """Whether the term is one of the adjectives, or the closest translation of one."""
    words = {spelt(term.text)}
    if term.via in (Via.LEXICON, Via.SPELLING, Via.SUBJECT):
        words.add(term.match)
    return any(
        word == adjective
        or _translates(word, adjective, lexicon)
        or _translates(adjective, word, lexicon)
        for adjective in adjectives
        for word in words
    )


def _translates(english: str, chinese: str, lexicon: Lexicon) -> bool:
    if is_chinese(english) or not is_chinese(chinese) or chinese not in lexicon:
        return False
    closest = [sense.word for sense in lexicon.senses(english)[:1]]
    return lexicon.name(chinese, "en") == english or chinese in closest
