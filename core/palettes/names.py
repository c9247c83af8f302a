"""Names for colours in both languages, and which colours count as shades of a named one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.imaging.colour import to_lab
from core.imaging.palette import Palette
from core.palettes.adjust import Colours, distances, from_hex, to_hex, to_oklch
from lexicon.mood import Floats
from lexicon.query import Language
from lexicon.spreadsheet import read_rows
from lexicon.vocabulary import glossary

_FILE = Path(__file__).with_name("names.csv")
_LOOKS_ALIKE = 16.0  # CIELAB distance
_ANY = (0.0, 1.1)


@dataclass(frozen=True)
class _Region:
    """A part of OKLCh, with hues in degrees."""

    hue: tuple[float, float]
    lightness: tuple[float, float] = _ANY
    chroma: tuple[float, float] = (0.018, 1)

    def holds(self, colours: Colours) -> NDArray[np.bool_]:
        lightness, chroma, hue = to_oklch(colours)
        start, end = self.hue
        return np.asarray(
            ((np.degrees(hue) - start) % 360 <= end - start)
            & (self.lightness[0] <= lightness)
            & (lightness <= self.lightness[1])
            & (self.chroma[0] <= chroma)
            & (chroma <= self.chroma[1])
        )


# Set by eye. They overlap on purpose: whoever rules out pink does not want to argue over salmon.
_FAMILIES = {
    "red": [_Region((-8, 42), chroma=(0.04, 1))],
    "pink": [
        _Region((-42, 42), (0.66, 1.1), (0.008, 1)),
        _Region((42, 58), (0.76, 1.1), (0.01, 0.1)),
        _Region((-38, 19), (0.48, 1.1)),
        _Region((0, 38), (0.52, 1.1), (0.02, 0.13)),
    ],
    "orange": [_Region((33, 78), (0.48, 1.1), (0.05, 1))],
    "yellow": [
        _Region((76, 116), (0.58, 1.1), (0.04, 1)),
        _Region((66, 76), (0.76, 1.1), (0.1, 1)),
    ],
    "green": [_Region((108, 195), chroma=(0.014, 1)), _Region((94, 120), (0, 0.78))],
    "blue": [_Region((195, 288), chroma=(0.014, 1))],
    "purple": [_Region((280, 345)), _Region((280, 358), (0, 0.55))],
    "brown": [
        _Region((30, 95), (0, 0.66), (0.015, 0.15)),
        _Region((45, 88), (0, 0.78), (0.03, 0.11)),
    ],
    "black": [_Region((0, 360), (0, 0.33), (0, 0.045)), _Region((0, 360), (0, 0.24), _ANY)],
    "white": [_Region((0, 360), (0.93, 1.1), (0, 0.035))],
    "gray": [_Region((0, 360), (0.3, 0.93), (0, 0.028))],
}


@dataclass(frozen=True, eq=False)
class _Table:
    colours: Colours
    names: Mapping[Language, list[str]]
    codes: Mapping[str, str]


def colour_names(palette: Palette, language: Language) -> list[str]:
    """The nearest name for each swatch. No name is given twice."""
    colours = np.array([swatch.rgb for swatch in palette], dtype=np.uint8)
    gaps = _name_gaps(colours)
    names = [""] * len(palette)
    for place in np.argsort(gaps.min(axis=1), kind="stable"):
        row = gaps[place].argmin()
        names[place] = _table().names[language][row]
        gaps[:, row] = np.inf
    return names


def code_of(name: str) -> str | None:
    """`#rrggbb` for a colour's name in either language."""
    return glossary.colours().get(name.replace("grey", "gray")) or _table().codes.get(name)


def colour_code(name: str) -> str:
    """`#rrggbb` for a name or for a hex code in any spelling."""
    return code_of(name) or to_hex(from_hex([name])[0])


def known_names() -> list[str]:
    return [*glossary.colours(), *_table().codes]


def shades_of(codes: Iterable[str], colours: Colours) -> NDArray[np.bool_]:
    """Which colours are a shade of any of `codes`. Blue takes in navy, but navy not sky blue."""
    found = np.zeros(len(colours), dtype=bool)
    for code in codes:
        family = _basic_colours().get(code)
        for region in _FAMILIES[family] if family else [_around(code)]:
            found |= region.holds(colours)
        if family:
            found |= _named_as(family)[_name_gaps(colours).argmin(axis=1)]
        else:
            found |= distances(colours, from_hex([code]))[:, 0] < _LOOKS_ALIKE
    return found


def _name_gaps(colours: Colours) -> Floats:
    """Chroma is compressed, since a faint tint changes a name and a little more does not."""

    def compressed(rgb: Colours) -> Floats:
        lab = to_lab(rgb)
        lab[:, 1:] *= 2.2 / np.sqrt(1 + np.hypot(lab[:, 1:2], lab[:, 2:]) / 12)
        return lab

    offsets = compressed(colours)[:, None] - compressed(_table().colours)
    return np.asarray(np.linalg.norm(offsets, axis=-1))


def _around(code: str) -> _Region:
    lightness, chroma, hue = to_oklch(from_hex([code]))[:, 0]
    if chroma < 0.025:
        return _Region((0, 360), (lightness - 0.1, lightness + 0.1), (0, 0.03))
    hues = np.degrees(hue) - 20, np.degrees(hue) + 20
    return _Region(hues, (lightness - 0.18, lightness + 0.18), (0.4 * chroma, 1))


@cache
def _basic_colours() -> dict[str, str]:
    return {glossary.colours()[family]: family for family in _FAMILIES}


@cache
def _named_as(family: str) -> NDArray[np.bool_]:
    names = _table().names["en"]
    return np.array([name.replace("grey", "gray").endswith(family) for name in names])


@cache
def _table() -> _Table:
    rows = read_rows(_FILE, ("hex", "english", "chinese"))
    return _Table(
        from_hex(row["hex"] for row in rows),
        {
            "en": [row["english"].split(";")[0] for row in rows],
            "zh": [row["chinese"] for row in rows],
        },
        {name: row["hex"] for row in rows for name in (*row["english"].split(";"), row["chinese"])},
    )
