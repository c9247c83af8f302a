"""Compact codes of embeddings, from which their dot products with a direction can be estimated.

A code has two parts. The coordinates are along the few axes that best predict how a library's
pictures score on text directions (reduced-rank regression). The signs are those of what the
coordinates leave out, so they serve pictures unlike any that the axes were fitted to.
"""

import io
import math
from dataclasses import asdict, dataclass

import numpy as np
import simsimd
from numpy.typing import NDArray

from core.analysis.pictures import EMBEDDING_SCALE
from core.models.anchors import shipped_anchors
from core.models.directions import shipped_table
from core.models.encoders import WIDTH
from lexicon.mood import Floats

REVISION = 2
"""Raise it when what is stored in the codes would change, the looks included."""
COORDINATES = np.dtype((np.int8, 96))
"""The last is the size of the residual. Fewer are hardly quicker to scan."""
SIGNS = np.dtype((np.uint8, WIDTH // 8))

# How far pictures usually lie from their mean, as measured on the benchmark sets.
_RADIUS = 0.65
# A coordinate has a spread of 1, and this many steps to it.
_STEPS = 24
# Likewise for the residual's mean absolute value, which is about 0.01.
_RESIDUAL_STEPS = 4000
# Each of these was chosen among three values on real pictures, and none matters much.
_UNSEEN = 0.15
"""The weight of pictures that are yet to come, which are taken to vary as texts do."""
_BY_EXAMPLE = 0.5
"""The weight of directions that come from pictures, beside those of texts."""
_BENEFIT_OF_DOUBT = 1.5
"""How many standard errors a first estimate is raised by, so that odd pictures are looked at."""
# In standard deviations. Rounding a direction to such steps adds at most 5% of noise.
_COARSEST_STEP = 0.8


def dots(line: Floats, rows: NDArray[np.int8]) -> Floats:
    """Each row's dot product with a line, which is rounded to 8 bits for speed."""
    step = float(np.abs(line).max(initial=0)) / 127
    if not (step and len(rows)):
        return np.zeros(len(rows), np.float32)
    # Never pass simsimd `out`: it then drops a reference to None, which in time ends Python 3.11.
    found = np.asarray(simsimd.dot(np.rint(line / step).astype(np.int8), rows, out_dtype="float32"))
    found *= step
    return found


@dataclass(frozen=True, eq=False)
class Codebook:
    """Turns embeddings into codes, and codes into estimates."""

    centre: Floats
    encoder: Floats
    decoder: Floats
    """Like `encoder`, it has a column for each axis."""
    span: Floats
    """An orthonormal basis of `encoder`, in which no residual has a part."""
    library_size: NDArray[np.intp]
    """How many pictures there were when it was fitted."""

    @classmethod
    def fitted(cls, sample: Floats, library_size: int) -> "Codebook":
        """Fits the axes to a sample of a library's unit vectors."""
        centre = sample.sum(axis=0) / max(len(sample), 1)
        own = _scatter(sample - centre)
        captions = shipped_anchors().captions
        texts = (_scatter(shipped_table().own) + _scatter(captions - captions.mean(axis=0))) / 2
        anything = np.eye(WIDTH) / WIDTH
        pictures = own + _UNSEEN * (texts + anything) / 2
        # What all texts have in common is a large part of a subject's direction.
        queries = texts + _scatter(captions) + _BY_EXAMPLE * own + anything
        variances, axes = np.linalg.eigh(pictures)
        root = axes * np.sqrt(variances)
        best = np.linalg.eigh(root.T @ queries @ root)[1][:, : -COORDINATES.itemsize : -1]
        encoder, decoder = axes / np.sqrt(variances) @ best, root @ best
        scale = _RADIUS / _STEPS
        parts = centre, encoder / scale, decoder * scale, np.linalg.qr(encoder)[0]
        centre, encoder, decoder, span = (part.astype(np.float32) for part in parts)
        return cls(centre, encoder, decoder, span, np.array(library_size))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Codebook":
        return cls(**np.load(io.BytesIO(data)))

    def to_bytes(self) -> bytes:
        np.savez(data := io.BytesIO(), **asdict(self))
        return data.getvalue()

    def encode(self, embeddings: NDArray[np.int8]) -> tuple[NDArray[np.int8], NDArray[np.uint8]]:
        """Returns the coordinates and the signs."""
        residuals = np.multiply(embeddings, np.float32(1 / EMBEDDING_SCALE), dtype=np.float32)
        residuals -= self.centre
        coordinates = np.rint(residuals @ self.encoder).clip(-127, 127)
        residuals -= coordinates @ self.decoder.T
        signs = np.packbits(residuals > 0, axis=1)
        sizes = np.rint(np.abs(residuals, out=residuals).mean(axis=1) * _RESIDUAL_STEPS)
        return np.column_stack([coordinates, sizes.clip(0, 127)]).astype(np.int8), signs

    def first_line(self, line: Floats) -> Floats:
        """A line among the coordinates that gives hopeful estimates, but for a constant."""
        doubt = _BENEFIT_OF_DOUBT * np.linalg.norm(self._unexplained(line)) / _RESIDUAL_STEPS
        return np.append(line @ self.decoder, np.float32(doubt))

    def estimate(
        self, line: Floats, coordinates: NDArray[np.int8], signs: NDArray[np.uint8]
    ) -> Floats:
        """Estimates dot products with a line from whole codes."""
        found = dots(np.append(line @ self.decoder, 0), coordinates) + self.centre @ line
        rest = self._unexplained(line)
        if len(found) and rest.any():
            planes, weights = _bit_planes(rest)
            differing = np.asarray(
                simsimd.cdist(planes, signs, "hamming", dtype="bin8", out_dtype="float32")
            )
            found += (weights / _RESIDUAL_STEPS) @ (WIDTH - 2 * differing) * coordinates[:, -1]
        return found

    def project(self, matrix: Floats, coordinates: NDArray[np.int8]) -> Floats:
        """Estimates dot products with many lines at once, and so from the coordinates alone."""
        found = coordinates[:, :-1].astype(np.float32) @ (self.decoder.T @ matrix)
        return np.asarray(found + self.centre @ matrix)

    def _unexplained(self, line: Floats) -> Floats:
        return np.asarray(line - self.span @ (line @ self.span))


def _bit_planes(line: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Writes a line as a weighted sum of rows of signs. A subject's has peaks, and needs more."""
    peak, spread = float(np.abs(line).max()), float(np.linalg.norm(line)) / WIDTH**0.5
    places = 1 << np.arange(math.ceil(math.log2(2 * peak / (_COARSEST_STEP * spread) + 1)))
    step = 2 * peak / places.sum()
    levels = np.rint((line + peak) / step).astype(np.intp)
    return np.packbits(levels & places[:, np.newaxis], axis=1), (places * step / 2).astype(
        np.float32
    )


def _scatter(vectors: Floats) -> NDArray[np.float64]:
    """The vectors' second moments, scaled to a trace of 1."""
    moments = (vectors.T @ vectors).astype(np.float64)
    return np.asarray(moments / max(moments.trace(), 1e-9))
