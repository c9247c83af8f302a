"""Upgrades from the last format of the prepared models, with no weights to fall back on."""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from safetensors import safe_open

from core.models import convert, prepare, towers
from core.models.encoders import TEXT_TOKENS, WIDTH, TextEncoder
from core.models.graph import Precision, integers
from core.models.store import SIGLIP, ModelStore, prepared_folder
from lexicon.errors import MoodlensError
from tests.wording import worded

TEXTS = ["the night sky"]
TOKENS = 70_000


def last_text_tower(graph, weights, path):
    tower = towers.Tower(graph, weights, "text_model.", 1e-6)
    x = graph.op("Add", "input", tower.tensor("embeddings.position_embedding.weight"))
    for name in (f"encoder.layers.{layer}" for layer in range(towers.LAYERS)):
        projections = [f"{name}.self_attn.{part}_proj" for part in "qkv"]
        normed = tower.norm(x, f"{name}.layer_norm1")
        x = graph.op("Add", x, tower.attend(normed, projections, f"{name}.self_attn.out_proj"))
        normed = tower.norm(x, f"{name}.layer_norm2")
        x = graph.op("Add", x, tower.feed_forward(normed, f"{name}.mlp.fc1", f"{name}.mlp.fc2"))
    last = tower.norm(graph.op("Gather", x, integers(-1), axis=1), "final_layer_norm")
    graph.save(path, [1, TEXT_TOKENS, WIDTH], tower.linear(last, "head"))


@pytest.fixture(scope="module")
def last_format(tmp_path_factory):
    """SigLIP as it was prepared before, with only the first of its tokens."""
    folder, recipe = tmp_path_factory.mktemp("last"), prepare.RECIPES[SIGLIP]
    weights, current = prepare.fetch(SIGLIP, prepare.WEIGHTS), ModelStore().folder(SIGLIP)
    for file in (*current.glob("picture.*"), current / "text.trial.npz"):
        shutil.copyfile(file, folder / file.name)
    shutil.copyfile(prepare.fetch(SIGLIP, recipe.tokenizer), folder / "tokenizer.model")
    with safe_open(weights, "np") as file:
        np.save(folder / "tokens.npy", file.get_slice(recipe.token_table)[:TOKENS].astype("<f2"))
    towers.build(last_text_tower, weights, folder / "text.onnx", Precision.INT8)
    yield folder, TextEncoder(ModelStore())(TEXTS)[0]
    shutil.rmtree(folder)


@pytest.fixture
def old(last_format, tmp_path, monkeypatch):
    monkeypatch.setattr("core.models.store.user_cache_path", lambda _: tmp_path / "cache")
    yield shutil.copytree(
        last_format[0], prepared_folder(SIGLIP, convert.FORMAT), copy_function=os.link
    )
    shutil.rmtree(tmp_path / "cache")


def folders(cache):
    return [path for path in cache.iterdir() if path.is_dir()]


@pytest.mark.skipif(os.name != "posix", reason="Sends SIGKILL")
@pytest.mark.parametrize("step", ["convert.write_pieces", "download.discard"])
def test_an_upgrade_ends_well_wherever_it_was_killed(old, last_format, tmp_path, step):
    code = f"""
import os, pathlib
from core.models import convert, download, store
store.user_cache_path = lambda _: pathlib.Path({str(old.parent)!r})
{step} = lambda *_: os.kill(os.getpid(), 9)
store.ModelStore(pathlib.Path("nowhere")).folder(store.SIGLIP)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert len(folders(old.parent)) == 2 and (old / "tokens.npy").exists()
    encoder = TextEncoder(ModelStore(tmp_path / "nowhere"))
    assert encoder(TEXTS)[0] @ last_format[1] > 0.999
    assert folders(old.parent) == [encoder.folder()]
    for file in last_format[0].glob("picture.*"):
        assert (encoder.folder() / file.name).read_bytes() == file.read_bytes()


@pytest.mark.parametrize("name", ["tokens.npy", "text.weights"])
def test_a_damaged_model_is_prepared_anew_and_kept_until_then(old, tmp_path, name):
    (old / name).unlink()
    (old / name).write_bytes(b"cut short")
    with pytest.raises(MoodlensError, check=worded(r"tokenizer\.model is missing")):
        ModelStore(tmp_path / "nowhere").folder(SIGLIP)
    assert folders(old.parent) == [old]
