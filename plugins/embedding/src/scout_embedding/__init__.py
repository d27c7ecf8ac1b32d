"""A local embedding model, and the default judge. Public: the two kinds, and `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, Profile, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from scout_core import Check, Erasure, Workspace

    from ._embedder import Embedder
    from ._judge import Learner

__all__ = ["EMBEDDER", "LEARNER"]

EMBEDDER: Kind[Embedder] = Kind("model", "embedding")
"""The one named `embedding` is the workspace's model. Getting it loads nothing."""

LEARNER: Kind[Learner] = Kind("learner")
"""Each one that is installed may revise the judge's judgments."""

_PROFILE = Profile(
    property="relevance",
    target="input",
    technique="classifier",
    evaluation_basis="reference_label:dossier_and_grades",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.JUDGE,
            "embedding",
            "1",
            f"{__name__}._judge:EmbeddingJudge",
            "Weighs a post's meaning and keywords against the dossier, on this machine.",
            _PROFILE,
        ),
        Component(
            EMBEDDER,
            "embedding",
            "1",
            f"{__name__}._embedder:KeptEmbedder",
            "all-MiniLM-L6-v2 in ONNX, or the model in `embedding.model`.",
        ),
        Component(SCHEMA, "embedding", "1", f"{__name__}._tables:schema", "Posts' vectors."),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"embedding": f"{__name__}._settings:Settings"}


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._tables import erase

    erase(workspace, erasure.post_keys)


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    from ._checks import checks

    return checks(workspace)
