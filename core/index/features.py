"""The library's features, kept in step with the database."""

import json
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from cachetools import LRUCache

from core.analysis.pictures import FEATURES, Mask, Pictures, Rows
from core.index.codes import Codes, CodeTable
from core.index.copies import HiddenCopies
from core.models.encoders import WIDTH
from core.store.library import Library, any_revision, unpack
from core.store.records import AMONG, NO_RECORDS, Columns, Records, RecordTable, ids_since, listed
from core.store.scopes import Scope, Subfolder, folder_of

_READ_AT_ONCE = 4096
# The lowest and highest id of a picture's folders, and whether it has any others.
_FOLDERS: dict[str, np.dtype[Any]] = {
    "first_folder": np.dtype(np.uint32),
    "last_folder": np.dtype(np.uint32),
    "between": np.dtype(bool),
}
# One for each set of shared folders in use at once: a guess.
_CACHED_VIEWS = 16
# A mean over this many pictures is within about 3% of a standard deviation.
_CROSS_SECTION = 1024


@dataclass(frozen=True, eq=False)
class StoredPictures(Pictures):
    """Every picture, with its id as its row.

    A large library's arrays are mapped, and what is touched of them stays resident until it is
    released. Indexing by rows touches nothing.
    """

    records: Records

    @classmethod
    def of(cls, records: Records) -> "StoredPictures":
        none = np.zeros((records.size, 0), np.int8)
        embeddings = records["embeddings"] if "embeddings" in records.columns else none
        return cls(np.arange(records.size), records["features"], embeddings, records)

    def __getitem__(self, rows: Rows | Mask | Sequence[int] | slice) -> Pictures:
        if isinstance(rows, slice):
            return super().__getitem__(rows)
        ids = self.ids[rows]
        if not len(ids):
            return super().__getitem__(ids)
        embeddings = self.records.take("embeddings", ids) if self.embedded else self.embeddings[ids]
        return Pictures(ids, self.records.take("features", ids), embeddings)

    def blocks(self) -> Iterator[Pictures]:
        """Leaves none of them resident."""
        for block in super().blocks():
            yield block
            for name in {"features", "embeddings"} & {*self.records.columns}:
                self.records.release(name)


