"""Rewrites the default model's graph for one passage with no padding.

The arithmetic stays the same to the last bit, in fewer steps. For a short passage, a small step
costs about as much to start as to do.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
from onnx import NodeProto
from onnx.helper import get_node_attr_value, make_node
from onnx.numpy_helper import from_array

from ._onnx import open_session, session_options

_HEADS, _HEAD_SIZE = 12, 32
_ZERO_POINT_AT = {"MatMulIntegerToFloat": 5, "DynamicQuantizeMatMul": 3}
"""Which input of each is the weights' zero point. In this model, those are all zero."""


def optimised(weights: Path) -> onnx.ModelProto:
    """The graph as ONNX Runtime runs it."""
    with TemporaryDirectory() as folder:
        options = session_options()
        options.optimized_model_filepath = str(Path(folder, "model.onnx"))
        open_session(weights, options)
        return onnx.load(options.optimized_model_filepath)


def simplified(graph: onnx.GraphProto) -> list[NodeProto]:
    """The steps that lead to its output, in order. Their constants are added to the graph."""
    graph.initializer.append(from_array(np.array([-1, _HEADS, _HEAD_SIZE], np.int64), "by_head"))
    graph.initializer.append(from_array(np.array([1, -1, _HEADS * _HEAD_SIZE], np.int64), "whole"))
    makers = {name: node for node in graph.node for name in node.output}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if place := _ZERO_POINT_AT.get(node.op_type):
            node.input[place] = ""
        ends_attention = node.op_type == "Reshape" and makers[node.input[0]].op_type == "Transpose"
        nodes += _attention(node, makers) if ends_attention else [node]
    return _leading_to(graph.output[0].name, nodes)


def _attention(last: NodeProto, makers: Mapping[str, NodeProto]) -> list[NodeProto]:
    """The same with no mask, and with products that read each head where it lies."""

    def back(node: NodeProto, *places: int) -> NodeProto:
        for place in places:
            node = makers[node.input[place]]
        return node

    weighing = back(last, 0, 0)
    scoring = back(weighing, 0, 0, 0)  # Past the softmax and the mask.
    projections = back(scoring, 0, 0, 0), back(scoring, 1, 0, 0), back(weighing, 1, 0, 0)
    steps: list[NodeProto] = []

    def step(operator: str, *inputs: str, **attributes: Any) -> str:
        steps.append(make_node(operator, inputs, [f"{last.name}/{len(steps)}"], **attributes))
        return str(steps[-1].output[0])

    product = partial(step, "FusedMatMul", domain="com.microsoft", transBatchB=1)
    queries, keys, values = (step("Reshape", each.output[0], "by_head") for each in projections)
    scale = get_node_attr_value(scoring, "alpha")
    scores = product(queries, keys, alpha=scale, transBatchA=1, transB=1)
    by_token = step("Transpose", product(step("Softmax", scores, axis=2), values), perm=[1, 0, 2])
    return [*steps, make_node("Reshape", [by_token, "whole"], last.output)]


def _leading_to(output: str, nodes: Sequence[NodeProto]) -> list[NodeProto]:
    needed, kept = {output}, []
    for node in reversed(nodes):
        if not needed.isdisjoint(node.output):
            needed.update(node.input)
            kept.append(node)
    return kept[::-1]
