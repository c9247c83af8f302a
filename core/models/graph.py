"""Writes ONNX graphs whose linear layers run in int8."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from lexicon.mood import Floats

Value = str | NDArray[Any] | np.generic
"""The name of a tensor in the graph, or a constant."""

RUNTIME = "com.microsoft"
ROTATION_SIZE = 64
# onnxruntime infers shapes from small constants, and only if they are in the graph itself.
INLINE_BYTES = 1024
PAGE_BYTES = 4096


class Precision(StrEnum):
    """The number type of a graph's linear layers."""

    INT8 = auto()
    FLOAT32 = auto()


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Rounds each row to int8 levels that cannot saturate, and returns them with the rows' scales.

    Without VNNI, x86 adds the products of channels 2k and 2k + 1 in 16 bits. Activations reach
    255, so that is exact if the two levels add up to at most 128 either way. Bounding those sums
    keeps half a bit more than 7-bit weights would.
    """
    pair_sums = weight[:, 0::2] + weight[:, 1::2]
    # 127, as rounding both levels can add 1 to their sum.
    scales = np.maximum(np.abs(weight).max(axis=1), np.abs(pair_sums).max(axis=1)) / 127
    return np.rint(weight / scales[:, np.newaxis]).astype(np.int8), scales


def rotation_matrix() -> Floats:
    signs = np.random.RandomState(0).choice([-1, 1], (ROTATION_SIZE, 1))
    rows = np.arange(ROTATION_SIZE)
    hadamard = (-1.0) ** np.bitwise_count(rows[:, np.newaxis] & rows)
    return np.asarray(signs * hadamard / ROTATION_SIZE**0.5, dtype=np.float32)


def integers(*values: int) -> NDArray[np.int64]:
    return np.array(values, dtype=np.int64)


class Graph:
    """Builds an ONNX graph.

    Constants stream to `weights` as they are added, so a whole model is never in memory.
    """

    def __init__(self, weights: BinaryIO, precision: Precision) -> None:
        self.precision = precision
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Value, **attributes: Any) -> list[str]:
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        names = [self._name(value) for value in inputs]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def linear(
        self, x: str, weight: Floats, bias: Floats, *, rotate: bool = True, per_token: bool = True
    ) -> str:
        """x @ weight.T + bias, for x of shape (1, tokens, channels).

        A few huge channels would use up the int8 range: `rotate` turns both x and the weights,
        which leaves their product alone and spreads those channels out. A few huge tokens do the
        same harm: `per_token` gives each its own scale. Both cost a little time.
        """
        if self.precision is Precision.FLOAT32:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        if rotate:
            rotation = rotation_matrix()
            blocks = self.op("MatMul", self.op("Reshape", x, integers(-1, ROTATION_SIZE)), rotation)
            x = self.op("Reshape", blocks, integers(1, -1, weight.shape[1]))
            weight = (weight.reshape(-1, ROTATION_SIZE) @ rotation).reshape(weight.shape)
        levels, scales = quantise(weight)
        quantised = levels.T, scales, np.int8(0)
        if not per_token:
            return self.op("DynamicQuantizeMatMul", x, *quantised, bias, domain=RUNTIME)
        # Rotated values are symmetric and GELU's have a floor, so the maximum measures the range.
        peak = self.op("Max", self.op("ReduceMax", x, integers(-1)), np.float32(0.5))
        product = self.op(
            "DynamicQuantizeMatMul", self.op("Div", x, peak), *quantised, domain=RUNTIME
        )
        return self.op("Add", self.op("Mul", product, peak), bias)

    def save(self, path: Path, input_shape: list[int | str], output: str) -> None:
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, input_shape)],
            [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        helper.set_model_props(model, {"precision": self.precision.value})
        onnx.save(model, path)

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        tensor = numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}")
        if value.nbytes > INLINE_BYTES:
            offset = self._weights.seek(-self._weights.tell() % PAGE_BYTES, 1)
            length = self._weights.write(tensor.raw_data)
            location = Path(self._weights.name).name
            onnx.external_data_helper.set_external_data(tensor, location, offset, length)
            tensor.ClearField("raw_data")
            # Protobuf keeps a cleared field's memory until the message itself goes.
            tensor = onnx.TensorProto.FromString(tensor.SerializeToString())
        self._constants.append(tensor)
        return tensor.name
