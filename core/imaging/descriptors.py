"""A picture's descriptors as bytes, scaled so that Euclidean distance compares each of them."""

import io
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.imaging import mpeg7
from core.imaging.decoding import flatten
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

# The scales in this module were chosen on `benchmarks.likeness`.
# Below these there is only the noise of rounding and compression.
_FAINT_ENERGY = 0.05
_FAINT_CONTRAST = 3
_FAINT_PATTERN = 50
# The coarsest octaves see the shapes of things, not their surfaces.
_OCTAVE_WEIGHTS = np.array([[1], [1], [1], [0.4], [0.25]], np.float32)


def describe(image: Image.Image) -> Descriptors:
    """Computes a picture's four descriptors as one record."""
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
    """Scales the colour layout so that position counts most; other metrics hold mean colour."""
    channels = mpeg7.colour_layout(rgb)
    means = np.array([channel[0] for channel in channels])
    pattern = np.concatenate([channel[1:] for channel in channels])
    return np.concatenate([means / 24, 110 * pattern / (np.linalg.norm(pattern) + _FAINT_PATTERN)])


def _structure(rgb: mpeg7.Pixels) -> Floats:
    """Scales the colour structure. Roots stand in for the standard's uneven steps."""
    shares = mpeg7.colour_structure(rgb)
    return np.asarray(127 * np.sqrt(shares / shares.sum()))


def _edges(grey: Floats) -> Floats:
    """The regions' edge histograms and, as in the standard's matching, the whole picture's."""
    regions = mpeg7.edge_histogram(grey)
    whole = regions.mean(axis=(0, 1))
    return np.concatenate([40 * np.sqrt(regions.ravel()), 127 * np.sqrt(whole)])


def _texture(grey: Floats) -> Floats:
    """Scales the texture. Deviation relative to energy tells a regular pattern from a grain."""
    energy, deviation = (part + _FAINT_ENERGY for part in mpeg7.homogeneous_texture(_evened(grey)))
    channels = 10 * _OCTAVE_WEIGHTS * np.log([energy, deviation / energy])
    return np.concatenate([[grey.mean() / 32, grey.std() / 8], channels.ravel()])


def _evened(grey: Floats) -> Floats:
    """Detail relative to the contrast around it, or a few bold outlines would drown the rest."""
    wide, narrow = _box_blur(7), _box_blur(3)
    detail = grey - wide @ grey @ wide.T
    return np.asarray(20 * detail / (narrow @ np.abs(detail) @ narrow.T + _FAINT_CONTRAST))


@cache
def _box_blur(radius: int) -> Floats:
    steps = np.arange(mpeg7.SIDE)
    near = np.abs(steps - steps[:, np.newaxis]) <= radius
    return np.asarray(near / near.sum(axis=1, keepdims=True), np.float32)
