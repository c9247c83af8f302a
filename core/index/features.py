"""The library's features in memory, kept in step with the database."""

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from core.analysis.pictures import FEATURES, Mask, Pictures, Rows
from core.models.encoders import WIDTH
from core.store.library import Library, any_revision, unpack
from core.store.scopes import Scope, Subfolder, folder_of

_READ_AT_ONCE = 4096
# Room to grow costs nothing until it is written to, and spares a copy of the whole table.
_MIN_CAPACITY = 1 << 17
# One for each set of shared folders in use at once: a guess.
_CACHED_VIEWS = 16
# A mean over this many pictures is within about 3% of a standard deviation.
_CROSS_SECTION = 1024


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
    rows: Rows = field(init=False)
    """Of `in_folders`. Pass those that are to be shown through `showable`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", np.flatnonzero(self.in_folders))

    @property
    def size(self) -> int:
        """How many pictures lie in its folders."""
        return len(self.rows)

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
        if not len(self.hidden):
            return self.rows[:0]
        batches = np.array_split(self.rows, len(self.rows) // _READ_AT_ONCE + 1)
        gone = np.concatenate([np.setdiff1d(batch, self.showable(batch)) for batch in batches])
        causes = self.pictures[gone].copies_of(self.hidden).argmax(axis=1)
        return gone[np.argsort(causes, kind="stable")]

    def cross_section(self) -> Pictures:
        """Picks evenly spread pictures that stand for the whole in statistics. Not for showing."""
        return self.pictures[self.rows[:: len(self.rows) // _CROSS_SECTION + 1]]

    def sample(self, count: int, seed: int | None = 0) -> Rows:
        """Picks up to `count` showable pictures, at random."""
        size = min(count, len(self.rows))
        return self.showable(np.random.default_rng(seed).choice(self.rows, size, replace=False))


class FeatureIndex:
    """Holds every picture's features in memory, and hands out views of them.

    Embeddings may be from any revision of `model`; a picture with none is left out.
    """

    def __init__(self, library: Library, model: str) -> None:
        self._library = library
        self._model = model
        self._lock = threading.Lock()
        self._seen = 0
        self._size = 1
        self._table = self._allocate(0)
        # A picture lies in few folders, so each distinct set of them is numbered once.
        self._placement_numbers: dict[str | None, int] = {None: 0}
        self._placements: NDArray[np.int32] = np.zeros(0, np.int32)
        self._views: LRUCache[object, View] = LRUCache(_CACHED_VIEWS)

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
        shares = self._table.shares
        ids = {digest: id for digest, id in ids.items() if id < self._size and shares[id, 0]}
        return list(ids), self._table[list(ids.values())]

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
        ids = self._library.ids(hidden)
        _, hidden_pictures = self._loaded(
            {digest: ids[digest] for digest in hidden if digest in ids}
        )
        pictures = self._table[: self._size]
        return View(pictures, folders, for_owner, in_folders, hidden_pictures, with_facts)

    def _placed_in(self, folders: set[int]) -> Mask:
        allowed = np.array(
            [
                placement is not None and not folders.isdisjoint(map(int, placement.split(",")))
                for placement in self._placement_numbers
            ]
        )
        return allowed[self._placements[: self._size]]

    def _marked(self, ids: list[int]) -> Mask:
        mask, rows = np.zeros(self._size, bool), np.array(ids, np.intp)
        mask[rows[rows < self._size]] = True
        return mask

    def _catch_up(self) -> None:
        database = self._library.database
        latest, last_id = database.execute(
            "SELECT (SELECT max(sequence) FROM changes), (SELECT max(id) FROM pictures)"
        ).fetchone()
        self._make_room(max(self._size, (last_id or 0) + 1))
        if (latest or 0) == self._seen:
            return
        changed = "id IN (SELECT picture FROM changes WHERE sequence > ?3)"
        usable = "(?1 = '' OR model BETWEEN ?1 AND ?4)"
        first, last = any_revision(self._model)
        cursor = database.execute(
            f"""SELECT id, features,
                CASE WHEN ?1 = '' THEN x'' WHEN {usable} THEN embedding ELSE zeroblob({WIDTH}) END,
                (SELECT group_concat(folder) FROM files WHERE picture = id AND {usable})
            FROM pictures WHERE id <= ?2 AND {changed if self._seen else "?3 = 0"}""",
            first,
            last_id,
            self._seen,
            last,
        )
        numbers = self._placement_numbers
        while rows := cursor.fetchmany(_READ_AT_ONCE):
            batch = unpack([row[:3] for row in rows])
            self._table.features[batch.ids] = batch.features
            self._table.embeddings[batch.ids] = batch.embeddings
            self._placements[batch.ids] = [numbers.setdefault(row[3], len(numbers)) for row in rows]
        self._seen = latest
        self._views.clear()

    def _make_room(self, size: int) -> None:
        if size > len(self._placements):
            old, capacity = self._table[: self._size], max(2 * size, _MIN_CAPACITY)
            self._table = self._allocate(capacity)
            self._table.features[: len(old)] = old.features
            self._table.embeddings[: len(old)] = old.embeddings
            self._placements = np.pad(self._placements, (0, capacity - len(self._placements)))
        self._size = size

    def _allocate(self, capacity: int) -> Pictures:
        embeddings = np.zeros((capacity, WIDTH if self._model else 0), np.int8)
        return Pictures(np.arange(capacity), np.zeros(capacity, FEATURES), embeddings)
