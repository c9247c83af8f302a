"""Recognises an excluded path or a library folder that was renamed, moved or copied.

Its new place is then excluded, or made a folder of its own, before anything there is indexed.
That covers the files in it that the library has never seen, which `privacy` cannot.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from core.store.database import Database
from core.store.folders import Folder, Folders, identity, is_present
from core.store.paths import File, as_path, below, relative
from lexicon.errors import Notice

Sizes = set[tuple[bytes, int]]


@dataclass(frozen=True)
class Move:
    """An exclusion or a folder, and where its content turned up."""

    old: Path
    new: Path
    excluded: bool

    @property
    def notice(self) -> Notice:
        code = "exclusion_moved" if self.excluded else "folder_moved"
        return Notice(code, old=self.old, new=self.new)


@dataclass(frozen=True)
class _Boundary:
    path: Path
    identity: str | None
    """None if it has not been seen since format 1, which recorded nothing about it."""
    excluded: bool
    nested: bool


class Moves:
    """Follows the boundaries of the library, its folders and exclusions, to their new places."""

    def __init__(self, database: Database, folders: Folders) -> None:
        self._database = database
        self._folders = folders

    def follow(
        self, folder: Folder, arrived: Collection[File], inodes: dict[int, bytes]
    ) -> list[Move]:
        """Sets apart what came into a folder from behind another boundary."""
        moves: list[Move] = []
        for boundary in self._boundaries():
            if boundary.path == folder.path:
                continue
            renamed = self._renamed_to(boundary, folder, inodes)
            for name in sorted({renamed, *self._likely_places(boundary, folder, arrived)} - {b""}):
                new = folder.path / as_path(name)
                is_sure = name == renamed and self._has_left(boundary)
                is_free = self._folders.covers(folder, new) and os.path.lexists(new)
                if is_free and (is_sure or self._is_new(folder, name)):
                    moves.append(Move(boundary.path, new, boundary.excluded))
                    self._apply(moves[-1], is_sure or boundary.nested)
        return moves

    def lost(self, folder: Folder) -> list[Path]:
        """The boundaries that may have moved within a folder, and cannot be recognised."""
        return [
            boundary.path
            for boundary in self._boundaries()
            if boundary.identity is None
            and boundary.nested
            and not os.path.lexists(boundary.path)
            and (folder.path in boundary.path.parents or self._gone_roots(boundary))
            and not self._sizes(boundary)
        ]

    def settle(self, path: Path) -> None:
        """Stops looking for a boundary's directory."""
        sql = "UPDATE boundaries SET identity = '' WHERE path = ?"
        self._database.execute(sql, os.fsencode(path))

    def _boundaries(self) -> list[_Boundary]:
        """Lists the folders and exclusions in force, outer ones first."""
        rows = self._database.execute(
            """SELECT path, identity, path IN exclusions, nested FROM boundaries
            WHERE path IN exclusions OR path IN (SELECT path FROM folders) ORDER BY path"""
        )
        return [_Boundary(as_path(path), *fields) for path, *fields in rows]

    def _renamed_to(self, boundary: _Boundary, folder: Folder, inodes: dict[int, bytes]) -> bytes:
        """The directory that has a boundary's inode, or an empty path."""
        name = inodes.get(int((boundary.identity or "0").rpartition(":")[2]))
        if name and identity(found := folder.path / as_path(name)) == boundary.identity:
            # A deleted directory's inode is soon given to a new one.
            sizes = self._sizes(boundary)
            if not sizes or any(os.path.lexists(found / as_path(path)) for path, _ in sizes):
                return name
        return b""

    def _has_left(self, boundary: _Boundary) -> bool:
        """Whether a directory that had files is no longer at its path."""
        return identity(boundary.path) != boundary.identity and bool(self._sizes(boundary))

    def _likely_places(
        self, boundary: _Boundary, folder: Folder, arrived: Collection[File]
    ) -> Iterator[bytes]:
        is_there = is_present(boundary.path)
        if arrived and (boundary.nested or not is_there) and (sizes := self._sizes(boundary)):
            for name, count in _holding_most(sizes, arrived).items():
                # A few pictures picked for a new album do not make it a copy of their directory.
                beside = sum(file.path.startswith(below(name)[0]) for file in arrived)
                if not is_there or count == len(sizes) > 1 or 2 * count >= beside:
                    yield name
        if arrived and not self._has_placements(folder, b""):
            yield from (relative(boundary.path, root) for root in self._gone_roots(boundary))

    def _gone_roots(self, boundary: _Boundary) -> list[Path]:
        """The folders around a boundary that have themselves been moved."""
        sql = "SELECT 1 FROM boundaries WHERE path = ?"
        return [
            parent
            for parent in boundary.path.parents
            if self._database.value(sql, os.fsencode(parent)) and not is_present(parent)
        ]

    def _sizes(self, boundary: _Boundary) -> Sizes:
        if boundary.excluded:
            return self._folders.excluded_files.sizes(boundary.path)
        sql = "SELECT path, size FROM placements WHERE folder = ? AND path != x''"
        return set(self._database.execute(sql, os.fsencode(boundary.path)))

    def _is_new(self, folder: Folder, name: bytes) -> bool:
        """Whether the owner has decided nothing about a place, and it never held pictures."""
        path = folder.path / as_path(name)
        decided = self._database.value("SELECT 1 FROM boundaries WHERE path = ?", os.fsencode(path))
        # Under a moved root, an open directory may hold the same files as an excluded one.
        roots = [
            other for other in self._folders.all() if other.id == folder.id or not other.is_present
        ]
        return not decided and not any(self._has_placements(root, name) for root in roots)

    def _has_placements(self, folder: Folder, name: bytes) -> bool:
        sql = "SELECT 1 FROM placements WHERE folder = ? AND path BETWEEN ? AND ? LIMIT 1"
        return bool(self._database.value(sql, os.fsencode(folder.path), *below(name)))

    def _apply(self, move: Move, has_left: bool) -> None:
        """The old path keeps its rule, in case it is used again.

        Unless it `has_left`, a missing folder may be on a drive that was copied and unplugged.
        """
        old, new = os.fsencode(move.old), os.fsencode(move.new)
        with self._database.transaction():
            if move.excluded or not move.new.is_dir():
                self._folders.exclude(move.new)
            else:
                self._folders.add(move.new)
                # A shared subfolder may have had that name.
                self._folders.unshare(move.new)
                self._folders.copy_placements(old, b"", new)
            if not os.path.lexists(move.old):
                self.settle(move.old)
                if has_left and not move.excluded:
                    self._folders.note_moved(move.old)


def _holding_most(sizes: Sizes, files: Collection[File]) -> dict[bytes, int]:
    """Counts those files, by path and size, in the directories that hold at least half of them."""
    paths = defaultdict(list)
    for path, size in sizes:
        paths[os.path.basename(path), size].append(os.fsencode(os.sep) + path)  # noqa: PTH119
    counts = Counter(
        file.path.removesuffix(path)
        for file in files
        for path in paths.get((os.path.basename(file.path), file.size), ())  # noqa: PTH119
        if file.path.endswith(path)
    )
    return {name: count for name, count in counts.items() if 2 * count >= len(sizes)}
