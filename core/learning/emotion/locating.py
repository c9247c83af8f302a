"""From what a spreadsheet calls a picture to the pictures that it could mean."""

import os
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from core.indexing.indexer import HASH_DIGITS
from core.store.library import Library


@dataclass(frozen=True)
class _LibraryFile:
    path: PurePosixPath
    in_library: tuple[str, ...]
    """The library folder's name, and the parts below it."""
    digest: str


def locate(library: Library, names: Collection[str], beside: Path) -> dict[str, set[str]]:
    """Maps each name to the hashes of the pictures that fit it best.

    A name is a hash, a path from the folder `beside`, or the end of a path, with or without its
    extension.
    """
    hashes = library.ids(name.lower()[:HASH_DIGITS] for name in names)
    paths = {name: _path(name) for name in names}
    files = _files_called(library, {path.name.casefold() for path in paths.values()})
    found = {}
    for name, path in paths.items():
        digest = name.lower()[:HASH_DIGITS]
        namesakes = files.get(path.name.casefold(), [])
        found[name] = {digest} if digest in hashes else _best(path, namesakes, beside)
    return found


def _best(written: PurePosixPath, files: list[_LibraryFile], beside: Path) -> set[str]:
    whole = _path(os.path.realpath(beside / written)) if files else None
    exact = [file for file in files if file.path == whole]
    ending = [file for file in files if _ends(file.path.parts, written.parts)]
    loose = [
        file
        for file in files
        if _ends(_folded(file.path.parent.parts), _folded(written.parent.parts))
        or _ends(_folded(written.parent.parts), _folded(file.in_library[:-1]))
    ]
    return {file.digest for file in exact or ending or loose}


def _files_called(library: Library, names: Collection[str]) -> dict[str, list[_LibraryFile]]:
    files: dict[str, list[_LibraryFile]] = {}
    for root, relative, digest in library.database.execute(
        """SELECT folders.path, files.path, hash FROM files
        JOIN folders ON folders.id = folder JOIN pictures ON pictures.id = picture"""
    ):
        # Parsing a million paths takes many seconds, so most are ruled out as text.
        last = _plain(os.fsdecode(relative)).rpartition("/")[2].casefold()
        if last not in names and last.rpartition(".")[0] not in names:
            continue
        below = _path(os.fsdecode(relative))
        for name in {below.name.casefold(), below.stem.casefold()}:
            if name in names:
                folder = _path(os.fsdecode(root))
                file = _LibraryFile(folder / below, (folder.name, *below.parts), digest)
                files.setdefault(name, []).append(file)
    return files


def _path(text: str) -> PurePosixPath:
    return PurePosixPath(_plain(text))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\\", "/")


def _folded(parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.casefold() for part in parts)


def _ends(parts: tuple[str, ...], ending: tuple[str, ...]) -> bool:
    return not ending or parts[-len(ending) :] == ending
