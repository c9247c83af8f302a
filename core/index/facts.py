"""The files' facts in memory, and those of them that a view may know."""

import os
import re
import threading
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from core.analysis.kinds import Kind, classify
from core.analysis.pictures import Mask, Pictures, Rows
from core.index.features import View
from core.store.facts import Facts, searchable
from core.store.library import Library
from core.store.paths import as_path, printable
from core.store.scopes import Scope, Subfolder, folder_of, prefix_of
from lexicon.errors import MoodlensError
from lexicon.parse.filter_types import TextField

DAY = 86_400
UNDATED = 2**62
"""Later than any date."""
_FILE = np.dtype(
    [
        *((name, np.int64) for name in ("id", "picture", "taken", "shot")),
        *((name, np.int32) for name in ("width", "height", "directory", "place")),
        *((name, np.uint8) for name in ("kind", "stage", "captioned", "tagged")),
    ]
)
# What is left of a folder's name without its date: "2019-06 Wedding", 2019年春节.
_DATE_AT_AN_END = re.compile(r"^(?:\d+ (?:[年月日] )?)+|(?: \d+(?: [年月日])?)+$")

Directory = tuple[int, bytes]
"""A folder's id, and a stored path in it that is empty or ends with a separator."""


class FactIndex:
    """Holds a row for each file, and catches up from the table of changes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lock = threading.Lock()
        self._seen = 0
        self._files = np.zeros(0, _FILE)
        # Many files share a directory and a place, so each is numbered once.
        self._directories: dict[Directory, int] = {}
        self._places: dict[str, int] = {"": 0}
        self._views: WeakKeyDictionary[View, ViewFacts] = WeakKeyDictionary()

    def of(self, view: View) -> "ViewFacts":
        with self._lock:
            if view not in self._views:
                self._catch_up()
                lists = list(self._directories), list(self._places)
                self._views[view] = ViewFacts(self._library, view, self._files, *lists)
            return self._views[view]

    def _catch_up(self) -> None:
        database = self._library.database
        latest = database.value("SELECT max(sequence) FROM changes") or 0
        if latest == self._seen:
            return
        kept, condition = self._files, "?1 = 0"
        if self._seen:
            changed = "SELECT picture FROM changes WHERE sequence > ?1 AND sequence <= ?2"
            kept = kept[~np.isin(kept["picture"], database.column(changed, self._seen, latest))]
            condition = f"picture IN ({changed})"
        rows = database.execute(
            f"""SELECT id, picture, coalesce(taken, {UNDATED}), shot, width, height, folder, path,
                places, kind, stage, caption != '', keywords != ''
            FROM facts WHERE ?2 AND {condition}""",
            self._seen,
            latest,
        )
        directories, places, separator = self._directories, self._places, os.fsencode(os.sep)
        numbered = (
            (
                *row[:6],
                directories.setdefault(
                    (row[6], row[7][: row[7].rfind(separator) + 1]), len(directories)
                ),
                places.setdefault(row[8], len(places)),
                *row[9:],
            )
            for row in rows
        )
        self._files = np.concatenate([kept, np.fromiter(numbered, _FILE)])
        self._seen = latest


class ViewFacts:
    """The facts of a view's pictures, as arrays in which a picture's row is its id.

    Shapes and kinds can be seen in the pictures. Dates, places and names come only from the files
    in `View.with_facts`: for whoever asks, any other picture simply has none.
    """

    def __init__(
        self,
        library: Library,
        view: View,
        files: NDArray[Any],
        directories: Sequence[Directory],
        places: Sequence[str],
    ) -> None:
        self._store = library.facts
        self._size = len(view.pictures)
        self._directories = directories
        self._places = places
        # Ids follow the files' names, so they must not order pictures; this is of their pixels.
        self._tiebreak = view.pictures.shares[:, 0]
        self._scopes = view.with_facts
        self._names = {folder.id: folder.name for folder in library.folders.all()}

        def within(scopes: Collection[Scope]) -> NDArray[Any]:
            found = np.zeros(len(files), bool)
            for scope in scopes:
                inside = np.array([_lies_in(each, scope) for each in directories], bool)
                withheld = [] if view.for_owner else library.privacy.withheld_ids(scope)
                found |= inside[files["directory"]] & ~np.isin(files["picture"], withheld)
            found &= files["picture"] < self._size
            found[found] = view.in_folders[files["picture"][found]]
            return files if found.all() else files[found]

        self._shown = within(view.folders)
        self._told = self._shown if view.with_facts == view.folders else within(view.with_facts)
        if len(view.hidden) and len(self._told):
            # Or "Paris" would be a filter for a hidden picture's sake, and give it away. Finding
            # the copies takes a pass over the library, which the owner's view can do without.
            gone = view.hidden.ids if view.for_owner else view.hidden_with_copies()
            self._told = self._told[~np.isin(self._told["picture"], gone)]

    @cached_property
    def kind(self) -> NDArray[Any]:
        return self._spread(self._shown, "kind")

    def kinds_of(self, examples: Pictures) -> set[int]:
        """The kinds of pictures from anywhere: as stored or, for a sent photo, as it looks."""
        stored = self.kind[examples.ids[(examples.ids > 0) & (examples.ids < self._size)]]
        return {*stored.tolist(), *classify(examples).tolist()}

    @cached_property
    def sides(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Widths and heights; 0 where they are unknown."""
        return self._spread(self._shown, "width"), self._spread(self._shown, "height")

    @cached_property
    def area(self) -> NDArray[Any]:
        area = self.sides[0].astype(np.float32) * self.sides[1].astype(np.float32)
        return np.where(self.kind == Kind.SCREENSHOT, np.float32(0), area)

    @cached_property
    def is_read(self) -> Mask:
        """Whether the picture's headers have been read yet."""
        return self._marked(self._shown["picture"])

    @cached_property
    def knows_kinds(self) -> Mask:
        return np.asarray(self.kind != Kind.UNKNOWN)

    @cached_property
    def taken(self) -> NDArray[np.int64]:
        """Seconds since 1970, or UNDATED. Of copies, the earliest counts."""
        taken = np.full(self._size, UNDATED)
        np.minimum.at(taken, self._told["picture"], self._told["taken"])
        return taken

    @cached_property
    def days(self) -> tuple[int, NDArray[np.intp]]:
        """The first day since 1970 of any picture, and each one's from there on: 1 up, or 0."""
        days = self.taken // DAY
        first = int(days.min())
        return first, np.where(self.taken == UNDATED, 0, days - first + 1)

    @cached_property
    def dated(self) -> Mask:
        return np.asarray(self.taken != UNDATED)

    @cached_property
    def ages(self) -> NDArray[Any]:
        """Sorts the newest first, and those with no date last."""
        return np.where(self.taken == UNDATED, 2.0**33, -self.taken) + self._tiebreak / 2

    @cached_property
    def located(self) -> Mask:
        return self._where(self._told["place"] > 0)

    @cached_property
    def named(self) -> Mask:
        """Whether the asker may know the picture's name and folder."""
        return self._marked(self._told["picture"])

    def having(self, field: TextField) -> Mask:
        return self._having[field]

    @cached_property
    def _having(self) -> dict[TextField, Mask]:
        captioned, tagged = (self._where(self._told[name] > 0) for name in ("captioned", "tagged"))
        return {"name": self.named, "caption": captioned, "keyword": tagged}

    @cached_property
    def _columns(self) -> dict[str, Rows]:
        """Copies that are quick to scan."""
        return {
            name: self._told[name].astype(np.intp) for name in ("picture", "directory", "place")
        }

    @cached_property
    def _picture_by_id(self) -> tuple[Rows, Rows]:
        order = np.argsort(self._told["id"], kind="stable")
        return self._told["id"][order], self._told["picture"][order]

    def with_words(self, fields: Sequence[TextField], text: str) -> Mask:
        ids, pictures = self._picture_by_id
        found = np.array(self._store.matching(fields, text) if len(ids) else [], np.intp)
        at = np.searchsorted(ids, found).clip(max=len(ids) - 1)
        return self._marked(pictures[at[ids[at] == found]])

    def at_place(self, name: str) -> Mask:
        there = np.zeros(len(self._places), bool)
        there[self._place_numbers(name)] = True
        return self._where(there.take(self._columns["place"]))

    def in_folder(self, name: str) -> Mask:
        """The pictures under a directory whose name has these words, or under such a path."""
        wanted = [f" {words} " for words in map(searchable, re.split(r"[/\\]", name)) if words]
        inside = np.zeros(len(self._directories), bool)
        for number, parts in self._searchable_ways.items() if wanted else ():
            inside[number] = any(
                all(words in part for words, part in zip(wanted, parts[start:], strict=False))
                for start in range(len(parts) - len(wanted) + 1)
            )
        if not inside.any():
            return np.zeros(self._size, bool)
        return self._where(inside.take(self._columns["directory"]))

    def has_place(self, name: str) -> bool:
        return bool(self._place_numbers(name))

    def has_folder(self, name: str) -> bool:
        return searchable(name) in self._folder_names

    def of(self, picture: int) -> Facts | None:
        """The facts of a picture's earliest file, if the asker may know any."""
        files = self._told[self._told["picture"] == picture]
        for file in files[np.lexsort((-files["place"], files["taken"]))]:
            way = "/".join(self._way_to(int(file["directory"])))
            if facts := self._store.read(int(file["id"]), way):
                return facts
        return None

    @cached_property
    def successions(self) -> tuple[Rows, Rows]:
        """Pairs of a RAW file or unedited photo, and the picture that is shown in its place."""
        files = self._shown
        files = files[np.isin(files["shot"], files["shot"][files["stage"] != 1])]
        files = files[np.lexsort((files["picture"], files["stage"], files["shot"]))]
        last = files[np.searchsorted(files["shot"], files["shot"], side="right") - 1]
        differs = (files["stage"] < last["stage"]) & (files["picture"] != last["picture"])
        return files["picture"][differs], last["picture"][differs]

    def of_same_shot(self, picture: int) -> Rows:
        """A picture's RAW file, its edits, and what it was edited from."""
        earlier, later = self.successions
        finals = np.append(later[earlier == picture], picture)
        return np.setdiff1d(np.append(finals, earlier[np.isin(later, finals)]), [picture])

    def _place_numbers(self, name: str) -> list[int]:
        try:
            found = self._store.gazetteer.find(name) if self._by_key else []
        except MoodlensError:
            return []
        return [number for place in found for number in self._by_key.get(place.key, ())]

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number in np.flatnonzero(np.bincount(self._told["place"])).tolist():
            for key in self._places[number].splitlines():
                numbers.setdefault(key, []).append(number)
        return numbers

    @cached_property
    def _searchable_ways(self) -> dict[int, list[str]]:
        numbers = np.flatnonzero(np.bincount(self._told["directory"])).tolist()
        return {number: list(map(_padded, self._way_to(number))) for number in numbers}

    @cached_property
    def _folder_names(self) -> set[str]:
        """What people call the subfolders. A library folder's name would filter little."""
        top = int(len(self._scopes) < 2)
        names = {part.strip() for way in self._searchable_ways.values() for part in way[top:]}
        return {*names, *(_DATE_AT_AN_END.sub("", name) for name in names)} - {""}

    def _way_to(self, number: int) -> list[str]:
        """The names of the directories down to one, from the outermost that the asker sees."""
        directory = self._directories[number]
        top = min((s for s in self._scopes if _lies_in(directory, s)), key=prefix_of)
        name = top.name if isinstance(top, Subfolder) else self._names.get(top, "")
        return [name, *map(printable, as_path(directory[1].removeprefix(prefix_of(top))).parts)]

    def _spread(self, files: NDArray[Any], column: str) -> NDArray[Any]:
        values = np.zeros(self._size, files.dtype[column])
        np.maximum.at(values, files["picture"], files[column])
        return values

    def _where(self, told: Mask) -> Mask:
        return self._marked(self._columns["picture"].compress(told))

    def _marked(self, pictures: Rows) -> Mask:
        mask = np.zeros(self._size, bool)
        mask[pictures] = True
        return mask


def _lies_in(directory: Directory, scope: Scope) -> bool:
    return directory[0] == folder_of(scope) and directory[1].startswith(prefix_of(scope))


# Views are made anew at every change to the library, and its directories' names stay.
@lru_cache(1 << 15)
def _padded(name: str) -> str:
    return f" {searchable(name)} "
