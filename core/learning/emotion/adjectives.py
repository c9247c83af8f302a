"""How an adjective that people typed relates to the lexicon and to a search's words."""

from collections.abc import Iterable

import numpy as np

from lexicon.entries import MAX_WORD_LENGTH, WORD
from lexicon.errors import Problem
from lexicon.grammar import MARKERS
from lexicon.mood import DIMENSIONS
from lexicon.query import Term, Via
from lexicon.reader import Reader
from lexicon.script import is_chinese, normalise
from lexicon.vocabulary import Lexicon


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
