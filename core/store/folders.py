"""The folders that make up the library, and the parts of them that are left out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.store.database import Database
from core.store.exclusions import ExcludedFiles
from core.store.paths import as_path, below, printable, relative
from core.store.scopes import Subfolder
from lexicon.errors import Problem

_UNDER = "(path = ?2 OR path BETWEEN ?3 AND ?4)"
_MOVED = "moved:0"
"""The identity of a folder's old path. No directory has inode 0."""


def identity(path: Path) -> str:
    """A directory's device and inode, which a rename keeps; empty if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"


def is_present(directory: Path) -> bool:
    """Whether a directory holds anything. An unmounted drive leaves it gone or empty."""
    try:
        with os.scandir(directory) as entries:
            return any(entries)
    except OSError:
        return False


def as_scanned(path: Path) -> Path:
    """Resolves a path as a scan would, which knows a link to a file by the link's own name."""
    path = path.expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


@dataclass(frozen=True)
class Folder:
    """A directory of the library. It is offline while it is gone, empty or unreadable."""

    id: int
    path: Path
    offline: bool = False

    @property
    def name(self) -> str:
        """The last part of its path, which is all that a chat may see."""
        return printable(self.path.name or self.path)

    @property
    def scope(self) -> int:
        return self.id

    @property
    def is_present(self) -> bool:
        return is_present(self.path)


