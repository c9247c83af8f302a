"""Compares a folder on disk with what the library knows of it. Opens no picture."""

from dataclasses import dataclass, field
from pathlib import Path

from core.imaging.decoding import Unreadable
from core.store.database import Database
from core.store.folders import Folder
from core.store.paths import FOLDER_LINK, File, Walk, below, relative


@dataclass
class Scan:
    """How the files of a folder differ from the library's record of them."""

    walk: Walk
    arrived: list[File] = field(default_factory=list)
    """New or changed files."""
    stale: list[File] = field(default_factory=list)
    """Unchanged files that must be read again."""
    changed: list[bytes] = field(default_factory=list)
    vanished: list[bytes] = field(default_factory=list)
    unchanged: int = 0

    @property
    def found_nothing(self) -> bool:
        return not (self.arrived or self.stale or self.unchanged)


def scan(
    database: Database, folder: Folder, under: Path, skipped: set[Path], model: str | None
) -> Scan:
    """Scans part of a folder. Every picture needs an embedding from `model`, if that is given."""
    start = relative(under, folder.path)
    where = "folder = ? AND path BETWEEN ? AND ?"
    scope = (folder.id, *below(start))
    rows = database.execute(f"SELECT path, size, modified FROM files WHERE {where}", *scope)
    known = {path: (size, modified) for path, size, modified in rows}
    # Mending a file's permissions changes neither its size nor its time.
    select = f"SELECT path FROM files INDEXED BY files_by_picture WHERE {where} AND picture"
    stale = set(
        database.column(f"{select} IS NULL AND problem = ?", *scope, Unreadable.CANNOT_OPEN)
    )
    if model:
        others = "SELECT id FROM pictures WHERE model < ? OR model > ?"
        stale.update(database.column(f"{select} IN ({others})", *scope, model, model))

    result = Scan(Walk(folder.path, skipped))
    for path, status in result.walk.files(start):
        before, now = known.pop(path, None), (status.st_size, status.st_mtime_ns)
        if before != now:
            result.arrived.append(File(path, *now))
            if before:
                result.changed.append(path)
        elif path in stale:
            result.stale.append(File(path, *now))
        else:
            result.unchanged += 1
    result.arrived.sort(key=lambda file: file.path)
    unentered = result.walk.unentered
    unread = tuple(below(path)[0] for path, why in unentered.items() if why != FOLDER_LINK)
    result.vanished = [path for path in known if not path.startswith(unread)]
    return result
