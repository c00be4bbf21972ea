"""Writes network components as ONNX graphs with 8-bit weights, and reads the weights back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from emendo.runtime.onnx_session import FloatArray

_MICROSOFT_DOMAIN = "com.microsoft"
# An x86 without VNNI adds pairs of products in 16 bits, so 2 x 255 x 64 is the maximum sum.
_MAX_WEIGHT_INTEGER = 64
_MICROSOFT_OPERATORS = (
    "DynamicQuantizeMatMul",
    "MultiHeadAttention",
    "Gelu",
    "FastGelu",
    "MatMulNBits",
)
_BLOCK_SIZE = 64


def _quantize_rows(
    matrix: FloatArray, *, max_integer: int = 127
) -> tuple[NDArray[np.int8], FloatArray]:
    scales = np.maximum(np.abs(matrix).max(1), 1e-8) / max_integer
    return np.round(matrix / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def save_embeddings(
    output_directory: Path, words: FloatArray, bias: FloatArray, *, max_integer: int = 127
) -> None:
    """Save the embeddings as `Embeddings` reads them. A lower `max_integer` compresses better."""
    integers, scales = _quantize_rows(words, max_integer=max_integer)
    np.save(output_directory / "words.npy", integers)
    np.save(output_directory / "word-scales.npy", np.stack([scales, bias]))


class GraphBuilder:
    """Builds an ONNX graph from named weights.

    `peaks` contains the maximum activation in each input channel of each dense layer. If it is
    None, `add_dense` keeps the weights as floats.
    """

    def __init__(
        self, weights: Mapping[str, FloatArray], peaks: Mapping[str, FloatArray] | None = None
    ) -> None:
        self._weights = weights
        self._peaks = peaks
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, onnx.TensorProto] = {}

    def add_constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self._constants)}"
        self._constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def add_weight(self, name: str) -> str:
        return self.add_constant(self._weights[name], name)

    def add_op(self, op_type: str, *inputs: str, **attributes: Any) -> str:
        return self.add_op_with_outputs(1, op_type, *inputs, **attributes)[0]

    def add_op_with_outputs(
        self, output_count: int, op_type: str, *inputs: str, **attributes: Any
    ) -> list[str]:
        outputs = [f"{op_type}{len(self._nodes)}.{index}" for index in range(output_count)]
        domain = _MICROSOFT_DOMAIN if op_type in _MICROSOFT_OPERATORS else ""
        self._nodes.append(helper.make_node(op_type, inputs, outputs, domain=domain, **attributes))
        return outputs

    def slice_rows(self, x: str, start: int, end: int | str) -> str:
        ends = end if isinstance(end, str) else self.add_constant([end])
        return self.add_op("Slice", x, self.add_constant([start]), ends)

    def add_attention(self, qkv: str, heads: int, *, bias: str = "") -> str:
        parts = self.add_op_with_outputs(3, "Split", qkv, axis=-1, num_outputs=3)
        extras = ("", "", bias) if bias else ()
        return self.add_op("MultiHeadAttention", *parts, *extras, num_heads=heads)

    def add_dense(self, x: str, name: str) -> str:
        """Add a dense layer, and return the name of its output.

        A few outlier channels of BERT activations would use the whole 8-bit range, so half of each
        channel's magnitude, on a log scale, is moved into the weights (SmoothQuant).
        """
        weight = self._weights[f"{name}.weight"]
        if len(weight) == 1 or self._peaks is None:
            product = self.add_op("MatMul", x, self.add_constant(weight.T, f"{name}.column"))
            return self.add_op("Add", product, self.add_weight(f"{name}.bias"))
        if name in self._peaks:
            peaks = np.maximum(self._peaks[name], np.median(self._peaks[name]) + 1e-6)
            shrink = np.sqrt(peaks.min() / peaks).astype(np.float32)
            x = self.add_op("Mul", x, self.add_constant(shrink, f"{name}.shrink"))
            weight = weight / shrink
        integers, scales = _quantize_rows(weight, max_integer=_MAX_WEIGHT_INTEGER)
        return self.add_op(
            "DynamicQuantizeMatMul",
            x,
            self.add_constant(integers.T, f"{name}.integers"),
            self.add_constant(scales, f"{name}.scales"),
            self.add_constant(np.zeros(len(scales), np.int8)),
            self.add_weight(f"{name}.bias"),
        )

    def add_blockwise_dense(self, x: str, name: str) -> str:
        """Add a block-quantized dense layer, and return the name of its output.

        It is slower than `add_dense`, but needs no calibration data and keeps rows independent.
        """
        outputs, inputs = (weight := self._weights[f"{name}.weight"]).shape
        padded = np.pad(weight, ((0, 0), (0, -inputs % _BLOCK_SIZE)))
        integers, scales = _quantize_rows(padded.reshape(-1, _BLOCK_SIZE))
        unsigned = (
            (integers.astype(np.int16) + 128).astype(np.uint8).reshape(outputs, -1, _BLOCK_SIZE)
        )
        settings = {
            "K": inputs,
            "N": outputs,
            "bits": 8,
            "block_size": _BLOCK_SIZE,
            "accuracy_level": 4,
        }
        product = self.add_op(
            "MatMulNBits", x, self.add_constant(unsigned), self.add_constant(scales), **settings
        )
        return self.add_op("Add", product, self.add_weight(f"{name}.bias"))

    def add_norm(self, x: str, name: str, epsilon: float, *, residual: str = "") -> str:
        parameters = self.add_weight(f"{name}.weight"), self.add_weight(f"{name}.bias")
        if residual:
            x = self.add_op("Add", x, residual)
        return self.add_op("LayerNormalization", x, *parameters, epsilon=epsilon)

    def save_graph(
        self, path: Path, inputs: Mapping[str, Sequence[int | str]], outputs: Sequence[str]
    ) -> None:
        """Save the graph. One-dimensional inputs have type int64, and all others float32."""
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [
                helper.make_tensor_value_info(
                    name, TensorProto.INT64 if len(shape) == 1 else TensorProto.FLOAT, shape
                )
                for name, shape in inputs.items()
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            list(self._constants.values()),
        )
        operators = [helper.make_opsetid("", 18), helper.make_opsetid(_MICROSOFT_DOMAIN, 1)]
        onnx.save(helper.make_model(graph, opset_imports=operators, ir_version=8), path)


def read_weights(path: Path) -> dict[str, FloatArray]:
    """Return the dequantized weights of the graph at `path`."""
    model = onnx.load(path, load_external_data=False)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights = {}
    for key, value in stored.items():
        name, _, suffix = key.rpartition(".")
        if suffix == "integers":
            scaled = value.T * stored[f"{name}.scales"][:, None]
            weights[f"{name}.weight"] = scaled * stored.get(f"{name}.shrink", np.float32(1))
        elif suffix == "column":
            weights[f"{name}.weight"] = value.T
        elif suffix in ("weight", "bias"):
            weights[key] = value
    return weights


def replace_weights(path: Path, weights: Mapping[str, FloatArray]) -> None:
    """Overwrite some weights of the graph at `path`, in the form that `add_dense` gave them."""
    model = onnx.load(path, load_external_data=False)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for key, value in weights.items():
        name = key.removesuffix(".weight")
        if key in tensors:
            updates: dict[str, NDArray[Any]] = {key: value}
        elif f"{name}.column" in tensors:
            updates = {f"{name}.column": value.T}
        else:
            shrink = tensors.get(f"{name}.shrink")
            scaled = value / numpy_helper.to_array(shrink) if shrink else value
            integers, scales = _quantize_rows(scaled, max_integer=_MAX_WEIGHT_INTEGER)
            updates = {f"{name}.integers": integers.T, f"{name}.scales": scales}
        for tensor_name, array in updates.items():
            tensors[tensor_name].CopyFrom(numpy_helper.from_array(array, tensor_name))
    onnx.save(model, path)
