"""Keeping weights small in an ONNX file, under the names that they have in torch."""

from typing import Any

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from basketball_vision.frame import Array

_STORED, _SCALE = ".stored", ".scale"
_LEAST_PACKED = 1024
_LIMITS = {"int8": 63, "bytes": 127, "float16": 1}
"""`int8` has seven bits, because without VNNI an x86 CPU adds pairs of its products in sixteen."""


def pack(graph: Any, storage: str) -> None:
    """Store each large weight as `float16`, `bytes` or `int8`, times a scale for each output.

    Back ends undo this as they load, except for `int8` matrix products, which stay in integers.
    """
    for tensor in list(graph.initializer):
        weight, name = to_array(tensor), tensor.name
        if weight.ndim < 2 or weight.size < _LEAST_PACKED:
            continue
        product = _product_with(graph, name) if storage == "int8" else None
        kept = storage if product else storage.replace("int8", "float16")
        peaks = abs(weight).max(tuple(range(1, weight.ndim)), keepdims=True)
        scale = peaks.clip(1e-12) / _LIMITS[kept]
        scaled = weight / scale
        stored = scaled.astype(kept) if kept == "float16" else scaled.round().astype(np.int8)
        graph.initializer.remove(tensor)
        for part, suffix in ((stored, _STORED), (scale.ravel() if product else scale, _SCALE)):
            graph.initializer.append(from_array(part, name + suffix))
        if product:
            _multiply_in_integers(graph, name, *product)
        else:
            wide = f"{name}.wide"
            graph.node.insert(0, make_node("Mul", [wide, name + _SCALE], [name]))
            graph.node.insert(0, _as_float(name + _STORED, wide))


def unpack(graph: Any) -> dict[str, Array]:
    """Return the weights by name."""
    weights = {each.name: to_array(each).astype(np.float32) for each in graph.initializer}
    for name in [name.removesuffix(_STORED) for name in weights if name.endswith(_STORED)]:
        weights[name] = (weights[name + _STORED].T * weights[name + _SCALE].T).T
    # The exporter keeps one copy of weights that are equal.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    return weights


def _as_float(given: str, result: str) -> Any:
    return make_node("Cast", [given], [result], to=onnx.TensorProto.FLOAT)


def _product_with(graph: Any, name: str) -> tuple[Any, Any] | None:
    """Return the nodes that transpose a linear layer's weight and multiply by it, if there are."""
    for turn in (node for node in graph.node if node.op_type == "Transpose" and name in node.input):
        for node in graph.node:
            if node.op_type == "MatMul" and node.input[1] == turn.output[0]:
                return turn, node
    return None


def _multiply_in_integers(graph: Any, name: str, turn: Any, product: Any) -> None:
    """Replace a product by the pattern that ONNX Runtime fuses into one integer kernel."""
    turn.input[0] = name + _STORED
    rounded, step, zero, whole, wide, scale = (f"{name}.{part}" for part in range(6))
    nodes = (
        make_node("DynamicQuantizeLinear", [product.input[0]], [rounded, step, zero]),
        make_node("MatMulInteger", [rounded, turn.output[0], zero], [whole]),
        _as_float(whole, wide),
        make_node("Mul", [step, name + _SCALE], [scale]),
        make_node("Mul", [wide, scale], list(product.output)),
    )
    place = list(graph.node).index(product)
    del graph.node[place]
    for node in reversed(nodes):
        graph.node.insert(place, node)
