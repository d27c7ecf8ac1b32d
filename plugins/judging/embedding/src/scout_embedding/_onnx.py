"""Runs an ONNX model on one passage, and pools its tokens' vectors."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._files import ModelFiles

LANES = 8


def session_options() -> Any:
    # Its official builds report their use over the network, unless told this before loading.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Its errors are raised as well.
    return options


def open_session(model: Path | bytes, options: Any) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class OnnxModel:
    def __init__(self, files: ModelFiles) -> None:
        self._session = open_session(files.weights, session_options())
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._recipe = files.recipe

    def __call__(self, passage: list[int], prefix_tokens: int) -> NDArray[np.float32]:
        ids = np.array([passage], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": ids * 0,
            "position_ids": np.arange(len(passage), dtype=np.int64)[None],
        }
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        if output.ndim < 3:  # The file does its own pooling.
            return np.asarray(output.ravel(), np.float32)
        tokens = output[0, 0 if self._recipe.pools_prefix else prefix_tokens :]
        match self._recipe.pooling:
            case "cls":
                pooled = output[0, 0]
            case "lasttoken":
                pooled = tokens[-1]
            case "max":
                pooled = tokens.max(axis=0)
            case _:
                pooled = tokens.mean(axis=0, dtype=np.float32)
        return np.asarray(pooled, np.float32)
