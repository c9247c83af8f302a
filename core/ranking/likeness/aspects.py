"""The ways in which pictures can be alike, as people name them."""

from enum import StrEnum


class Aspect(StrEnum):
    MOOD = "mood"
    COLOUR = "colour"
    LAYOUT = "layout"
    TEXTURE = "texture"
    CONTENT = "content"


CHOOSABLE = (Aspect.MOOD, Aspect.COLOUR, Aspect.LAYOUT, Aspect.TEXTURE)
