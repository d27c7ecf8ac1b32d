"""Runs the default model on several passages at once, and gives each the vector it has alone.

One short passage spends half its time waiting for the weights to come from memory. A batch shares
that wait, but the model quantises a batch as a whole, so a vector would depend on its neighbours.
Here each passage has a lane, which is its own copy of the graph. The lanes take each step in turn,
while that step's weights are in the processor's cache.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from onnx.helper import make_node, make_tensor_value_info

from ._graph import optimised, simplified
from ._onnx import LANES, open_session, session_options


class Lanes:
    def __init__(self, weights: Path) -> None:
        options = session_options()
        # Optimising the lanes would put their steps out of turn.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED  # As they are listed.
        options.enable_mem_pattern = False  # It keeps a plan for each set of lengths.
        self._session = open_session(_in_lanes(optimised(weights)).SerializeToString(), options)

    def __call__(self, passages: Sequence[list[int]]) -> list[NDArray[np.float32]]:
        """The mean of each passage's tokens' vectors. It takes exactly `LANES` passages."""
        inputs = {}
        for lane, passage in enumerate(passages):
            inputs[f"input_ids#{lane}"] = ids = np.array([passage], np.int64)
            inputs[f"token_type_ids#{lane}"] = np.zeros_like(ids)
        return [row for [row] in self._session.run(None, inputs)]


def _in_lanes(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = model.graph
    # Pooling is part of the graph, since numpy would wait for the GIL again after each passage.
    pooling = make_node("ReduceMean", [graph.output[0].name], ["mean"], axes=[1], keepdims=0)
    nodes = [*simplified(graph), pooling]
    shared = {"", *(each.name for each in graph.initializer)}
    for field in ("node", "input", "output", "value_info"):
        graph.ClearField(field)
    for node in nodes:
        for lane in range(LANES):
            graph.node.append(node)
            graph.node[-1].ClearField("name")
            for names in (graph.node[-1].input, graph.node[-1].output):
                names[:] = [name if name in shared else f"{name}#{lane}" for name in names]
    for lane in range(LANES):
        graph.input.extend(
            make_tensor_value_info(f"{name}#{lane}", onnx.TensorProto.INT64, [1, None])
            for name in ("input_ids", "token_type_ids")
        )
        graph.output.append(make_tensor_value_info(f"mean#{lane}", onnx.TensorProto.FLOAT, None))
    return model
