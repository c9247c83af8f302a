"""Finds the copies of hidden pictures in a large library, and looks at each picture only once."""

import threading
import zlib
from collections.abc import Callable

import numpy as np

from core.analysis.pictures import Pictures, Rows
from core.index.snapshots import Snapshot
from core.store.database import Database
from core.store.record_file import Version
from core.store.records import ids_since, is_large, is_past, version_of

_COMPARED_AT_ONCE = 4096


class HiddenCopies:
    """Keeps the copies found so far. Only a newly hidden picture takes a pass over the library."""

    def __init__(self, database: Database, pictures: Callable[[], Pictures]) -> None:
        """`pictures` gives the whole index, up to date."""
        self._database = database
        self._pictures = pictures
        self._snapshot = Snapshot(database, "copies", revision=1)
        self._lock = threading.Lock()
        self._seen: Version | None = None
        self._saved = 0
        self._sought: list[int] = []
        self._found: Rows = np.zeros(0, np.intp)

    def of(self, hidden: Pictures) -> Rows:
        """The pictures, in any folder, that are copies of these. It is not for showing."""
        sought = [_checksum(hidden[row : row + 1]) for row in range(len(hidden))]
        with self._lock:
            if not (self._seen and is_past(self._database, self._seen)):
                self._start_again()
            version, pictures = version_of(self._database), self._pictures()
            is_new, rows = ~np.isin(sought, self._sought), [self._found]
            if self._seen and not is_new.all():
                rows.append(ids_since(self._database, self._seen.sequence))
            if is_new.any():
                rows.append(_copies_in(pictures, hidden[is_new]))
            suspects = np.unique(np.concatenate(rows))
            self._found = _copies_among(pictures, suspects[suspects < len(pictures)], hidden)
            self._seen, self._sought = version, sought
            is_due = is_new.any() or version.sequence > self._saved + _COMPARED_AT_ONCE
            if is_due and is_large(self._database):
                self._snapshot.save(version, {"sought": np.array(sought), "found": self._found})
                self._saved = version.sequence
            return self._found

    def _start_again(self) -> None:
        self._seen, self._sought = None, []
        if saved := self._snapshot.load():
            self._seen, self._saved = saved[0], saved[0].sequence
            self._sought, self._found = saved[1]["sought"].tolist(), saved[1]["found"]


def _checksum(picture: Pictures) -> int:
    """Of what copies are told by, so that a picture that is analysed again is sought again."""
    parts = [picture.ids, picture.embeddings, picture.features["sketch"], picture.features["rgb"]]
    return zlib.crc32(b"".join(np.asarray(part).tobytes() for part in parts))


def _copies_in(pictures: Pictures, hidden: Pictures) -> Rows:
    """Reads the embeddings of only those pictures whose sketches leave it open."""
    suspects = [block.ids[block.may_copy(hidden)] for block in pictures.blocks()]
    return _copies_among(pictures, np.concatenate(suspects), hidden)


def _copies_among(pictures: Pictures, rows: Rows, hidden: Pictures) -> Rows:
    batches = np.array_split(rows, len(rows) // _COMPARED_AT_ONCE + 1)
    return np.concatenate([some[pictures[some].copies_of(hidden).any(axis=1)] for some in batches])
