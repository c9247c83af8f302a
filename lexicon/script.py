"""One spelling for text typed in any script, width or case."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from lexicon.query import Language

if TYPE_CHECKING:
    from opencc import OpenCC

HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile(r"(?<![#\w])[a-z]{2,}|(?<=[^\x00-\x7f])[a-z]{2,}", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00-\x08\u00ad\u200b-\u200f\u2060\ud800-\udfff\ufe0e\ufe0f\ufeff]")
_TYPOGRAPHY = str.maketrans("’‘ʼ‐‑", "'''--")


def tidy(text: str) -> str:
    """Makes full-width forms plain and removes invisible characters, keeping case and script."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).translate(_TYPOGRAPHY)


def normalise(text: str) -> str:
    """Returns the text tidied, in lower case and in Simplified Chinese."""
    text = tidy(text).lower()
    return str(_simplifier().convert(text)) if is_chinese(text) else text


def length_of(text: str) -> int:
    """What limits on length count: one character as typed may be eighteen once it is tidied."""
    return max(len(text), len(tidy(text).lower()))


def is_chinese(text: str) -> bool:
    """Tells whether the text has a Chinese character."""
    return _HAN.search(text) is not None


def joined(words: Sequence[str]) -> str:
    """Joins words with spaces, except between two Chinese characters."""
    text = words[0]
    for word in words[1:]:
        text += word if is_chinese(text[-1]) and is_chinese(word[0]) else f" {word}"
    return text


def language_of(text: str) -> Language | None:
    """The language that most words are in; None for emoji, numbers and hex codes alone."""
    text = tidy(text)
    characters, words = len(_HAN.findall(text)), len(_LATIN_WORD.findall(text))
    if characters and characters >= words:
        return "zh"
    return "en" if words else None


@cache
def _simplifier() -> "OpenCC":
    from opencc import OpenCC

    # Unlike t2s, this also turns 著迷 into 着迷.
    return OpenCC("tw2s")
