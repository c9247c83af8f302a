"""Arrays that were worked out from the database, kept in a file beside it and mapped when read."""

import logging
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from core.store.database import RECORDS_FOLDER, Database
from core.store.generations import latest, remove, vacate
from core.store.record_file import Version
from core.store.records import is_past

logger = logging.getLogger(__name__)

Arrays = Mapping[str, NDArray[Any]]


class Snapshot:
    """One file of named arrays, as of a version of the database. It is only ever replaced whole."""

    def __init__(self, database: Database, name: str, revision: int) -> None:
        """Raise `revision` when the arrays' meaning changes. A file of another is not read."""
        self._database = database
        self._path = database.path.with_name(RECORDS_FOLDER) / f"{name}.npy"
        self._revision = revision

    def load(self) -> tuple[Version, Arrays] | None:
        """None unless the file is whole, and of this database's past. Any other is removed."""
        with suppress(OSError):
            path = latest(self._path)
            if saved := self._if_own(path):
                return saved
            remove([path])
        return None

    def _if_own(self, path: Path) -> tuple[Version, Arrays] | None:
        try:
            arrays = _read(path)
            revision, *version = arrays.pop("header").tolist()
        except (ValueError, KeyError, EOFError):
            return None
        is_own = revision == self._revision and is_past(self._database, Version(*version))
        return (Version(*version), arrays) if is_own else None

    @property
    def age(self) -> float:
        """Seconds since it was saved; 0 if it never was."""
        try:
            return time.time() - latest(self._path).stat().st_mtime
        except OSError:
            return 0

    def save(self, version: Version, arrays: Arrays) -> Arrays:
        """Returns the arrays as mapped from the file or, if it cannot be written, as they are."""
        path, draft = self._path, self._path.with_suffix(".partial")
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with FileLock(path.with_suffix(".lock"), blocking=False):
                try:
                    draft.touch(0o600)
                    shutil.copymode(self._database.path, draft)
                    _write(draft, {**arrays, "header": np.array([self._revision, *version])})
                    path = draft.rename(vacate(path))
                except OSError:
                    # It would keep what has been deleted since.
                    vacate(path)
                    raise
                finally:
                    remove([draft])
                return _read(path)
        except Timeout:
            return arrays
        except OSError as error:
            logger.warning("Cannot write %s: %s. Using memory instead.", path, error)
            return arrays


def _read(path: Path) -> dict[str, NDArray[Any]]:
    record = np.load(path, mmap_mode="r")
    return {name: np.asarray(record[name]) for name in record.dtype.names or ()}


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
