"""Which words name something that a picture can show."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from lexicon.parse.grammar import Role
from lexicon.parse.tokens import Token
from lexicon.script import HAN, normalise
from lexicon.unknown.inflection import singulars
from lexicon.vocabulary import glossary
from lexicon.vocabulary.lexicon import Lexicon

_WORD_START = re.compile(f"[a-zA-Z]+|(?=([{HAN}]{{1,4}})).")
_SCENIC_ENDINGS = tuple("山峰岭崖谷岩石海湖河溪泉滩岛浪田林树草叶花枝云雾雪雨霜霞冰沙鸟")
"""A Chinese compound is a kind of its last character."""


def is_scenery(token: Token) -> bool:
    """Tells whether a word is seldom used in a brief except to say what should be seen."""
    if token.role is Role.UNKNOWN:
        return len(token.word) > 1 and token.word.endswith(_SCENIC_ENDINGS)
    return token.role is Role.SUBJECT and token.word in glossary.scenery()


def scenery_start(text: str) -> int | None:
    """Returns where a text first names scenery or a colour, without cutting it into tokens."""
    return next((start for start, word in _possible_words(text) if word in _scenic_words()), None)


def names_a_mood(text: str) -> bool:
    """Tells whether a text has a word of the lexicon, likewise."""
    return any(len(word) > 1 and word in Lexicon.built_in() for _, word in _possible_words(text))


def _possible_words(text: str) -> Iterator[tuple[int, str]]:
    for found in _WORD_START.finditer(text):
        word = normalise(found[1] or found[0])
        forms = (word[:length] for length in range(1, 5)) if found[1] else (word, *singulars(word))
        yield from ((found.start(), form) for form in (*forms, f"{word}s"))


def times_pictured(token: Token) -> int:
    """Returns how many of the lexicon's picture cues use the word, or its English."""
    word = (token.match or token.word).lower().split()[-1]
    return max(_cue_words()[form] for form in (word, f"{word}s", *singulars(word)))


@cache
def _scenic_words() -> frozenset[str]:
    """A name in several words is known by its last: "cherry blossom"."""
    names = {name.split()[-1] for name in (*glossary.scenery(), *glossary.colours())}
    return frozenset({name for name in names if len(name) > 1} | set(_SCENIC_ENDINGS)) - {
        "up",
        "way",
    }


@cache
def _cue_words() -> Counter[str]:
    cues = " ".join(cue for entry in Lexicon.built_in().entries for cue in entry.cues)
    return Counter(re.findall("[a-z]+", cues.lower()))
