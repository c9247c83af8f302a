"""Paths as they are stored and shown, and the walk over a directory's pictures."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from core.imaging.decoding import EXTENSIONS
from core.imaging.sidecars import SIDECAR_SUFFIXES
from lexicon.errors import Notice

_SUFFIXES = tuple(map(os.fsencode, EXTENSIONS))
_SIDECARS = tuple(map(os.fsencode, SIDECAR_SUFFIXES))
VIDEO = "video"
_VIDEOS = "mp4 mov m4v avi mkv webm 3gp mts m2ts mpg mpeg wmv flv"
_OTHER_PICTURES = "svg pdf ai eps xcf kra jp2 jxr exr hdr tga ico procreate afphoto"
_PASSED_OVER = {suffix.encode(): VIDEO for suffix in _VIDEOS.split()} | {
    suffix.encode(): suffix.upper() for suffix in _OTHER_PICTURES.split()
}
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
# Where Apple Photos, iPhoto, Aperture, Lightroom and Capture One keep previews of the originals.
_PREVIEWS = re.compile(
    rb"(?:\.(?:photoslibrary|photolibrary|aplibrary|migratedphotolibrary)/(?!originals$|masters$)"
    rb"[^/]+|/resources/(?:derivatives|renders|proxies)|\.lrdata|\.lrcat-data|/captureone/cache"
    rb"|\.cocatalog/cache|/ipod photo cache|/apple tv photo cache)$"
)
FOLDER_LINK = Notice("folder_link")


@dataclass(frozen=True, slots=True)
class File:
    """A picture file, as a walk found it."""

    path: bytes
    """Relative to its folder."""
    size: int
    modified: int

    def is_at(self, path: Path) -> bool:
        """Whether the file at `path` still has this size and time."""
        try:
            status = path.stat()
        except OSError:
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.modified)


def printable(path: Path | str) -> str:
    """A path as valid text, even if its name on disk is not."""
    return os.fsencode(path).decode(errors="replace")


def write_whole(path: Path, data: bytes) -> None:
    """Replaces a file in one step, so that nobody ever reads half of it."""
    partial = path.with_name(f".{path.name.lstrip('.')}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def unused_path(first: Path) -> Path:
    """The path or, if that is taken, the first free one of NAME-2, NAME-3 and so on."""
    names = (first if n == 1 else first.with_stem(f"{first.stem}-{n}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def as_path(*stored: bytes) -> Path:
    """Joins paths that were stored as bytes."""
    return Path(*map(os.fsdecode, stored))


def relative(path: Path, root: Path) -> bytes:
    """The stored form of a path within `root`; empty for `root` itself."""
    return b"" if path == root else os.fsencode(path.relative_to(root))


def below(directory: bytes) -> tuple[bytes, bytes]:
    """The range in which stored paths under a directory sort; all of them for an empty one."""
    prefix = directory + os.fsencode(os.sep) if directory else b""
    return prefix, prefix + b"\xff" * 256


def is_junk(name: bytes) -> bool:
    return name.startswith(b".") or name in _JUNK


def holds_previews(directory: bytes) -> bool:
    """Whether a photo program made this directory for its own copies. The path is absolute."""
    return bool(_PREVIEWS.search(directory.lower().replace(os.fsencode(os.sep), b"/")))


def has_picture_suffix(name: bytes) -> bool:
    return name.lower().endswith(_SUFFIXES)


@dataclass
class Listing:
    """What a walk found in one directory. Paths are within the walk's root."""

    directory: bytes
    files: list[tuple[bytes, int, int]] = field(default_factory=list)
    """The fields of each `File`, which are quicker to compare as tuples."""
    entered: list[bytes] = field(default_factory=list)
    """The directories in it that get a listing of their own."""

    def ranges(self) -> Iterator[tuple[bytes, bytes]]:
        """The ranges of the stored paths that are under the directory and none of `entered`."""
        first, last = below(self.directory)
        for start, end in sorted(map(below, self.entered)):
            yield first, start
            first = end
        yield first, last


@dataclass
class Walk:
    """Lists the picture files under a directory, and notes the directories that it meets."""

    root: Path
    skipped: Collection[Path] = ()
    inodes: dict[int, bytes] = field(default_factory=dict)
    """The directories that were entered."""
    unentered: dict[bytes, Notice] = field(default_factory=dict)
    """Directories that could not be read, with the reason."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """Videos, and pictures of formats that are not read, by kind."""
    with_sidecars: set[bytes] = field(default_factory=set)
    """The directories that hold a file with a sidecar's suffix."""

    def files(self) -> Iterator[File]:
        return (File(*file) for listing in self.listings() for file in listing.files)

    def listings(self, start: bytes = b"") -> Iterator[Listing]:
        """Yields a listing for each directory. That of one which has just gone is empty."""
        root = os.fsencode(self.root / "_")[:-1]
        skipped = {relative(path, self.root) for path in self.skipped}
        directories = [start]
        while directories:
            listing = Listing(directories.pop())
            try:
                self._fill(listing, root, skipped)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                reason = Notice("folder_unreadable", cause=error.strerror)
                self.unentered[listing.directory] = reason
            directories += listing.entered
            yield listing

    def _fill(self, listing: Listing, root: bytes, skipped: set[bytes]) -> None:
        prefix, _ = below(listing.directory)
        with os.scandir(root + listing.directory) as entries:
            for entry in entries:
                name = entry.name
                path = prefix + name
                if is_junk(name) or path in skipped:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if not holds_previews(root + path):
                        listing.entered.append(path)
                        self.inodes[entry.inode()] = path
                elif has_picture_suffix(name):
                    if status := _status(entry):
                        listing.files.append((path, status.st_size, status.st_mtime_ns))
                elif entry.is_symlink() and self._leads_elsewhere(entry):
                    self.unentered[path] = FOLDER_LINK
                elif name.lower().endswith(_SIDECARS):
                    self.with_sidecars.add(listing.directory)
                elif kind := _PASSED_OVER.get(os.path.splitext(name)[1][1:].lower()):  # noqa: PTH122
                    self.passed_over[kind] += 1

    def _leads_elsewhere(self, link: os.DirEntry[bytes]) -> bool:
        """Whether a link is to a directory that the walk does not reach anyway, and no loop."""
        target = as_path(os.path.realpath(link))
        is_related = target.is_relative_to(self.root) or target in self.root.parents
        return not is_related and os.path.isdir(target)  # noqa: PTH112


def _status(entry: os.DirEntry[bytes]) -> os.stat_result | None:
    """Reads a file's status. A broken link counts, so that it is reported; a deleted file not."""
    try:
        return entry.stat()
    except FileNotFoundError:
        return entry.stat(follow_symlinks=False) if entry.is_symlink() else None
    except OSError:
        return entry.stat(follow_symlinks=False)
