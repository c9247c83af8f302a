import numpy as np
import pytest
from skimage.color import rgb2lab

from core.imaging.colour import parse_hex, to_lab, to_rgb
from lexicon.errors import MoodlensError
from tests.wording import worded

COLOURS = np.random.default_rng(0).integers(0, 256, (200, 200, 3), dtype=np.uint8)
GREYS = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1)


@pytest.mark.parametrize("rgb", [COLOURS, GREYS, COLOURS[0, 0]])
def test_lab_agrees_with_scikit_image_and_converts_back_exactly(rgb):
    lab = to_lab(rgb)
    assert lab.dtype == np.float32
    assert np.abs(lab - rgb2lab(rgb)).max() < 0.05
    assert np.array_equal(to_rgb(lab), rgb)


def test_colours_outside_srgb_are_clipped():
    assert to_rgb([(120, 0, 0), (-5, 0, 0)]).tolist() == [[255] * 3, [0] * 3]


@pytest.mark.parametrize("text", ["#ff8800", "FF8800", " #F80\n"])
def test_hex_is_read_as_people_type_it(text):
    assert parse_hex(text) == (255, 136, 0)


@pytest.mark.parametrize("text", ["", "#ff88", "#gg0000", "#ff 88 00", "red"])
def test_other_text_is_not_hex(text):
    with pytest.raises(MoodlensError, check=worded("not a hex colour")):
        parse_hex(text)
