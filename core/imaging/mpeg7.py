"""Four MPEG-7 visual descriptors of a square of SIDE pixels, before any quantisation."""

from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexicon.mood import Floats

Pixels: TypeAlias = NDArray[np.uint8]

SIDE = 128
LUMA_COEFFICIENTS = 15
CHROMA_COEFFICIENTS = 6
COLOUR_BINS = 128
EDGE_KINDS = ("vertical", "horizontal", "rising", "falling", "undirected")
REGIONS = 4
OCTAVES = 5
ORIENTATIONS = 6

_GRID = 8
_TO_YCBCR = np.array(
    [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32
).T

# The HMMD space is cut by chroma into five parts, and each of these by hue and lightness.
_CHROMA_CUTS = (6, 20, 60, 110)
_HUE_LEVELS = np.array([1, 4, 8, 8, 8])
_LIGHTNESS_LEVELS = np.array([16, 4, 4, 4, 4])
_WINDOW_STEP = 4

_ROOT_2 = 2**0.5
# Over a block's top left, top right, bottom left and bottom right quarters.
_EDGE_FILTERS = np.array(
    [
        [1, -1, 1, -1],
        [1, 1, -1, -1],
        [_ROOT_2, 0, 0, -_ROOT_2],
        [0, _ROOT_2, -_ROOT_2, 0],
        [2, -2, -2, 2],
    ],
    np.float32,
)
_EDGE_THRESHOLD = 11

_FINEST_FREQUENCY = 3 / 8
_FADED_MARGIN = 16


def luma(rgb: Pixels) -> Floats:
    return rgb.astype(np.float32) @ _TO_YCBCR[:, 0]


def colour_layout(rgb: Pixels) -> tuple[Floats, Floats, Floats]:
    """The first DCT coefficients of an 8 x 8 thumbnail's Y, Cb and Cr, in zigzag order."""
    basis, zigzag = _cosines()
    rows = (basis @ rgb.reshape(SIDE, -1).astype(np.float32)).reshape(_GRID, SIDE, 3)
    y, cb, cr = (basis @ rows @ _TO_YCBCR).reshape(-1, 3)[zigzag].T
    return y[:LUMA_COEFFICIENTS], cb[:CHROMA_COEFFICIENTS], cr[:CHROMA_COEFFICIENTS]


def colour_structure(rgb: Pixels) -> Floats:
    """For each colour, the share of 8 x 8 windows that hold it: more if it is scattered."""
    coarse = (rgb >> 2).astype(np.int32)
    bins = _colour_bins()[coarse[..., 0] << 12 | coarse[..., 1] << 6 | coarse[..., 2]]
    # With a bit for each colour, the colours in a window are the OR of its pixels.
    bits = np.packbits(np.eye(COLOUR_BINS, dtype=np.bool_), axis=1).view(np.uint64)
    held = bits.take(bins, axis=0)
    for _ in range(2):
        held = np.bitwise_or.reduce(held.reshape(-1, _WINDOW_STEP, *held.shape[1:]), axis=1)
        held = (held[:-1] | held[1:]).swapaxes(0, 1)
    windows = np.unpackbits(held.reshape(-1, 2).view(np.uint8), axis=1)
    return np.asarray(windows.mean(axis=0, dtype=np.float32))


def edge_histogram(grey: Floats) -> Floats:
    """Shaped (row, column, kind): the share of a region's blocks with each kind of edge."""
    halved = _quarters(grey).mean(axis=0)
    strengths = np.abs(np.tensordot(_EDGE_FILTERS, _quarters(halved), 1))
    kinds = np.where(strengths.max(axis=0) >= _EDGE_THRESHOLD, strengths.argmax(axis=0), -1)
    blocks = len(kinds) // REGIONS
    found = kinds.reshape(REGIONS, blocks, REGIONS, blocks, 1) == np.arange(len(EDGE_KINDS))
    return np.asarray(found.mean(axis=(1, 3), dtype=np.float32))


def homogeneous_texture(grey: Floats) -> tuple[Floats, Floats]:
    """The energy in 30 Gabor channels, and its deviation over each channel's frequencies.

    Both are shaped (octave, orientation), from the finest octave and from upright stripes.
    """
    fade, gains, squared_gains = _gabor_bank()
    spectrum = np.fft.rfft2((grey - grey.mean()) * fade).ravel()
    power = (np.square(spectrum.real) + np.square(spectrum.imag)) / SIDE**4
    energy = gains @ power
    deviation = np.sqrt((squared_gains @ np.square(power) - np.square(energy)).clip(0))
    return energy.reshape(OCTAVES, -1), deviation.reshape(OCTAVES, -1)


def _quarters(plane: Floats) -> Floats:
    return np.stack([plane[::2, ::2], plane[::2, 1::2], plane[1::2, ::2], plane[1::2, 1::2]])


@cache
def _cosines() -> tuple[Floats, list[int]]:
    """One matrix both averages the picture down to the grid and takes its orthonormal DCT."""
    steps, cell = np.arange(_GRID), SIDE // _GRID
    basis = np.cos(np.outer(steps, steps + 0.5) * np.pi / _GRID)
    basis /= np.linalg.norm(basis, axis=1, keepdims=True)
    rows, columns = np.divmod(np.arange(_GRID**2), _GRID)
    zigzag = np.lexsort((np.where((rows + columns) % 2, rows, columns), rows + columns))
    return (basis.repeat(cell, axis=1) / cell).astype(np.float32), zigzag.tolist()


@cache
def _colour_bins() -> NDArray[np.uint8]:
    """The HMMD bin of every colour of six bits a channel."""
    colours = np.indices((64, 64, 64), np.uint8).reshape(3, -1)
    # All at once they would take 20 MB on the way.
    parts = np.split(colours, 16, axis=1)
    return np.concatenate([_bins_of(part.astype(np.float32) * 4 + 1.5) for part in parts])


def _bins_of(rgb: Floats) -> NDArray[np.uint8]:
    red, green, blue = rgb
    most, least = rgb.max(axis=0), rgb.min(axis=0)
    part = np.digitize(most - least, _CHROMA_CUTS)
    hues, lightnesses = _HUE_LEVELS[part], _LIGHTNESS_LEVELS[part]
    turn = np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue) / (2 * np.pi)
    hue = np.rint(turn * hues) % hues
    lightness = (most + least) / 512 * lightnesses // 1
    sizes = _HUE_LEVELS * _LIGHTNESS_LEVELS
    return np.asarray((sizes.cumsum() - sizes)[part] + hue * lightnesses + lightness, np.uint8)


