"""Brings a model of the last format up to date, so that an upgrade downloads nothing."""

import math
import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx.external_data_helper import ExternalDataInfo

from core.models import towers
from core.models.graph import ROTATION_SIZE, Precision, rotation_matrix
from core.models.session import MIN_COSINE, Session
from core.models.store import SIGLIP
from core.models.tokens import write_pieces, write_vectors
from lexicon.errors import MoodlensError
from lexicon.mood import Floats

FORMAT = 2
"""The format that can be converted."""


def convert(model: str, old: Path, folder: Path) -> bool:
    """Fills `folder` from `old`, which it only reads. Returns False if that is damaged."""
    try:
        _convert_token_table(old / "tokens.npy", folder)
        write_pieces(model, old / "tokenizer.model", folder)
        for name in ("text", "picture") if model == SIGLIP else ("text",):
            graph = folder / f"{name}.onnx"
            for ending in (".onnx", ".weights", ".trial.npz"):
                shutil.copyfile(old / f"{name}{ending}", graph.with_suffix(ending))
            if (model, name) == (SIGLIP, "text") and Session(graph).precision == Precision.INT8:
                towers.build(towers.text_tower, _text_weights(old), graph, Precision.INT8)
            if not Session(graph).agreement() >= MIN_COSINE:
                return False
    except (MoodlensError, FileNotFoundError, EOFError, ValueError):
        return False
    return True


def _convert_token_table(table: Path, folder: Path) -> None:
    # Mapped for each block, so that the file does not pile up in memory.
    def mapped() -> Floats:
        rows: Floats = np.load(table, mmap_mode="r")
        return rows

    write_vectors(lambda span: mapped()[span], mapped().shape, folder)


def _text_weights(folder: Path) -> towers.Weights:
    """Reads SigLIP's text weights back out of its graph, in which every layer was rotated."""
    graph = onnx.load(folder / "text.onnx", load_external_data=False).graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    nodes, layers = graph.node, [f"encoder.layers.{layer}" for layer in range(towers.LAYERS)]
    parts = ("self_attn.qkv", "self_attn.out_proj", "mlp.fc1", "mlp.fc2")
    names = {
        "LayerNormalization": [f"{layer}.layer_norm{n}" for layer in layers for n in (1, 2)],
        "DynamicQuantizeMatMul": [f"{layer}.{part}" for layer in layers for part in parts],
    }
    places: dict[str, int] = {}
    for (kind, inner), last in zip(names.items(), ("final_layer_norm", "head"), strict=True):
        found = (at for at, node in enumerate(nodes) if node.op_type == kind)
        places.update(zip([*inner, last], found, strict=True))

    def constant(at: int, index: int) -> Floats:
        tensor = constants[nodes[at].input[index]]
        kind, count = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type), math.prod(tensor.dims)
        offset = ExternalDataInfo(tensor).offset or 0
        return np.fromfile(folder / "text.weights", kind, count, offset=offset).reshape(tensor.dims)

    def read(name: str) -> Floats:
        layer, _, kind = name.removeprefix("text_model.").rpartition(".")
        if layer == "embeddings.position_embedding":
            return constant(0, 1)
        if layer not in places:  # Queries, keys and values are projected as one.
            attention, _, part = layer.rpartition(".")
            return np.split(read(f"{attention}.qkv.{kind}"), 3)["qkv".index(part[0])]
        at = places[layer]
        if nodes[at].op_type == "LayerNormalization":
            return constant(at, 1 if kind == "weight" else 2)
        if kind == "bias":  # A layer that is scaled by token adds it two steps later.
            return constant(at, 4) if nodes[at].input[4:] else constant(at + 2, 1)
        rotated = (constant(at, 1) * constant(at, 2)).T
        return (rotated.reshape(-1, ROTATION_SIZE) @ rotation_matrix().T).reshape(rotated.shape)

    return read
