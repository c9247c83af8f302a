"""Tells keywords from a sentence and from a brief, without the embedding model."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from math import log

from lexicon.parse.grammar import Role
from lexicon.parse.linear import Features, ngrams, shipped, softmax, units
from lexicon.parse.pictured import times_pictured
from lexicon.parse.syntax import CONTENT
from lexicon.parse.tokens import Token
from lexicon.query import Form
from lexicon.script import HAN, is_chinese, tidy

MIN_WORDS = 3
"""Shorter texts are keywords. Two Chinese characters count as a word."""
MIN_BRIEF_WORDS = 9
MAX_SENTENCE_WORDS = 40
"""Longer prose is searched for a wish, and read as a sentence only if it has none."""
UNSURE = 5.0
"""Odds for or against keywords under which the form is in doubt. All these were set by eye."""
# Filler that a list of keywords does without. A possessive needs a second sign: "my happy dog".
_NARRATING = "we you he she they was were had has did when because 我们 你 他 她 因为 已经"
_NARRATIVE = frozenset(_NARRATING.split())
_METRE = re.compile("|".join(rf"(?:[{HAN}]{{{n}}}\W)+[{HAN}]{{{n}}}\W?" for n in (5, 7)))
"""Lines of five or of seven characters, as in classical verse."""
_ENGLISH_LIST = re.compile(r"(?: ?[\w#-]+(?: [\w-]+){0,3},){2,} ?[\w#-]+(?: [\w-]+){0,3}", re.ASCII)
_NARRATOR = re.compile(r"\b(?:i|me|my|we|us|our|you|your|he|his|she|her|they)\b|[我你他她]", re.I)
_POSSESSIVES = frozenset({"my", "our", "your", "his", "her", "their"})
_SECOND_SIGNS = frozenset({"i", "is", "are"})


def form_of(text: str, tokens: Sequence[Token]) -> tuple[Form, bool]:
    """Returns how a text should be read, and whether it may as well be keywords as a sentence."""
    if is_plainly_keywords(text, tokens):
        return Form.KEYWORDS, False
    if _length(text) > MAX_SENTENCE_WORDS and any(token.role is Role.FILLER for token in tokens):
        return Form.BRIEF, False
    model = shipped("form")
    odds = dict(zip(map(Form, model.outputs), softmax(model(features(text, tokens))), strict=True))
    if _length(text) < MIN_BRIEF_WORDS:
        # A short request has no background to leave aside.
        odds[Form.KEYWORDS] += odds.pop(Form.BRIEF) / 2
    keywords = float(odds.pop(Form.KEYWORDS) / (sum(odds.values()) + 1e-9))
    form = Form.KEYWORDS if keywords > 1 else max(odds, key=odds.__getitem__)
    if form is Form.SENTENCE and _ends_in_keywords(tokens):
        return Form.KEYWORDS if keywords > 1 / UNSURE else Form.BRIEF, False
    # "An old luthier tuning a cello" has no narrator, so it takes more to drop its things.
    is_told = is_verse(text) or _NARRATOR.search(text)
    return form, 1 / (UNSURE if is_told else UNSURE**2) < keywords < UNSURE


def is_plainly_keywords(text: str, tokens: Sequence[Token]) -> bool:
    """Tells whether a text is very short, or tells of no one and has little to misread."""
    if _length(text) < MIN_WORDS or len(tokens) < 2:
        return True
    names_a_look = any(token.is_look and token.role is Role.SUBJECT for token in tokens)
    if names_a_look and _length(text) < MIN_BRIEF_WORDS and not is_verse(text):
        return True
    words = {token.word for token in tokens}
    if words & _NARRATIVE or (words & _POSSESSIVES and words & _SECOND_SIGNS):
        return False
    if _ENGLISH_LIST.fullmatch(tidy(text)) and not any(t.role is Role.FILLER for t in tokens):
        return True
    unknown = sum(token.role is Role.UNKNOWN for token in tokens)
    return not unknown or unknown + sum(token.role in CONTENT for token in tokens) == 1


def _ends_in_keywords(tokens: Sequence[Token]) -> bool:
    """Tells whether a text ends in a list, as in "back home, dawn, bittersweet hope".

    Chinese parts its clauses with the same comma, so only English words count.
    """
    tail = list(takewhile(lambda t: t.word == "," or t.role in CONTENT, reversed(tokens)))
    return sum(t.word == "," for t in tail) > 1 and any(t.word.isascii() for t in tail[:1])


def is_verse(text: str) -> bool:
    """Tells whether a text is in a classical metre."""
    return _METRE.fullmatch(tidy(text)) is not None


def features(text: str, tokens: Sequence[Token]) -> Features:
    """Describes a text by its n-grams, its length and the kinds of word in it."""
    kinds = [_kind(token) for token in tokens]
    pairs = (f"{a} {b}" for a, b in pairwise(["^", *kinds, "$"]))
    script = "zh" if is_chinese(text) else "en"
    counts = Counter([*kinds, *pairs])
    found = {f"={script} {name}": count / len(kinds) ** 0.5 / 2 for name, count in counts.items()}
    if is_verse(text):
        found["=metre"] = 2.0
    return ngrams(text) | found | {f"={script} length": log(1 + _length(text)) / 2}


def _kind(token: Token) -> str:
    if token.role in (*CONTENT, Role.UNKNOWN) and times_pictured(token):
        return f"pictured-{token.role.name}"
    return token.role.name


def _length(text: str) -> float:
    return sum(0.5 if is_chinese(unit) else 1 for unit in units(text))
