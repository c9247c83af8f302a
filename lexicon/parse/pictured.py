"""Which words name something that a picture can show."""

import re
from collections import Counter
from functools import cache

from lexicon.parse.tokens import Token
from lexicon.unknown.inflection import singulars
from lexicon.vocabulary.lexicon import Lexicon


def times_pictured(token: Token) -> int:
    """Returns how many of the lexicon's picture cues use the word, or its English."""
    word = (token.match or token.word).lower().split()[-1]
    return max(_cue_words()[form] for form in (word, f"{word}s", *singulars(word)))


@cache
def _cue_words() -> Counter[str]:
    cues = " ".join(cue for entry in Lexicon.built_in().entries for cue in entry.cues)
    return Counter(re.findall("[a-z]+", cues.lower()))
