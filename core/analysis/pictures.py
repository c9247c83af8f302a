"""What is known of pictures once they are analysed, as arrays with one row for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.colour import to_lab
from core.imaging.palette import SIGNATURE_COLOURS, Palette, Swatch
from core.imaging.sketches import SKETCH_SIDE, TURNS, cropped_likeness, details, outlines, turned
from lexicon.mood import DIMENSIONS, Floats, Mood

Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

FEATURES = np.dtype(
    [
        ("colour_mood", "<f4", len(DIMENSIONS)),
        ("mood", "<f4", len(DIMENSIONS)),
        ("moodiness", "<f4"),  # How strongly mood words of any kind respond to it.
        ("shares", "<f4", SIGNATURE_COLOURS),
        ("rgb", "u1", (SIGNATURE_COLOURS, 3)),
        ("sketch", "u1", SKETCH_SIDE**2),
        ("detail", "u1"),  # How much neighbouring pixels differ.
    ],
    align=True,
)
"""A stored format: changing it needs a migration."""
EMBEDDING_SCALE = 200
"""Unit vectors are stored as int8 at this scale."""

COLOUR_LEVELS = 32
"""Colours are looked up in a cube of sRGB with this many cells to a side."""

# For near-duplicates; chosen by eye.
_SAME_EMBEDDING = 0.972
_RELATED_EMBEDDING = 0.8
_SAME_SKETCH = 0.97
_SAME_COLOURS = 15.0
_FLAT_SKETCH = 2.0

# For copies. Each lies between what edited copies of 38 gallery pictures score and what the
# closest different pictures of the five benchmark libraries do.
_COPY_DETAILS = 0.94
_COPY_COLOURS = 3.0
_CROP_OUTLINE = 0.7
_CROP_DETAILS = 0.85
_CROP_DETAILS_IF_EMBEDDED_ALIKE = 0.82
_CROP_GAIN = 0.45  # The most that finding the right crop adds to the likeness.
_CROP_EMBEDDING = 0.9
_UNRELATED_EMBEDDING = 0.55
_PLAIN_SKETCH = 1.0
_PAIRS_AT_ONCE = 1 << 17
_CROPS_AT_ONCE = 64
_BLOCK = 8192


def quantised(vectors: Floats) -> NDArray[np.int8]:
    """Converts unit vectors to their stored int8 form."""
    return np.rint(vectors * EMBEDDING_SCALE).clip(-127, 127).astype(np.int8)


@cache
def colour_cube() -> Floats:
    """sRGB in coarse cells, as CIELAB: a look-up is far quicker than converting each palette."""
    step = 256 // COLOUR_LEVELS
    return to_lab(np.indices((COLOUR_LEVELS,) * 3).reshape(3, -1).T * step + step // 2)


def colour_cells(rgb: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """Numbers the cell of the colour cube in which each colour lies."""
    red, green, blue = np.moveaxis(rgb // (256 // COLOUR_LEVELS), -1, 0)
    return np.asarray((red.astype(np.uint16) * COLOUR_LEVELS + green) * COLOUR_LEVELS + blue)


@dataclass(frozen=True, eq=False)
class Pictures:
    """The ids, features and embeddings of some pictures, indexed like an array."""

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

    def blocks(self) -> Iterator["Pictures"]:
        """Slices for a pass over all of them, small enough to stay in the processor's cache."""
        return (self[start : start + _BLOCK] for start in range(0, len(self), _BLOCK))

    @property
    def embedded(self) -> bool:
        return bool(self.embeddings.shape[1])

    @cached_property
    def vectors(self) -> Floats:
        return np.multiply(self.embeddings, np.float32(1 / EMBEDDING_SCALE), dtype=np.float32)

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.vectors.mean(axis=0))

    def along(self, line: Floats) -> Floats:
        """Each embedding's dot product with a line. In a score, it is quicker than `vectors`."""
        return self.vectors @ line

    def projected(self, matrix: Floats) -> Floats:
        """The same for each column of a matrix."""
        return self.vectors @ matrix

    def palette_mean(self, by_cell: Floats) -> Floats:
        """Each palette's mean of a value that is given for every cell of the colour cube."""
        values = by_cell.take(self.cells)
        return np.asarray(np.einsum("ij,ij->i", values, self.shares))

    @property
    def cells(self) -> NDArray[np.uint16]:
        """Where in the colour cube each colour of the signature lies."""
        return colour_cells(self.features["rgb"])

    @property
    def moodiness(self) -> Floats:
        return self.features["moodiness"]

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

    def near_duplicates(self, others: "Pictures") -> Mask:
        """Marks (own, other) pairs too alike to show side by side, as frames of one burst are."""
        layouts = self._patterns @ others._patterns.T
        alike = layouts > _SAME_SKETCH
        if self.embedded:
            # Two photos of one subject embed as closely as a crop does, but differ in layout.
            cosines = self.vectors @ others.vectors.T
            alike &= cosines > _RELATED_EMBEDDING
            alike |= cosines + 0.12 * np.maximum(layouts - 0.65, 0) > _SAME_EMBEDDING
        own, other = np.nonzero(alike)
        if len(own):
            gaps = np.linalg.norm(self._mean_colours[own] - others._mean_colours[other], axis=1)
            alike[own, other] = gaps < _SAME_COLOURS
        return np.asarray(alike)

    def copies_of(self, others: "Pictures") -> Mask:
        """Marks (own, other) pairs that are one picture, resized, turned, retouched or cropped.

        Another photo of the same subject is no copy. Either side may lack embeddings.
        """
        copies = np.zeros((len(self), len(others)), dtype=bool)
        if copies.size:
            step = max(1, _PAIRS_AT_ONCE // len(others))
            for start in range(0, len(self), step):
                copies[start : start + step] = self[start : start + step]._copies_of(others)
        return copies

    def may_copy(self, others: "Pictures") -> Mask:
        """Marks all that `copies_of` would pair with any of the others, and more. No embeddings."""
        possible, step = np.zeros(len(self), bool), max(1, _PAIRS_AT_ONCE // len(others))
        for start in range(0, len(self), step):
            some = self[start : start + step]
            own, turn, likeness = some._similar_outlines(others)
            kept = likeness > _CROP_DETAILS_IF_EMBEDDED_ALIKE - _CROP_GAIN
            gaps = some._palette_gaps(own[kept], others, turn[kept] // TURNS)
            kept[kept] = (gaps < _SAME_COLOURS) | (likeness[kept] > _COPY_DETAILS)
            possible[start + own[kept]] = True
        return possible

    def _similar_outlines(self, others: "Pictures") -> tuple[Rows, Rows, Floats]:
        """Own rows and the others' turns that have one outline, with their details' likeness."""
        _, turned_outlines, turned_details = others._turned
        close = outlines(self._sketches) @ turned_outlines.T > _CROP_OUTLINE
        own, turn = np.divmod(np.flatnonzero(close), len(turned_outlines))
        rows, at = np.unique(own, return_inverse=True)
        likeness = np.einsum("nd,nd->n", details(self._sketches[rows])[at], turned_details[turn])
        return own, turn, likeness

    def _copies_of(self, others: "Pictures") -> Mask:
        """Narrows down (own, other, turn) triples, with the cheapest tests first."""
        own, turn, likeness = self._similar_outlines(others)
        turned_sketches, other = others._turned[0], turn // TURNS
        cosines = np.full(len(own), np.nan)  # Neither high nor low, where there is no embedding.
        if self.embedded and others.embedded:
            known = self._has_embedding[own] & others._has_embedding[other]
            cosines[known] = (self.vectors @ others.vectors.T)[own, other][known]
        gaps = self._palette_gaps(own, others, other)
        # Colour is all that tells two swatches, gradients or striped flags apart.
        shaped = ~(self._plain[own] | others._plain[other])

        found = np.asarray((likeness > _COPY_DETAILS) & (shaped | (gaps < _COPY_COLOURS)))
        found &= ~(cosines < _UNRELATED_EMBEDDING)

        # A crop fits less closely, so the colours or the embeddings must speak for it too.
        backed = (gaps < _SAME_COLOURS) & ~(cosines < _RELATED_EMBEDDING)
        needed = np.interp(gaps, (_COPY_COLOURS, _SAME_COLOURS), (_CROP_DETAILS, 1))
        needed[cosines > _CROP_EMBEDDING] = _CROP_DETAILS_IF_EMBEDDED_ALIKE
        # All things centred on a plain ground are alike, so symmetry asks for a closer fit.
        needed += (1 - needed) * np.maximum(self._symmetry[own], others._symmetry[other]).clip(0)
        doubtful = np.flatnonzero(~found & shaped & backed & (likeness > needed - _CROP_GAIN))
        for start in range(0, len(doubtful), _CROPS_AT_ONCE):
            some = doubtful[start : start + _CROPS_AT_ONCE]
            fit = cropped_likeness(self._sketches[own[some]], turned_sketches[turn[some]])
            found[some] = fit > needed[some]
        copies = np.zeros((len(self), len(others)), dtype=bool)
        copies[own[found], other[found]] = True
        return copies

    def _palette_gaps(self, own: Rows, others: "Pictures", other: Rows) -> Floats:
        """How far the colours of one lie from the other's nearest, in CIELAB."""
        lab = to_lab(self.features["rgb"][own])
        gaps = np.linalg.norm(lab[:, :, np.newaxis] - others.lab[other, np.newaxis], axis=3)
        there, back = gaps.min(axis=2) * self.shares[own], gaps.min(axis=1) * others.shares[other]
        return np.asarray(np.maximum(there.sum(axis=1), back.sum(axis=1)))

    @cached_property
    def _has_embedding(self) -> Mask:
        return np.asarray(self.embeddings.any(axis=1))

    @cached_property
    def _sketches(self) -> Floats:
        return self.features["sketch"].astype(np.float32).reshape(-1, SKETCH_SIDE, SKETCH_SIDE)

    @cached_property
    def _turned(self) -> tuple[Floats, Floats, Floats]:
        """Each sketch in each turn, with its outline and its details."""
        sketches = turned(self._sketches).reshape(-1, SKETCH_SIDE, SKETCH_SIDE)
        return sketches, outlines(sketches), details(sketches)

    @cached_property
    def _symmetry(self) -> Floats:
        """The cosine between a sketch's details and those of itself upside down."""
        upside_down = details(self._sketches[:, ::-1, ::-1])
        return np.asarray(np.einsum("nd,nd->n", details(self._sketches), upside_down))

    @cached_property
    def _plain(self) -> Mask:
        """Whether the sketch has nothing but level or upright bands."""
        rest = self._sketches - self._sketches.mean(axis=1, keepdims=True)
        return np.asarray(rest.var(axis=2).mean(axis=1) < _PLAIN_SKETCH**2)

    @cached_property
    def _patterns(self) -> Floats:
        """Sketches as unit vectors. The extra column makes featureless ones match each other."""
        sketches = self.features["sketch"]
        patterns = np.full((len(self), SKETCH_SIDE**2 + 1), _FLAT_SKETCH * SKETCH_SIDE, np.float32)
        patterns[:, :-1] = sketches - sketches.mean(axis=1, keepdims=True, dtype=np.float32)
        return np.asarray(patterns / np.linalg.norm(patterns, axis=1, keepdims=True))

    @cached_property
    def _mean_colours(self) -> Floats:
        return np.asarray((self.lab * self.shares[..., np.newaxis]).sum(axis=1))
