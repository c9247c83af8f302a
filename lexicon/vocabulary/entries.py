"""A lexicon entry, and the CSV that holds entries."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lexicon.errors import Notice
from lexicon.mood import DIMENSIONS, LIMIT
from lexicon.script import normalise
from lexicon.spreadsheet import Row, format_rows, read_rows

COLUMNS = ("word", "pos", *DIMENSIONS, "english", "explanation", "sentence", "cues")
PARTS_OF_SPEECH = ("adj", "verb", "adv", "noun")
MAX_WORD_LENGTH = 40
_LEVELS = {str(level): level for level in range(-LIMIT, LIMIT + 1)}
_LONG_PARTS_OF_SPEECH = {"adjective": "adj", "adverb": "adv", "v": "verb", "n": "noun"}
WORD = re.compile(r"[^\W_]+(?:[ '-][^\W_]+)*")


@dataclass(frozen=True)
class Entry:
    """A mood word with its values, equivalents and picture cues."""

    word: str
    pos: str
    mood: tuple[int, ...]
    """One value for each of DIMENSIONS."""
    english: tuple[str, ...] = ()
    """Closest first."""
    explanation: str = ""
    sentence: str = ""
    cues: tuple[str, ...] = ()
    """English captions of pictures that give this feeling."""


def read_entries(path: Path) -> tuple[Entry, ...]:
    """A file that a person wrote, with every word checked and put into its normal spelling."""
    entries: dict[str, Entry] = {}
    lines: dict[str, int] = {}
    for row in _rows(path):
        word = _checked_word(row, "word", row["word"])
        english = (_checked_word(row, "english", name) for name in _split(row["english"], ",，、"))
        entry = _entry(row, word, _part_of_speech(row), tuple(english))
        if entries.setdefault(word, entry) != entry:
            raise row.error("word", Notice("word_twice", word=word, line=lines[word]))
        lines.setdefault(word, row.line)
    return tuple(entries.values())


def read_built_in_entries() -> tuple[Entry, ...]:
    """Reads the packaged entries.

    Tests check that these files are in normal spelling, so that start-up need not.
    """
    return tuple(
        _entry(row, row["word"], row["pos"], tuple(row["english"].split(";")))
        for path in built_in_files()
        for row in _rows(path)
    )


def built_in_files() -> list[Path]:
    return sorted(Path(__file__).with_name("words").glob("*.csv"))


def format_entries(entries: Iterable[Entry]) -> str:
    """Writes entries as CSV text."""
    return format_rows(
        COLUMNS,
        (
            (
                entry.word,
                entry.pos,
                *entry.mood,
                ";".join(entry.english),
                entry.explanation,
                entry.sentence,
                ";".join(entry.cues),
            )
            for entry in entries
        ),
    )


def _rows(path: Path) -> list[Row]:
    return read_rows(path, ("word", *DIMENSIONS))


def _entry(row: Row, word: str, pos: str, english: tuple[str, ...]) -> Entry:
    cells = row.cells
    try:
        mood = tuple([_LEVELS[cells[name]] for name in DIMENSIONS])
    except KeyError:
        mood = tuple(_level(row, name) for name in DIMENSIONS)
    return Entry(word, pos, mood, english, row["explanation"], row["sentence"], _split(row["cues"]))


def _level(row: Row, column: str) -> int:
    value = row.number(column)
    if value not in _LEVELS.values():
        raise row.error(column, Notice("bad_level", limit=LIMIT, value=value))
    return int(value)


def _part_of_speech(row: Row) -> str:
    written = row["pos"].lower().rstrip(".")
    pos = _LONG_PARTS_OF_SPEECH.get(written, written)
    if pos and pos not in PARTS_OF_SPEECH:
        raise row.error("pos", Notice("bad_part_of_speech", known=PARTS_OF_SPEECH, given=pos))
    return pos


def _checked_word(row: Row, column: str, written: str) -> str:
    word = " ".join(normalise(written).split())
    if not word:
        raise row.error(column, Notice("cell_no_word"))
    if len(word) > MAX_WORD_LENGTH:
        raise row.error(column, Notice("word_too_long", limit=MAX_WORD_LENGTH))
    if not WORD.fullmatch(word):
        raise row.error(column, Notice("not_a_word", word=word))
    return word


def _split(cell: str, other_separators: str = "") -> tuple[str, ...]:
    for separator in f"；{other_separators}":
        cell = cell.replace(separator, ";")
    return tuple(filter(None, map(str.strip, cell.split(";"))))
