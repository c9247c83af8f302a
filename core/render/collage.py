"""Several photos as one picture."""

import math
from collections.abc import Sequence

from PIL import Image, ImageOps

from core.imaging.decoding import flatten

COLLAGE_WIDTH, COLLAGE_HEIGHT = 1260, 840


def draw_collage(images: Sequence[Image.Image]) -> Image.Image:
    """Crops the images into rows that fill a 3:2 frame."""
    rows = round(math.sqrt(len(images)))
    height = COLLAGE_HEIGHT // rows
    collage = Image.new("RGB", (COLLAGE_WIDTH, rows * height))
    for row in range(rows):
        members = images[row::rows]
        cell = math.ceil(COLLAGE_WIDTH / len(members))
        for column, image in enumerate(members):
            tile = ImageOps.fit(flatten(image), (cell, height))
            collage.paste(tile, (column * cell, row * height))
    return collage