class Folders:
    """Adds, removes and excludes folders. A file belongs to the innermost one that holds it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.excluded_files = ExcludedFiles(database)
        self.home = database.path.parent.resolve()
        self.samples = (self.home / "samples").resolve()
        self.gathered = (self.home / "gathered").resolve()

    def all(self) -> list[Folder]:
        rows = self._database.execute("SELECT id, path, offline FROM folders ORDER BY id")
        return [Folder(id, as_path(path), bool(offline)) for id, path, offline in rows]

    def own(self) -> list[Folder]:
        """Lists the owner's folders, without those whose directories were found elsewhere."""
        sql = "SELECT path FROM boundaries WHERE identity = ?"
        moved = (as_path(path) for path in self._database.column(sql, _MOVED))
        left_out = {self.samples, *(path for path in moved if not is_present(path))}
        return [folder for folder in self.all() if folder.path not in left_out]

    def note_moved(self, path: Path) -> None:
        """Empties a folder that has moved. It is a folder again if its path comes back into use."""
        name = os.fsencode(path)
        self._database.execute("UPDATE boundaries SET identity = ? WHERE path = ?", _MOVED, name)
        sql = "DELETE FROM files WHERE folder = (SELECT id FROM folders WHERE path = ?)"
        self._database.execute(sql, name)

    def in_use(self) -> list[Folder]:
        """Lists the folders, with the samples only until the library has a picture of its own."""
        return self.own() if self.has_own_pictures() else self.all()

    def searchable(self) -> list[Folder]:
        return [folder for folder in self.in_use() if not folder.offline]

    def holding(self, path: Path) -> Folder | None:
        """Finds the innermost folder that holds a path."""
        holders = [folder for folder in self.all() if path.is_relative_to(folder.path)]
        return max(holders, key=lambda folder: len(folder.path.parts), default=None)

    def find(self, path: Path) -> Folder:
        path = path.expanduser().resolve()
        folder = self.holding(path)
        if folder is None or folder.path != path:
            raise Problem("unknown_folder", path=path)
        return folder

    def at(self, path: Path) -> Folder | Subfolder | None:
        """The folder or subfolder with this path, whether or not it is on disk now."""
        holder = self.holding(path)
        if holder is None or holder.path == path:
            return holder
        return Subfolder(holder.id, path, relative(path, holder.path))

    def find_part(self, path: Path) -> Folder | Subfolder:
        """Like `find`, but also takes a directory inside a folder, unless it is left out."""
        path = path.expanduser().resolve()
        holder, part = self.holding(path), self.at(path)
        if holder and isinstance(part, Subfolder) and path.is_dir() and self.covers(holder, path):
            return part
        return self.find(path)

    def shared_subfolders(self, folder: Path) -> list[Path]:
        """The subfolders of a folder that a share or an invitation names."""
        sql = """SELECT folder FROM shares WHERE folder BETWEEN ?1 AND ?2
            UNION SELECT folder FROM invitations WHERE folder BETWEEN ?1 AND ?2"""
        paths = map(as_path, self._database.column(sql, *below(os.fsencode(folder))))
        return [p for p in paths if (holder := self.holding(p)) and holder.path == folder]

    def unshare(self, folder: Path) -> None:
        """Ends the shares of a folder and of its subfolders."""
        paths = [(os.fsencode(path),) for path in (folder, *self.shared_subfolders(folder))]
        for table in ("shares", "invitations"):
            self._database.execute_many(f"DELETE FROM {table} WHERE folder = ?", paths)

    def add(self, path: Path) -> Folder:
        path = path.expanduser().resolve()
        with self._database.transaction():
            outer = self.holding(path)
            if not (outer and outer.path == path):
                if not path.is_dir():
                    raise Problem("not_a_folder" if path.exists() else "no_such_path", path=path)
                self._database.execute("INSERT INTO folders (path) VALUES (?)", os.fsencode(path))
                self._mark(path)
                self.apply_boundaries()
            if path in self.exclusions():
                self._lift_exclusion(path)
        return self.find(path)

    def add_all(self, paths: Iterable[Path]) -> list[Folder]:
        """Adds all of the folders or, if one is wrong, none."""
        with self._database.transaction():
            return list(dict.fromkeys(map(self.add, paths)))

    def remove(self, folder: Folder) -> None:
        """Takes it out of the library, and out of whatever was shared. Its files stay on disk."""
        path = os.fsencode(folder.path)
        with self._database.transaction():
            self.unshare(folder.path)
            self._database.execute("DELETE FROM folders WHERE id = ?", folder.id)
            self._database.execute(
                """DELETE FROM placements WHERE folder = ?1 AND EXISTS (SELECT 1 FROM placements
                AS other WHERE other.hash = placements.hash AND other.folder != ?1)""",
                path,
            )
            # Otherwise the folder around it, which may be shared, would take its pictures over.
            if self.holding(folder.path) and not folder.path.is_relative_to(self.home):
                self._add_exclusion(folder.path)

    def exclusions(self) -> list[Path]:
        paths = self._database.column("SELECT path FROM exclusions ORDER BY path")
        return list(map(as_path, paths))

    def exclude(self, path: Path) -> None:
        path = as_scanned(path)
        # After a typo, what was meant would stay in view.
        if not os.path.lexists(path):
            raise Problem("no_such_path", path=path)
        holder = self.holding(path)
        if holder is None or holder.path == path:
            raise Problem("outside_folders", path=path)
        self._add_exclusion(path)

    def include(self, path: Path) -> Folder | None:
        """Takes an exclusion back, and returns the folder that now needs a rescan.

        Given a directory that is not excluded, it takes those files in it that came out of one.
        """
        path = as_scanned(path)
        under = self._exclusions_under(path)
        chosen = [path] if path in under else list(filter(self.excluded_files.was_moved, under))
        if not chosen:
            raise Problem("not_excluded", path=path)
        with self._database.transaction():
            for each in chosen:
                self._lift_exclusion(each)
            # It may be a removed folder, whose pictures now join the one around it.
            for table in ("placements", "arrivals") if path in under else ():
                self._database.execute(f"DELETE FROM {table} WHERE folder = ?", os.fsencode(path))
        return self.holding(path)

    def record_boundaries(self, under: Path) -> None:
        """Notes what the folders and exclusions under a path are now, to know them if they move."""
        folders, exclusions = [folder.path for folder in self.all()], self._exclusions_under(under)
        for path in (*exclusions, *(path for path in folders if path.is_relative_to(under))):
            sql = "SELECT identity FROM boundaries WHERE path = ?"
            if identity(path) not in ("", self._database.value(sql, os.fsencode(path))):
                self._mark(path)
        # A folder may have been added inside an exclusion.
        for path in (*filter(self._is_exclusion, under.parents), *exclusions):
            self.excluded_files.record(path, [inner for inner in folders if path in inner.parents])

    def _is_exclusion(self, path: Path) -> bool:
        sql = "SELECT 1 FROM exclusions WHERE path = ?"
        return bool(self._database.value(sql, os.fsencode(path)))

    def _exclusions_under(self, path: Path) -> list[Path]:
        sql = "SELECT path FROM exclusions WHERE path = ? OR path BETWEEN ? AND ?"
        name = os.fsencode(path)
        return list(map(as_path, self._database.column(sql, name, *below(name))))

    def copy_placements(self, source: bytes, name: bytes, target: bytes) -> None:
        """Has the folder `target` take over the record of a directory in the folder `source`."""
        scope = source, name, *below(name), target
        self._database.execute(
            f"""INSERT OR IGNORE INTO placements SELECT ?5, substr(path, length(?3) + 1), hash, size
            FROM placements WHERE folder = ?1 AND path != x'' AND {_UNDER}""",
            *scope,
        )
        self._database.execute(
            f"""INSERT OR IGNORE INTO withheld SELECT hash, ?5, seen, doubtful FROM withheld
            WHERE folder = ?1
            AND hash IN (SELECT hash FROM placements WHERE folder = ?1 AND {_UNDER})""",
            *scope,
        )

    def _add_exclusion(self, path: Path) -> None:
        with self._database.transaction():
            self._database.execute("INSERT OR IGNORE INTO exclusions VALUES (?)", os.fsencode(path))
            self._mark(path)
            for folder in self.all():
                if folder.path in path.parents:
                    self._cut_off(folder, path)
        self.record_boundaries(path)

    def _lift_exclusion(self, path: Path) -> None:
        self._database.execute("DELETE FROM exclusions WHERE path = ?", os.fsencode(path))
        self.excluded_files.forget(path)

    def _mark(self, path: Path) -> None:
        self._database.execute(
            "INSERT INTO boundaries VALUES (?1, ?2, 0, 0) ON CONFLICT (path) "
            "DO UPDATE SET identity = ?2",
            os.fsencode(path),
            identity(path),
        )

    def skipped_paths(self, folder: Folder) -> set[Path]:
        """Lists the paths that a scan of this folder does not enter."""
        others = {self.home, *self.exclusions(), *(other.path for other in self.all())}
        return {path for path in others if folder.path in path.parents}

    def apply_boundaries(self) -> None:
        """Drops the files that an exclusion or inner folder now covers, without awaiting a scan."""
        folders = {folder.path: folder for folder in self.all()}
        for folder in folders.values():
            # Inner ones first, so that each takes its own pictures.
            for path in sorted(self.skipped_paths(folder), reverse=True):
                if path in folders:
                    name = relative(path, folder.path)
                    self.copy_placements(os.fsencode(folder.path), name, os.fsencode(path))
                self._cut_off(folder, path)

    def _cut_off(self, folder: Folder, path: Path) -> None:
        here, name = os.fsencode(folder.path), relative(path, folder.path)
        self._database.execute("UPDATE boundaries SET nested = 1 WHERE path = ?", os.fsencode(path))
        for table, key in (("files", folder.id), ("placements", here), ("arrivals", here)):
            # With OR in place of two statements, SQLite reads all of the folder's rows.
            sql = f"DELETE FROM {table} WHERE folder = ? AND path BETWEEN ? AND ?"
            self._database.execute_many(sql, [(key, name, name), (key, *below(name))])

    def covers(self, folder: Folder, path: Path) -> bool:
        """Whether a scan of this folder would reach the path."""
        holder = self.holding(path)
        steps = (path, *path.parents)[: len(path.parts) - len(folder.path.parts)]
        is_holder = holder is not None and holder.id == folder.id
        return is_holder and self.home not in steps and not any(map(self._is_exclusion, steps))

    def set_offline(self, folder: Folder, offline: bool) -> None:
        sql = "UPDATE folders SET offline = ?1 WHERE id = ?2 AND offline != ?1"
        self._database.execute(sql, offline, folder.id)

    def picture_count(self, *folders: Folder) -> int:
        slots = ", ".join("?" * len(folders))
        # In the index's order, copies lie side by side and need no sorting.
        sql = f"""SELECT count(*) FROM (SELECT 1 FROM files INDEXED BY files_by_picture
            WHERE picture NOT NULL AND folder IN ({slots}) GROUP BY picture)"""
        return int(self._database.value(sql, *(folder.id for folder in folders)))

    def has_own_pictures(self) -> bool:
        sql = "SELECT 1 FROM files WHERE folder = ? AND +picture NOT NULL LIMIT 1"
        return any(self._database.value(sql, folder.id) for folder in self.own())
