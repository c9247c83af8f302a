"""A table of every file's facts, which starts from a snapshot and catches up with the database."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import Mask, Rows
from core.index.snapshots import Arrays, Snapshot
from core.store.database import Database
from core.store.facts import searchable
from core.store.paths import printable
from core.store.record_file import Version
from core.store.records import AMONG, ids_since, is_past, listed, version_of

UNDATED = 2**62
"""Later than any date."""
SAVED_AFTER = 5000
"""Changed files between snapshots. A start reads up to this many, in about 25 ms."""
_SAVED_AFTER_SHARE = 0.02
"""Of the saved files, if that is more, so that a growing library is not written over and over."""
_OUTDATED_SECONDS = 86_400
"""After this long any change is saved, so that what a deleted file said does not linger."""
FILE = np.dtype(
    [
        *((name, np.int64) for name in ("taken", "shot")),
        *((name, np.int32) for name in ("id", "picture", "directory", "place", "sides")),
        *((name, np.uint8) for name in ("kind", "stage", "captioned", "tagged")),
    ]
)
"""Many files share a directory, a place and a size, so those are numbers in `Labels`."""
COLUMNS = FILE.names or ()
_PLAIN = 1
"""The stage of a file that is neither RAW nor an edit."""
_SEPARATOR = os.fsencode(os.sep)

Directory = tuple[int, bytes]
"""A folder's id, and a stored path in it that is empty or ends with a separator."""


@dataclass(frozen=True)
class Labels:
    """What the numbers in the columns of the same names stand for."""

    directory: Sequence[Directory] = ((0, b""),)
    place: Sequence[str] = ("",)
    """The gazetteer's keys, one to a line."""
    sides: Sequence[tuple[int, int]] = ((0, 0),)
    ways: Sequence[str] = ("",)
    """For each directory, the `as_step` of each name in its path."""

    def packed(self) -> Arrays:
        folders, paths = zip(*self.directory, strict=True)
        texts = paths, map(str.encode, self.place), map(str.encode, self.ways)
        joined = (np.frombuffer(b"\0".join(each) + b"\0", np.uint8) for each in texts)
        named = dict(zip(("paths", "places", "ways"), joined, strict=True))
        return {"folders": np.array(folders), "sizes": np.array(self.sides), **named}

    @classmethod
    def unpacked(cls, arrays: Arrays) -> "Labels":
        paths, places, ways = (arrays[name][:-1].tobytes() for name in ("paths", "places", "ways"))
        return cls(
            list(zip(arrays["folders"].tolist(), paths.split(b"\0"), strict=True)),
            places.decode().split("\0"),
            list(map(tuple, arrays["sizes"].tolist())),
            ways.decode().split("\0"),
        )


@dataclass(frozen=True, eq=False)
class Part:
    """Some files, as columns.

    Below `direct`, a file's row is its picture's id, and a row with no file is all zeros. So most
    columns are arrays by picture as they lie.
    """

    columns: Arrays
    direct: int = 0

    @classmethod
    def of(cls, files: NDArray[Any]) -> "Part":
        return cls({name: np.ascontiguousarray(files[name]) for name in COLUMNS})

    def __len__(self) -> int:
        return len(self.columns["id"])

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def files(self, rows: Rows | Mask) -> NDArray[Any]:
        columns = {name: self[name][rows] for name in COLUMNS}
        files = np.empty(len(columns["id"]), FILE)
        for name, column in columns.items():
            files[name] = column
        return files

    def rows_of(self, picture: int) -> Rows:
        others = self.direct + np.flatnonzero(self._others == picture)
        return np.append(picture, others) if picture < self.direct else others

    def by_file(self, by_picture: Mask) -> Mask:
        """Gives each file its picture's value, which is False past the end of the mask."""
        padded = np.zeros(max(len(by_picture), self.direct) + 1, bool)
        padded[: len(by_picture)] = by_picture
        return np.concatenate([padded[: self.direct], padded.take(self._others, mode="clip")])

    def raise_to(self, by_picture: NDArray[Any], values: NDArray[Any]) -> None:
        """Raises each picture's value to the highest of its files'. Those of 0 are passed over."""
        shared = by_picture[: self.direct]
        np.maximum(shared, values[: len(shared)], out=shared)
        rows = np.flatnonzero(values[self.direct :])
        np.maximum.at(by_picture, self._others[rows], values[self.direct :][rows])

    @property
    def _others(self) -> NDArray[Any]:
        return self["picture"][self.direct :]


