"""Decides on the posts that name a dossier's rivals, and counts them. It has no public names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scout_core import Component, hookimpl, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import datetime

    from scout_core import Case, Judgment, Workspace
    from scout_web import Panel

__all__: list[str] = []


@hookimpl
def scout_components() -> list[Component]:
    summary = "The rival that a post wants an alternative to, or compares with the project."
    return [
        Component(kinds.ANNOTATOR, "rival", "1", f"{__name__}._judging:RivalLabel", summary),
        Component(SCHEMA, "rivals", "1", f"{__name__}._mentions:schema", "Mentions of rivals."),
    ]


@hookimpl
def scout_judge_rival_post(case: Case) -> Judgment | None:
    from ._judging import judge

    return judge(case)


@hookimpl
def scout_rivals_named(workspace: Workspace, cases: Sequence[Case]) -> None:
    from ._mentions import add

    add(workspace, cases)


@hookimpl(optionalhook=True)
def scout_rival_mentions(
    workspace: Workspace, project: str, since: datetime, until: datetime
) -> dict[str, int]:
    from ._mentions import count

    return count(workspace, project, since, until)


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> None:
    from ._mentions import rename

    rename(workspace, old, new)


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
