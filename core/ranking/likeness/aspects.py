"""The ways in which pictures can be alike, as people name them."""

from enum import StrEnum
from typing import Final


class Aspect(StrEnum):
    """A respect in which look-alikes are to match."""

    MOOD = "mood"
    COLOUR = "colour"
    LAYOUT = "layout"
    TEXTURE = "texture"
    CONTENT = "content"


CHOOSABLE: Final = ("mood", "colour", "layout", "texture")
