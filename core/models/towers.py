"""The layers of SigLIP 2's two towers and of MiniLM, laid out from their weights."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import safe_open

from core.models.encoders import TEXT_TOKENS, WIDTH
from core.models.graph import RUNTIME, Graph, Precision, integers
from lexicon.mood import Floats

Weights = Callable[[str], Floats]
"""Gives a model's tensors by their published names."""
Layout = Callable[[Graph, Weights, Path], None]
"""Lays out one tower from the weights, and saves it."""

LAYERS = 12
HEADS = 12
PATCHES = 196
MEANING_WIDTH = 384
# In SigLIP's towers, rounding errors made before this layer grow the most.
CAREFUL_LAYERS = 2
# The squared error that merging a picture's most redundant tokens may add, in these layers.
MERGE_BUDGETS = {5: 80, 7: 180, 9: 800}
# The same between the directions of a text's tokens, a quarter of which come to point one way.
# These are about the largest that left the cosine to float32 as it was.
TEXT_MERGE_BUDGETS = {1: 0.04, 3: 0.03, 7: 0.08}


class Tower:
    """A graph under construction, with the weights that it is made from."""

    def __init__(self, graph: Graph, weights: Weights, prefix: str, epsilon: float) -> None:
        self.graph = graph
        self.op = graph.op
        self._weights = weights
        self._prefix = prefix
        self._epsilon = epsilon

    def tensor(self, name: str) -> Floats:
        return self._weights(self._prefix + name)

    def linear(self, x: str, *names: str, rotate: bool = True, per_token: bool = True) -> str:
        weight, bias = (
            np.concatenate([self.tensor(f"{name}.{part}") for name in names])
            for part in ("weight", "bias")
        )
        return self.graph.linear(x, weight, bias, rotate=rotate, per_token=per_token)

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, shift, epsilon=self._epsilon)

    def attend(
        self, x: str, names: list[str], output: str, sizes: str = "", careful: bool = True
    ) -> str:
        """Self-attention, in which a merged token counts as often as `sizes` says."""
        parts = self.graph.ops(
            "Split", 3, self.linear(x, *names, per_token=careful), axis=-1, num_outputs=3
        )
        bias = []
        if sizes:
            row = self.op("Reshape", self.op("Log", sizes), integers(1, 1, 1, -1))
            bias = ["", "", self.op("Expand", row, self.op("Shape", sizes))]
        mixed = self.op("MultiHeadAttention", *parts, *bias, num_heads=HEADS, domain=RUNTIME)
        return self.linear(mixed, output, rotate=careful, per_token=False)

    def feed_forward(
        self, x: str, first: str, second: str, gelu: str = "FastGelu", careful: bool = True
    ) -> str:
        hidden = self.op(gelu, self.linear(x, first, per_token=careful), domain=RUNTIME)
        return self.linear(hidden, second, rotate=careful)


def _siglip_layers(
    tower: Tower, x: str, merge_budgets: Mapping[int, float], *, is_text: bool = False
) -> tuple[str, str]:
    """Returns the tokens and their sizes; of a text, only the last token, which stands for it."""
    sizes = ""
    for layer in range(LAYERS):
        name, careful = f"encoder.layers.{layer}", layer < CAREFUL_LAYERS
        projections = [f"{name}.self_attn.{part}_proj" for part in "qkv"]
        normed = tower.norm(x, f"{name}.layer_norm1")
        attended = tower.attend(normed, projections, f"{name}.self_attn.out_proj", sizes, careful)
        x = tower.op("Add", x, attended)
        if layer in merge_budgets and tower.graph.precision is Precision.INT8:
            unit_length = np.full(WIDTH, WIDTH**-0.5, dtype=np.float32)
            points = tower.op("LayerNormalization", x, unit_length) if is_text else x
            ones = np.ones((1, TEXT_TOKENS if is_text else PATCHES, 1), dtype=np.float32)
            sizes = sizes or tower.op("Identity", ones)
            x, sizes = _merge_tokens(tower.graph, x, points, sizes, merge_budgets[layer])
        if is_text and layer == LAYERS - 1:
            x = tower.op("Gather", x, integers(-1), axis=1)
        normed = tower.norm(x, f"{name}.layer_norm2")
        fed = tower.feed_forward(normed, f"{name}.mlp.fc1", f"{name}.mlp.fc2", careful=careful)
        x = tower.op("Add", x, fed)
    return x, sizes


