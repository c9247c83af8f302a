"""First-run work: fetch a model's weights and turn them into int8 graphs."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.progress import track
from safetensors import SafetensorError, safe_open

from core.models import convert, download, towers
from core.models.encoders import PICTURE_SIDE, TEXT_TOKENS, patches
from core.models.graph import Precision
from core.models.session import MIN_COSINE, Session
from core.models.store import MINILM, SIGLIP, UNTIDY, prepared_folder, superseded_folders
from core.models.tokens import TokenVectors, write_pieces, write_vectors
from lexicon.errors import Problem
from lexicon.mood import Floats

WEIGHTS = download.WEIGHTS


@dataclass(frozen=True)
class Recipe:
    """Where a model keeps its tokenizer and token table, and how its towers are built."""

    tokenizer: str
    token_table: str
    towers: dict[str, towers.Layout]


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
    """Converts a model, or downloads and builds it. `folder` appears only when it is complete."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    draft, old = folder.with_name(f"{folder.name}.partial"), prepared_folder(model, convert.FORMAT)
    try:
        if old.is_dir():
            console.print(f"Converting {model} to a smaller form. This happens once.")
        elif superseded_folders(model):
            console.print(f"This version prepares {model} anew, and may have to download it again.")
        else:
            console.print(f"Fetching and preparing {model}. This happens once.")
        if not (old.is_dir() and convert.convert(model, old, _emptied(draft))):
            _build(model, source, _emptied(draft), console)
        (draft / UNTIDY).touch()
        # What it was made from is deleted next, so it must outlast a power cut.
        for file in draft.iterdir():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        # Windows refuses this while any file in the draft is open or mapped.
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def tidy(model: str, folder: Path) -> None:
    """Deletes what the prepared model has replaced: our downloads, and earlier formats."""
    download.discard(model)
    for old in superseded_folders(model):
        shutil.rmtree(old, ignore_errors=True)
    with suppress(OSError):
        (folder / UNTIDY).unlink()


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _build(model: str, source: Path | None, draft: Path, console: Console) -> None:
    recipe = RECIPES[model]
    tokenizer, weights = fetch(model, recipe.tokenizer, source), fetch(model, WEIGHTS, source)
    try:
        _write_token_table(weights, recipe.token_table, draft)
        write_pieces(model, tokenizer, draft)
        ordinary_tokens = TokenVectors(draft)[range(1000, 1000 + TEXT_TOKENS)][np.newaxis]
        for name, tower in track(recipe.towers.items(), "Building", console=console):
            trial = _trial_picture() if name == "picture" else ordinary_tokens
            _build_checked(tower, weights, draft / f"{name}.onnx", trial)
    except SafetensorError as error:
        raise Problem("model_damaged", path=weights, model=model, cause=error) from error


def _write_token_table(weights: Path, name: str, folder: Path) -> None:
    def rows(span: slice) -> Floats:
        with safe_open(weights, "np") as file:
            block: Floats = file.get_slice(name)[span]
        return block

    with safe_open(weights, "np") as file:
        shape = file.get_slice(name).get_shape()
    write_vectors(rows, shape, folder)


def _trial_picture() -> Floats:
    size = PICTURE_SIDE, PICTURE_SIDE
    fractal = Image.effect_mandelbrot(size, (-2, -1.2, 1, 1.2), 60)
    gradients = Image.linear_gradient("L").resize(size), Image.radial_gradient("L").resize(size)
    return patches(Image.merge("RGB", [fractal, *gradients]))


def _build_checked(tower: towers.Layout, weights: Path, path: Path, trial: Floats) -> None:
    """Builds the tower in int8, or in float32 if the two disagree on `trial`."""
    Session(towers.build(tower, weights, path, Precision.FLOAT32)).record_trial(trial)
    if not Session(towers.build(tower, weights, path, Precision.INT8)).agreement() >= MIN_COSINE:
        towers.build(tower, weights, path, Precision.FLOAT32)
