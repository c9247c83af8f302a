import shutil

import numpy as np
import pytest
from PIL import Image

from core.decoding import decode
from core.models import prepare, towers
from core.models.encoders import MeaningEncoder, PictureEncoder, TextEncoder, patches
from core.models.graph import Precision
from core.models.session import Session
from core.models.store import MINILM, SIGLIP, ModelStore, prepared_folder
from lexicon.errors import MoodlensError

TEXTS = ["a lonely rainy night", "安静的海边"]
# The first values of each unit vector, from the float32 models in the transformers library.
PICTURE = [
    0.0043,
    -0.0112,
    0.0288,
    0.0112,
    0.0109,
    -0.0075,
    -0.0127,
    -0.0143,
    0.0126,
    0.0227,
    0.0144,
    -0.0033,
    -0.0102,
    0.0064,
    -0.0043,
    0.0255,
]
SIGLIP_TEXTS = [
    [
        -0.0114,
        -0.0495,
        -0.0018,
        0.0170,
        0.3264,
        0.0054,
        0.0127,
        0.0021,
        0.0072,
        -0.0008,
        0.0266,
        0.0111,
        0.0382,
        -0.0108,
        -0.0087,
        -0.0251,
    ],
    [
        0.0146,
        -0.0220,
        -0.0218,
        -0.0113,
        0.3641,
        0.0147,
        -0.0046,
        0.0069,
        -0.0116,
        -0.0034,
        -0.0018,
        0.0121,
        0.0152,
        -0.0149,
        0.0083,
        -0.0026,
    ],
]
MINILM_TEXTS = [
    [
        0.1146,
        0.0125,
        0.0025,
        0.0939,
        0.1584,
        0.0095,
        0.0777,
        -0.0526,
        0.0324,
        -0.0139,
        0.0236,
        -0.0424,
        -0.0456,
        -0.0412,
        0.0153,
        -0.0078,
    ],
    [
        0.0599,
        0.0455,
        0.0642,
        0.0218,
        0.0532,
        -0.0116,
        -0.0014,
        0.0699,
        -0.0104,
        -0.0751,
        0.0411,
        -0.0433,
        0.0516,
        0.0122,
        0.0051,
        0.0514,
    ],
]


def fractal():
    size = (320, 240)
    gradients = (Image.linear_gradient("L").resize(size), Image.radial_gradient("L").resize(size))
    return Image.merge("RGB", [Image.effect_mandelbrot(size, (-2, -1.2, 1, 1.2), 60), *gradients])


def picture_session(folder, precision):
    weights = prepare.fetch(SIGLIP, prepare.WEIGHTS)
    return Session(towers.build(towers.picture_tower, weights, folder / "tower.onnx", precision))


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exact")
    yield picture_session(folder, Precision.FLOAT32)
    shutil.rmtree(folder)


def test_the_float32_picture_tower_matches_the_reference(exact):
    assert exact.embed(patches(fractal()))[:16] == pytest.approx(PICTURE, abs=2e-4)


@pytest.mark.parametrize(
    ("encoder", "reference"), [(TextEncoder, SIGLIP_TEXTS), (MeaningEncoder, MINILM_TEXTS)]
)
def test_text_towers_match_the_reference(encoder, reference):
    assert encoder(ModelStore())(TEXTS)[:, :16] == pytest.approx(np.array(reference), abs=4e-3)


def test_int8_pictures_stay_close_to_float32(exact, gallery):
    encoder = PictureEncoder(ModelStore())
    images = [decode(path, 512) for path in sorted(gallery.iterdir())[::8]]
    images += [fractal(), Image.new("RGB", (1, 1), "white"), Image.new("RGB", (900, 30), "red")]
    assert min(encoder(image) @ exact.embed(patches(image)) for image in images) >= 0.99


def test_the_form_for_processors_without_vnni_agrees_too(exact, tmp_path):
    tokens = patches(fractal())
    assert picture_session(tmp_path, Precision.UINT8).embed(tokens) @ exact.embed(tokens) >= 0.99


def test_case_and_overlong_texts():
    encode = TextEncoder(ModelStore())
    upper, lower, long = encode(["Quiet Sea", "quiet sea", "海" * 4096])
    assert (upper == lower).all()
    assert np.linalg.norm(long) == pytest.approx(1)


@pytest.fixture
def local_models(tmp_path, monkeypatch):
    """A folder that holds MiniLM, and an empty cache."""
    folder = tmp_path / "models" / MINILM.split("/")[1]
    folder.mkdir(parents=True)
    for name in (prepare.WEIGHTS, prepare.RECIPES[MINILM].tokenizer):
        (folder / name).symlink_to(prepare.fetch(MINILM, name))
    monkeypatch.setattr("core.models.store.user_cache_path", lambda _: tmp_path / "cache")
    yield folder
    shutil.rmtree(tmp_path / "cache")


def test_an_interrupted_preparation_is_simply_done_again(local_models, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    store = ModelStore(local_models.parent)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(towers, "build", interrupt)
        store.folder(MINILM)
    assert not prepared_folder(MINILM).exists()
    assert MeaningEncoder(store)(TEXTS)[0, :16] == pytest.approx(MINILM_TEXTS[0], abs=4e-3)


def test_a_form_that_fails_the_check_is_not_kept(local_models, monkeypatch):
    monkeypatch.setattr(prepare, "MIN_COSINE", 1.1)
    vector = MeaningEncoder(ModelStore(local_models.parent))(TEXTS)[0]
    assert vector[:16] == pytest.approx(MINILM_TEXTS[0], abs=2e-4)


def test_missing_and_damaged_weights_are_named(local_models):
    weights, store = local_models / prepare.WEIGHTS, ModelStore(local_models.parent)
    weights.unlink()
    with pytest.raises(MoodlensError, match=r"model\.safetensors is missing"):
        store.folder(MINILM)
    weights.write_bytes(b"<html>Sign in</html>")
    with pytest.raises(MoodlensError, match="damaged"):
        store.folder(MINILM)
