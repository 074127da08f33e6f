"""Build the transformer as an int8 ONNX graph of ONNX Runtime's fused operators.

It takes the word vectors of one text, shaped (1, tokens, 384), and returns their states after each layer.
A graph of later layers takes the states before them in their place.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from classifier.encoder.model import DIMENSIONS, HEADS, LAYERS, MAX_TOKENS, NORM_EPSILON

FUSED = "com.microsoft"
# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits. 2 * 255 * 64 fits; 2 * 255 * 127 does not.
WEIGHT_LIMIT = 64


class _Graph:
    """Collects nodes and constants, and names their values."""

    def __init__(self, weights: Path) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def read(self, name: str) -> NDArray[np.float32]:
        with safe_open(self.weights, framework="numpy") as tensors:
            return np.asarray(tensors.get_tensor(name), dtype=np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def parameter(self, name: str) -> str:
        return self.constant(self.read(name))

    def apply(self, operator: str, *inputs: str, domain: str = FUSED, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name


def build(weights: Path, numbers: range = range(LAYERS)) -> ModelProto:
    graph = _Graph(weights)
    states = "words" if numbers.start else _embed(graph, "words")
    layers = []
    for layer in numbers:
        states = _attend(graph, states, f"encoder.layer.{layer}.attention")
        states = _feed_forward(graph, states, f"encoder.layer.{layer}")
        layers.append(states)
    shape: list[int | str] = [1, "tokens", DIMENSIONS]
    inputs = [helper.make_tensor_value_info("words", TensorProto.FLOAT, shape)]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in layers]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=8,  # onnx defaults to its newest, which ONNX Runtime may not know yet
    )


def quantise(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the matrix as integers, and a scale for each column."""
    scales = np.abs(matrix).max(axis=0) / WEIGHT_LIMIT
    return np.rint(matrix / scales).astype(np.int8), scales


def _embed(graph: _Graph, words: str) -> str:
    positions = graph.read("embeddings.position_embeddings.weight")[:MAX_TOKENS]
    segment = graph.read("embeddings.token_type_embeddings.weight")[0]
    length = graph.apply("Shape", words, domain="", start=1, end=2)
    zero, one = graph.constant(np.array([0])), graph.constant(np.array([1]))
    table = graph.constant((positions + segment)[np.newaxis])
    offsets = graph.apply("Slice", table, zero, length, one, domain="")
    return _add_and_normalise(graph, words, offsets, "embeddings")


def _attend(graph: _Graph, states: str, name: str) -> str:
    query, key, value = (_dense(graph, states, f"{name}.self.{part}") for part in ("query", "key", "value"))
    attended = graph.apply("MultiHeadAttention", query, key, value, num_heads=HEADS)
    output = _dense(graph, attended, f"{name}.output.dense")
    return _add_and_normalise(graph, output, states, f"{name}.output")


def _feed_forward(graph: _Graph, states: str, name: str) -> str:
    widened = graph.apply("Gelu", _dense(graph, states, f"{name}.intermediate.dense"))
    output = _dense(graph, widened, f"{name}.output.dense")
    return _add_and_normalise(graph, output, states, f"{name}.output")


def _dense(graph: _Graph, states: str, name: str) -> str:
    matrix, scales = quantise(graph.read(f"{name}.weight").T)
    bias = graph.parameter(f"{name}.bias")
    no_zero_point = ""
    return graph.apply(
        "DynamicQuantizeMatMul", states, graph.constant(matrix), graph.constant(scales), no_zero_point, bias
    )


def _add_and_normalise(graph: _Graph, states: str, skipped: str, name: str) -> str:
    gain, bias = graph.parameter(f"{name}.LayerNorm.weight"), graph.parameter(f"{name}.LayerNorm.bias")
    return graph.apply("SkipLayerNormalization", states, skipped, gain, bias, epsilon=NORM_EPSILON)
