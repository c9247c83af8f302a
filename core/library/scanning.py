"""Compares a folder on disk with what the library knows of it. Opens no picture."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.decoding import EXTENSIONS, Unreadable
from core.library.database import Database
from core.library.folders import Folder, below

_SUFFIXES = tuple(map(os.fsencode, EXTENSIONS))
# Thumbnail stores and waste baskets of Synology, QNAP, Windows, macOS archives and ext4.
_JUNK = {
    b"@eaDir",
    b"#recycle",
    b"#snapshot",
    b"@Recycle",
    b"@Recently-Snapshot",
    b"$RECYCLE.BIN",
    b"System Volume Information",
    b"__MACOSX",
    b"lost+found",
}
FOLDER_LINK = "A link to a folder is not followed. Add its target as a folder."


@dataclass(frozen=True, slots=True)
class File:
    path: bytes
    """Relative to its folder."""
    size: int
    modified: int


@dataclass
class Scan:
    pending: list[File] = field(default_factory=list)
    """New or changed files, and those whose features are out of date."""
    vanished: list[bytes] = field(default_factory=list)
    unchanged: int = 0
    unentered: dict[bytes, str] = field(default_factory=dict)
    """Directories that could not be read, with the reason."""
    found_nothing: bool = False


def is_junk(name: bytes) -> bool:
    return name.startswith(b".") or name in _JUNK


def has_picture_suffix(name: bytes) -> bool:
    return name.lower().endswith(_SUFFIXES)


def scan(
    database: Database, folder: Folder, under: Path, fenced_off: set[Path], model: str | None
) -> Scan:
    """`model`, if given, is the one that every picture needs an embedding from."""
    start = folder.relative(under)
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

    result = Scan()
    for path, status in _walk(folder, start, fenced_off, result.unentered):
        if known.pop(path, None) == (status.st_size, status.st_mtime_ns) and path not in stale:
            result.unchanged += 1
        else:
            result.pending.append(File(path, status.st_size, status.st_mtime_ns))
    result.pending.sort(key=lambda file: file.path)
    unread = tuple(below(path)[0] for path, why in result.unentered.items() if why != FOLDER_LINK)
    result.vanished = [path for path in known if not path.startswith(unread)]
    result.found_nothing = not result.pending and not result.unchanged
    return result


def _walk(
    folder: Folder, start: bytes, fenced_off: set[Path], unentered: dict[bytes, str]
) -> Iterator[tuple[bytes, os.stat_result]]:
    root = os.fsencode(folder.path / "_")[:-1]
    fences = {folder.relative(path) for path in fenced_off}
    directories = [start]
    while directories:
        directory = directories.pop()
        prefix, _ = below(directory)
        try:
            with os.scandir(root + directory) as entries:
                for entry in entries:
                    name = entry.name
                    path = prefix + name
                    if is_junk(name) or path in fences:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        directories.append(path)
                    elif has_picture_suffix(name):
                        yield from _with_status(entry, path)
                    elif entry.is_symlink() and _leads_elsewhere(entry, folder):
                        unentered[path] = FOLDER_LINK
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            unentered[directory] = f"The folder cannot be read: {error.strerror}."


def _leads_elsewhere(link: os.DirEntry[bytes], folder: Folder) -> bool:
    """To a directory, but not to one that the scan reaches anyway, nor round in a loop."""
    target = Path(os.fsdecode(os.path.realpath(link)))
    is_related = target.is_relative_to(folder.path) or target in folder.path.parents
    return not is_related and os.path.isdir(target)  # noqa: PTH112


def _with_status(entry: os.DirEntry[bytes], path: bytes) -> list[tuple[bytes, os.stat_result]]:
    """A broken link counts as a file, so that it is reported; a file just deleted does not."""
    try:
        return [(path, entry.stat())]
    except FileNotFoundError:
        return [(path, entry.stat(follow_symlinks=False))] if entry.is_symlink() else []
    except OSError:
        return [(path, entry.stat(follow_symlinks=False))]
