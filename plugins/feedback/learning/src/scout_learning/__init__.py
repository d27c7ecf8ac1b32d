"""Fits the embedding judge to grades. Its public names are in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl
from scout_embedding import LEARNER
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from scout_core import Evaluation, Section, Workspace
    from scout_grading.api import Learner


@hookimpl
def scout_components() -> list[Component]:
    return [
        Component(
            LEARNER,
            "grades",
            "2",
            f"{__name__}._learner:GradeLearner",
            "Moves the embedding judge's scores towards each project's grades.",
        ),
        Component(
            SCHEMA, "learning", "1", f"{__name__}._tables:schema", "Each project's last fit."
        ),
    ]


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"learning": f"{__name__}._settings:Settings"}


@hookimpl(optionalhook=True)
def scout_feedback_learners(workspace: Workspace) -> Learner | None:
    from scout_grading.api import Learner

    from ._settings import Settings

    if not (settings := workspace.section(Settings)).enabled:
        return None
    return Learner(max_grades=settings.max_grades, lookback_days=settings.lookback_days)


@hookimpl
def scout_erase(workspace: Workspace) -> None:
    from ._tables import erase

    erase(workspace)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._why import sections

    return sections(workspace, evaluation)
