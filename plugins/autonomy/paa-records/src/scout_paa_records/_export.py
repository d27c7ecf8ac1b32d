"""The workspace's history as PAA documents, a page in memory at a time."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain
from typing import Any, cast

from paa_runtime import compute_sha256

from scout_core import ConfigError, Workspace, parse_time
from scout_grading.api import grades_of
from scout_paa.api import INBOUND, Declaration, all_declarations, events, setup_of
from scout_store_sql.api import drafted_pages, sql_store

from . import Hooks, _documents
from ._files import read_documents
from ._mandates import Document, Mandate
from ._structure import structural_problems


class Timeline:
    """Which version of the inbound task was in force when."""

    def __init__(self, workspace: Workspace) -> None:
        self._versions = [each for each in all_declarations(workspace) if each.task == INBOUND]
        self._starts = [each.adopted_at for each in self._versions if each.adopted_at]

    def declaration(self, at: datetime) -> Declaration:
        return self._versions[bisect_right(self._starts, at)]

    def mandate(self, project: str, at: datetime) -> Mandate | None:
        return Mandate.over(self.declaration(at), project)


def evidence_records(workspace: Workspace, since: datetime | None) -> Iterator[Document]:
    """Each declared evaluator's verdicts, and operators' grades, by evaluation."""
    timeline = Timeline(workspace)
    for page in drafted_pages(sql_store(workspace), since):
        grades = grades_of(workspace, [each.id for each in page])
        for evaluation in page:
            if mandate := timeline.mandate(evaluation.project, evaluation.evaluated_at):
                setup = setup_of(workspace, evaluation)
                yield from _documents.verdict_records(mandate, evaluation, setup)
                graded = grades.get(evaluation.id)
                speaks = graded and _documents.accepted(graded) is not None
                if graded and speaks and mandate.declares(_documents.GRADER):
                    yield _documents.grade_record(mandate, graded)
    for records in cast(Hooks, workspace.hooks).scout_evidence_records(
        workspace=workspace, since=since
    ):
        yield from records


def operating_records(workspace: Workspace, since: datetime | None) -> Iterator[Document]:
    timeline, hooks = Timeline(workspace), cast(Hooks, workspace.hooks)
    for call in chain(*hooks.scout_model_calls(workspace=workspace, since=since)):
        if mandate := timeline.mandate(call.project, call.started_at):
            yield _documents.operating_record(mandate, call)


def decision_artifacts(workspace: Workspace, since: datetime | None) -> Iterator[Document]:
    """Yield the artifacts that reports have filed, and one for each demotion, oldest first."""
    declared = {(each.task, each.version): each for each in all_declarations(workspace)}
    found = list(_filed_artifacts(workspace))
    for event in events(workspace):
        declaration = declared[event.task, event.declaration_version]
        demotes = event.from_position == declaration.content["demotion"]["from"]
        if event.event == "position_changed" and demotes:
            found.append(_documents.demotion_artifact(Mandate(declaration, event.scope), event))
    dated = [(parse_time(each["generated_at"]), each) for each in found]
    for at, artifact in sorted(dated, key=lambda pair: pair[0]):
        if since is None or at >= since:
            yield artifact


def _filed_artifacts(workspace: Workspace) -> Iterator[Any]:
    for path in sorted(workspace.root.glob("evidence/paa/*/evidence.json")):
        content = path.read_bytes()
        if b'"artifact_schema"' in content and compute_sha256(content) == path.parent.name:
            with suppress(ConfigError):  # Evidence may be any bytes.
                [(_, document)] = read_documents(path)
                if not structural_problems("decision", document):
                    yield document


def autonomy_events(workspace: Workspace, since: datetime | None) -> Iterator[Document]:
    """Yield whole motions, since a part of one is not a valid history."""
    history = events(workspace)
    recent = {
        each.motion_id for each in history if since is None or parse_time(each.created_at) >= since
    }
    return (each.to_json_dict() for each in history if each.motion_id in recent)


EXPORTS = {
    "evidence": evidence_records,
    "decision": decision_artifacts,
    "operating": operating_records,
    "event": autonomy_events,
}
