"""Which window a bundle audits, and which evaluations it shows."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from attrs import frozen
from peewee import JOIN

from scout_core import ConfigError, Evaluation, Status, Workspace, log, parse_time, progress
from scout_grading.api import Grades
from scout_phase1.api import Report, audit
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._files import read_json
from ._read_only import as_of


@frozen(kw_only=True)
class Choices:
    """Scout picks whatever is left out."""

    report: Path | None = None
    scope: str | None = None
    start: datetime | None = None
    end: datetime | None = None
    evaluation_id: int | None = None
    gate_block_id: int | None = None
    before: Path | None = None


def chosen_audit(view: Workspace, choices: Choices) -> Report:
    """Run the audit. A report in a file only says which audit is meant, and is not trusted."""
    if choices.report is None:
        return _audit(view, scope=choices.scope, start=choices.start, end=choices.end)
    if choices.scope or choices.start or choices.end:
        raise ConfigError("--report has its own window; leave out --scope, --from and --to")
    given = read_json(choices.report, "Write one with `scout phase1 audit --format json`.")
    window, made_at = terms_of(given, choices.report)
    again = _audit(as_of(view, min(made_at, view.now())), **window)
    if all(given.get(key) == value for key, value in json.loads(again.canonical_json()).items()):
        return again
    log.warning(
        "%s is not what this workspace gives now, so the bundle has a new audit of its window",
        choices.report,
    )
    return _audit(view, **window)


def terms_of(report: Any, origin: object) -> tuple[dict[str, Any], datetime]:
    """The arguments with which to make an audit again, and when it was first made."""
    match report:
        case {
            "report": "phase1_audit",
            "scope": str() | None as scope,
            "window": {"from": str(start), "to": str(end)},
            "generated_at": str(made_at),
        }:
            try:
                window = {"scope": scope, "start": parse_time(start), "end": parse_time(end)}
                return window, parse_time(made_at)
            except (ValueError, OverflowError) as error:
                raise ConfigError(f"{origin}: {error}") from error
    raise ConfigError(
        f"{origin}: not a phase 1 audit. Write one with `scout phase1 audit --format json`."
    )


def _audit(view: Workspace, **window: Any) -> Report:
    with progress("Auditing") as advance:
        return audit(view, advance=advance, **window)


def chosen_evaluation(view: Workspace, report: Report, id: int | None) -> Evaluation | None:
    """Prefer an evaluation with a grade, then one in the audit, with a parent, or with a draft."""
    table = core.Evaluations
    drafted = table.status.in_([each.value for each in Status if each.passed_gates])
    graded = (Grades.evaluation_id == table.id) & (Grades.needs_regrade == 0)
    query = _eligible(view, report).join_from(table, Grades, JOIN.LEFT_OUTER, on=graded)
    merits = [Grades.id.is_null(False), _audited(report), core.PostRevisions.parent_text != ""]
    query = query.where(table.status != Status.FAILED.value)
    return _best(view, query, *merits, drafted) if id is None else named(view, id)


def chosen_block(view: Workspace, report: Report, id: int | None) -> Evaluation | None:
    """The latest blocked draft, from the audit's window if it has one."""
    if id is None:
        blocked = core.Evaluations.status == Status.GATE_BLOCKED.value
        return _best(view, _eligible(view, report).where(blocked), _audited(report))
    if (evaluation := named(view, id)).status is not Status.GATE_BLOCKED:
        raise ConfigError(
            f"no gate blocked evaluation {id}; `{view.command} list --status gate_blocked` has "
            "those that were"
        )
    return evaluation


def named(view: Workspace, id: int) -> Evaluation:
    if not (found := view.store.evaluations([id])):
        raise ConfigError(f"there is no evaluation {id}; `{view.command} list --all` has the ids")
    if found[0].erased:
        raise ConfigError(f"the post of evaluation {id} was erased")
    return found[0]


def is_live(view: Workspace, evaluation: Evaluation) -> bool:
    query = _with_text().where(core.Evaluations.id == evaluation.id, core.PostRevisions.live)
    return bool(sql_store(view).db.count(query))


def _with_text() -> Any:
    table, texts = core.Evaluations, core.PostRevisions
    return table.select(table.id).join(texts, on=texts.id == table.revision_id)


def _eligible(view: Workspace, report: Report) -> Any:
    table, posts = core.Evaluations, core.Posts
    projects = [project for project in view.dossiers() if report.mandate.covers(project)]
    query = _with_text().join_from(table, posts, on=posts.id == table.post_key)
    query = query.join_from(table, core.Candidates, on=core.Candidates.id == table.candidate_id)
    return query.where(~posts.erased, core.Candidates.project.in_(projects))


def _audited(report: Report) -> Any:
    at = core.Evaluations.evaluated_at
    return core.PostRevisions.live & (at >= report.observed_from) & (at < report.observed_to)


def _best(view: Workspace, query: Any, *merits: Any) -> Evaluation | None:
    order = [each.desc() for each in (*merits, core.Evaluations.id)]
    row = sql_store(view).db.first(query.order_by(*order))
    return named(view, row.id) if row else None
