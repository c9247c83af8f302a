"""The pictures that sources offer, and how well the words around them match the text.

Yanai's group A has all the words in the alt text, link text, file name or API title, and is
downloaded first. Group B has half of them there or in the page's title, description, keywords, last
heading, caption or nearby text; every other API result is in B. The rest is never downloaded.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from core.gather.request import is_web_url
from core.store.credits import Credit
from lexicon.script import HAN, is_chinese, normalise

MAX_CREDIT_LENGTH = 200
_WORD = re.compile(rf"[{HAN}]+|[^\W\d_{HAN}]+|\d+")
_PARTICLES = re.compile("[的又与很]|有点")
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "but", "by", "in", "of", "on", "the", "with"})
_ENDING = re.compile(r"(?<=\w{3})(ies|ing|es|ed|(?<!s)s|y|e)$")


class Evidence(IntEnum):
    """How surely the words around a picture say that it shows the text (Yanai 2001, step 1)."""

    NONE = 0
    WEAK = 1
    """The paper's group B."""
    STRONG = 2
    """The paper's group A."""


class Keywords:
    """Matches words against a text, given in one or more phrasings of which any may match."""

    def __init__(self, *texts: str) -> None:
        self._phrasings = [terms for text in texts if (terms := _wanted(text))]

    def weigh(self, own: Iterable[str], around: Iterable[str] = ()) -> Evidence:
        """Rates the evidence: strong if `own` holds every keyword, weak if half appear anywhere."""
        close = _present(" ".join(own))
        if any(terms <= close for terms in self._phrasings):
            return Evidence.STRONG
        near = close | _present(" ".join(around))
        if any(2 * len(terms & near) >= len(terms) for terms in self._phrasings):
            return Evidence.WEAK
        return Evidence.NONE


def _wanted(text: str) -> set[str]:
    words = _words(text)
    telling = [
        part
        for word in words
        if word not in _SMALL_WORDS
        for part in _PARTICLES.split(word)
        if part
    ]
    return {term for word in telling or words for term in _terms(word)}


def _present(text: str) -> set[str]:
    words = _words(text)
    characters = {character for word in words if is_chinese(word) for character in word}
    return characters | {term for word in words for term in _terms(word)}


def _words(text: str) -> list[str]:
    return _WORD.findall(normalise(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def _terms(word: str) -> list[str]:
    if is_chinese(word):  # Chinese has no spaces, so pairs of characters stand in for words.
        return [word[start : start + 2] for start in range(max(1, len(word) - 1))]
    stem = _ENDING.sub("", _ENDING.sub("", word))
    return [re.sub(r"([gmnpt])\1$", r"\1", stem)]


@dataclass(frozen=True)
class Candidate:
    """A picture that a source offers, before it is downloaded."""

    url: str
    credit: Credit
    evidence: Evidence
    fallback_url: str = ""
    """A page's own small copy, for when its link to the large one leads to something else."""
    width: int | None = None
    """Of the original, where the source says."""

    @property
    def key(self) -> str:
        """Names the picture's file. Tracking parameters do not change it."""
        url = re.sub(r"[?&]utm_[^&]*|#.*", "", self.url)
        return hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]


def remote_credit(title: str, author: str, licence: str, source: str) -> Credit:
    """Makes a safe credit of remote text: short single lines, and a link without a password."""
    link = re.sub(r"^(\w+://)[^/?#]*@", r"\1", source) if is_web_url(source) else ""
    return Credit(_line(title), _line(author), _line(licence), link)


def _line(text: str) -> str:
    words = " ".join(text.split())[:MAX_CREDIT_LENGTH]
    # Control and direction characters could rewrite a terminal or disguise a caption.
    return "".join(c for c in words if unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()
