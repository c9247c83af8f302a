"""Finds the references that a text names: painters, films, periods, festivals, slang, verses."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from lexicon.query import Reference
from lexicon.script import HAN, is_chinese
from lexicon.spreadsheet import read_rows
from lexicon.vocabulary import dictionaries

FOLDER = Path(__file__).with_name("references")
EVERYDAY = "*"
"""In the files, it leads a name that is also an everyday word, and counts only when qualified."""
QUALIFIERS = (
    *("{} style", "{} aesthetic", "style of {}", "think {}", "a la {}"),
    *("{}风格", "{}风", "《{}》", "参考{}"),
)
KIND_QUALIFIERS = {
    "brands": ("{} brand", "{} ad", "{} ads", "{}品牌", "{}广告"),
    "directors": ("{} film", "{} films", "{} movie", "{} movies"),
    "films": ("the film {}", "the movie {}", "the series {}", "{} movie", "电影{}"),
    "games": ("the game {}", "{} game", "游戏{}"),
    "illustrators": ("{}漫画", "{}绘本"),
    "painters": ("{} painting", "{} paintings", "{}的画"),
}
LONG_NAME = 4
"""A name of this many words or characters is no accident, even across a comma or a word's edge."""
_CONTEXT = 4
"""Characters on each side that decide where Chinese words end; few words are longer."""

_WORD = re.compile(f"[{HAN}《》]|[^\\W_{HAN}]+")
_JOINER = re.compile(r"[ \t'.·•・&-]*")
_AGE = re.compile(r"\b(?:my|your|his|her|our|their) (?:early |mid |late )?\d0s$")
_SAME_WORDS = {"colour": "color", "grey": "gray"}

Key = tuple[str, ...]


@dataclass(frozen=True)
class Allusion:
    """A reference, and the span of the text that names it."""

    start: int
    end: int
    reference: Reference


@cache
def references() -> tuple[Reference, ...]:
    return tuple(reference for path in sorted(FOLDER.glob("*.csv")) for reference in _read(path))


def find_allusions(text: str) -> list[Allusion]:
    """The longest names in a normalised text, from left to right and without overlap.

    Names of one reference in a row, such as two lines of a verse, make one allusion.
    """
    named, lengths = _index()
    words = list(_WORD.finditer(text))
    keys = tuple(_plain(word[0]) for word in words)
    found: list[Allusion] = []
    at, last_end = 0, -1
    while at < len(words):
        for length in lengths.get(keys[at], ()):
            span = words[at : at + length]
            reference = named.get(keys[at : at + length])
            if reference and _stands_alone(text, span):
                repeated = at == last_end and found[-1].reference is reference
                start = found.pop().start if repeated else span[0].start()
                found.append(Allusion(start, span[-1].end(), reference))
                at = last_end = at + len(span)
                break
        else:
            at += 1
    return found


def name_key(name: str) -> Key:
    """What is left of a name without its case, accents, spacing and punctuation."""
    return tuple(map(_plain, _WORD.findall(name.lower())))


def _read(path: Path) -> Iterator[Reference]:
    qualifiers = QUALIFIERS + KIND_QUALIFIERS.get(path.stem, ())
    for row in read_rows(path, ("english", "chinese", "moods", "cues", "colours")):
        english, chinese = row["english"].split(";"), row["chinese"].split(";")
        yield Reference(
            path.stem,
            english[0].removeprefix(EVERYDAY),
            chinese[0].removeprefix(EVERYDAY),
            tuple(row["moods"].split(";")),
            row["cues"],
            tuple(row["colours"].split()),
            tuple(
                form.format(name.removeprefix(EVERYDAY))
                for name in english + chinese
                for form in (qualifiers if name.startswith(EVERYDAY) else ("{}",))
            ),
        )


@cache
def _index() -> tuple[Mapping[Key, Reference], Mapping[str, Sequence[int]]]:
    """The references by name, and for each first word its names' lengths, longest first."""
    named = {name_key(name): each for each in references() for name in each.aliases}
    lengths: dict[str, set[int]] = {}
    for key in named:
        lengths.setdefault(key[0], set()).add(len(key))
    return named, {first: sorted(own, reverse=True) for first, own in lengths.items()}


def _plain(word: str) -> str:
    if word.isascii():
        return _SAME_WORDS.get(word, word)
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _stands_alone(text: str, words: Sequence[re.Match[str]]) -> bool:
    """Keeps 达利 out of 到达利物浦, and the decade out of "in their 70s"."""
    if len(words) >= LONG_NAME:
        return True
    start, end = words[0].start(), words[-1].end()
    gaps = (text[a.end() : b.start()] for a, b in pairwise(words))
    if not all(map(_JOINER.fullmatch, gaps)) or _AGE.search(text, max(start - 16, 0), end):
        return False
    inside = [
        edge
        for edge in (start, end)
        if edge and is_chinese(text[edge - 1]) and is_chinese(text[edge : edge + 1])
    ]
    if not inside:
        return True
    first = max(start - _CONTEXT, 0)
    pieces = dictionaries.cut_chinese(text[first : end + _CONTEXT])
    return set(inside) <= set(accumulate(map(len, pieces), initial=first))