@dataclass(frozen=True, eq=False)
class Files:
    """The library's files at one moment. It never changes, so a view's masks stay true of it."""

    saved: Part
    replaced: Rows
    """The pictures that have changed since `saved`. All their files are in `recent`."""
    recent: Part
    labels: Labels

    @property
    def parts(self) -> tuple[Part, Part]:
        return self.saved, self.recent

    def current(self, pictures: Mask) -> list[Mask]:
        """For each part, which of its rows are files of these pictures."""
        unchanged = pictures.copy()
        unchanged[self.replaced[self.replaced < len(pictures)]] = False
        return [self.saved.by_file(unchanged) & self._filled, self.recent.by_file(pictures)]

    def gathered(self, chosen: Iterable[Rows | Mask]) -> NDArray[Any]:
        """The records of some rows of each part."""
        return np.concatenate([p.files(rows) for p, rows in zip(self.parts, chosen, strict=True)])

    def successions(self, shown: Sequence[Mask]) -> tuple[Rows, Rows]:
        """Pairs of a RAW file or unedited photo, and the picture that is shown in its place."""
        # A shot's files share a directory, so the saved order holds where no file has arrived.
        touched = np.zeros(len(self.labels.directory), bool)
        touched[self.recent["directory"]] = True
        settled, again = shown[0], np.zeros(0, np.intp)
        if touched.any():
            again = np.flatnonzero(settled & touched.take(self.saved["directory"]))
            settled = settled.copy()
            settled[again] = False
        rows, fresh = self.saved["by_shot"], Part.of(self.gathered((again, shown[1])))
        pairs = _pairs(self.saved, rows[settled.take(rows)]), _pairs(fresh, _by_shot(fresh))
        earlier, later = (np.concatenate(side, dtype=np.intp) for side in zip(*pairs, strict=True))
        return earlier, later

    @cached_property
    def _filled(self) -> Mask:
        return np.asarray(self.saved["directory"] > 0)


class FileIndex:
    """Hands out the current `Files`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._snapshot = Snapshot(database, "facts", revision=1)
        self._lock = threading.Lock()
        self._seen: Version | None = None
        self._files = _no_files()

    def current(self) -> Files:
        with self._lock:
            if not (self._seen and is_past(self._database, self._seen)):
                saved = self._snapshot.load()
                self._seen = saved and saved[0]
                self._files = _from_arrays(saved[1]) if saved else _no_files()
            latest = version_of(self._database)
            if latest != self._seen or self._is_outdated(self._files.replaced):
                self._files, self._seen = self._caught_up(latest), latest
            return self._files

    def _caught_up(self, latest: Version) -> Files:
        files = self._files
        if self._seen:
            pictures = ids_since(self._database, self._seen.sequence)
            arrived, labels = self._read(files.labels, f"picture {AMONG}", listed(pictures))
            kept = files.recent.files(~np.isin(files.recent["picture"], pictures))
            arrived = np.concatenate([kept, arrived])
            replaced = np.union1d(files.replaced, pictures[pictures < files.saved.direct])
        else:
            (arrived, labels), replaced = self._read(files.labels, "?", True), files.replaced
        limit = max(SAVED_AFTER, _SAVED_AFTER_SHARE * len(files.saved))
        if max(len(arrived), len(replaced)) < limit and not self._is_outdated(replaced):
            return Files(files.saved, replaced, Part.of(arrived), labels)
        standing = replace(files, replaced=replaced).current(np.ones(files.saved.direct, bool))[0]
        whole = _compacted(
            lambda name: np.concatenate([files.saved[name][standing], arrived[name]]), labels
        )
        return _from_arrays(self._snapshot.save(latest, whole))

    def _is_outdated(self, replaced: Rows) -> bool:
        return bool(len(replaced)) and self._snapshot.age > _OUTDATED_SECONDS

    def _read(self, labels: Labels, condition: str, value: object) -> tuple[NDArray[Any], Labels]:
        rows = self._database.execute(
            f"""SELECT coalesce(taken, {UNDATED}), shot, id, picture, folder, path, places, width,
                height, kind, stage, caption != '', keywords != ''
            FROM facts WHERE {condition}""",
            value,
        )
        directories, places, sides = map(_numbers, (labels.directory, labels.place, labels.sides))
        numbered = (
            (
                *row[:4],
                directories.setdefault(
                    (row[4], row[5][: row[5].rfind(_SEPARATOR) + 1]), len(directories)
                ),
                places.setdefault(row[6], len(places)),
                sides.setdefault(row[7:9], len(sides)),
                *row[9:],
            )
            for row in rows
        )
        files = np.fromiter(numbered, FILE)
        added = (path.split(_SEPARATOR)[:-1] for _, path in list(directories)[len(labels.ways) :])
        ways = ("".join(as_step(printable(os.fsdecode(name))) for name in way) for way in added)
        return files, Labels([*directories], [*places], [*sides], [*labels.ways, *ways])


def as_step(name: str) -> str:
    """A directory's name as it is searched: its words between spaces, and then a slash."""
    return f" {searchable(name)} /"


