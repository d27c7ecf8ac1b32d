"""What paa adds to a card, on whichever page it stands."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from flask import get_template_attribute

from scout_core import Evaluation, Status, sha256
from scout_grading.api import grades_of
from scout_store_sql.api import sql_store
from scout_web.api import current_workspace

from .._queue import reply_text, unreviewed_samples
from .._review import counts_against, obstacle
from .._tables import PaaUnattended
from .._unattended import did_demote, motions_behind, would_demote
from .._wording import DEMOTION_NOTICE, DEMOTION_WARNING


def badges(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    return {id: _macro("sample_badge")() for id in _samples(evaluations)}


def actions(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    return dict(_actions(evaluations))


def _actions(evaluations: Sequence[Evaluation]) -> Iterator[tuple[int, str]]:
    workspace, samples = current_workspace(), _samples(evaluations)
    held = (Status.PENDING, Status.DECLINED)
    wanted = [e for e in evaluations if (e.status in held or e.id in samples) and not e.erased]
    if not wanted:
        return
    grades = grades_of(workspace, [each.id for each in wanted])
    risky, dossiers = would_demote(workspace, samples), cache(sql_store(workspace).dossiers)
    candidates = workspace.store.candidates([each.candidate_id for each in wanted])
    latest = {each.evaluation_id for each in candidates}
    for each in wanted:
        stored = grades.get(each.id)
        graded = None if stored is None or stored.needs_regrade else stored
        correction = graded.correction if graded else None
        if each.status is Status.DECLINED:
            if not counts_against(graded):
                yield each.id, _macro("agree")()
            continue
        why_not = ""
        if each.status is Status.PENDING:
            why_not = obstacle(workspace, each, correction, dossiers())
            why_not = why_not if each.id in latest else "its post has been judged again since"
        buttons = _macro("decide")(
            text_sha256=sha256(reply_text(each, correction)),
            corrected=bool(correction),
            demotes=each.id in risky,
            why_not=why_not,
            revision=stored.revision if stored else 0,
            accepted=bool(graded and graded.draft_accepted),
        )
        yield each.id, buttons


def notes(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    workspace = current_workspace()
    ids = motions_behind(workspace, [each.id for each in evaluations]).keys()
    before = {id: _macro("warning")(DEMOTION_WARNING) for id in would_demote(workspace, ids)}
    return before | {id: _macro("notice")(DEMOTION_NOTICE) for id in did_demote(workspace, ids)}


def _samples(evaluations: Sequence[Evaluation]) -> set[int]:
    ids = [each.id for each in evaluations if each.status is Status.SURFACED]
    db = sql_store(current_workspace()).db
    return {id for (id,) in db.rows_in(unreviewed_samples(), PaaUnattended.evaluation_id, ids)}


def _macro(name: str) -> Any:
    return get_template_attribute("autonomy/card.html", name)
