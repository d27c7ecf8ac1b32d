"""Grades, their history and feedback snapshots. Its public names are `Hooks` and those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, hookimpl, hookspec, kinds
from scout_inbox import GRADEBOOK
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from scout_core import Check, Erasure, Evaluation, Scan, Section, Workspace
    from scout_web import Panel

    from ._records import Graded
    from ._selection import Learner

__all__ = ["Hooks"]

_COMMANDS = {
    "grade": ("grade:grade", "Grade posts and drafts, at the terminal or from a file."),
    "grade import": ("importing:import_", "Record the grades in a file: all of them, or none."),
    "grade export": ("exporting:export", "Write the eligible grades as an evaluation set."),
    "grade list": ("history:list_", "List grades, newest first."),
    "grade history": ("history:history", "Show every revision of an evaluation's grade."),
    "grade undo": ("history:undo", "Take back a grade's last change, as a new revision."),
    "grade exclude": ("history:exclude", "Keep a grade out of prompts, learning and figures."),
    "grade restore": ("history:restore", "Lift an exclusion."),
    "grade phrasings": ("history:phrasings", "List the safe phrasings that corrections offer."),
    "feedback": ("feedback:feedback", "See what each scan was told of your grades."),
    "feedback list": ("feedback:list_", "List feedback snapshots, newest first."),
    "feedback show": ("feedback:show", "Show a snapshot as it was taken."),
    "stats": ("stats:stats", "Show precision over time, from your grades."),
}


class Hooks(Protocol):
    """The hooks that grading calls."""

    @hookspec
    def scout_graded(self, workspace: Workspace, grades: Sequence[Graded]) -> list[Sequence[str]]:
        """Grades were given, changed or undone. This runs inside their transaction, so an error
        undoes them too. It may return sentences that tell the grader what followed."""

    @hookspec
    def scout_grade_warning(self, workspace: Workspace, evaluation: Evaluation) -> list[str]:
        """Return what a grader must know before failing this evaluation's draft, or None."""

    @hookspec
    def scout_feedback_learners(self, workspace: Workspace) -> list[Learner]:
        """Ask that each scan's snapshot pin grades for you to fit to. None asks for nothing."""


@hookimpl
def scout_hookspecs() -> object:
    return Hooks


@hookimpl
def scout_components() -> Iterator[Component]:
    summary = "Grades, their revisions and feedback snapshots."
    yield Component(SCHEMA, "grading", "1", f"{__name__}._tables:schema", summary)
    summary = "Lets retention remove the snapshots that no scan uses."
    yield Component(SCHEMA, "grading-retention", "1", f"{__name__}._tables:retention", summary)
    summary = "Grades that models gave, kept apart from those of people."
    yield Component(SCHEMA, "model-grades", "1", f"{__name__}._model_grades:schema", summary)
    summary = "Tells the inbox what is graded."
    yield Component(GRADEBOOK, "grades", "1", f"{__name__}._gradebook:Gradebook", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{__name__}._cli.{target}", summary)


@hookimpl
def scout_sections() -> dict[str, str]:
    module = f"{__name__}._settings"
    return {"grading": f"{module}:GradingSettings", "feedback": f"{module}:FeedbackSettings"}


@hookimpl
def scout_before_scan(scan: Scan) -> None:
    from ._snapshots import take_snapshot

    take_snapshot(scan.workspace, scan.id, list(scan.dossiers))


@hookimpl
def scout_after_scan(scan: Scan) -> None:
    from ._snapshots import prune_snapshots

    prune_snapshots(scan.workspace)


@hookimpl(optionalhook=True)
def scout_feedback(
    workspace: Workspace, scan_id: int, project: str, phase: str
) -> tuple[str, str] | None:
    from ._pinned import prompt_input

    return prompt_input(workspace, scan_id, project, "reply_draft" if phase == "draft" else phase)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from . import _model_grades
    from ._snapshots import erase_rendered_text
    from ._writer import state_manager

    _model_grades.erase(workspace, erasure.evaluation_ids)
    if graded := state_manager(workspace).erase(erasure.evaluation_ids):
        erase_rendered_text(workspace, graded)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    from . import _explain, _model_grades

    return [
        *_explain.sections(workspace, evaluation),
        *_model_grades.sections(workspace, evaluation),
    ]


@hookimpl(optionalhook=True)
def scout_web_panels(workspace: Workspace) -> list[Panel]:
    from ._pages import panels

    return panels(workspace)


@hookimpl
def scout_checks(workspace: Workspace) -> list[Check]:
    from ._explain import check

    return [check(workspace)]


@hookimpl
def scout_learning_allowed(workspace: Workspace, platform: str) -> bool:
    from ._settings import learning_restriction

    return not learning_restriction(workspace, platform)
