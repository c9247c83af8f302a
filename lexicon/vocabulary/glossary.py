"""Words beside the moods: subjects, colours, emoji and sayings."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from lexicon.spreadsheet import read_rows

TABLES = Path(__file__).with_name("tables")
# How far a shade moves its colour towards white (above 0) or black.
SHADES = {
    0.45: ("浅", "淡", "light ", "pale ", "pastel "),
    -0.45: ("深", "暗", "dark ", "deep "),
    0.0: ("", "纯", "鲜", "亮", "bright ", "pure "),
}
BLACK_AND_WHITE = "#808080"
"""In the table, it stands for the absence of colour."""
SHADED_COLOURS = 15
"""The plain colours, which lead the table."""


@cache
def subjects() -> Mapping[str, str]:
    """From a Chinese or English name to English. An English name stays as it is."""
    return {**_names("subjects.csv"), **scenery()}


@cache
def scenery() -> Mapping[str, str]:
    """The subjects that are seldom named except to be seen: nature, light, materials, media."""
    return _names("scenery.csv")


def _names(table: str) -> dict[str, str]:
    names = {}
    for row in read_rows(TABLES / table, ("chinese", "english")):
        english = row["english"].split(";")
        names.update(dict.fromkeys(row["chinese"].split(";"), english[0]))
        names.update({name.lower().replace("-", " "): name for name in english})
    return names


@cache
def colours() -> Mapping[str, str]:
    """From a name to `#rrggbb`."""
    codes = {}
    rows = read_rows(TABLES / "colours.csv", ("hex", "chinese", "english"))
    for place, row in enumerate(rows):
        english = row["english"].split(";")
        chinese = [name + end for name in row["chinese"].split(";") for end in ("", "色")]
        codes.update(dict.fromkeys(english + chinese, row["hex"]))
        for amount, prefixes in SHADES.items() if place < SHADED_COLOURS else ():
            names = (
                prefix + name
                for prefix in prefixes
                for name in (english if prefix.isascii() else chinese)
            )
            codes.update(dict.fromkeys(names, _shade(row["hex"], amount)))
    return codes


def colour_name(code: str) -> str:
    """In English, or empty for a colour that has no name."""
    return next((name for name, own in colours().items() if own == code and name.isascii()), "")


@cache
def emoji() -> Mapping[str, str]:
    """From an emoji or emoticon to an English mood or subject."""
    rows = read_rows(TABLES / "emoji.csv", ("word", "emoji"))
    return {sign: row["word"] for row in rows for sign in row["emoji"].split()}


@cache
def sayings() -> Mapping[str, str]:
    """From slang or a set phrase to the lexicon word that it comes to."""
    rows = read_rows(TABLES / "sayings.csv", ("word", "sayings"))
    return {saying: row["word"] for row in rows for saying in row["sayings"].split(";")}


def _shade(code: str, amount: float) -> str:
    goal = 255 if amount > 0 else 0
    channels = bytes.fromhex(code[1:])
    return "#" + bytes(round(level + (goal - level) * abs(amount)) for level in channels).hex()