@dataclass(frozen=True, eq=False)
class View:
    """The pictures that someone may see. Every route to a picture goes through one."""

    pictures: Pictures
    """The whole index, where a picture's row is its id."""
    folders: frozenset[Scope]
    for_owner: bool
    """Whether it holds withheld pictures too."""
    in_folders: Mask
    hidden: Pictures
    with_facts: frozenset[Scope] = frozenset()
    """Those of `folders` whose dates, places and names may be known."""
    find_copies: Callable[[Pictures], Rows] | None = None
    """Finds the copies of `hidden` in the whole index, quicker than a pass over a large view."""
    codes: Codes | None = None
    """Only a large library has them."""

    @cached_property
    def rows(self) -> Rows:
        """Of `in_folders`. Pass those that are to be shown through `showable`."""
        return np.flatnonzero(self.in_folders)

    @cached_property
    def size(self) -> int:
        """How many pictures lie in its folders."""
        return int(np.count_nonzero(self.in_folders))

    @property
    def is_empty(self) -> bool:
        return not self.size

    def showable(self, rows: Rows) -> Rows:
        """Filters rows to those in view, without hidden pictures and their copies, in order."""
        rows = rows[rows < len(self.in_folders)]
        rows = rows[self.in_folders[rows]]
        if len(self.hidden) and len(rows):
            rows = rows[~self.pictures[rows].copies_of(self.hidden).any(axis=1)]
        return rows

    def shows(self, picture: int) -> bool:
        return bool(len(self.showable(np.array([picture]))))

    def hidden_with_copies(self) -> Rows:
        """Lists every picture that hiding has taken out of the view, the latest hidden first."""
        return self._gone if len(self.hidden) else self.rows[:0]

    @cached_property
    def _gone(self) -> Rows:
        rows = self.rows
        if self.find_copies and len(rows) > _READ_AT_ONCE:
            rows = self.find_copies(self.hidden)
            rows = rows[rows < len(self.in_folders)]
            rows = rows[self.in_folders[rows]]
        batches = np.array_split(rows, len(rows) // _READ_AT_ONCE + 1)
        gone = np.concatenate([np.setdiff1d(batch, self.showable(batch)) for batch in batches])
        causes = self.pictures[gone].copies_of(self.hidden).argmax(axis=1)
        return gone[np.argsort(causes, kind="stable")]

    def cross_section(self) -> Pictures:
        """Picks evenly spread pictures that stand for the whole in statistics. Not for showing."""
        return self._cross_section

    @cached_property
    def _cross_section(self) -> Pictures:
        return self.pictures[np.flatnonzero(self.in_folders)[:: self.size // _CROSS_SECTION + 1]]

    def sample(self, count: int, seed: int | None = 0) -> Rows:
        """Picks up to `count` showable pictures, at random."""
        size = min(count, len(self.rows))
        return self.showable(np.random.default_rng(seed).choice(self.rows, size, replace=False))


class FeatureIndex:
    """Holds every picture's features, and hands out views of them.

    Embeddings may be from any revision of `model`; a picture with none is left out.
    """

    def __init__(self, library: Library, model: str) -> None:
        self._library = library
        self._model = model
        self._lock = threading.Lock()
        columns = {"features": FEATURES, **_FOLDERS}
        if model:
            columns["embeddings"] = np.dtype((np.int8, WIDTH))
        name, key = "features" if model else "colours", any_revision(model)[0]
        self._table = RecordTable(library.database, name, columns, self._read, key)
        self._code_table = CodeTable(library.database, key, self._embedded)
        self._codes: Codes | None = None
        self._records = NO_RECORDS
        self._pictures: StoredPictures
        self._views: LRUCache[object, View] = LRUCache(_CACHED_VIEWS)
        self._copies = HiddenCopies(library.database, self._current)

    def view(
        self,
        folders: Collection[Scope] | None = None,
        *,
        for_owner: bool = False,
        with_facts: Collection[Scope] = (),
    ) -> View:
        """The pictures in these folders and subfolders, of those that can be searched now.

        With no folders given, it is the owner's view of them all.
        """
        searchable = frozenset(folder.id for folder in self._library.folders.searchable())
        asked: Collection[Scope] = searchable if folders is None else folders
        allowed = frozenset(scope for scope in asked if folder_of(scope) in searchable)
        for_owner = for_owner or folders is None
        told = allowed if for_owner else allowed.intersection(with_facts)
        key = allowed, for_owner, told, tuple(self._library.hidden())
        with self._lock:
            self._catch_up()
            if self._model:
                codes = self._code_table.current(self._records, self._records["first_folder"])
                if codes is not self._codes:
                    self._codes = codes
                    self._views.clear()
            if key not in self._views:
                self._views[key] = self._new_view(*key)
            return self._views[key]

    def known(self, digests: Iterable[str]) -> tuple[list[str], Pictures]:
        """Looks up pictures by hash, visible or not, for learning from. Not for showing."""
        ids = self._library.ids(digests)
        with self._lock:
            self._catch_up()
            return self._loaded(ids)

    def _loaded(self, ids: dict[str, int]) -> tuple[list[str], Pictures]:
        ids = {digest: id for digest, id in ids.items() if id < len(self._pictures)}
        pictures = self._pictures[list(ids.values())]
        held = pictures.shares[:, 0] > 0
        return list(compress(ids, held)), pictures[held]

    def _new_view(
        self,
        folders: frozenset[Scope],
        for_owner: bool,
        with_facts: frozenset[Scope],
        hidden: tuple[str, ...],
    ) -> View:
        withheld = {} if for_owner else {s: self._library.privacy.withheld_ids(s) for s in folders}
        # Most folders withhold nothing, and one pass serves them all.
        plain = {s for s in folders if isinstance(s, int) and not withheld.get(s)}
        in_folders = self._placed_in(plain)
        for scope in folders - plain:
            inside = self._placed_in({folder_of(scope)})
            if isinstance(scope, Subfolder):
                inside &= self._marked(self._library.ids_under(scope))
            in_folders |= inside & ~self._marked(withheld.get(scope, []))
        if not for_owner and (version := self._records.version):
            # Another process may have placed a picture since the withheld ones were listed.
            in_folders &= ~self._marked(ids_since(self._library.database, version.sequence))
        ids = self._library.ids(hidden)
        _, hidden_pictures = self._loaded(
            {digest: ids[digest] for digest in hidden if digest in ids}
        )
        return View(
            self._pictures,
            folders,
            for_owner,
            in_folders,
            hidden_pictures,
            with_facts,
            self._copies.of,
            self._codes,
        )

    def _current(self) -> Pictures:
        with self._lock:
            self._catch_up()
            return self._pictures

    def _placed_in(self, folders: set[int]) -> Mask:
        records, wanted = self._records, list(folders)
        first, last = records["first_folder"], records["last_folder"]
        inside = np.isin(first, wanted, kind="sort") | np.isin(last, wanted, kind="sort")
        # Few pictures lie in more than two folders, so the database is asked about those.
        if wanted and len(unsure := np.flatnonzero(records["between"] & ~inside)):
            sql = f"SELECT picture FROM files WHERE picture {AMONG} AND +folder {AMONG}"
            inside[self._library.database.column(sql, listed(unsure), json.dumps(wanted))] = True
        return inside

    def _marked(self, ids: list[int] | Rows) -> Mask:
        mask, rows = np.zeros(self._records.size, bool), np.array(ids, np.intp)
        mask[rows[rows < len(mask)]] = True
        return mask

    def _catch_up(self) -> None:
        if (records := self._table.current()) is not self._records:
            self._records, self._pictures = records, StoredPictures.of(records)
            self._views.clear()

    def _embedded(self, ids: Rows) -> Pictures:
        """Reads those of the pictures that the model has embedded."""
        rows = self._library.database.execute(
            f"""SELECT id, features, embedding FROM pictures
            WHERE id {AMONG} AND +model BETWEEN ? AND ?""",
            listed(ids),
            *any_revision(self._model),
        ).fetchall()
        return unpack(rows) if rows else self._pictures[:0]

    def _read(self, ids: Rows, _: bytes) -> tuple[Rows, Columns]:
        rows = self._library.database.execute(
            f"""SELECT id, features,
                CASE WHEN ?2 = '' THEN x'' WHEN usable THEN embedding ELSE zeroblob({WIDTH}) END,
                coalesce(min(folder), 0), coalesce(max(folder), 0), count(DISTINCT folder) > 2
            FROM (
                SELECT *, ?2 = '' OR model BETWEEN ?2 AND ?3 AS usable FROM pictures
                WHERE id IN (SELECT value FROM json_each(?1))
            ) LEFT JOIN files ON picture = id AND usable GROUP BY id""",
            listed(ids),
            *any_revision(self._model),
        ).fetchall()
        if not rows:
            return ids[:0], {}
        pictures = unpack([row[:3] for row in rows])
        folders = np.array([row[3:] for row in rows]).T
        return pictures.ids, {
            "features": pictures.features,
            "embeddings": pictures.embeddings,
            **dict(zip(_FOLDERS, folders, strict=True)),
        }
