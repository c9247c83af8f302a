"""General dictionaries: jieba's Chinese words, pyspellchecker's English ones, and CC-CEDICT."""

import math
import re
import sqlite3
import threading
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import Any

from platformdirs import user_cache_path

from lexicon.vocabulary.dictionary_file import open_dictionaries, trigrams

_REMEMBERED = 4096
_lock = threading.Lock()


def cut_chinese(text: str) -> list[str]:
    """Splits Chinese text into the likeliest words, as jieba does without its hidden Markov model.

    Any other character is a piece of its own.
    """
    total = math.log(_rows("SELECT chinese FROM totals")[0][0])
    best = [(0.0, 0)] * (len(text) + 1)
    for start in reversed(range(len(text))):
        words = list(_words_at(text, start)) or [(start + 1, 1)]
        best[start] = max((math.log(uses) - total + best[end][0], end) for end, uses in words)
    pieces, start = [], 0
    while start < len(text):
        pieces.append(text[start : (start := best[start][1])])
    return pieces


def chinese_uses(word: str) -> int:
    """Returns how often a Chinese word is used."""
    listed, uses, _ = _chinese_from(word)
    return uses if listed == word else 0


def chinese_tag(word: str) -> str:
    """jieba's part of speech, or nothing."""
    listed, _, tag = _chinese_from(word)
    return tag if listed == word else ""


def commonest_chinese(tags: Collection[str]) -> list[str]:
    """All words with these parts of speech, the commonest first."""
    rows = _rows("SELECT word, tag FROM chinese ORDER BY uses DESC, word")
    return [word for word, tag in rows if tag in tags]


def definitions(word: str) -> list[tuple[str, list[str]]]:
    """A Simplified Chinese word's readings, each with its definitions in English."""
    rows = _rows("SELECT reading, senses FROM definitions WHERE word = ? ORDER BY line", word)
    return [(reading, senses.split("/")) for reading, senses in rows]


@lru_cache(_REMEMBERED)
def english_uses(word: str) -> int:
    """Returns how often an English word is used."""
    return sum(uses for (uses,) in _rows("SELECT uses FROM english WHERE word = ?", word))


def is_pronounceable(word: str) -> bool:
    """Tells whether every three letters in a row also occur in several English words."""
    common = "SELECT 1 FROM trigrams WHERE letters = ? AND uses >= 5"
    odd = sum(not _rows(common, run) for run in trigrams(word))
    return odd <= len(word) // 7 and re.search("[aeiouy]", word) is not None


def load() -> None:
    """Opens the dictionaries now. The first time ever takes two seconds and 60 MB."""
    with _lock:
        _database()


def _words_at(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each word that starts here ends, and its uses."""
    for end in range(start + 1, len(text) + 1):
        listed, uses, _ = _chinese_from(text[start:end])
        if not listed.startswith(text[start:end]):
            return
        if len(listed) == end - start:
            yield end, uses


@lru_cache(_REMEMBERED)
def _chinese_from(text: str) -> tuple[str, int, str]:
    """The first word that does not sort before the text, with its uses and part of speech."""
    rows = _rows("SELECT * FROM chinese WHERE word >= ? ORDER BY word LIMIT 1", text)
    return rows[0] if rows else ("", 0, "")


def _rows(query: str, *texts: str) -> list[Any]:
    valid = [text.encode(errors="replace").decode() for text in texts]
    with _lock:
        return _database().execute(query, valid).fetchall()


@cache
def _database() -> sqlite3.Connection:
    return open_dictionaries(user_cache_path("moodlens"))
