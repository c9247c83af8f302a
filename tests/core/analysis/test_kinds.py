from pathlib import Path

import numpy as np
import pytest
import skimage
from PIL import Image, ImageDraw

from core.analysis.analyser import Analyser
from core.analysis.kinds import CLUTTER, PROMPTS, TABLE_FILE, Kind, classify
from core.imaging.metadata import Metadata
from core.models.encoders import PictureEncoder, TextEncoder
from core.models.store import ModelStore

PHOTOS = Path(skimage.__file__).with_name("data")
NAMED = Metadata(screenshot=True)


@pytest.fixture(scope="module")
def full():
    return Analyser(PictureEncoder(ModelStore()))


def chat():
    image = Image.new("RGB", (236, 512), "#f4f4f4")
    draw = ImageDraw.Draw(image)
    draw.text((8, 4), "9:41          Anna          5G", "black", font_size=13)
    for row, line in enumerate(["so sad today", "what happened?", "missed the train", "oh no"] * 2):
        left, top = 8 + row % 2 * 95, 40 + row * 55
        draw.rounded_rectangle((left, top, left + 125, top + 32), 10, ("white", "#9e6")[row % 2])
        draw.text((left + 8, top + 8), line, "black", font_size=13)
    return image


def noise(level):
    pixels = np.random.default_rng(0).normal(level, 2, (384, 512, 3))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def cat():
    return Image.open(PHOTOS / "chelsea.png")


def test_the_table_is_up_to_date():
    table = np.load(TABLE_FILE)
    assert table["texts"].tolist() == [text for group in PROMPTS.values() for text in group]
    assert TextEncoder(ModelStore())([table["texts"][0]])[0] @ table["vectors"][0] > 0.98


def test_the_model_tells_clutter_from_a_photo(full):
    kinds = [classify(full(image))[0] for image in (chat(), noise(5), noise(253), cat())]
    assert kinds == [Kind.SCREENSHOT, Kind.BLANK, Kind.BLANK, Kind.PHOTO]


def test_a_night_sky_and_a_swatch_stay(full):
    sky, rng = noise(8), np.random.default_rng(0)
    for x, y in rng.integers(0, 512, (250, 2)).tolist():
        ImageDraw.Draw(sky).ellipse((x, y, x + 1, y + 1), "white")
    for image in sky, Image.new("RGB", (64, 64), "#2c9c4a"):
        assert classify(full(image))[0] not in CLUTTER


def test_a_photo_saved_by_screenshot_stays(full):
    assert classify(full(cat()), [NAMED]) == [Kind.PHOTO]


def test_the_colour_engine_goes_by_headers_and_colours():
    colour = Analyser(None)
    assert classify(colour(noise(5))) == [Kind.BLANK]
    assert classify(colour(chat()), [Metadata(width=1170, height=2532)]) == [Kind.SCREENSHOT]
    assert classify(colour(cat()), [NAMED]) == [Kind.SCREENSHOT]
    assert classify(colour(cat()), [Metadata(camera="Pixel 8")]) == [Kind.PHOTO]
    assert classify(colour(cat())) == [Kind.UNKNOWN]


def test_no_pictures(full):
    assert len(classify(full(cat())[:0])) == 0
