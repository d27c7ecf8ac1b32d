"""Why a post was judged as it was, and the feedback snapshot that its scan began with."""

from collections import Counter

from flask import Blueprint, abort, render_template

from scout_core import explain
from scout_grading.api import history, pinned, snapshot
from scout_store_sql.api import tables as core

from .._cards import card_of
from .._desk import ID, current_desk

pages = Blueprint("why", __name__, url_prefix="/why")

_ITEMS_SHOWN = 200


@pages.get(f"/{ID}")
def index(id: int) -> str:
    desk, table = current_desk(), core.Evaluations
    card = card_of(desk, id)
    evaluation = card.evaluation
    versions = table.select(table.id, table.status, table.evaluated_at).where(
        table.post_key == evaluation.post_key, table.candidate_id == evaluation.candidate_id
    )
    return render_template(
        "why.html",
        card=card,
        sections=explain(desk.workspace, evaluation),
        history=history(desk.workspace, id),
        versions=desk.store.db.rows(versions.order_by(table.id)),
        snapshot=snapshot(desk.workspace, evaluation.scan_id),
        in_force=desk.dossiers.by_project.get(evaluation.project),
    )


@pages.get(f"/{ID}/dossier")
def dossier(id: int) -> str:
    return render_template("revision.html", evaluation=current_desk().evaluation(id))


@pages.get(f"/{ID}/snapshot")
def feedback(id: int) -> str:
    desk = current_desk()
    evaluation = desk.evaluation(id)
    if not (taken := snapshot(desk.workspace, evaluation.scan_id)):
        abort(404, f"Scan {evaluation.scan_id} took no snapshot of the grades.")
    phases = []
    for name, given in taken.phases.get(evaluation.project, {}).items():
        items = pinned(desk.workspace, given)
        used = [(item, graded) for item, graded in items if item.role != "excluded"]
        used.sort(key=lambda pair: (not pair[0].rank, pair[0].rank, -pair[0].grade_id))
        left_out = Counter(item.selection_reason for item, _ in items if item.role == "excluded")
        phases.append((name, given, used[:_ITEMS_SHOWN], left_out.most_common()))
    return render_template("snapshot.html", evaluation=evaluation, snapshot=taken, phases=phases)
