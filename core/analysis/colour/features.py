"""Three-colour combinations as numbers. No feature depends on the order of the colours."""

from collections.abc import Sequence

import numpy as np

from core.imaging.colour import to_lab
from core.imaging.palette import SIGNATURE_COLOURS, Palette
from lexicon.mood import Floats


def triples(palettes: Sequence[Palette]) -> tuple[Floats, Floats]:
    """The three largest colours in CIELAB, (n, 3, 3), and their shares, (n, 3).

    A shorter palette is padded with its largest colour, at no share.
    """
    rgb, shares = [], []
    for palette in palettes:
        largest = sorted(palette, key=lambda swatch: (-swatch.share, swatch.rgb))
        largest = largest[:SIGNATURE_COLOURS]
        missing = SIGNATURE_COLOURS - len(largest)
        rgb.append([swatch.rgb for swatch in largest] + [largest[0].rgb] * missing)
        shares.append([swatch.share for swatch in largest] + [0.0] * missing)
    return (
        to_lab(np.reshape(rgb, (-1, SIGNATURE_COLOURS, 3))),
        np.array(shares, dtype=np.float32).reshape(-1, SIGNATURE_COLOURS),
    )


def paper_features(colours: Floats) -> Floats:
    """The 21 features of Wang et al. for (n, 3, 3) colours in any space.

    The colours, here sorted, then each channel's mean, variance, maximum and minimum.
    """
    order = np.lexsort(colours.transpose(2, 0, 1)[::-1])
    colours = np.take_along_axis(colours, order[..., None], axis=1)
    summary = np.stack([colours.mean(1), colours.var(1), colours.max(1), colours.min(1)], axis=-1)
    return np.hstack([colours.reshape(-1, 9), summary.reshape(-1, 12)])


def weighted_features(lab: Floats, shares: Floats) -> Floats:
    """The paper's summaries with chroma as a fourth channel, and with colours counted by share."""
    # With the combinations last, each reduction is over long rows, which is several times quicker.
    lightness, a, b = np.ascontiguousarray(lab.T)
    channels = np.stack([lightness, a, b, np.sqrt(a * a + b * b)], axis=1)
    weights = np.ascontiguousarray(shares.T)[:, None]
    weights = weights / weights.sum(axis=0)
    mean = (channels * weights).sum(axis=0)
    deviation = np.sqrt((np.square(channels - mean) * weights).sum(axis=0))
    return np.vstack([mean, deviation, channels.max(axis=0), channels.min(axis=0)]).T
