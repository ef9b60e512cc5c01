"""T5's encoder and decoder, written out as ONNX graphs. `training/layers.py` is the same in torch.

Matrices are 8-bit integers. Each token is scaled on its own, because T5 gives a few tokens huge
activations that would drown the rest; a result then does not depend on its neighbours either.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from .weights import Floats, MergedWeights

WEIGHT_RANGE = 63  # seven bits, so that AVX2's sums of two products cannot overflow
_ALIGNMENT = 1 << 16  # so that every system can map a tensor straight from the file


class _GraphWriter:
    """Collects nodes, and writes each large tensor to a file beside the graph as it comes."""

    def __init__(self, path: Path, weights: MergedWeights, quantise: bool) -> None:
        self.path, self.weights, self.quantise = path, weights, quantise
        self.heads, self.head_width = weights.config["num_heads"], weights.config["d_kv"]
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []
        self.inputs: list[str] = []
        self.outputs: list[str] = []

    def input(self, name: str) -> str:
        self.inputs.append(name)
        return name

    def output(self, value: str) -> None:
        self.outputs.append(value)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        result = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result

    def constant(self, array: NDArray[Any] | np.generic) -> str:
        name = f"tensor{len(self.tensors)}"
        if array.ndim < 2:
            self.tensors.append(numpy_helper.from_array(np.asarray(array), name))
            return name
        data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=data_type)
        with self.path.with_suffix(".data").open("ab") as file:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            place = {
                "location": Path(file.name).name,
                "offset": file.tell(),
                "length": array.nbytes,
            }
            file.write(array.tobytes())
        tensor.data_location = TensorProto.EXTERNAL
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.tensors.append(tensor)
        return name

    def save(self) -> None:
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (self.inputs, self.outputs)
        )
        graph = helper.make_graph(self.nodes, self.path.stem, inputs, outputs, self.tensors)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=10), self.path)

    def linear(self, states: str, layer: str, names: Sequence[str]) -> list[str]:
        """`states` (tokens, in) times each of a layer's matrices, all in one product."""
        matrix = np.concatenate([self.weights.tensor(f"{layer}.{name}.weight") for name in names])
        if self.quantise:
            product = self._quantised_product(states, matrix)
        else:
            product = self.node("MatMul", states, self.constant(matrix.T))
        if len(names) == 1:
            return [product]
        results = [f"{product}.{name}" for name in names]
        split = helper.make_node("Split", [product], results, axis=1, num_outputs=len(names))
        self.nodes.append(split)
        return results

    def _quantised_product(self, states: str, matrix: Floats) -> str:
        integers, scales = _quantised(matrix)
        largest = self.node("ReduceMax", self.node("Abs", states), self.constant(np.array([1])))
        largest = self.node("Max", largest, self.constant(np.float32(1e-20)))  # (tokens, 1)
        step, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        rounded = self.node("QuantizeLinear", self.node("Div", states, largest), step, zero)
        factors = (rounded, self.constant(integers.T), step, self.constant(scales), zero)
        product = self.node("MatMulIntegerToFloat", *factors, domain="com.microsoft")
        return self.node("Mul", product, largest)

    def normalised(self, states: str, name: str) -> str:
        scale = self.constant(self.weights.tensor(f"{name}.weight"))
        return self.node("SimplifiedLayerNormalization", states, scale, axis=-1, epsilon=1e-6)

    def by_head(self, states: str) -> str:
        """From (tokens, inner) to (heads, tokens, head width)."""
        shape = self.constant(np.array([-1, self.heads, self.head_width]))
        return self.node("Transpose", self.node("Reshape", states, shape), perm=[1, 0, 2])

    def attend(
        self, layer: str, queries: str, keys: str, values: str, bias: str | None
    ) -> tuple[str, str]:
        """What the queries read, and the attention weights (heads, queries, keys)."""
        scores = self.node("FusedMatMul", queries, keys, transB=1, domain="com.microsoft")
        weights = self.node("Softmax", self.node("Add", scores, bias) if bias else scores)
        read = self.node("Transpose", self.node("MatMul", weights, values), perm=[1, 0, 2])
        return self.linear(self.node("Flatten", read), layer, ["o"])[0], weights

    def feed_forward(self, states: str, sublayer: str) -> str:
        layer, normed = (
            f"{sublayer}.DenseReluDense",
            self.normalised(states, f"{sublayer}.layer_norm"),
        )
        gate, signal = self.linear(normed, layer, ["wi_0", "wi_1"])
        hidden = self.node("Mul", self.node("FastGelu", gate, domain="com.microsoft"), signal)
        return self.node("Add", states, self.linear(hidden, layer, ["wo"])[0])


