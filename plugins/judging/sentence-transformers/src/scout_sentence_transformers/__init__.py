"""Runs embedding models that have no ONNX file, with PyTorch."""

from scout_core import Component, hookimpl
from scout_embedding import RUNTIME


@hookimpl
def scout_components() -> list[Component]:
    summary = "Runs an embedding model that has no ONNX file."
    factory = f"{__name__}._model:TorchModel"
    return [Component(RUNTIME, "sentence-transformers", "1", factory, summary)]
