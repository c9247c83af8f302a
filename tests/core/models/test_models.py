import errno
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image

from core.imaging.decoding import decode
from core.models import prepare, towers
from core.models.encoders import MeaningEncoder, PictureEncoder, TextEncoder, patches
from core.models.graph import Graph, Precision, quantise
from core.models.session import Session
from core.models.store import MINILM, SIGLIP, ModelStore, prepared_folder
from lexicon.errors import MoodlensError
from tests.wording import worded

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


TOWERS = [(SIGLIP, "picture"), (SIGLIP, "text"), (MINILM, "text")]


def saturates(levels):
    """Whether any activations overflow the 16 bits in which x86 adds neighbouring products."""
    pairs = levels.astype(int).reshape(len(levels), -1, 2)
    return 255 * max(pairs.clip(min=0).sum(2).max(), -pairs.clip(max=0).sum(2).min()) >= 2**15


@pytest.mark.parametrize(("model", "name"), TOWERS)
def test_no_input_can_saturate_a_prepared_tower(model, name):
    graph = onnx.load(ModelStore().folder(model) / f"{name}.onnx").graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    layers = [node for node in graph.node if node.op_type == "DynamicQuantizeMatMul"]
    assert len(layers) >= 4 * towers.LAYERS
    for layer in layers:
        assert not saturates(onnx.numpy_helper.to_array(constants[layer.input[1]]).T)


@pytest.mark.parametrize("seed", range(5))
def test_any_weights_are_rounded_closely_and_cannot_saturate(seed):
    random = np.random.default_rng(seed)
    weight = np.vstack([random.standard_t(2, (500, 64)), random.choice([-1, 1], (50, 64))])
    levels, scales = quantise(weight)
    assert not saturates(levels)
    assert np.abs(weight / scales[:, np.newaxis] - levels).max() <= 0.5


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="Needs qemu-user"
)
def test_a_graph_carried_to_a_processor_without_vnni_gives_the_same_output(tmp_path):
    """The runtime's kernels add the same pairs of channels that `quantise` bounds."""
    random = np.random.default_rng(0)
    weight = random.normal(size=(96, 768)).astype(np.float32)
    with (tmp_path / "layer.weights").open("wb") as file:
        graph = Graph(file, Precision.INT8)
        output = graph.linear("input", weight, weight[:, 0], rotate=False, per_token=False)
        graph.save(tmp_path / "layer.onnx", [1, "tokens", 768], output)
    np.save("tokens.npy", tokens := random.choice(np.float32([0, 1]), (1, 9, 768)))
    # One token takes a kernel of its own.
    code = """
import numpy as np, onnxruntime
run, tokens = onnxruntime.InferenceSession("layer.onnx").run, np.load("tokens.npy")
np.savez("emulated.npz", *(run(None, {"input": x})[0] for x in (tokens, tokens[:, :1])))
"""
    subprocess.run(["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", code], check=True)
    levels, scales = quantise(weight)
    expected = tokens @ levels.T * scales + weight[:, 0]
    with np.load("emulated.npz") as emulated:
        assert emulated["arr_0"] == pytest.approx(expected, abs=1e-3)
        assert emulated["arr_1"] == pytest.approx(expected[:, :1], abs=1e-3)


@pytest.mark.parametrize(("model", "name"), TOWERS)
def test_every_tower_is_int8_and_was_checked_against_float32(model, name):
    session = Session(ModelStore().folder(model) / f"{name}.onnx")
    assert session.precision == "int8"
    assert 0.995 < session.agreement() < 0.99999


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
    # Preparing a model deletes our own download of it, which the links may point to.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    yield folder
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


def test_an_interrupted_preparation_is_simply_done_again(local_models, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    store = ModelStore(local_models.parent)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(towers, "build", interrupt)
        store.folder(MINILM)
    assert not any(path.is_dir() for path in prepared_folder(MINILM).parent.iterdir())
    assert MeaningEncoder(store)(TEXTS)[0, :16] == pytest.approx(MINILM_TEXTS[0], abs=4e-3)


def test_a_form_that_fails_the_check_is_not_kept(local_models, monkeypatch):
    monkeypatch.setattr(prepare, "MIN_COSINE", 1.1)
    vector = MeaningEncoder(ModelStore(local_models.parent))(TEXTS)[0]
    assert vector[:16] == pytest.approx(MINILM_TEXTS[0], abs=1e-3)
    assert Session(prepared_folder(MINILM) / "text.onnx").precision == "float32"


def test_missing_and_damaged_weights_are_named(local_models):
    weights, store = local_models / prepare.WEIGHTS, ModelStore(local_models.parent)
    weights.unlink()
    with pytest.raises(MoodlensError, check=worded(r"model\.safetensors is missing")):
        store.folder(MINILM)
    weights.write_bytes(b"<html>Sign in</html>")
    with pytest.raises(MoodlensError, check=worded("damaged")):
        store.folder(MINILM)


@pytest.mark.skipif(sys.platform != "linux", reason="Reads /proc")
def test_nothing_in_the_draft_is_in_use_when_windows_would_refuse(local_models, monkeypatch):
    refused = []

    def watched(action, draft_of):
        def run(*arguments):
            opened = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
            in_use = Path("/proc/self/maps").read_text() + "".join(opened)
            refused.append(str(draft_of(arguments)) in in_use)
            return action(*arguments)

        return run

    monkeypatch.setattr(Path, "rename", watched(Path.rename, lambda given: given[0]))
    monkeypatch.setattr(towers, "build", watched(towers.build, lambda given: given[2].parent))
    ModelStore(local_models.parent).folder(MINILM)
    assert refused == [False] * 3


def test_an_upgrade_removes_only_what_it_has_replaced(local_models):
    old = prepared_folder(MINILM, 1)
    kept = [prepared_folder(MINILM, 99), prepared_folder(SIGLIP, 1), old.with_name("benchmarks")]
    for folder in (old, Path(f"{old}.partial"), *kept):
        folder.mkdir(parents=True)
        (folder / "file").touch()
    with pytest.raises(MoodlensError, check=worded("is missing")):
        ModelStore(local_models / "empty").folder(MINILM)
    assert (old / "file").exists()
    new = ModelStore(local_models.parent).folder(MINILM)
    assert {path for path in new.parent.iterdir() if path.is_dir()} == {new, *kept}
    assert (local_models / prepare.WEIGHTS).is_file()


def test_a_cache_that_cannot_be_written_is_named_with_the_remedy(local_models, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(MoodlensError, check=worded(r"cache writable.*XDG_CACHE_HOME")):
        ModelStore(local_models.parent).folder(MINILM)


def test_a_full_disk_is_named_and_gets_its_room_back(local_models, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(towers, "build", fill)
    with pytest.raises(MoodlensError, check=worded(r"No space left.*GB free")):
        ModelStore(local_models.parent).folder(MINILM)
    assert not list(prepared_folder(MINILM).parent.glob("*/*"))