def _merge_tokens(graph: Graph, x: str, points: str, sizes: str, budget: float) -> tuple[str, str]:
    """Averages the tokens that cost least to merge, by Ward's measure, into their nearest.

    Distances are those between the tokens' `points`. The last token stays, and stays last.
    """
    op = graph.op

    def transposed(matrix: str) -> str:
        return op("Transpose", matrix, perm=[0, 2, 1])

    def pair_sums(column: str) -> str:
        return op("Add", column, transposed(column))

    products = op("FusedMatMul", points, points, transB=1, alpha=2.0, domain=RUNTIME)
    distances = op("Sub", pair_sums(op("ReduceSumSquare", points, integers(-1))), products)
    costs = op("Div", distances, pair_sums(op("Reciprocal", sizes)))
    # A token looks only at later ones, so that one of two twins always stays.
    barred = op("Trilu", op("Expand", np.float32(1e30), op("Shape", costs)), upper=0)
    cheapest = op("ReduceMin", op("Add", costs, barred), integers(0, 2), keepdims=0)
    ascending, order = graph.ops("TopK", 2, cheapest, op("Shape", cheapest), largest=0)
    kept = op(
        "Compress", order, op("Greater", op("CumSum", ascending, np.int64(0)), np.float32(budget))
    )
    to_kept = op("Gather", distances, kept, axis=1)
    members = op("Hardmax", op("Neg", transposed(to_kept)))
    shares = transposed(op("Mul", members, sizes))
    # Of two identical tokens that both stay, one is left with no members.
    sizes = op("Max", op("ReduceSum", shares, integers(-1)), np.float32(1e-9))
    return op("MatMul", op("Div", shares, sizes), x), sizes


def _pool(tower: Tower, x: str, sizes: str) -> str:
    """Attention pooling. Its query is fixed, so keys and values need no pass over every token."""
    op = tower.op
    queries, keys, values = np.split(tower.tensor("head.attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(tower.tensor("head.attention.in_proj_bias"), 3)
    query = (queries @ tower.tensor("head.probe").ravel() + query_bias).reshape(HEADS, 1, -1)
    probes = (query @ keys.reshape(HEADS, -1, WIDTH))[:, 0] / np.float32(query.shape[-1] ** 0.5)
    scores = op("MatMul", x, probes.T)
    if sizes:
        scores = op("Add", scores, op("Log", sizes))
    weights = op("Softmax", op("Transpose", scores, perm=[2, 0, 1]))
    by_head = values.reshape(HEADS, -1, WIDTH).transpose(0, 2, 1)
    x = op("Reshape", op("MatMul", op("MatMul", weights, x), by_head), integers(1, 1, WIDTH))
    x = tower.linear(op("Add", x, value_bias), "head.attention.out_proj")
    normed = tower.norm(x, "head.layernorm")
    return op("Add", x, tower.feed_forward(normed, "head.mlp.fc1", "head.mlp.fc2"))


def picture_tower(graph: Graph, weights: Weights, path: Path, patches: int = PATCHES) -> None:
    tower = Tower(graph, weights, "vision_model.", 1e-6)
    projection = tower.tensor("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0)
    offsets = tower.tensor("embeddings.position_embedding.weight")[:patches]
    offsets += tower.tensor("embeddings.patch_embedding.bias")
    x = graph.op("Add", graph.op("MatMul", "input", projection.reshape(-1, WIDTH)), offsets)
    x, sizes = _siglip_layers(tower, x, MERGE_BUDGETS)
    graph.save(path, [1, patches, WIDTH], _pool(tower, tower.norm(x, "post_layernorm"), sizes))


def text_tower(graph: Graph, weights: Weights, path: Path) -> None:
    tower = Tower(graph, weights, "text_model.", 1e-6)
    x = graph.op("Add", "input", tower.tensor("embeddings.position_embedding.weight"))
    last, _ = _siglip_layers(tower, x, TEXT_MERGE_BUDGETS, is_text=True)
    last = tower.norm(last, "final_layer_norm")
    graph.save(path, [1, TEXT_TOKENS, WIDTH], tower.linear(last, "head"))


def meaning_tower(graph: Graph, weights: Weights, path: Path) -> None:
    tower = Tower(graph, weights, "", 1e-12)
    offsets = tower.tensor("embeddings.position_embeddings.weight")[:TEXT_TOKENS]
    offsets += tower.tensor("embeddings.token_type_embeddings.weight")[0]
    length = graph.op("Shape", "input", start=1, end=2)
    x = graph.op("Add", "input", graph.op("Slice", offsets, integers(0), length))
    x = tower.norm(x, "embeddings.LayerNorm")
    for layer in range(LAYERS):
        name = f"encoder.layer.{layer}"
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        attended = tower.attend(x, projections, f"{name}.attention.output.dense")
        x = tower.norm(graph.op("Add", x, attended), f"{name}.attention.output.LayerNorm")
        fed = tower.feed_forward(x, f"{name}.intermediate.dense", f"{name}.output.dense", "Gelu")
        x = tower.norm(graph.op("Add", x, fed), f"{name}.output.LayerNorm")
    graph.save(path, [1, "tokens", MEANING_WIDTH], graph.op("ReduceMean", x, integers(1)))


def _published(weights: Path, name: str) -> Floats:
    # Opened for each tensor, so that the mapped file does not pile up in memory.
    with safe_open(weights, "np") as file:
        tensor: Floats = file.get_tensor(name)
    return tensor


def build(tower: Layout, weights: Path | Weights, path: Path, precision: Precision) -> Path:
    source = partial(_published, weights) if isinstance(weights, Path) else weights
    with path.with_suffix(".weights").open("wb") as file:
        tower(Graph(file, precision), source, path)
    return path