def _quantised(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A matrix as integers, and each row's scale. It works in place, so `matrix` is spoilt."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = np.maximum(largest, 1e-12) / WEIGHT_RANGE
    matrix /= scales[:, None]
    return np.rint(matrix, out=matrix).astype(np.int8), scales


def write_encoder(path: Path, weights: MergedWeights, *, quantise: bool) -> None:
    """In: a story's embeddings and its position bias. Out: each decoder layer's keys and values."""
    graph = _GraphWriter(path, weights, quantise)
    states, bias = graph.input("states"), graph.input("bias")
    for depth in range(weights.config["num_layers"]):
        block = f"encoder.block.{depth}.layer"
        layer, normed = (
            f"{block}.0.SelfAttention",
            graph.normalised(states, f"{block}.0.layer_norm"),
        )
        queries, keys, values = map(graph.by_head, graph.linear(normed, layer, ["q", "k", "v"]))
        read, _ = graph.attend(layer, queries, keys, values, bias)
        states = graph.feed_forward(graph.node("Add", states, read), f"{block}.1")
    states = graph.normalised(states, "encoder.final_layer_norm")
    for depth in range(weights.config["num_decoder_layers"]):
        layer = f"decoder.block.{depth}.layer.1.EncDecAttention"
        for projected in graph.linear(states, layer, ["k", "v"]):
            graph.output(graph.by_head(projected))
    graph.save()


def write_decoder(path: Path, weights: MergedWeights, *, quantise: bool) -> None:
    """In: the embeddings of some new symbols, their bias, and the keys and values of the story and
    of the earlier symbols. Out: the keys and values with the new symbols', the attention on the
    story, and the final states."""
    graph = _GraphWriter(path, weights, quantise)
    states, bias = graph.input("states"), graph.input("bias")
    story_attention = []
    for depth in range(weights.config["num_decoder_layers"]):
        block = f"decoder.block.{depth}.layer"
        layer, normed = (
            f"{block}.0.SelfAttention",
            graph.normalised(states, f"{block}.0.layer_norm"),
        )
        queries, keys, values = map(graph.by_head, graph.linear(normed, layer, ["q", "k", "v"]))
        keys = graph.node("Concat", graph.input(f"past{2 * depth}"), keys, axis=1)
        values = graph.node("Concat", graph.input(f"past{2 * depth + 1}"), values, axis=1)
        graph.output(keys)
        graph.output(values)
        states = graph.node("Add", states, graph.attend(layer, queries, keys, values, bias)[0])

        layer, normed = (
            f"{block}.1.EncDecAttention",
            graph.normalised(states, f"{block}.1.layer_norm"),
        )
        queries = graph.by_head(graph.linear(normed, layer, ["q"])[0])
        keys, values = graph.input(f"story{2 * depth}"), graph.input(f"story{2 * depth + 1}")
        read, attention = graph.attend(layer, queries, keys, values, None)
        story_attention.append(attention)
        states = graph.feed_forward(graph.node("Add", states, read), f"{block}.2")
    graph.output(graph.node("Mean", *story_attention[len(story_attention) // 2 :]))
    graph.output(graph.normalised(states, "decoder.final_layer_norm"))
    graph.save()
