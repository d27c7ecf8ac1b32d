"""Language models that judge, draft and critique. The public names are those in `api`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from scout_core import Component, Kind, Profile, hookimpl, hookspec, kinds
from scout_store_sql import SCHEMA

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from datetime import datetime
    from pathlib import Path

    import click

    from scout_core import Check, Dossier, Erasure, Evaluation, Scan, Section, Workspace
    from scout_web import Panel

    from ._caller import Caller
    from ._calls import Call

__all__: list[str] = []

CALLER: Kind[Caller] = Kind("caller")
"""It is a component so that all phases share one, and a bad key in one phase stops them all."""

_COMMANDS = {
    "usage": ("usage:usage", "Report model calls, tokens and cost."),
    "prompt": ("prompt:prompt", "See and override the prompts that models are given."),
}


class Hooks(Protocol):
    @hookspec(firstresult=True)
    def scout_feedback(
        self, workspace: Workspace, scan_id: int, project: str, phase: str
    ) -> tuple[str, str] | None:
        """Return what the operator's grades tell this phase (`relevance`, `draft` or `critic`):
        the text for its prompt, and a reference to that text, which is kept for good."""


_JUDGING = Profile(
    property="relevance",
    target="input",
    technique="llm_judge",
    evaluation_basis="rubric:relevance_rubric",
    epistemic_status="proxy",
    version="1",
    authority="blocking",
)
_CRITIQUING = Profile(
    property="response_quality",
    target="output",
    technique="llm_judge",
    evaluation_basis="rubric:response_quality_rubric",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)


@hookimpl
def scout_components() -> Iterator[Component]:
    here = __name__
    summary = "A language model judges every post."
    yield Component(kinds.JUDGE, "llm", "1", f"{here}._judges:ModelJudge", summary, _JUDGING)
    summary = "Embeddings settle the clear posts, and a language model judges the rest."
    cascade, learnt = f"{here}._judges:Cascade", f"{here}._judges:learnt_by_first_judges"
    yield Component(kinds.JUDGE, "cascade", "1", cascade, summary, _JUDGING, learnt_pins=learnt)
    summary = "A language model chooses among the dossier's facts."
    yield Component(kinds.DRAFTER, "llm", "1", f"{here}._drafting:ModelDrafter", summary)
    summary = "A language model approves, rejects or revises each draft."
    yield Component(
        kinds.CRITIC, "response_quality", "1", f"{here}._drafting:ModelCritic", summary, _CRITIQUING
    )
    summary = "Makes, budgets and records every model call."
    yield Component(CALLER, "llm", "1", f"{here}._caller:Caller", summary)
    summary = "Model calls, their answers, and spending."
    yield Component(SCHEMA, "llm", "2", f"{here}._tables:schema", summary)
    for name, (target, summary) in _COMMANDS.items():
        yield Component(kinds.COMMAND, name, "1", f"{here}._commands.{target}", summary)


@hookimpl
def scout_hookspecs() -> type[Hooks]:
    return Hooks


@hookimpl
def scout_sections() -> dict[str, str]:
    classes = {"budget": "Budget", "cascade": "Routing", "prompts": "Prompting"}
    return {key: f"{__name__}._settings:{name}" for key, name in classes.items()}


@hookimpl
def scout_extend_command(name: str, command: click.Command) -> None:
    if name == "scan":
        from ._commands.extensions import add_dry_run

        add_dry_run(command)


@hookimpl(optionalhook=True)
def scout_improve_dossier(workspace: Workspace, dossier: Dossier) -> Dossier | None:
    from ._proposal import improved

    return improved(workspace, dossier)


@hookimpl(optionalhook=True)
def scout_job_folders(workspace: Workspace) -> list[Path]:
    from ._templates import folder_of

    return [folder_of(workspace)]


@hookimpl(optionalhook=True)
def scout_model_calls(workspace: Workspace, since: datetime | None) -> Iterator[Call]:
    from ._calls import calls

    return calls(workspace, since=since)


@hookimpl
def scout_erase(workspace: Workspace, erasure: Erasure) -> None:
    from ._cache import erase

    erase(workspace, erasure)


@hookimpl
def scout_after_scan(scan: Scan) -> None:
    from ._retention import prune_calls

    prune_calls(scan.workspace)


@hookimpl
def scout_why(workspace: Workspace, evaluation: Evaluation) -> Iterable[Section]:
    if not any("prompt" in verdict.pins for verdict in evaluation.verdicts):
        return ()
    from ._calls import calls_behind

    return [call.section() for call in calls_behind(workspace, evaluation)]


@hookimpl
def scout_checks(workspace: Workspace) -> Iterable[Check]:
    from ._checks import checks

    return checks(workspace)


@hookimpl(optionalhook=True)
def scout_project_renamed(workspace: Workspace, old: str, new: str) -> str | None:
    from ._templates import folder_of

    source, target = (folder_of(workspace) / name for name in (old, new))
    if source.is_dir() and target.exists():
        return f"{source} is no longer read, since {target} exists. Move its prompts by hand."
    if source.is_dir():
        source.rename(target)
    return None


@hookimpl(optionalhook=True)
def scout_web_panels() -> list[Panel]:
    from ._pages import PANELS

    return PANELS
