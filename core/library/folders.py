"""The folders that make up the library, and the parts of them that are left out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from core.library.database import Database
from lexicon.errors import MoodlensError


def printable(path: Path | str) -> str:
    """A path as valid text, even if its name on disk is not."""
    return os.fsencode(path).decode(errors="replace")


def below(relative: bytes) -> tuple[bytes, bytes]:
    """The range in which stored paths under a directory sort; all of them for an empty one."""
    prefix = relative + os.fsencode(os.sep) if relative else b""
    return prefix, prefix + b"\xff" * 256


def _as_scanned(path: Path) -> Path:
    """A scan knows a link to a file by the link's own name."""
    path = path.expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


@dataclass(frozen=True)
class Folder:
    id: int
    path: Path
    offline: bool = False

    @property
    def name(self) -> str:
        """What a chat may see of it."""
        return printable(self.path.name or self.path)

    @property
    def is_present(self) -> bool:
        """An unmounted drive leaves its folder gone or empty."""
        try:
            with os.scandir(self.path) as entries:
                return any(entries)
        except OSError:
            return False

    def relative(self, path: Path) -> bytes:
        return b"" if path == self.path else os.fsencode(path.relative_to(self.path))


class Folders:
    """A file belongs to the innermost folder that holds it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.home = database.path.parent.resolve()
        self.samples = (self.home / "samples").resolve()
        self.gathered = (self.home / "gathered").resolve()

    def all(self) -> list[Folder]:
        rows = self._database.execute("SELECT id, path, offline FROM folders ORDER BY id")
        return [Folder(id, Path(os.fsdecode(path)), bool(offline)) for id, path, offline in rows]

    def own(self) -> list[Folder]:
        return [folder for folder in self.all() if folder.path != self.samples]

    def in_use(self) -> list[Folder]:
        """The samples stand in until the library has a picture of its own."""
        return self.own() if self.has_own_pictures() else self.all()

    def searchable(self) -> list[Folder]:
        return [folder for folder in self.in_use() if not folder.offline]

    def holding(self, path: Path) -> Folder | None:
        holders = [folder for folder in self.all() if path.is_relative_to(folder.path)]
        return max(holders, key=lambda folder: len(folder.path.parts), default=None)

    def find(self, path: Path) -> Folder:
        path = path.expanduser().resolve()
        folder = self.holding(path)
        if folder is None or folder.path != path:
            raise MoodlensError(
                f"{printable(path)} is not one of the library's folders; "
                "`moodlens folders` lists them."
            )
        return folder

    def add(self, path: Path) -> Folder:
        path = path.expanduser().resolve()
        with self._database.transaction():
            outer = self.holding(path)
            if not (outer and outer.path == path):
                if not path.is_dir():
                    problem = "is not a folder" if path.exists() else "does not exist"
                    raise MoodlensError(f"{printable(path)} {problem}.")
                self._database.execute("INSERT INTO folders (path) VALUES (?)", os.fsencode(path))
                self.enforce_fences()
            self._database.execute("DELETE FROM exclusions WHERE path = ?", os.fsencode(path))
        return self.find(path)

    def add_all(self, paths: Iterable[Path]) -> list[Folder]:
        """All of them or, if one is wrong, none."""
        with self._database.transaction():
            return list(dict.fromkeys(map(self.add, paths)))

    def remove(self, folder: Folder) -> None:
        """Takes it out of the library, and out of whatever was shared. Its files stay on disk."""
        path = os.fsencode(folder.path)
        with self._database.transaction():
            self._database.execute("DELETE FROM folders WHERE id = ?", folder.id)
            self._database.execute("DELETE FROM shares WHERE folder = ?", path)
            self._database.execute("DELETE FROM invitations WHERE folder = ?", path)
            # Otherwise the folder around it, which may be shared, would take its pictures over.
            if self.holding(folder.path) and not folder.path.is_relative_to(self.home):
                self._database.execute("INSERT OR IGNORE INTO exclusions VALUES (?)", path)

    def exclusions(self) -> list[Path]:
        paths = self._database.column("SELECT path FROM exclusions ORDER BY path")
        return [Path(os.fsdecode(path)) for path in paths]

    def exclude(self, path: Path) -> None:
        path = _as_scanned(path)
        # After a typo, what was meant would stay in view.
        if not os.path.lexists(path):
            raise MoodlensError(f"{printable(path)} does not exist.")
        holder = self.holding(path)
        if holder is None or holder.path == path:
            raise MoodlensError(
                f"{printable(path)} is not inside one of the library's folders. "
                "To drop a whole folder, use `moodlens folders remove`."
            )
        with self._database.transaction():
            self._database.execute("INSERT OR IGNORE INTO exclusions VALUES (?)", os.fsencode(path))
            self.enforce_fences()

    def include(self, path: Path) -> Folder | None:
        """Returns the folder that now needs a rescan."""
        path = _as_scanned(path)
        if path not in self.exclusions():
            raise MoodlensError(f"{printable(path)} is not excluded.")
        self._database.execute("DELETE FROM exclusions WHERE path = ?", os.fsencode(path))
        return self.holding(path)

    def fenced_off(self, folder: Folder) -> set[Path]:
        """What a scan of this folder does not enter."""
        others = {self.home, *self.exclusions(), *(other.path for other in self.all())}
        return {path for path in others if folder.path in path.parents}

    def enforce_fences(self) -> None:
        """At once, since a search must not wait for the next scan to respect them."""
        sql = "DELETE FROM files WHERE folder = ? AND path BETWEEN ? AND ?"
        for folder in self.all():
            for relative in map(folder.relative, self.fenced_off(folder)):
                self._database.execute(sql, folder.id, relative, relative)
                self._database.execute(sql, folder.id, *below(relative))

    def covers(self, folder: Folder, path: Path) -> bool:
        holder = self.holding(path)
        is_holder = holder is not None and holder.id == folder.id
        return is_holder and not any(map(path.is_relative_to, self.fenced_off(folder)))

    def set_offline(self, folder: Folder, offline: bool) -> None:
        sql = "UPDATE folders SET offline = ?1 WHERE id = ?2 AND offline != ?1"
        self._database.execute(sql, offline, folder.id)

    def picture_count(self, *folders: Folder) -> int:
        slots = ", ".join("?" * len(folders))
        sql = f"SELECT count(DISTINCT picture) FROM files WHERE folder IN ({slots})"
        return int(self._database.value(sql, *(folder.id for folder in folders)))

    def has_own_pictures(self) -> bool:
        sql = "SELECT 1 FROM files WHERE folder = ? AND +picture NOT NULL LIMIT 1"
        return any(self._database.value(sql, folder.id) for folder in self.own())
