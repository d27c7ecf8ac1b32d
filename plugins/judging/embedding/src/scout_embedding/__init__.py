"""A local embedding model, and the default judge. Public: the kinds, and `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, Kind, Profile, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from pathlib import Path

    from scout_core import Check, Erasure, Evaluation, Scan, Section, Workspace
    from scout_web import Page, Panel

    from ._embedder import Embedder
    from ._encoder import PassageModel
    from ._judge import Learner

__all__ = ["EMBEDDER", "LEARNER", "RUNTIME"]

EMBEDDER: Kind[Embedder] = Kind("model", "embedding")
"""The one named `embedding` is the workspace's model. Getting it loads nothing."""

LEARNER: Kind[Learner] = Kind("learner")
"""Each one that is installed may revise the judge's judgments."""

RUNTIME: Kind[PassageModel] = Kind("runtime")
"""The one named `sentence-transformers` runs what ONNX cannot. Its factory takes the folder."""

_PROFILE = Profile(
    property="relevance",
    target="input",
    technique="classifier",
    evaluation_basis="reference_label:dossier_and_grades",
    epistemic_status="proxy",
    version="2",
    authority="advisory",
)


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            kinds.JUDGE,
            "embedding",
            "2",
            f"{__name__}._judge:EmbeddingJudge",
            "Weighs a post's meaning and keywords against the dossier, on this machine.",
            _PROFILE,
            learnt_pins=("grades_sha256", "senses_sha256"),
        ),
        Component(
            EMBEDDER,
            "embedding",
            "1",
            f"{__name__}._embedder:KeptEmbedder",
            "all-MiniLM-L6-v2 in ONNX, or the model in `embedding.model`.",
        ),
        Component(SCHEMA, "embedding", "1", f"{__name__}._tables:schema", "Posts' vectors."),
        Component(SCHEMA, "text-vectors", "1", f"{__name__}._text_table:schema", "Facts' vectors."),
        Component(SCHEMA, "senses", "1", f"{__name__}._sense_tables:schema", "Keywords' senses."),
        Component(
            kinds.COMMAND,
            "project senses",
            "1",
            f"{__name__}._command:senses",
            "Show the senses of a project's keywords, and keep or drop them.",
        ),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"embedding": f"{__name__}._settings:Settings"}


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from . import _sense_tables, _tables

    _tables.erase(workspace, erasure.post_keys)
    _sense_tables.erase(workspace, erasure.post_keys)


@hookimpl
def scout_after_scan(scan: Scan) -> str | None:
    from ._summary import new_ambiguities, unread_languages

    advice = unread_languages(scan)
    if scan.purpose.is_continuous:  # A watch prints no summary.
        return None
    return "\n".join([*new_ambiguities(scan.workspace, scan.dossiers.values()), *advice]) or None


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> None:
    from ._sense_tables import rename

    rename(workspace, old, new)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._why import sections

    return sections(workspace, evaluation)


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    from ._checks import checks

    return checks(workspace)


@hookimpl(optionalhook=True)
def scout_job_folders(workspace: Workspace) -> list[Path]:
    """Without these records, a worker would judge with another model's weights."""
    return [workspace.root / "calibrations"]
