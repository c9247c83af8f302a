import io

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from core.analysis.analyser import Analyser
from core.analysis.pictures import Pictures
from core.models.encoders import WIDTH, PictureEncoder
from core.models.store import ModelStore

by_colour = Analyser(None)


def scene(seed):
    """Sky over land, with hills and patches that differ from seed to seed."""
    patches = np.random.default_rng(seed).normal(0, 22, (6, 8)).astype(np.float32)
    light = np.asarray(Image.fromarray(patches).resize((320, 240), Image.Resampling.BICUBIC))
    ground = np.where(np.arange(240)[:, None, None] < 110, (150, 185, 220), (70, 110, 60))
    return Image.fromarray((ground + light[..., None]).clip(0, 255).astype(np.uint8))


def resaved(image):
    file = io.BytesIO()
    image.reduce(2).save(file, "JPEG", quality=50)
    return Image.open(file)


EDITS = {
    "resaved": resaved,
    "grey": lambda image: image.convert("L").convert("RGB"),
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.1),
    "trimmed": lambda image: image.crop((16, 12, 304, 228)),
    "cropped and turned": lambda image: image.crop((32, 0, 320, 228)).rotate(90, expand=True),
} | {turn.name: lambda image, turn=turn: image.transpose(turn) for turn in Image.Transpose}


def analysed(images, analyser=by_colour):
    return Pictures.joined([analyser(image) for image in images])


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_a_copy_of_its_original_alone(edit):
    scenes = [scene(seed) for seed in range(8)]
    originals, edited = analysed(scenes), analysed(map(EDITS[edit], scenes))
    assert (edited.copies_of(originals) == np.eye(8)).all()
    assert (originals.copies_of(edited) == np.eye(8)).all()


def test_other_views_of_a_subject_are_no_copies_however_alike_they_embed():
    scenes = analysed(map(scene, range(40)))
    embedded = Pictures(scenes.ids, scenes.features, np.full((40, WIDTH), 7, np.int8))
    assert (embedded.copies_of(embedded) == np.eye(40)).all()


def test_a_picture_without_its_embedding_is_still_recognised():
    analyser = Analyser(PictureEncoder(ModelStore()))
    library = analysed([scene(1).rotate(180), scene(2), EDITS["trimmed"](scene(1))], analyser)
    hidden = analyser(scene(1))
    for embeddings in (hidden.embeddings, 0 * hidden.embeddings):
        stored = Pictures(hidden.ids, hidden.features, embeddings)
        assert library.copies_of(stored).ravel().tolist() == [True, False, True]
        assert stored.copies_of(library).ravel().tolist() == [True, False, True]


def test_swatches_are_copies_only_in_the_same_colour():
    swatches = analysed(Image.new("RGB", (64, 48), name) for name in ("red", "green", "grey"))
    assert (swatches.copies_of(swatches) == np.eye(3)).all()
    assert swatches.copies_of(swatches[:0]).shape == (3, 0)
