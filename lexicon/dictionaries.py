"""General dictionaries of both languages. Each is large, and loads on its first use."""

import re
import threading
import warnings
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

_loading = threading.Lock()


def cut_chinese(text: str) -> list[str]:
    """Splits Chinese text into jieba's words."""
    return list(_chinese().cut(text, HMM=False))


def chinese_uses(word: str) -> int:
    """Returns how often a Chinese word is used."""
    return int(_chinese().FREQ.get(word, 0))


@lru_cache(4096)
def chinese_tag(word: str) -> str:
    """jieba's part of speech, or nothing. A scan saves the memory of a second table."""
    if not chinese_uses(word):
        return ""
    with _loading:
        listing = _chinese_listing()
    start = listing.find(f"\n{word} ".encode())
    return "" if start < 0 else listing[start : start + 80].split()[2].decode()


def chinese_words(tags: set[str], count: int) -> list[str]:
    """The commonest words with these parts of speech."""
    rows = re.findall(r"(\S+) (\d+) (\S+)", _chinese_listing().decode())
    chosen = sorted((-int(uses), word) for word, uses, tag in rows if tag in tags)
    return [word for _, word in chosen[:count]]


def english_uses() -> Mapping[str, int]:
    """How often each English word is used."""
    with _loading:
        return _english_uses()


def is_pronounceable(word: str) -> bool:
    """Tells whether every three letters in a row also occur in several English words."""
    listing = _english_listing()
    padded = f" {word} "
    odd = sum(listing.count(padded[at : at + 3]) < 5 for at in range(len(word)))
    return odd <= len(word) // 7 and re.search("[aeiouy]", word) is not None


def load() -> None:
    with _loading:
        _chinese_listing()
    _english_listing()


def _chinese() -> Any:
    with _loading:
        return _tokenizer()


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    # Its own start-up logs to the terminal and trusts a cache in the shared temp folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@cache
def _chinese_listing() -> bytes:
    with _tokenizer().get_dict_file() as file:
        return bytes(file.read())


@cache
def _english_uses() -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


@cache
def _english_listing() -> str:
    return f" {' '.join(english_uses())} "
