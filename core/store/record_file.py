"""Columns of fixed-width values in one file, mapped for reading.

The file is a header, a codebook, and then each column with room for `capacity` rows. It is written
with plain writes, since a full disk kills a process that writes to a mapping.
"""

import mmap
import os
import struct
import sys
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import Rows

_MAGIC = b"moodrec1"
_MAX_COLUMNS = 32
# Less than a disk's sector, so it is written whole or not at all.
_PROGRESS = struct.Struct("<8s3q")
_LAYOUT = struct.Struct(f"<32s2q{_MAX_COLUMNS}I")
_LAYOUT_BYTES = slice(_PROGRESS.size, _PROGRESS.size + _LAYOUT.size)
# A multiple of every system's page size.
_ALIGNMENT = 1 << 16


class Version(NamedTuple):
    """A state of the database: the number of its latest change, and that change's stamp."""

    sequence: int
    stamp: int


class Progress(NamedTuple):
    """How far records have followed the database."""

    done: int
    """They hold every change up to this one."""
    begun: Version
    """They hold nothing that is later than this."""


@dataclass(frozen=True)
class Layout:
    """What a file holds, and where."""

    key: bytes
    """A hash of all that the values' meaning depends on."""
    capacity: int
    codebook_bytes: int
    widths: Sequence[int]

    @property
    def offsets(self) -> list[int]:
        """Where the codebook starts, then each column, and where the file ends."""
        lengths = [1, self.codebook_bytes, *(width * self.capacity for width in self.widths)]
        return list(accumulate(-(-length // _ALIGNMENT) * _ALIGNMENT for length in lengths))


class RecordFile:
    """An open file of records. Whoever writes to it must hold its lock."""

    def __init__(self, path: Path, layout: Layout | None = None) -> None:
        """Opens the file or, given a layout, creates it. Raises ValueError if it is not whole."""
        self.path = path
        if layout:
            path.touch(0o600, exist_ok=False)
        self._file = path.open("r+b" if os.access(path, os.W_OK) else "rb", buffering=0)
        weakref.finalize(self, self._file.close)
        if layout:
            widths = [*layout.widths, *[0] * (_MAX_COLUMNS - len(layout.widths))]
            self._file.truncate(layout.offsets[-1])
            packed = _LAYOUT.pack(layout.key, layout.capacity, layout.codebook_bytes, *widths)
            self._write(_PROGRESS.size, packed)
        self._map = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        self._packed = self._map[_LAYOUT_BYTES]
        key, capacity, codebook, *widths = _LAYOUT.unpack(self._packed.ljust(_LAYOUT.size))
        self.layout = Layout(key, capacity, codebook, [width for width in widths if width])
        self._codebook_at, *self._offsets, length = self.layout.offsets
        if length != len(self._map):
            raise ValueError(f"{path} is not whole")

    @property
    def progress(self) -> Progress | None:
        """None if the file was never finished, or has been removed, replaced or cut short."""
        try:
            now = self.path.stat()
        except FileNotFoundError:
            return None
        if not os.path.samestat(now, os.fstat(self._file.fileno())):
            return None
        if now.st_size != len(self._map):
            return None
        magic, done, *begun = _PROGRESS.unpack_from(self._map)
        is_same = magic == _MAGIC and self._map[_LAYOUT_BYTES] == self._packed
        return Progress(done, Version(*begun)) if is_same else None

    def finish(self, progress: Progress) -> None:
        """Records progress, once all that was written before is safe from a power cut."""
        os.fsync(self._file.fileno())
        self._write(0, _PROGRESS.pack(_MAGIC, progress.done, *progress.begun))

    def begin(self, progress: Progress) -> None:
        """Announces writes, so that even a power cut leaves none that the header does not cover."""
        self._write(0, _PROGRESS.pack(_MAGIC, progress.done, *progress.begun))
        os.fsync(self._file.fileno())

    @property
    def codebook(self) -> bytes:
        return self._map[self._codebook_at : self._codebook_at + self.layout.codebook_bytes]

    def write_codebook(self, codebook: bytes) -> None:
        self._write(self._codebook_at, codebook)

    def column(self, number: int) -> NDArray[np.uint8]:
        """A column's bytes, a row for each record."""
        shape = self.layout.capacity, self.layout.widths[number]
        return np.ndarray(shape, np.uint8, self._map, self._offsets[number])

    def take(self, number: int, rows: Rows) -> NDArray[np.uint8]:
        """Copies some rows. Through the mapping, each would make up to 2 MB around it resident."""
        if sys.platform == "win32":
            return self.column(number)[rows]
        width, file, read = self.layout.widths[number], self._file.fileno(), os.pread
        places = (rows * width + self._offsets[number]).tolist()
        data = bytearray().join([read(file, width, place) for place in places])
        return np.frombuffer(data, np.uint8).reshape(len(rows), width)

    def release(self, number: int) -> None:
        """Hands a column's pages back to the system's cache."""
        if sys.platform != "win32":
            length = self.layout.capacity * self.layout.widths[number]
            self._map.madvise(mmap.MADV_DONTNEED, self._offsets[number], length)

    def put(self, number: int, rows: Rows, values: NDArray[Any]) -> None:
        """Writes rows, given in order, with one write for each run of them."""
        starts = np.flatnonzero(np.diff(rows, prepend=-2) != 1).tolist()
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
            place = self._offsets[number] + int(rows[start]) * self.layout.widths[number]
            self._write(place, values[start:end].tobytes())

    def _write(self, place: int, data: bytes) -> None:
        self._file.seek(place)
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
