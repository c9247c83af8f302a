"""Stores what each file says of itself, and searches names, captions and keywords."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from core.analysis.pictures import Rows
from core.imaging.metadata import Metadata
from core.store.database import Database
from core.store.paths import File, as_path, printable
from core.store.places import Gazetteer, Location
from lexicon.errors import MoodlensError
from lexicon.parse.filter_types import TextField
from lexicon.script import normalise

EPOCH = datetime(1970, 1, 1)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
# No phrase matches across it, since `searchable` never gives it.
_BETWEEN_KEYWORDS = " 0x0 "


def searchable(text: str) -> str:
    """Spaces a text into words, with each Chinese character as one, and without case or accents.

    SQLite before 3.34 has no tokenizer for Chinese, and its trigrams miss two-character words.
    """
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", normalise(text)))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", bare)))


@dataclass(frozen=True)
class Record:
    """A file's facts, ready to be stored."""

    file: File
    picture: int
    stamp: int
    metadata: Metadata
    places: frozenset[str]
    kind: int
    shot: int
    stage: int


@dataclass(frozen=True)
class Facts:
    """What there is to tell of a picture's file."""

    path: Path
    folder: str
    """The way to it from the top of what the asker may see."""
    taken: datetime | None
    location: Location | None
    width: int
    height: int
    size: int
    caption: str
    keywords: tuple[str, ...]


class FactStore:
    """Reads and writes the facts. They go when their file does."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.gazetteer = Gazetteer()

    def store(self, folder: int, records: Sequence[Record]) -> None:
        """Replaces the facts of those files that still hold the same picture."""
        with self._database.transaction():
            for record in records:
                self._store(folder, record)

    def _store(self, folder: int, record: Record) -> None:
        found, path, execute = record.metadata, record.file.path, self._database.execute
        execute("DELETE FROM facts WHERE folder = ? AND path = ?", folder, path)
        added = execute(
            """INSERT INTO facts SELECT NULL, folder, path, picture, ?,?,?,?,?,?,?,?,?,?,?,?
            FROM files WHERE folder = ? AND path = ? AND +picture = ?""",
            record.stamp,
            found.taken and (found.taken - EPOCH) // timedelta(seconds=1),
            *(found.position or (None, None)),
            "\n".join(sorted(record.places)),
            found.width,
            found.height,
            record.kind,
            record.shot,
            record.stage,
            found.caption,
            "\n".join(found.keywords),
            folder,
            path,
            record.picture,
        )
        if added.rowcount:
            execute(
                "INSERT INTO fact_words (rowid, name, caption, keyword) VALUES (?, ?, ?, ?)",
                added.lastrowid,
                searchable(printable(os.fsdecode(os.path.split(path)[1]))),
                searchable(found.caption),
                _BETWEEN_KEYWORDS.join(map(searchable, found.keywords)),
            )

    def matching(self, fields: Sequence[TextField], text: str) -> Rows:
        """The ids of the facts that have these words, in this order, in one of the fields."""
        # As one value, since a common word may give a million rows.
        sql = "SELECT group_concat(rowid) FROM fact_words WHERE fact_words MATCH ?"
        words = searchable(text)
        found = words and self._database.value(sql, f'{{{" ".join(fields)}}} : "{words}"')
        return np.fromstring(found or "", np.intp, sep=",")

    def read(self, id: int, folder: str) -> Facts | None:
        """None if the file has just gone."""
        rows = self._database.execute(
            """SELECT folders.path, files.path, taken, latitude, longitude, width, height, size,
                caption, keywords
            FROM facts JOIN files USING (folder, path) JOIN folders ON folders.id = folder
            WHERE facts.id = ?""",
            id,
        ).fetchall()
        for root, path, taken, north, east, width, height, size, caption, keywords in rows:
            try:
                location = None if north is None else self.gazetteer.locate(north, east)
            except MoodlensError:
                location = None
            moment = None if taken is None else EPOCH + timedelta(seconds=taken)
            words = tuple(keywords.splitlines())
            where = as_path(root, path)
            return Facts(where, folder, moment, location, width, height, size, caption, words)
        return None
