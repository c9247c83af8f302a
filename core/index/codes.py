"""What stays in memory of a large library's pictures: enough to estimate their scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import Pictures, Rows
from core.imaging.palette import SIGNATURE_COLOURS
from core.index.codebook import COORDINATES, REVISION, SIGNS, Codebook
from core.store.database import Database
from core.store.records import Columns, Records, RecordTable
from lexicon.mood import DIMENSIONS, LIMIT, Floats, Mood

_SUMMARY = np.dtype(
    [
        ("moodiness", "<f4"),
        ("cells", "<u2", SIGNATURE_COLOURS),
        ("shares", "<u2", SIGNATURE_COLOURS),
        ("mood", "i1", len(DIMENSIONS)),
    ],
    align=True,
)
_SHARE_STEPS, _MOOD_STEPS = 65_535, 127 / LIMIT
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
        columns = {"coordinates": COORDINATES, "signs": SIGNS, "summary": _SUMMARY}
        key = f"{model} {REVISION}"
        self._table = RecordTable(database, "codes", columns, self._encode, key, self._train)
        self._read = read
        self._placed = np.zeros(0, np.uint32)
        self._parsed: tuple[bytes, Codebook] | None = None

    def current(self, exact: Records, placed: NDArray[Any]) -> Codes:
        """Catches up. `placed` is zero for the pictures that no search can find."""
        self._placed = placed
        records = self._table.current()
        # A change of engine fills a library with embeddings, and adds no picture.
        if np.count_nonzero(placed) > _OUTGROWN * self._codebook(records.codebook).library_size:
            self._table.discard()
            records = self._table.current()
        return Codes(self._codebook(records.codebook), records, exact)

    def _train(self) -> bytes:
        ids = np.flatnonzero(self._placed)
        sample = np.random.default_rng(0).choice(ids, min(len(ids), _TRAINING_SAMPLE), False)
        return Codebook.fitted(self._read(np.sort(sample)).vectors, len(ids)).to_bytes()

    def _encode(self, ids: Rows, codebook: bytes) -> tuple[Rows, Columns]:
        pictures = self._read(ids)
        summary = np.zeros(len(pictures), _SUMMARY)
        summary["moodiness"] = pictures.moodiness
        summary["cells"] = pictures.cells
        summary["shares"] = np.rint(pictures.shares.clip(0, 1) * _SHARE_STEPS)
        summary["mood"] = np.rint(pictures.moods * _MOOD_STEPS)
        coordinates, signs = self._codebook(codebook).encode(pictures.embeddings)
        return pictures.ids, {"coordinates": coordinates, "signs": signs, "summary": summary}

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

    @property
    def embedded(self) -> bool:
        return True

    def along(self, line: Floats) -> Floats:
        return self._codes.codebook.estimate(line, self._coordinates, self._signs)

    def palette_mean(self, by_cell: Floats) -> Floats:
        cells, shares = self._summary["cells"].T, self._summary["shares"].T
        total = sum(by_cell.take(cell) * share for cell, share in zip(cells, shares, strict=True))
        return np.asarray(total / np.float32(_SHARE_STEPS))

    @property
    def cells(self) -> NDArray[np.uint16]:
        return np.asarray(self._summary["cells"])

    @property
    def shares(self) -> Floats:
        return np.asarray(self._summary["shares"] / np.float32(_SHARE_STEPS))

    @property
    def moodiness(self) -> Floats:
        return np.asarray(self._summary["moodiness"])

    @property
    def moods(self) -> Mood:
        return np.asarray(self._summary["mood"] * np.float32(1 / _MOOD_STEPS))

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

    @cached_property
    def _coordinates(self) -> NDArray[np.int8]:
        return self._column("coordinates")

    @cached_property
    def _signs(self) -> NDArray[np.uint8]:
        return self._column("signs")

    @cached_property
    def _summary(self) -> NDArray[Any]:
        return self._column("summary")

    def _column(self, name: str) -> NDArray[Any]:
        column, rows = self._codes.records[name], self._rows
        return column[rows] if isinstance(rows, slice) else column.take(rows, axis=0)
