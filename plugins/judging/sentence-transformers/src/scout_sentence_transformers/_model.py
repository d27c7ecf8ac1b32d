"""A model's own modules, such as its pooling and dense layers, run on Scout's passages."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from transformers.utils.logging import disable_progress_bar

from scout_core import Workspace


class TorchModel:
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        disable_progress_bar()
        # Scout runs a passage on each of its own threads.
        torch.set_num_threads(1)
        self._model = SentenceTransformer(
            str(folder), device="cpu", local_files_only=True, trust_remote_code=False
        ).eval()

    def __call__(self, passage: list[int], prefix_tokens: int) -> NDArray[np.float32]:
        ids = torch.tensor([passage])
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        with torch.inference_mode():
            output = self._model(features | {"prompt_length": prefix_tokens})
        return np.asarray(output["sentence_embedding"][0].float(), np.float32)