def _numbers(labels: Sequence[Any]) -> dict[Any, int]:
    return dict(zip(labels, range(len(labels)), strict=True))


def _no_files() -> Files:
    return _from_arrays(_compacted(lambda name: np.zeros(0, FILE[name]), Labels()))


def _from_arrays(arrays: Arrays) -> Files:
    saved, nothing = Part(arrays, int(arrays["direct"])), Part.of(np.zeros(0, FILE))
    return Files(saved, np.zeros(0, np.intp), nothing, Labels.unpacked(arrays))


def _compacted(column: Callable[[str], NDArray[Any]], labels: Labels) -> Arrays:
    """Lays files out as a saved `Part`, a column at a time, with only the labels that they use."""
    rows = column("picture")
    direct, order = int(rows.max(initial=-1)) + 1, np.arange(len(rows), dtype=np.int32)
    owners = np.zeros(direct, np.int32)
    owners[rows] = order
    further = np.flatnonzero(owners[rows] != order)
    rows[further] = direct + np.arange(len(further))
    columns = {name: np.zeros(direct + len(further), FILE[name]) for name in COLUMNS}
    for name in COLUMNS:
        columns[name][rows] = column(name)

    def renumbered(name: str) -> Callable[[Sequence[Any]], list[Any]]:
        used = np.bincount(columns[name], minlength=1) > 0
        used[0] = True
        columns[name] = (np.cumsum(used, dtype=np.int32) - 1).take(columns[name])
        return lambda old: [old[number] for number in np.flatnonzero(used).tolist()]

    directories, places, sides = map(renumbered, ("directory", "place", "sides"))
    used = Labels(
        directories(labels.directory),
        places(labels.place),
        sides(labels.sides),
        directories(labels.ways),
    )
    by_shot = _by_shot(Part(columns))
    return {**columns, **used.packed(), "by_shot": by_shot, "direct": np.array(direct)}


def _by_shot(part: Part) -> Rows:
    """The rows of the shots that have a RAW file or an edit, in the order of their stages."""
    shots, filled = part["shot"], part["directory"] > 0
    marked = np.unique(shots[filled & (part["stage"] != _PLAIN)])
    if not len(marked):
        return np.zeros(0, np.intp)
    rows = np.flatnonzero(filled & (marked.take(marked.searchsorted(shots), mode="clip") == shots))
    return rows[np.lexsort([part[name][rows] for name in ("picture", "stage", "shot")])]


def _pairs(part: Part, rows: Rows) -> tuple[NDArray[Any], NDArray[Any]]:
    """Given rows in that order, pairs each picture with its shot's last, if that is a later one."""
    shots, stages, pictures = (part[name].take(rows) for name in ("shot", "stage", "picture"))
    ends = np.flatnonzero(np.append(shots[1:] != shots[:-1], len(rows) > 0))
    last = np.repeat(ends, np.diff(ends, prepend=-1))
    differs = (stages < stages[last]) & (pictures != pictures[last])
    return pictures[differs], pictures[last[differs]]
