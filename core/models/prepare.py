"""First-run work: fetch a model's weights and turn them into int8 graphs."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from rich.console import Console
from rich.progress import track
from safetensors import SafetensorError, safe_open

from core.models import towers
from core.models.encoders import TEXT_TOKENS
from core.models.graph import Graph, Precision
from core.models.session import Session
from core.models.store import MINILM, SIGLIP
from lexicon.errors import MoodlensError
from lexicon.mood import Floats

WEIGHTS = "model.safetensors"
REMEDIES = (
    "Set HF_ENDPOINT to a mirror, set MOODLENS_MODEL_FOLDER to a folder that holds the models, "
    "or set MOODLENS_ENGINE=colour, which needs no model."
)
MIN_COSINE = 0.99
TABLE_ROWS_AT_ONCE = 16_384


@dataclass(frozen=True)
class Recipe:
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
            raise MoodlensError(
                f"{path} is missing. Download {name} from {model} and put it there."
            )
        return path
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
        # The download retries for half a minute; this fails at once if the hub is out of reach.
        get_hf_file_metadata(hf_hub_url(model, name))
        return Path(hf_hub_download(model, name))
    except Exception as error:  # The hub client lets its transport's own errors through.
        cause = " ".join(str(error.__cause__ or error).split()).rstrip(".")
        raise MoodlensError(f"Could not download {model}: {cause}. {REMEDIES}") from error


def prepare(model: str, source: Path | None, folder: Path) -> None:
    """`folder` appears only when it is complete, so an interrupted run leaves nothing half made."""
    console = Console(stderr=True)
    console.print(f"Fetching and preparing {model}. This happens once.", highlight=False)
    recipe = RECIPES[model]
    tokenizer, weights = fetch(model, recipe.tokenizer, source), fetch(model, WEIGHTS, source)
    draft = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    shutil.copyfile(tokenizer, draft / "tokenizer.model")
    try:
        table = _write_token_table(weights, recipe.token_table, draft / "tokens.npy")
        # Ordinary tokens, as an input on which to compare the quantised graph with the exact one.
        trial = np.asarray(table[np.newaxis, 1000 : 1000 + TEXT_TOKENS], dtype=np.float32)
        precision = _safe_precision(recipe.towers["text"], weights, draft, trial)
        for name, tower in track(recipe.towers.items(), "Building", console=console):
            towers.build(tower, weights, draft / f"{name}.onnx", precision)
    except SafetensorError as error:
        raise MoodlensError(
            f"{weights} is damaged or is not {model} ({error}). Download it again."
        ) from error
    draft.rename(folder)


def _write_token_table(weights: Path, name: str, path: Path) -> Floats:
    with safe_open(weights, "np") as file:
        rows, width = file.get_slice(name).get_shape()
    with path.open("wb") as table:
        header = {"descr": "<f2", "fortran_order": False, "shape": (rows, width)}
        np.lib.format.write_array_header_1_0(table, header)
        for start in range(0, rows, TABLE_ROWS_AT_ONCE):
            with safe_open(weights, "np") as file:
                block = file.get_slice(name)[start : min(rows, start + TABLE_ROWS_AT_ONCE)]
            table.write(block.astype("<f2").tobytes())
    written: Floats = np.load(path, mmap_mode="r")
    return written


def _safe_precision(
    tower: Callable[[Graph, Path, Path], None], weights: Path, draft: Path, trial: Floats
) -> Precision:
    """The fastest form that agrees with float32 on this processor."""

    def output(precision: Precision) -> Floats:
        return Session(towers.build(tower, weights, draft / "text.onnx", precision)).embed(trial)

    exact = output(Precision.FLOAT32)
    for precision in (Precision.INT8, Precision.UINT8):
        if output(precision) @ exact >= MIN_COSINE:
            return precision
    return Precision.FLOAT32
