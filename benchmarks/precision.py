"""What the fast encoder costs in accuracy: python -m benchmarks.precision DATA_FOLDER"""

import os
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from huggingface_hub.constants import HF_HUB_CACHE
from safetensors import safe_open

from benchmarks.libraries import indexed
from benchmarks.ranking import mean_precisions, themes
from benchmarks.rated import QUERIES, SETS, RatedSet, search
from benchmarks.speed import seconds
from benchmarks.tables import print_table
from core.analysis.analyser import ANALYSIS_SIZE
from core.analysis.mood import fill_in_moods
from core.analysis.pictures import quantised
from core.app import App
from core.imaging.decoding import decode, flatten
from core.models import download, prepare, towers
from core.models.encoders import TextEncoder, patches
from core.models.graph import Precision
from core.models.session import Session
from core.models.store import SIGLIP, ModelStore
from core.processors import usable_cores
from lexicon.mood import Floats


def swap_in_exact(app: App, exact: Session) -> Floats:
    """Replaces the embeddings in memory, and returns each one's cosine to its replacement."""
    view = app.index.view()

    def both(picture: int) -> tuple[Floats, float]:
        image = flatten(decode(app.library.path(picture), ANALYSIS_SIZE))
        vector = exact.embed(patches(image))
        return vector, vector @ app.picture_encoder(image)

    with ThreadPoolExecutor(usable_cores()) as pool:
        vectors, cosines = map(np.array, zip(*pool.map(both, view.rows), strict=True))
    pictures = replace(view.pictures[view.rows], embeddings=quantised(vectors))
    fill_in_moods(pictures)
    view.pictures.features[view.rows] = pictures.features
    view.pictures.embeddings[view.rows] = pictures.embeddings
    return cosines


def text_cosines(weights: Path, scratch: str, texts: list[str]) -> Floats:
    """Compares the text encoder with the published token table and weights, in float32."""
    graph = towers.build(towers.text_tower, weights, Path(scratch, "text.onnx"), Precision.FLOAT32)
    exact, fast = Session(graph), TextEncoder(ModelStore())
    with safe_open(weights, "np") as file:
        table = file.get_tensor(prepare.RECIPES[SIGLIP].token_table)
    vectors = [exact.embed(table[fast._token_ids(text)][np.newaxis]) for text in texts]
    return (fast(texts) * vectors).sum(axis=1)


def first_run(scratch: str) -> None:
    """Preparing both models, once downloaded, in an empty cache folder. Needs Linux."""
    for model, name in download.PINS:
        download.download(model, name)
    code = "from core.models.store import *; [ModelStore().folder(m) for m in (SIGLIP, MINILM)]"
    env = os.environ | {"XDG_CACHE_HOME": scratch, "HF_HUB_CACHE": HF_HUB_CACHE}
    taken = seconds(lambda: subprocess.run([sys.executable, "-c", code], env=env, check=True))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 10**6
    print(f"Preparing the models: {taken:.0f} s, at most {peak:.0f} MB\n")


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        first_run(scratch)
        weights, graph = prepare.fetch(SIGLIP, prepare.WEIGHTS), Path(scratch, "exact.onnx")
        exact = Session(towers.build(towers.picture_tower, weights, graph, Precision.FLOAT32))
        sets = [RatedSet.open(data / name) for name in SETS]
        fast = mean_precisions(sets, search, QUERIES).mean()
        lenses = [indexed(data / "gallery"), *(rated.app for rated in sets)]
        cosines = [swap_in_exact(app, exact) for app in lenses]
        subjects = list(themes(RatedSet.open(data / "oasis")))
        cosines.append(text_cosines(weights, scratch, subjects))
    rows = [
        [name, len(each), f"{each.mean():.4f}", f"{each.min():.4f}", int((each < 0.99).sum())]
        for name, each in zip(("gallery", *SETS, "Texts: OASIS themes"), cosines, strict=True)
    ]
    print_table(["Cosine to float32", "Count", "Mean", "Lowest", "Under 0.99"], rows)
    slow = mean_precisions(sets, search, QUERIES).mean()
    print(f"mAP: {fast:.3f}; with float32 embeddings: {slow:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
