"""What is known of pictures once they are analysed, as arrays with one row for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.colour.palette import SIGNATURE_COLOURS, Palette, Swatch
from core.colour.spaces import to_lab
from lexicon.mood import DIMENSIONS, Floats, Mood

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

SKETCH_SIDE = 8
FEATURES = np.dtype(
    [
        ("colour_mood", "<f4", len(DIMENSIONS)),
        ("mood", "<f4", len(DIMENSIONS)),
        ("moodiness", "<f4"),  # How strongly mood words of any kind respond to it.
        ("shares", "<f4", SIGNATURE_COLOURS),
        ("rgb", "u1", (SIGNATURE_COLOURS, 3)),
        ("sketch", "u1", SKETCH_SIDE**2),
    ],
    align=True,
)
"""A stored format: changing it needs a migration."""
EMBEDDING_SCALE = 200
"""Unit vectors are stored as int8 at this scale."""

_SAME_EMBEDDING = 0.972
_RELATED_EMBEDDING = 0.8
_SAME_SKETCH = 0.97
_SAME_COLOURS = 15.0
_DOUBT = 0.025
_FLAT_SKETCH = 2.0


def quantised(vectors: Floats) -> NDArray[np.int8]:
    return np.rint(vectors * EMBEDDING_SCALE).clip(-127, 127).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Pictures:
    ids: Rows
    """0 for a picture that is not in the library."""
    features: NDArray[Any]
    embeddings: NDArray[np.int8]
    """No columns under the colour engine."""

    @classmethod
    def joined(cls, parts: Sequence["Pictures"]) -> "Pictures":
        return cls(
            np.concatenate([part.ids for part in parts]),
            np.concatenate([part.features for part in parts], dtype=FEATURES),
            np.concatenate([part.embeddings for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Rows | Mask | Sequence[int] | slice) -> "Pictures":
        return Pictures(self.ids[rows], self.features[rows], self.embeddings[rows])

    @property
    def embedded(self) -> bool:
        return bool(self.embeddings.shape[1])

    @cached_property
    def vectors(self) -> Floats:
        return np.multiply(self.embeddings, np.float32(1 / EMBEDDING_SCALE), dtype=np.float32)

    @cached_property
    def lab(self) -> Floats:
        return to_lab(self.features["rgb"])

    @property
    def shares(self) -> Floats:
        return self.features["shares"]

    @property
    def moods(self) -> Mood:
        return self.features["mood" if self.embedded else "colour_mood"]

    def palette(self, row: int) -> Palette:
        colours = zip(self.features["rgb"][row].tolist(), self.shares[row].tolist(), strict=True)
        return tuple(Swatch(tuple(rgb), share) for rgb, share in colours if share)

    def near_duplicates(self, others: "Pictures", *, loosely: bool = False) -> Mask:
        """Shaped (own, other): copies, crops, small edits and frames of one burst.

        `loosely` takes in doubtful cases, and the same picture in other colours.
        """
        doubt = _DOUBT if loosely else 0
        layouts = self._patterns @ others._patterns.T
        alike = layouts > _SAME_SKETCH - doubt
        if self.embedded:
            # Two photos of one subject embed as closely as a crop does, but differ in layout.
            cosines = self.vectors @ others.vectors.T + doubt
            alike &= cosines > _RELATED_EMBEDDING
            alike |= cosines + 0.12 * np.maximum(layouts - 0.65, 0) > _SAME_EMBEDDING
        if not (loosely and self.embedded):
            own, other = np.nonzero(alike)
            gaps = np.linalg.norm(self._mean_colours[own] - others._mean_colours[other], axis=1)
            alike[own, other] = gaps < _SAME_COLOURS
        return np.asarray(alike)

    @cached_property
    def _patterns(self) -> Floats:
        """Sketches as unit vectors. The extra column makes featureless ones match each other."""
        sketches = self.features["sketch"].astype(np.float32)
        sketches -= sketches.mean(axis=1, keepdims=True)
        patterns = np.pad(sketches, ((0, 0), (0, 1)), constant_values=_FLAT_SKETCH * SKETCH_SIDE)
        return np.asarray(patterns / np.linalg.norm(patterns, axis=1, keepdims=True))

    @cached_property
    def _mean_colours(self) -> Floats:
        return np.asarray((self.lab * self.shares[..., np.newaxis]).sum(axis=1))
