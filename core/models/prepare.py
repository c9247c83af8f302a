"""First-run work: fetch a model's weights and turn them into int8 graphs."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.progress import track
from safetensors import SafetensorError, safe_open

from core.models import download, towers
from core.models.encoders import PICTURE_SIDE, TEXT_TOKENS, patches
from core.models.graph import Graph, Precision
from core.models.session import MIN_COSINE, Session
from core.models.store import MINILM, SIGLIP, superseded_folders
from lexicon.errors import Problem
from lexicon.mood import Floats

WEIGHTS = download.WEIGHTS
TABLE_ROWS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Recipe:
    """Where a model keeps its tokenizer and token table, and how its towers are built."""

    tokenizer: str
    token_table: str
    towers: dict[str, Callable[[Graph, Path, Path], None]]


RECIPES = {
    SIGLIP: Recipe(
        "tokenizer.model",
        "text_model.embeddings.token_embedding.weight",
        {"text": towers.text_tower, "picture": towers.picture_tower},
    ),
    MINILM: Recipe(
        "sentencepiece.bpe.model",
        "embeddings.word_embeddings.weight",
        {"text": towers.meaning_tower},
    ),
}


def fetch(model: str, name: str, source: Path | None = None) -> Path:
    if source:
        path = source / Path(model).name / name
        if not path.is_file():
            raise Problem("model_file_missing", path=path, name=name, model=model)
        return path
    return download.download(model, name)


def prepare(model: str, source: Path | None, folder: Path) -> None:
    """Downloads and builds a model. `folder` appears only when it is complete."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    superseded = superseded_folders(model)
    if superseded:
        console.print(f"This version prepares {model} anew, and may have to download it again.")
    else:
        console.print(f"Fetching and preparing {model}. This happens once.")
    recipe = RECIPES[model]
    tokenizer, weights = fetch(model, recipe.tokenizer, source), fetch(model, WEIGHTS, source)
    draft = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        shutil.copyfile(tokenizer, draft / "tokenizer.model")
        _write_token_table(weights, recipe.token_table, draft / "tokens.npy")
        for name, tower in track(recipe.towers.items(), "Building", console=console):
            trial = _trial_picture() if name == "picture" else _trial_text(draft / "tokens.npy")
            _build_checked(tower, weights, draft / f"{name}.onnx", trial)
        # Windows refuses this while any file in the draft is open or mapped.
        draft.rename(folder)
    except SafetensorError as error:
        raise Problem("model_damaged", path=weights, model=model, cause=error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    if not source:
        download.discard(model)
    for old in superseded:
        shutil.rmtree(old, ignore_errors=True)


def _write_token_table(weights: Path, name: str, path: Path) -> None:
    with safe_open(weights, "np") as file:
        rows, width = file.get_slice(name).get_shape()
    with path.open("wb") as table:
        header = {"descr": "<f2", "fortran_order": False, "shape": (rows, width)}
        np.lib.format.write_array_header_1_0(table, header)
        for start in range(0, rows, TABLE_ROWS_AT_ONCE):
            with safe_open(weights, "np") as file:
                block = file.get_slice(name)[start : min(rows, start + TABLE_ROWS_AT_ONCE)]
            table.write(block.astype("<f2").tobytes())


def _trial_text(table: Path) -> Floats:
    """Picks ordinary tokens, copied so that the table does not stay mapped."""
    tokens = np.load(table, mmap_mode="r")[np.newaxis, 1000 : 1000 + TEXT_TOKENS]
    return np.array(tokens, dtype=np.float32)


def _trial_picture() -> Floats:
    size = PICTURE_SIDE, PICTURE_SIDE
    fractal = Image.effect_mandelbrot(size, (-2, -1.2, 1, 1.2), 60)
    gradients = Image.linear_gradient("L").resize(size), Image.radial_gradient("L").resize(size)
    return patches(Image.merge("RGB", [fractal, *gradients]))


def _build_checked(
    tower: Callable[[Graph, Path, Path], None], weights: Path, path: Path, trial: Floats
) -> None:
    """Builds the tower in int8, or in float32 if the two disagree on `trial`."""
    Session(towers.build(tower, weights, path, Precision.FLOAT32)).record_trial(trial)
    if not Session(towers.build(tower, weights, path, Precision.INT8)).agreement() >= MIN_COSINE:
        towers.build(tower, weights, path, Precision.FLOAT32)
