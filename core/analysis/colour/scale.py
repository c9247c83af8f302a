"""The model-labelled colour scale: three-colour combinations for words of the lexicon.

Each row of scale.csv has a word and six combinations of three chart codes, split by semicolons. A
language model composed each for its word, whose mood it takes from the lexicon. Kobayashi's Color
Image Scale, which Wang et al. (2011) used, is in copyright, and ours takes nothing from it.
"""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from core.analysis.colour.chart import chart
from core.imaging.palette import Palette, Swatch

SHARES = (0.55, 0.3, 0.15)
"""Of the main colour, the second colour and the accent."""

_FILE = Path(__file__).with_name("scale.csv")


@cache
def scale() -> Mapping[str, tuple[Palette, ...]]:
    """Each word's combinations, the most typical first."""
    with _FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {row["word"]: tuple(map(_palette, row["combinations"].split(";"))) for row in rows}


def _palette(codes: str) -> Palette:
    return tuple(
        Swatch(chart()[code], share) for code, share in zip(codes.split(), SHARES, strict=True)
    )
