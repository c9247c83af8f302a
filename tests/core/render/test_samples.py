import shutil

import numpy as np
import pytest
from PIL import Image

from core.render.samples import draw_samples
from lexicon.errors import MoodlensError
from tests.wording import worded


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home") / "样例"
    draw_samples(folder)
    return folder


def test_the_samples_are_eighty_different_pictures(drawn):
    thumbnails = []
    for path in drawn.iterdir():
        with Image.open(path) as image:
            assert (path.suffix, image.format, image.size) == (".jpg", "JPEG", (768, 576))
            thumbnails.append(np.asarray(image.reduce(32), dtype=float))
    stack = np.array(thumbnails)
    assert len(stack) == 80
    assert stack.std(axis=(1, 2)).max(axis=1).min() > 5
    differences = np.abs(stack[:, None] - stack).mean(axis=(2, 3, 4))
    assert differences[np.triu_indices(len(stack), 1)].min() > 5


def test_only_missing_samples_are_drawn_and_they_come_out_the_same(drawn, tmp_path):
    folder = shutil.copytree(drawn, tmp_path / "samples")
    (folder / "wildfire.jpg").unlink()
    (folder / "pink-hearts.jpg").write_bytes(b"kept")
    draw_samples(folder)
    assert (folder / "wildfire.jpg").read_bytes() == (drawn / "wildfire.jpg").read_bytes()
    assert (folder / "pink-hearts.jpg").read_bytes() == b"kept"


def test_a_folder_that_cannot_be_written_is_one_clear_error(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(MoodlensError, check=worded("taken")):
        draw_samples(tmp_path / "taken")
