"""Patterns that are compiled only when a text could match, as all the filters' take 0.1 s."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

_CUE = re.compile(r"([a-z]{1,3})[a-z]*|(\w)")
_COMMON = frozenset("a an and the no not or of in on with but 的 不 要 一 和 了 有".split())  # noqa: SIM905
"""Most patterns hold these, and none is matched by them alone."""
_FILE_OR_NUMBER = re.compile(r"\d|\.\w")


class DeferredPattern:
    """A pattern whose every match has a digit, a file's suffix, or one of the words in it.

    Of an English word, the first three letters must be written in a row. Tests check this.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._cues = _cues(re.sub(r"\\[a-zA-Z]", " ", source))

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """As for a compiled pattern. The text is in lower case."""
        if self._cues.isdisjoint(_cues(text)) and not _FILE_OR_NUMBER.search(text):
            return iter(())
        return self._compiled.finditer(text)

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)


@lru_cache(2)
def _cues(text: str) -> frozenset[str]:
    return frozenset(letters or other for letters, other in _CUE.findall(text)) - _COMMON
