"""Breaks Chinese and English text into lines, measured in points."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from anyascii import anyascii

from core.render.lettering import Colour, Style, drawable, measure

# Large enough that rounding advances to whole pixels is under 1% of a line.
_MEASURING_SIZE = 100
_HAN = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# A line may break after each match: never after an opening mark, before a closing one, or
# inside a Chinese phrase of a few characters.
_PHRASE = r"(?<![\u4e00-\u9fff])[\u4e00-\u9fff]{2,6}(?![\u4e00-\u9fff])"
_UNBREAKABLE = re.compile(
    rf"[（《「『【“‘]*(?:{_PHRASE}|[{_HAN}]|[^ {_HAN}/-]+[/-]*|.)"
    r"[，。、；：！？）》」』】”’…,.;:!?)]* ?"
)


@dataclass(frozen=True)
class TextStyle:
    """How a text is set."""

    font: Path
    size: float
    leading: float
    colour: Colour

    def width(self, line: str) -> float:
        return _ems(line, self.font) * self.size


def wrap(text: str, style: TextStyle, width: float, max_lines: int | None = None) -> list[str]:
    """The lines of a text, keeping its own breaks. An ellipsis ends one that is cut."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        line, used = "", 0.0
        for word in _words(paragraph, style.font):
            for piece in word if style.width(word.rstrip()) > width else [word]:
                if line and used + style.width(piece.rstrip()) > width:
                    lines.append(line.rstrip())
                    line, used = "", 0.0
                if line or piece != " ":
                    line, used = line + piece, used + style.width(piece)
        if line:
            lines.append(line.rstrip())
    if max_lines is None or len(lines) <= max_lines:
        return lines
    last = lines[max_lines - 1]
    while last and style.width(last + "…") > width:
        last = last[:-1]
    return [*lines[: max_lines - 1], last.rstrip(" ,.，。、/") + "…"]


@lru_cache(maxsize=1024)
def _words(paragraph: str, font: Path) -> tuple[str, ...]:
    shown = "".join(_shown(c, font) for c in unicodedata.normalize("NFC", paragraph))
    return tuple(_UNBREAKABLE.findall(" ".join(shown.split())))


@lru_cache(maxsize=4096)
def _shown(character: str, font: Path) -> str:
    """A letter that the font lacks is romanised, so that a name survives. Emoji are left out."""
    if character.isspace():
        return " "
    shown = drawable(character, Style(font, _MEASURING_SIZE))
    return shown or (anyascii(character) if character.isalnum() else "")


@lru_cache(maxsize=8192)
def _ems(text: str, font: Path) -> float:
    return measure(text, Style(font, _MEASURING_SIZE)) / _MEASURING_SIZE
