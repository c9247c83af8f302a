"""Model-labelled palettes for several hundred concepts, found by name, meaning or colour.

Each row of concepts.csv has a kind (theme or mood), English and Chinese names split by semicolons,
and five hex colours, the most typical first.
"""

import re
import zlib
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.imaging.colour import to_lab
from core.palettes.adjust import Colours, from_hex
from lexicon.mood import Floats
from lexicon.script import HAN, is_chinese, normalise
from lexicon.spreadsheet import read_rows
from lexicon.unknown.meanings import Encode

SOURCE_FILE = Path(__file__).with_name("concepts.csv")
TABLE_FILE = Path(__file__).with_name("concepts.npz")
KEY_SCALE = 300
"""Keys are stored as int8 at this scale."""
_LONGEST_NAME = 6
_PIECE = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


@dataclass(frozen=True, eq=False)
class Concepts:
    """The table of themes and moods, with their names and colours."""

    english: list[list[str]]
    chinese: list[list[str]]
    is_mood: list[bool]
    """Beside a theme, a mood sets only the tone: "calm autumn" has the hues of autumn."""
    colours: Colours
    """Shaped (concept, colour, 3), the most typical colour first."""

    @cached_property
    def rows(self) -> Mapping[str, int]:
        """By name, in the form that `spelled` gives."""
        names = zip(self.english, self.chinese, strict=True)
        return {_joined(name): row for row, (en, zh) in enumerate(names) for name in en + zh}

    @cached_property
    def lab(self) -> Floats:
        return to_lab(self.colours)

    def gaps(self, colours: Colours) -> Floats:
        """CIELAB distances, shaped (given colour, concept's colour, concept)."""
        offsets = to_lab(colours)[:, :, None, None] - self._planes
        return np.asarray(np.sqrt(np.square(offsets).sum(axis=1)))

    def likeness(self, colours: Colours) -> Floats:
        """How much more each concept's palette looks like these colours than like most.

        Plain distance would always favour greyish palettes, which are fairly near to all.
        """
        usual, spread = self._usual_distances
        return np.asarray((usual - self._distances(colours)) / spread)

    def _distances(self, colours: Colours) -> Floats:
        gaps = self.gaps(colours)
        return np.asarray(gaps.min(axis=0).mean(axis=0) + gaps.min(axis=1).mean(axis=0))

    @cached_property
    def _usual_distances(self) -> tuple[Floats, Floats]:
        sample = np.array([self._distances(colours) for colours in self.colours[::5]])
        return sample.mean(axis=0), sample.std(axis=0)

    @cached_property
    def _planes(self) -> Floats:
        return np.ascontiguousarray(self.lab.T)


@cache
def concepts() -> Concepts:
    rows = read_rows(SOURCE_FILE, ("kind", "english", "chinese", "colours"))
    return Concepts(
        [row["english"].split(";") for row in rows],
        [row["chinese"].split(";") for row in rows],
        [row["kind"] == "mood" for row in rows],
        np.array([from_hex(row["colours"].split()) for row in rows]),
    )


@cache
def likeness_to(row: int) -> Floats:
    """`Concepts.likeness` to one concept's own palette."""
    return concepts().likeness(concepts().colours[row])


def fingerprint() -> int:
    known = concepts()
    return zlib.crc32(repr((known.english, known.chinese)).encode() + known.colours.tobytes())


def relatedness(text: str, encode: Encode) -> Floats:
    """For each concept: the text's cosine with its names, plus that with its palette as stripes."""
    return along(centred(text, encode))


def centred(text: str, encode: Encode) -> Floats:
    """A text's embedding without what all texts in its language share."""
    return np.asarray(encode([text])[0] - _table()[1][int(is_chinese(text))])


def along(direction: Floats) -> Floats:
    """The same for a direction in the picture model's space."""
    return np.asarray(
        np.einsum("ij,j", _table()[0], direction / np.linalg.norm(direction) / KEY_SCALE)
    )


def spelled(text: str) -> str:
    """Words and Chinese characters, with a space between each and the next."""
    return _joined(normalise(text))


def names_in(text: str, names: Container[str]) -> list[str]:
    """The longest names in a text, from left to right. A plural finds its singular."""
    pieces, found, start = spelled(text).split(), [], 0
    while start < len(pieces):
        # 海 alone is the sea, but in 海报 it is not.
        shortest = 2 if is_chinese(pieces[start]) and len(pieces) > 1 else 1
        step = 1
        for length in range(min(_LONGEST_NAME, len(pieces) - start), shortest - 1, -1):
            name = " ".join(pieces[start : start + length])
            if name := next((form for form in (name, name.removesuffix("s")) if form in names), ""):
                found.append(name)
                step = length
                break
        start += step
    return found


def _joined(text: str) -> str:
    return " ".join(_PIECE.findall(text.replace("'", "")))


@cache
def _table() -> tuple[NDArray[np.int8], Floats]:
    """`python -m tools.concepts` rebuilds it."""
    with np.load(TABLE_FILE) as stored:
        return stored["keys"], stored["centres"]
