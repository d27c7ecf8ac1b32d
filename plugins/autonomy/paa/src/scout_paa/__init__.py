"""Progressive autonomy. Its public names are `GRADE`, `Hooks`, `REPORT` and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

from scout_core import Component, Kind, Profile, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from pathlib import Path

    from scout_core import (
        Assessment,
        Check,
        Evaluation,
        Oversight,
        Scan,
        Section,
        Status,
        Workspace,
    )
    from scout_grading.api import Graded
    from scout_web import Page, Panel

    from ._enforcer import Enforcer

__all__ = ["GRADE", "REPORT", "Hooks"]

REPORT: Kind[Any] = Kind("report")
"""Makes the report that a declaration names, as `factory(workspace, scope)`. The result is a
`Report` of paa-records."""

_ENFORCER: Kind[Enforcer] = Kind("enforcer")
GRADE = Profile(
    property="response_quality",
    target="output",
    technique="human",
    evaluation_basis="human_gold:response_quality_human_gold",
    epistemic_status="ground_truth",
    version="3",
    authority="advisory",
)
"""An operator's grade, as a declaration names it among its evaluators."""
_COMMANDS = {
    "paa": ("group:paa", "See and change how much Scout may do by itself."),
    "paa status": ("tasks:status", "Show every task's position, evaluators and open motions."),
    "paa show": ("tasks:show", "Print one position."),
    "paa activate": ("tasks:activate", "Enforce a task's position, in a new declaration."),
    "paa deactivate": ("tasks:deactivate", "Stop enforcing a task, in a new declaration."),
    "paa restore": ("tasks:restore", "Write the store's declarations and evidence to this folder."),
    "paa propose": ("motions:propose", "Ask for a change of position, with evidence."),
    "paa approve": ("motions:approve", "Approve a motion, which changes the position."),
    "paa reject": ("motions:reject", "Reject a motion, for good."),
    "paa demote": ("motions:demote", "Take autonomy back at once."),
    "paa list": ("motions:list_", "Print motions, oldest first."),
    "review": ("review:review", "Approve or decline the drafts that wait for an operator."),
    "review list": ("review:list_", "List the drafts that wait, best first."),
    "review approve": ("review:approve", "Surface pending drafts, or pass sampled ones."),
    "review decline": ("review:decline", "Refuse drafts."),
}


class Hooks(Protocol):
    """The hooks that paa calls."""

    @hookspec
    def scout_approved(self, workspace: Workspace, evaluation: Evaluation) -> None:
        """An operator approved a pending draft. Runs inside the transaction that surfaces it:
        what it writes commits with it, and an error undoes both."""

    @hookspec
    def scout_paa_check_decision(
        self, workspace: Workspace, artifact: Mapping[str, Any]
    ) -> list[Sequence[str]]:
        """Anyone can write a decision artifact. If it names your report, make that report again
        and return what is missing, which may be nothing. Otherwise return None."""

    @hookspec
    def scout_operators(self, workspace: Workspace) -> list[Iterable[str]]:
        """Name the operators that are configured. Only they may propose or approve a promotion."""


@hookimpl
def scout_hookspecs() -> object:
    return Hooks


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Declarations, autonomy events, evidence and reviews."
    yield Component(SCHEMA, "paa", "1", f"{__name__}._tables:schema", summary)
    summary = "The hash of each reply that was approved."
    yield Component(SCHEMA, "paa-approvals", "1", f"{__name__}._tables:approvals_schema", summary)
    summary = "Holds each scan to the position in force."
    yield Component(_ENFORCER, "paa", "1", f"{__name__}._enforcer:Enforcer", summary)
    human, writer = Kind[object]("evaluator", "human"), "scout_grading.api:state_manager"
    yield Component(human, "grade", GRADE.version, writer, "An operator's grade.", GRADE)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._cli.{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    return {"autonomy": f"{__name__}._records:AutonomySettings"}


@hookimpl
def scout_init(workspace: Workspace) -> None:
    from ._folder import copy_shipped

    copy_shipped(workspace)


@hookimpl
def scout_before_scan(scan: Scan) -> None:
    scan.workspace.get(_ENFORCER, "paa").begin(scan)


@hookimpl
def scout_oversight(
    scan: Scan, project: str, assessments: Sequence[Assessment]
) -> Oversight | None:
    return scan.workspace.get(_ENFORCER, "paa").oversight(project, assessments)


@hookimpl
def scout_recorded(scan: Scan, statuses: Mapping[int, Status]) -> None:
    scan.workspace.get(_ENFORCER, "paa").note_surfaced(statuses)


@hookimpl
def scout_after_scan(scan: Scan) -> str | None:
    return scan.workspace.get(_ENFORCER, "paa").summary()


@hookimpl(optionalhook=True)
def scout_digest_notices(workspace: Workspace) -> list[str]:
    return workspace.get(_ENFORCER, "paa").notices()


@hookimpl(optionalhook=True)
def scout_job_folders(workspace: Workspace) -> list[Path]:
    """Workers get the declarations, so that one which fails to load holds their drafts back."""
    from ._folder import folder_of

    return [folder_of(workspace)]


@hookimpl(optionalhook=True)
def scout_graded(workspace: Workspace, grades: Sequence[Graded]) -> list[str]:
    from ._grades import note_grades

    return note_grades(workspace, grades)


@hookimpl(optionalhook=True)
def scout_grade_warning(workspace: Workspace, evaluation: Evaluation) -> str | None:
    from ._unattended import would_demote
    from ._wording import DEMOTION_WARNING

    return DEMOTION_WARNING if would_demote(workspace, [evaluation.id]) else None


@hookimpl(optionalhook=True)
def scout_web_pages() -> list[Page]:
    from ._pages import PAGES

    return PAGES


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from ._explain import sections

    return sections(workspace, evaluation)


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    from ._explain import checks

    return list(checks(workspace))


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> str | None:
    from ._explain import lost_scopes

    return lost_scopes(workspace, old, new)
