"""Arrays that were worked out from the database, kept in a file beside it and mapped when read."""

import logging
import os
import shutil
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from core.store.database import Database

logger = logging.getLogger(__name__)

Arrays = Mapping[str, NDArray[Any]]

# A picture that changes again leaves its place among them, and one must remain.
_WITNESSES = 512


@dataclass(frozen=True)
class Snapshot:
    """One file of named arrays, as of a change to the database. It is only ever replaced whole."""

    database: Database
    name: str
    version: int
    """Of the arrays' meaning. A file of another version is not read."""

    def load(self) -> tuple[int, Arrays] | None:
        """The number of the change, and the arrays; None unless they are of this database."""
        try:
            record = np.load(self.database.path.with_name(self.name), mmap_mode="r")
            arrays = {name: np.asarray(record[name]) for name in record.dtype.names or ()}
            version, first, last = arrays.pop("header").tolist()
            witnesses = set(arrays.pop("witnesses").tolist())
        except (OSError, ValueError, KeyError, EOFError):
            return None
        # An older copy of the database may have been put back, and then have gone its own way.
        remaining = self._witnesses(first, last).values()
        is_own = remaining and witnesses.issuperset(remaining) and last <= self.latest_change()
        return (last, arrays) if version == self.version and is_own else None

    def save(self, change: int, arrays: Arrays) -> Arrays:
        """Returns the arrays as mapped from the file or, if it cannot be written, as they are."""
        path = self.database.path.with_name(self.name)
        draft, witnesses = path.with_name(f".{self.name}.partial"), self._witnesses(0, change)
        header = self.version, min(witnesses, default=0), change
        whole = {**arrays, "header": np.array(header), "witnesses": np.array([*witnesses.values()])}
        try:
            with FileLock(path.with_name(f".{self.name}.lock"), blocking=False):
                try:
                    draft.touch(0o600)
                    shutil.copymode(self.database.path, draft)
                    _write(draft, whole)
                    draft.replace(path)
                finally:
                    with suppress(OSError):
                        draft.unlink()
                record = np.load(path, mmap_mode="r")
        except Timeout:
            return arrays
        except OSError as error:
            logger.info("%s was not saved, so the next start is slower: %s", self.name, error)
            return arrays
        return {name: np.asarray(record[name]) for name in arrays}

    def latest_change(self) -> int:
        return int(self.database.value("SELECT max(sequence) FROM changes") or 0)

    def _witnesses(self, first: int, last: int) -> dict[int, int]:
        """Checksums of the latest changes in a range, by their numbers."""
        rows = self.database.execute(
            """SELECT sequence, picture, (SELECT id FROM home),
                (SELECT hash FROM pictures WHERE id = changes.picture),
                (SELECT group_concat(id || folder || hex(path)) FROM facts
                WHERE facts.picture = changes.picture)
            FROM changes WHERE sequence BETWEEN ? AND ? ORDER BY sequence DESC LIMIT ?""",
            first,
            last,
            _WITNESSES,
        )
        return {row[0]: zlib.crc32(repr(row).encode()) for row in rows}


def _write(path: Path, arrays: Arrays) -> None:
    """Writes an .npy file of one record, with a field for each array, without copying them."""
    # With the widest first, each is aligned.
    names = sorted(arrays, key=lambda name: -arrays[name].itemsize)
    fields = [(name, arrays[name].dtype.str, arrays[name].shape) for name in names]
    with path.open("wb") as file:
        header = {"descr": fields, "fortran_order": False, "shape": ()}
        np.lib.format.write_array_header_1_0(file, header)
        for name in names:
            file.write(np.ascontiguousarray(arrays[name]).data)
        file.flush()
        os.fsync(file.fileno())
