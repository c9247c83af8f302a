"""What stays in memory of a large library's pictures: enough to estimate their scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.looks import LOOKS, looks_of
from core.analysis.pictures import Mask, Pictures, Rows, colour_cube
from core.imaging.palette import SIGNATURE_COLOURS
from core.index.codebook import COORDINATES, REVISION, SIGNS, Codebook, dots
from core.store.database import Database
from core.store.records import Columns, Records, RecordTable
from lexicon.mood import DIMENSIONS, LIMIT, Floats, Mood

CODED_FROM = 30_000
"""With fewer pictures, a pass over the embeddings themselves takes under a millisecond."""
_COLUMNS: dict[str, np.dtype[Any]] = {
    "coordinates": COORDINATES,
    "signs": SIGNS,
    "surface": np.dtype((np.int8, len(LOOKS) + len(DIMENSIONS))),
    "moodiness": np.dtype(np.float32),
    "cells": np.dtype((np.uint16, SIGNATURE_COLOURS)),
    "shares": np.dtype((np.uint16, SIGNATURE_COLOURS)),
}
_SHARE_STEPS = 65_535
# A look seldom lies beyond 5.
_SURFACE_STEPS = np.repeat(np.array([25, 127 / LIMIT], np.float32), [len(LOOKS), len(DIMENSIONS)])
# Ten for each dimension of an embedding.
_TRAINING_SAMPLE = 8192
_OUTGROWN = 1.5


@dataclass(frozen=True, eq=False)
class Codes:
    """Every picture's code, with its id as its row."""

    codebook: Codebook
    records: Records
    exact: Records
    """The features and embeddings that the codes stand for."""


class CodeTable:
    """Keeps the codes in step with the database. `read` gives pictures by their ids."""

    def __init__(self, database: Database, model: str, read: Callable[[Rows], Pictures]) -> None:
        key = f"{model} {REVISION}"
        self._table = RecordTable(database, "codes", _COLUMNS, self._encode, key, self._train)
        self._read = read
        self._exact: Records | None = None
        self._placed: Mask = np.zeros(0, bool)
        self._codes: Codes | None = None
        self._parsed: tuple[bytes, Codebook] | None = None

    def current(self, exact: Records, placed: NDArray[Any]) -> Codes | None:
        """Catches up, if the library is large. While nothing has changed, the codes are the same.

        `placed` is zero for the pictures that no search can find.
        """
        if exact is not self._exact:
            self._exact, self._placed = exact, placed != 0
        if (count := np.count_nonzero(self._placed)) <= CODED_FROM:
            return None
        records = self._table.current()
        if not (self._codes and self._codes.records is records and self._codes.exact is exact):
            # A change of engine fills a library with embeddings, and adds no picture.
            if count > _OUTGROWN * self._codebook(records.codebook).library_size:
                self._table.discard()
                records = self._table.current()
            self._codes = Codes(self._codebook(records.codebook), records, exact)
        return self._codes

    def _train(self) -> bytes:
        ids = np.flatnonzero(self._placed)
        sample = np.random.default_rng(0).choice(ids, min(len(ids), _TRAINING_SAMPLE), False)
        return Codebook.fitted(self._read(np.sort(sample)).vectors, len(ids)).to_bytes()

    def _encode(self, ids: Rows, codebook: bytes) -> tuple[Rows, Columns]:
        pictures = self._read(ids)
        surface = np.hstack([looks_of(pictures), pictures.moods]) * _SURFACE_STEPS
        coordinates, signs = self._codebook(codebook).encode(pictures.embeddings)
        return pictures.ids, {
            "coordinates": coordinates,
            "signs": signs,
            "surface": np.rint(surface).clip(-127, 127),
            "moodiness": pictures.moodiness,
            "cells": pictures.cells,
            "shares": np.rint(pictures.shares.clip(0, 1) * _SHARE_STEPS),
        }

    def _codebook(self, data: bytes) -> Codebook:
        if not self._parsed or self._parsed[0] != data:
            self._parsed = data, Codebook.from_bytes(data)
        return self._parsed[1]


class Estimates(Pictures):
    """Some pictures, which answer from their codes where they can, and so only roughly.

    Whatever else a score asks for is read in full, which is far slower.
    """

    def __init__(self, codes: Codes, rows: Rows | slice) -> None:
        self._codes, self._rows = codes, rows
        self._columns: dict[str, NDArray[Any]] = {}

    @property
    def embedded(self) -> bool:
        return True

    def along(self, line: Floats) -> Floats:
        return self._codes.codebook.estimate(
            line, self._column("coordinates"), self._column("signs")
        )

    def projected(self, matrix: Floats) -> Floats:
        return self._codes.codebook.project(matrix, self._column("coordinates"))

    def along_surface(self, slopes: Floats) -> Floats:
        """Each picture's weighted sum of its looks and then its mood."""
        return dots(slopes / _SURFACE_STEPS, self._column("surface"))

    def palette_mean(self, by_cell: Floats) -> Floats:
        # Wrapping, which never happens, is quicker than checking the bounds.
        values = by_cell.take(self._column("cells"), mode="wrap")
        values *= self._column("shares")
        return np.asarray(values @ np.full(SIGNATURE_COLOURS, 1 / _SHARE_STEPS, np.float32))

    @property
    def cells(self) -> NDArray[np.uint16]:
        return self._column("cells")

    @property
    def shares(self) -> Floats:
        return np.asarray(self._column("shares") / np.float32(_SHARE_STEPS))

    @cached_property
    def lab(self) -> Floats:
        return colour_cube().take(self.cells, axis=0)

    @property
    def moodiness(self) -> Floats:
        return self._column("moodiness")

    @property
    def moods(self) -> Mood:
        return np.asarray(self._column("surface")[:, len(LOOKS) :] / _SURFACE_STEPS[-1])

    @cached_property
    def ids(self) -> Rows:
        rows = self._rows
        return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows

    @cached_property
    def features(self) -> NDArray[Any]:
        return self._codes.exact.take("features", self._rows)

    @cached_property
    def embeddings(self) -> NDArray[np.int8]:
        return self._codes.exact.take("embeddings", self._rows)

    def _column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            column, rows = self._codes.records[name], self._rows
            self._columns[name] = column[rows] if isinstance(rows, slice) else column.take(rows, 0)
        return self._columns[name]
