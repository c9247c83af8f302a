"""The files' facts that a view may know."""

import os
import re
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import DTypeLike, NDArray

from core.analysis.kinds import Kind, classify
from core.analysis.pictures import Mask, Pictures, Rows
from core.index.features import View
from core.index.files import UNDATED, Directory, FileIndex, Files, Part, as_step
from core.store.facts import Facts, searchable
from core.store.library import Library
from core.store.paths import as_path, printable
from core.store.scopes import Scope, Subfolder, folder_of, prefix_of
from lexicon.errors import MoodlensError
from lexicon.mood import Floats
from lexicon.parse.filter_types import TextField

DAY = 86_400
# What is left of a folder's name without its date: "2019-06 Wedding", 2019年春节.
_DATE_AT_AN_END = re.compile(r"^(?:\d+ (?:[年月日] )?)+|(?: \d+(?: [年月日])?)+$")
# Numpy widens the numbers that it looks up. So many of them stay in the processor's cache.
_LOOKED_UP_AT_ONCE = 1 << 15

Chosen = Sequence[Mask]
"""Some files: a mask for each part of `Files`."""


class FactIndex:
    """Hands out each view's facts."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._files = FileIndex(library.database)
        self._lock = threading.Lock()
        self._views: WeakKeyDictionary[View, ViewFacts] = WeakKeyDictionary()

    def catch_up(self) -> None:
        """Follows the database, and in time takes what it has deleted out of the snapshot."""
        self._files.current()

    def of(self, view: View) -> "ViewFacts":
        with self._lock:
            if view not in self._views:
                self._views[view] = ViewFacts(self._library, view, self._files.current())
            return self._views[view]


class ViewFacts:
    """The facts of a view's pictures, as arrays in which a picture's row is its id.

    Shapes and kinds can be seen in the pictures. Dates, places and names come only from the files
    in `View.with_facts`: for whoever asks, any other picture simply has none.
    """

    def __init__(self, library: Library, view: View, files: Files) -> None:
        self._library = library
        self._store = library.facts
        # A strong reference would keep the view, and so this, for ever.
        self._view: View = proxy(view)
        self._size = len(view.in_folders)
        self._files = files
        self._labels = files.labels
        self._scopes = view.with_facts
        self._names = {folder.id: folder.name for folder in library.folders.all()}
        self._shown = self._within(view.folders)
        self._allowed = self._shown if self._scopes == view.folders else self._within(self._scopes)

    @cached_property
    def kind(self) -> NDArray[Any]:
        return self._highest(self._shown, lambda part: part["kind"], np.uint8)

    def kinds_of(self, examples: Pictures) -> set[int]:
        """The kinds of pictures from anywhere: as stored or, for a sent photo, as it looks."""
        stored = self.kind[examples.ids[(examples.ids > 0) & (examples.ids < self._size)]]
        return {*stored.tolist(), *classify(examples).tolist()}

    def of_size(self, fits: Callable[[Any, Any], Any]) -> Mask:
        """The pictures whose width and height are known, and pass a test."""
        width, height = np.array(self._labels.sides).T
        return look_up((width > 0) & fits(width, height), self._sides)

    @cached_property
    def sized(self) -> Mask:
        return self.of_size(lambda *_: True)

    @cached_property
    def area(self) -> Floats:
        area = look_up(np.array(self._labels.sides, np.float32).prod(axis=1), self._sides)
        area[self.screenshots] = 0
        return area

    @cached_property
    def screenshots(self) -> Mask:
        return np.asarray(self.kind == Kind.SCREENSHOT.value)

    @cached_property
    def is_read(self) -> Mask:
        """Whether the picture's headers have been read yet."""
        return self._having_any(self._shown)

    @cached_property
    def knows_kinds(self) -> Mask:
        return np.asarray(self.kind != Kind.UNKNOWN.value)

    @cached_property
    def days(self) -> tuple[int, int, NDArray[Any]]:
        """The first and last day since 1970 of any picture, and each one's: 1 up, or 0 for none."""
        taken = self._taken()
        dated = taken != UNDATED
        if not dated.any():
            return 0, 0, np.zeros(self._size, np.uint8)
        first, last = int(taken.min()) // DAY, int(taken.max(where=dated, initial=-UNDATED)) // DAY
        days = (taken // DAY - (first - 1)) * dated
        return first, last, days.astype(np.min_scalar_type(last - first + 1))

    @cached_property
    def dated(self) -> Mask:
        return np.asarray(self.days[2] > 0)

    @cached_property
    def ages(self) -> NDArray[Any]:
        """Sorts the newest first, and those with no date last."""
        taken = self._taken()
        ages = np.where(taken == UNDATED, 2.0**33, -taken)
        # Ids follow the files' names, so they must not order pictures; this is of their pixels.
        ages += np.concatenate([block.shares[:, 0] / 2 for block in self._view.pictures.blocks()])
        return ages

    @cached_property
    def located(self) -> Mask:
        return self._where(lambda part: part["place"] > 0)

    @cached_property
    def named(self) -> Mask:
        """Whether the asker may know the picture's name and folder."""
        return self._having_any(self._told)

    def having(self, field: TextField) -> Mask:
        column = {"caption": "captioned", "keyword": "tagged"}.get(field)
        return self._where(lambda part: part[column] > 0) if column else self.named

    def with_words(self, fields: Sequence[TextField], text: str) -> Mask:
        return self._labelled("id", self._store.matching(fields, text) if self._scopes else [])

    def at_place(self, name: str) -> Mask:
        return self._labelled("place", self._place_numbers(name))

    def in_folder(self, name: str) -> Mask:
        """The pictures under a directory whose name has these words, or under such a path."""
        wanted = [f" {words} " for words in map(searchable, re.split(r"[/\\]", name)) if words]
        has_path = re.compile("[^/]*/[^/]*".join(map(re.escape, wanted))).search
        ways = self._ways.items() if wanted else ()
        return self._labelled("directory", [n for n, way in ways if has_path(way)])

    def has_place(self, name: str) -> bool:
        return bool(self.at_place(name).any())

    def has_folder(self, name: str) -> bool:
        """Whether people call a subfolder so. A library folder's name would filter little."""
        words, top = searchable(name), int(len(self._scopes) < 2)

        def is_on(way: str) -> bool:
            steps = (step.strip() for step in way.split("/")[top:])
            return any(words in (step, _DATE_AT_AN_END.sub("", step)) for step in steps)

        found = [n for n, way in self._ways.items() if words and words in way and is_on(way)]
        return bool(self._labelled("directory", found).any())

    def of(self, picture: int) -> Facts | None:
        """The facts of a picture's earliest file, if the asker may know any."""
        rows = (part.rows_of(picture) for part in self._files.parts)
        files = self._files.gathered(r[told[r]] for r, told in zip(rows, self._told, strict=True))
        for file in files[np.lexsort((files["id"], files["place"] == 0, files["taken"]))]:
            directory = self._labels.directory[file["directory"]]
            top = min((s for s in self._scopes if _lies_in(directory, s)), key=prefix_of)
            inner = as_path(directory[1].removeprefix(prefix_of(top))).parts
            way = "/".join([self._name_of(top), *map(printable, inner)])
            if facts := self._store.read(int(file["id"]), way):
                return facts
        return None

    @cached_property
    def successions(self) -> tuple[Rows, Rows]:
        """Pairs of a RAW file or unedited photo, and the picture that is shown in its place."""
        return self._files.successions(self._shown)

    def of_same_shot(self, picture: int) -> Rows:
        """A picture's RAW file, its edits, and what it was edited from."""
        earlier, later = self.successions
        finals = np.append(later[earlier == picture], picture)
        return np.setdiff1d(np.append(finals, earlier[np.isin(later, finals)]), [picture])

    def _within(self, scopes: Collection[Scope]) -> Chosen:
        """The files in these scopes, of those pictures that the view shows there."""
        view, parts = self._view, self._files.parts
        by_withheld: dict[tuple[int, ...], list[Scope]] = {}
        for scope in scopes:
            withheld = [] if view.for_owner else self._library.privacy.withheld_ids(scope)
            by_withheld.setdefault(tuple(withheld), []).append(scope)
        chosen = [np.zeros(len(part), bool) for part in parts]
        for ids, alike in by_withheld.items():
            inside = np.zeros(len(self._labels.directory), bool)
            for scope in alike:
                inside[self._directories_in(scope)] = True
            current = self._files.current(_without(view.in_folders, np.array(ids, np.intp)))
            for part, mask, found in zip(parts, current, chosen, strict=True):
                found |= mask if inside[1:].all() else mask & look_up(inside, part["directory"])
        return chosen

    @cached_property
    def _told(self) -> Chosen:
        """The files whose dates, places and names may be known."""
        view = self._view
        if not (len(view.hidden) and self._scopes):
            return self._allowed
        # Or "Paris" would be a filter for a hidden picture's sake, and give it away. Finding
        # the copies takes a pass over the library, which the owner's view can do without.
        gone = view.hidden.ids if view.for_owner else view.hidden_with_copies()
        visible = self._files.current(_without(view.in_folders, gone))
        return [one & other for one, other in zip(self._allowed, visible, strict=True)]

    @cached_property
    def _sides(self) -> NDArray[Any]:
        dtype = np.min_scalar_type(len(self._labels.sides))
        return self._highest(self._shown, lambda part: part["sides"].astype(dtype), dtype)

    def _taken(self) -> NDArray[Any]:
        """Seconds since 1970, or UNDATED. Of copies, the earliest counts."""
        before = self._highest(self._told, lambda part: UNDATED - part["taken"], np.int64)
        return np.asarray(np.subtract(UNDATED, before, out=before))

    def _place_numbers(self, name: str) -> list[int]:
        places = self._labels.place
        try:
            found = self._store.gazetteer.find(name) if self._scopes and places[1:] else []
        except MoodlensError:
            return []
        keys = {place.key for place in found}
        return [n for key in keys for n, own in enumerate(places) if _has_line(own, key)]

    @cached_property
    def _ways(self) -> dict[int, str]:
        """The names down to each directory, from the outermost that the asker sees."""
        ways: dict[int, str] = {}
        whole = self._labels.ways
        for scope in sorted(self._scopes, key=prefix_of, reverse=True):
            top, depth = as_step(self._name_of(scope)), prefix_of(scope).count(os.fsencode(os.sep))
            ways |= {n: top + whole[n].split("/", depth)[-1] for n in self._directories_in(scope)}
        return ways

    def _directories_in(self, scope: Scope) -> list[int]:
        folder, prefix, known = folder_of(scope), prefix_of(scope), self._labels.directory
        return [n for n, (id, path) in enumerate(known) if id == folder and path.startswith(prefix)]

    def _name_of(self, scope: Scope) -> str:
        return scope.name if isinstance(scope, Subfolder) else self._names.get(scope, "")

    def _labelled(self, column: str, numbers: Sequence[int] | Rows) -> Mask:
        """The pictures with a file that has one of these numbers in a column."""
        if not len(numbers):
            return np.zeros(self._size, bool)
        rows = np.asarray(numbers)
        wanted = np.zeros(rows.max() + 2, bool)
        wanted[rows] = True
        return self._where(lambda part: look_up(wanted, part[column]))

    def _where(self, test: Callable[[Part], Mask]) -> Mask:
        parts = zip(self._files.parts, self._told, strict=True)
        return self._having_any(test(part) & told for part, told in parts)

    def _having_any(self, chosen: Iterable[Mask]) -> Mask:
        found = np.zeros(self._size, np.uint8)
        for part, mask in zip(self._files.parts, chosen, strict=True):
            part.raise_to(found, mask.view(np.uint8))
        return found.view(bool)

    def _highest(
        self, chosen: Chosen, values: Callable[[Part], NDArray[Any]], dtype: DTypeLike
    ) -> NDArray[Any]:
        """For each picture, the highest value among its chosen files, or 0."""
        highest = np.zeros(self._size, dtype)
        for part, mask in zip(self._files.parts, chosen, strict=True):
            part.raise_to(highest, values(part) * mask)
        return highest


def look_up(table: NDArray[Any], numbers: NDArray[Any]) -> NDArray[Any]:
    """The table's entry for each number, and its last for any number past its end."""
    found = np.empty(len(numbers), table.dtype)
    for start in range(0, len(numbers), _LOOKED_UP_AT_ONCE):
        some = slice(start, start + _LOOKED_UP_AT_ONCE)
        table.take(numbers[some], out=found[some], mode="clip")
    return found


def _without(mask: Mask, rows: Rows) -> Mask:
    rest = mask.copy()
    rest[rows[rows < len(mask)]] = False
    return rest


def _has_line(text: str, line: str) -> bool:
    return line in text and line in text.splitlines()


def _lies_in(directory: Directory, scope: Scope) -> bool:
    return directory[0] == folder_of(scope) and directory[1].startswith(prefix_of(scope))
