"""General dictionaries of both languages. Each is large, and loads on its first use."""

import re
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from typing import Any

_loading = threading.Lock()


class WordList:
    """Lines of a word, its uses and perhaps a tag, kept as text in groups that start alike.

    That takes a tenth of a dict's memory, and a look-up scans one group.
    """

    def __init__(self, runs: Iterable[str], width: int) -> None:
        """The lines of a run share their first `width` characters, and each follows a newline."""
        self._width = width
        self._groups: dict[str, bytes] = defaultdict(bytes)
        for run in runs:
            self._groups[self._key(run[1:])] += run.encode()

    def fields(self, word: str) -> list[str]:
        """What follows the word on its line, or nothing."""
        group, start = self._find(f"{word} ")
        if start < 0 or " " in word:
            return []
        return group[start + 1 :].partition(b"\n")[0].decode().split()[1:]

    def uses(self, word: str) -> int:
        """How often the word is used; 0 if it is not listed."""
        return int(fields[0]) if (fields := self.fields(word)) else 0

    def starts_a_word(self, text: str) -> bool:
        return self._find(text)[1] >= 0

    def groups(self) -> Iterator[bytes]:
        return iter(self._groups.values())

    def _key(self, text: str) -> str:
        return text[: self._width].partition(" ")[0]

    def _find(self, text: str) -> tuple[bytes, int]:
        group = self._groups.get(self._key(text), b"")
        return group, group.find(f"\n{text}".encode(errors="replace"))


class _Frequencies:
    """A word list as jieba reads its table, in which a word's beginnings are listed with 0 uses."""

    def __init__(self, words: WordList) -> None:
        self.get = self._uses = lru_cache(4096)(words.uses)
        self._starts_a_word = lru_cache(4096)(words.starts_a_word)

    def __contains__(self, text: str) -> bool:
        return self._starts_a_word(text)

    def __getitem__(self, word: str) -> int:
        return self._uses(word)


def cut_chinese(text: str) -> list[str]:
    """Splits Chinese text into jieba's words."""
    with _loading:
        tokenizer = _tokenizer()
    return list(tokenizer.cut(text, HMM=False))


def chinese_uses(word: str) -> int:
    """Returns how often a Chinese word is used."""
    with _loading:
        return chinese_list().uses(word)


def chinese_tag(word: str) -> str:
    """jieba's part of speech, or nothing."""
    with _loading:
        return "".join(chinese_list().fields(word)[1:])


def english_uses(word: str) -> int:
    """Returns how often an English word is used."""
    with _loading:
        return _english()[0].uses(word)


def is_pronounceable(word: str) -> bool:
    """Tells whether every three letters in a row also occur in several English words."""
    with _loading:
        listing = _english()[1]
    padded = f" {word} "
    odd = sum(listing.count(padded[at : at + 3]) < 5 for at in range(len(word)))
    return odd <= len(word) // 7 and re.search("[aeiouy]", word) is not None


def load() -> None:
    with _loading:
        _english()
        _tokenizer()


@cache
def _tokenizer() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    # Its own start-up logs to the terminal and trusts a cache in the shared temp folder.
    tokenizer, words = jieba.Tokenizer(), chinese_list()
    tokenizer.FREQ = _Frequencies(words)
    tokenizer.total = sum(sum(map(int, group.split()[1::3])) for group in words.groups())
    tokenizer.initialized = True
    return tokenizer


@cache
def chinese_list() -> WordList:
    """jieba's words, each with its uses and its part of speech."""
    listing = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8")
    runs = re.finditer(r"\n(.).*(?:\n\1.*)*", f"\n{listing}")
    return WordList((run[0] for run in runs), 1)


@cache
def _english() -> tuple[WordList, str]:
    """The list, and its words alone with spaces around each."""
    from spellchecker import SpellChecker

    uses, width = SpellChecker().word_frequency.dictionary, 3
    lines = (f"\n{word} {count}" for word, count in uses.items())
    runs = ("".join(run) for _, run in groupby(lines, lambda line: line[: 1 + width]))
    return WordList(runs, width), f" {' '.join(uses)} "
