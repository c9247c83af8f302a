"""Where one Chinese word ends and the next begins."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import pairwise

from lexicon.parse.grammar import MARKERS
from lexicon.unknown.inflection import undoubled
from lexicon.vocabulary import dictionaries

IDIOM_LENGTH = 4
_UNKNOWN_COST, _WORD_COST, _SINGLE_COST = 100, 10, 1
# Single characters that seldom join the character before them to make a word.
_PARTICLES = frozenset("的和与又但却或了吧啊呀吗呢很太更不也都")
_LEADERS = frozenset("的和与又但却或很太更最挺超再不别没好真")


class Segmenter:
    """Cuts by our own words, and asks jieba only where they leave a gap or a doubt."""

    def __init__(
        self, words: Iterable[str], is_mood: Callable[[str], bool], unlisted: frozenset[str]
    ) -> None:
        self._unlisted = unlisted
        self._words = set(words)
        self._is_mood = is_mood
        self._longest: dict[str, int] = {}
        for word in self._words:
            if len(word) > self._longest.get(word[0], IDIOM_LENGTH):
                self._longest[word[0]] = len(word)

    def cut(self, text: str) -> list[str]:
        """Splits a run of Chinese characters into words."""
        pieces = self._cheapest(text, self._knows)
        if all(map(self._knows, pieces)) and not self._may_hide_a_word(pieces):
            return pieces
        others = self._other_words(text)
        pieces = self._cheapest(text, lambda word: word in others or self._knows(word), others)
        return self._with_unknown_characters_joined(self._with_misspelt_idioms_joined(pieces))

    def idiom_like(self, word: str) -> str | None:
        """The idiom that this is with one wrong character."""
        if len(word) != IDIOM_LENGTH:
            return None
        from rapidfuzz.distance import Hamming
        from rapidfuzz.process import extractOne

        found = extractOne(word, self._idioms, scorer=Hamming.distance, score_cutoff=1)
        if found is None or any(
            a != b and a in "不没无" for a, b in zip(word, found[0], strict=True)
        ):
            return None
        return found[0]

    @cached_property
    def _idioms(self) -> list[str]:
        listed = self._words - self._unlisted
        return sorted(w for w in listed if len(w) == IDIOM_LENGTH and self._is_mood(w))

    def _knows(self, word: str) -> bool:
        if word in self._words:
            return True
        plain = undoubled(word)
        return plain is not None and self._is_mood(plain) and plain not in MARKERS

    def _cheapest(
        self, text: str, knows: Callable[[str], bool], others: Collection[str] = ()
    ) -> list[str]:
        """The cut with the fewest unknown characters, then the fewest words."""
        reach = max(map(len, others), default=0)
        costs, ends = [0] * (len(text) + 1), [0] * len(text)
        for start in reversed(range(len(text))):
            best, ends[start] = costs[start + 1] + _UNKNOWN_COST, start + 1
            longest = max(reach, self._longest.get(text[start], IDIOM_LENGTH))
            for end in range(start + 1, min(start + longest, len(text)) + 1):
                word = text[start:end]
                if knows(word):
                    doubtful = word in others or (len(word) == 1 and word not in MARKERS)
                    cost = costs[end] + _WORD_COST + _SINGLE_COST * doubtful
                    if cost <= best:
                        best, ends[start] = cost, end
            costs[start] = best
        pieces, start = [], 0
        while start < len(text):
            pieces.append(text[start : ends[start]])
            start = ends[start]
        return pieces

    def _may_hide_a_word(self, pieces: list[str]) -> bool:
        """Tells whether two single characters may be one word.

        Two single characters may be a word of their own: 天真 is not "sky" and "really".
        """
        for at, (first, second) in enumerate(pairwise(pieces)):
            if len(first) > 1 or len(second) > 1 or second in _PARTICLES:
                continue
            if first in _LEADERS and (self._is_mood(second) or (at and first in "的和与或")):
                continue
            if not (self._is_mood(first) and second in "点些"):
                return True
        return False

    def _other_words(self, text: str) -> set[str]:
        """jieba's words, except those that are one of ours with grammar around it: 很快乐."""
        return {
            word
            for word in set(dictionaries.cut_chinese(text))
            if len(word) > 1 and not self._knows(word) and not self._is_phrase(word)
        }

    def _is_phrase(self, word: str) -> bool:
        pieces = self._cheapest(word, self._knows)
        if not all(map(self._knows, pieces)):
            return False
        content = [piece for piece in pieces if piece not in MARKERS]
        if any(len(piece) > 1 for piece in pieces):
            whole = all(len(piece) > 1 or self._is_mood(piece) for piece in content)
            return whole and not self._may_hide_a_word(pieces)
        if content:
            return pieces[0] in _LEADERS and all(map(self._is_mood, content))
        return pieces[0] in _LEADERS or pieces[-1] in _LEADERS or pieces[0] in "我你这那"

    def _with_misspelt_idioms_joined(self, pieces: list[str]) -> list[str]:
        joined, at = [], 0
        while at < len(pieces):
            end = at + 1
            while end < len(pieces) and sum(map(len, pieces[at:end])) < IDIOM_LENGTH:
                end += 1
            window = pieces[at:end]
            if all(map(self._knows, window)) or not self.idiom_like("".join(window)):
                end = at + 1
            joined.append("".join(pieces[at:end]))
            at = end
        return joined

    def _with_unknown_characters_joined(self, pieces: list[str]) -> list[str]:
        joined: list[str] = []
        loose = False
        for piece in pieces:
            stray = len(piece) == 1 and not self._knows(piece)
            if stray and loose and len(joined[-1]) < IDIOM_LENGTH:
                joined[-1] += piece
            else:
                joined.append(piece)
            loose = stray
        return joined
