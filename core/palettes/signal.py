"""Ranks pictures by how well their colours match a whole palette."""

from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import Pictures, colour_cube
from core.imaging.colour import to_lab
from core.imaging.descriptors import DESCRIPTORS
from core.imaging.palette import Palette
from core.index.codebook import dots
from core.index.codes import Estimates
from core.index.features import View
from core.palettes.compose import colours_of
from core.ranking.likeness.aspects import Aspect
from core.ranking.likeness.examples import Examples
from core.ranking.likeness.matcher import Likeness
from core.ranking.signal import Reason, Signal
from lexicon.mood import Floats

# Set on the gallery, so that scores have the scale that `Signal` asks for.
_UNRELATED, _UNRELATED_PER_CHROMA = 20.0, 0.5
_SPREAD, _SPREAD_PER_CHROMA = 5.0, 0.08
_PER_DOUBLING = 7.0
"""The CIELAB distance that half or twice the share counts as. Set by eye on the gallery."""
_AXES = np.array([0.7, 1.2, 1.2], dtype=np.float32)
"""A photograph of a colour is often darker than the colour, but seldom of another hue."""


def palette_likeness(palette: Palette, view: View) -> Likeness:
    """A search with the palette as its example, which words can then steer."""
    no_pictures = Examples(view.pictures[view.rows[:0]], np.zeros(0, DESCRIPTORS))
    return Likeness(no_pictures, (Aspect.COLOUR,), palette_signal(palette), None)


def palette_signal(palette: Palette) -> Signal:
    """A good match has all of the palette's colours, and few others."""
    lab = to_lab(colours_of(palette))
    # Nearly every picture has something like black and white, so vivid colours say more.
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    shares = np.array([max(swatch.share, 0.01) for swatch in palette], dtype=np.float32)
    weights = np.sqrt(shares) * (15 + chroma)
    weights = (weights / weights.sum()).astype(np.float32)
    unrelated = _UNRELATED + _UNRELATED_PER_CHROMA * (weights @ chroma)
    spread = _SPREAD + _SPREAD_PER_CHROMA * (weights @ chroma)
    targets = lab * _AXES

    def score(pictures: Pictures) -> Floats:
        own = np.ascontiguousarray((pictures.lab * _AXES).T)
        gaps = np.array([np.linalg.norm(own - one[:, None, None], axis=0) for one in targets])
        # A speck does not stand for a main colour, nor does an accent excuse a whole field.
        ratios = np.log2(np.maximum(pictures.shares.T, 0.01) / shares[:, None, None])
        missing = weights @ (gaps + _PER_DOUBLING * np.maximum(-ratios, 0)).min(axis=1)
        excused = (gaps + _PER_DOUBLING * np.maximum(ratios - 1, 0)).min(axis=0)
        foreign = (excused * pictures.shares.T).sum(axis=0)
        return np.asarray((unrelated - 0.6 * missing - 0.4 * foreign) / spread)

    @cache
    def gaps_by_cell() -> tuple[Floats, NDArray[np.int8]]:
        cube = colour_cube() * _AXES
        gaps = np.stack([np.linalg.norm(cube - one, axis=1) for one in targets], axis=1)
        # Rows of 8 or 16 bytes are looked up quickest.
        padded = np.pad(gaps.clip(max=127), ((0, 0), (0, -len(targets) % 8)))
        return gaps.min(axis=1), np.rint(padded).astype(np.int8)

    def rough(pictures: Pictures) -> Floats:
        """The score without the penalties for wrong shares."""
        nearest, each = gaps_by_cell()
        least = reduce(np.minimum, (each.take(cells, axis=0) for cells in pictures.cells.T))
        missing = dots(np.pad(weights, (0, -len(targets) % 8)), least)
        return np.asarray((-0.6 * missing - 0.4 * pictures.palette_mean(nearest)) / spread)

    # A smaller library is soon scored in full.
    return Signal(
        Reason("palette"), score, rough=lambda p: (rough if isinstance(p, Estimates) else score)(p)
    )
