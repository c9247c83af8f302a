import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from core.imaging.palette import design_palette, signature
from core.imaging.surround import without_surround
from tests.core.imaging.files import card, saved


def photo():
    grain = np.random.default_rng(0).normal(0, 8, (200, 300, 3))
    return Image.fromarray((card(300, 200) + grain).clip(0, 255).astype(np.uint8))


def as_jpeg(image):
    return Image.open(io.BytesIO(saved(image, quality=80)))


def drawn(ground, shape, box, fill):
    image = Image.new("RGB", (300, 200), ground)
    getattr(ImageDraw.Draw(image), shape)(box, fill)
    return image


@pytest.mark.parametrize(
    "surrounds",
    [
        [((0, 230), "black")],
        [((120, 0), "black")],
        [((20, 20, 20, 70), "white")],
        [(30, "white"), ((0, 100), "black")],
    ],
    ids=["letterbox", "pillarbox", "instant print", "frame in bars"],
)
def test_a_surround_is_no_part_of_the_palette(surrounds):
    image = photo()
    for border, colour in surrounds:
        image = ImageOps.expand(image, border, colour)
    for palette_of in signature, lambda image: design_palette(image, 3):
        for found, own in zip(palette_of(as_jpeg(image)), palette_of(photo()), strict=True):
            assert found.rgb == pytest.approx(own.rgb, abs=8)
            assert found.share == pytest.approx(own.share, abs=0.03)


def test_flags_logos_and_skies_are_left_whole():
    sky, moon = Image.new("RGB", (300, 600), "skyblue"), Image.new("RGB", (300, 200))
    sky.paste(photo(), (0, 400))
    moon.paste(photo(), mask=drawn("black", "ellipse", (70, 20, 230, 180), "white").convert("L"))
    flag = drawn("red", "rectangle", (0, 50, 300, 150), "yellow")
    logo = drawn("white", "rectangle", (80, 30, 220, 170), "navy")
    for image in map(as_jpeg, (sky, moon, flag, logo, photo(), Image.new("RGB", (64, 64)))):
        assert without_surround(image) is image
