"""A picture's descriptors as bytes, scaled so that Euclidean distance compares each of them."""

import io
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.decoding import flatten
from core.likeness import mpeg7
from lexicon.mood import Floats

Descriptors: TypeAlias = NDArray[Any]

VERSION = 1
"""Raise it when any value would change: stored descriptors are then made again."""
DESCRIPTORS = np.dtype(
    [
        ("colour_layout", "i1", mpeg7.LUMA_COEFFICIENTS + 2 * mpeg7.CHROMA_COEFFICIENTS),
        ("colour_structure", "i1", mpeg7.COLOUR_BINS),
        ("edge_histogram", "i1", (mpeg7.REGIONS**2 + 1) * len(mpeg7.EDGE_KINDS)),
        ("homogeneous_texture", "i1", 2 + 2 * mpeg7.OCTAVES * mpeg7.ORIENTATIONS),
    ]
)

# Below this, a channel holds only the noise of rounding and compression.
_FAINT_ENERGY = 0.05


def describe(image: Image.Image) -> Descriptors:
    """One record."""
    square = flatten(image).resize((mpeg7.SIDE, mpeg7.SIDE), Image.Resampling.BILINEAR)
    rgb = np.asarray(square)
    grey = mpeg7.luma(rgb)
    values = np.concatenate([_layout(rgb), _structure(rgb), _edges(grey), _texture(grey)])
    return np.asarray(np.rint(values).clip(-127, 127), np.int8).view(DESCRIPTORS)


def describe_preview(jpeg: bytes) -> Descriptors:
    image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    image.draft(None, (mpeg7.SIDE, mpeg7.SIDE))
    return describe(image)


def _layout(rgb: mpeg7.Pixels) -> Floats:
    """Where things lie counts for more than the mean colour, which other cues hold too."""
    y, cb, cr = mpeg7.colour_layout(rgb)
    return np.concatenate(
        [y[:1] / 12 - 85, y[1:] / 5, cb[:1] / 8, cb[1:] / 4, cr[:1] / 8, cr[1:] / 4]
    )


def _structure(rgb: mpeg7.Pixels) -> Floats:
    """Roots stand in for the standard's uneven steps, which are finest for rare colours."""
    shares = mpeg7.colour_structure(rgb)
    return np.asarray(127 * np.sqrt(shares / shares.sum()))


def _edges(grey: Floats) -> Floats:
    """As in the standard's matching, the whole picture's histogram is compared as well."""
    regions = mpeg7.edge_histogram(grey)
    whole = regions.mean(axis=(0, 1))
    return np.concatenate([40 * np.sqrt(regions.ravel()), 127 * np.sqrt(whole)])


def _texture(grey: Floats) -> Floats:
    """A deviation is taken relative to its energy, and so tells a regular pattern from a grain."""
    energy, deviation = (part.ravel() + _FAINT_ENERGY for part in mpeg7.homogeneous_texture(grey))
    overall = np.array([grey.mean() / 16, grey.std() / 4], np.float32)
    return np.concatenate([overall, 10 * np.log(energy), 10 * np.log(deviation / energy)])
