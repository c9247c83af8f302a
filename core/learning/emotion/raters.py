"""Tells apart the raters of different files who have no real name, such as "ratings" or "P1"."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from core.learning.emotion.ratings import Rating
from core.store.database import Database
from core.store.paths import printable
from lexicon.errors import Problem

_NUMBERED = re.compile(
    r"(p|r|s|person|participant|rater|subject|user|评分人|被试)?[ _#-]?\d+号?", re.I
)

Values = Mapping[tuple[str, str], float]
"""One rater's, by picture and pair."""


def is_numbered(rater: str) -> bool:
    return bool(_NUMBERED.fullmatch(rater))


def by_rater(ratings: Iterable[Rating]) -> dict[str, dict[tuple[str, str], float]]:
    values: dict[str, dict[tuple[str, str], float]] = {}
    for rating in ratings:
        values.setdefault(rating.rater, {})[rating.hash, rating.pair] = rating.value
    return values


class RaterFiles:
    """Remembers the file that each unnamed rater came from. If unknown, nothing is replaced."""

    def __init__(self, database: Database, stored: Mapping[str, Values]) -> None:
        self._database = database
        self._stored = stored
        known = database.execute("SELECT rater, path FROM rater_files")
        self._files: dict[str, str] = {
            name: os.fsdecode(path) for name, path in known if name in stored
        }

    def name_for(self, rater: str, values: Values, file: Path) -> str:
        """The name to store a file's rater under: `rater`, unless that is someone else's."""
        file = file.resolve()
        for name, origin in self._files.items():
            if origin == str(file) and (name == rater or name.startswith(f"{rater} (")):
                return name
        if rater not in self._stored or self._is_same(rater, values, file):
            if not self._has_file(rater):
                self._files[rater] = str(file)
            return rater
        place = printable(file.parent.name if file.stem == rater else file.stem)
        names = (f"{rater} ({place}{f' {number}' if number > 1 else ''})" for number in count(1))
        name = next(name for name in names if name not in self._stored)
        self._files[name] = str(file)
        return name

    def save(self) -> None:
        self._database.execute("DELETE FROM rater_files")
        rows = [(name, os.fsencode(path)) for name, path in self._files.items()]
        self._database.execute_many("INSERT INTO rater_files VALUES (?, ?)", rows)

    def _is_same(self, rater: str, values: Values, file: Path) -> bool:
        """Whether the file is a copy, or a later version, of the one that the rater came from."""
        stored = self._stored[rater]
        if stored.items() <= values.items() and (is_numbered(rater) or not self._has_file(rater)):
            return True
        if not self._has_file(rater) and stored.keys() & values.keys():
            if any(stored.get(key, value) != value for key, value in values.items()):
                raise Problem("rater_clash", path=file, rater=rater)
            return True
        return stored == values

    def _has_file(self, rater: str) -> bool:
        return rater in self._files and Path(self._files[rater]).exists()