@cache
def _gabor_bank() -> tuple[Floats, Floats, Floats]:
    """A window that keeps the frame from counting as an edge, each channel's power gain, and
    its square times the channel's width."""
    from_border = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1]) + 0.5
    fade = np.sin(np.pi / 2 * np.minimum(from_border / _FADED_MARGIN, 1)) ** 2
    down, across = np.fft.fftfreq(SIDE)[:, np.newaxis], np.fft.rfftfreq(SIDE)
    radius, angle = np.hypot(down, across).ravel(), np.arctan2(down, across).ravel()
    centres = _FINEST_FREQUENCY / 2 ** np.arange(OCTAVES)[:, np.newaxis]
    turns = (angle / np.pi - np.arange(ORIENTATIONS)[:, np.newaxis] / ORIENTATIONS + 0.5) % 1 - 0.5
    # Neighbouring channels meet at half their peak amplitude.
    radial = 0.25 ** np.square((radius - centres) / (centres / 3))
    angular = 0.25 ** np.square(turns * 2 * ORIENTATIONS)
    gains = (radial[:, np.newaxis] * angular).reshape(OCTAVES * ORIENTATIONS, -1)
    # Half of the spectrum is left out, but for its first column.
    gains *= np.broadcast_to(np.where(across, 2, 1), (SIDE, len(across))).ravel()
    # Denormal numbers would slow every product down.
    gains = np.where(gains > 1e-6, gains, 0).astype(np.float32)
    widths = gains.sum(axis=1, keepdims=True)
    return np.outer(fade, fade).astype(np.float32), gains, widths * np.square(gains)
