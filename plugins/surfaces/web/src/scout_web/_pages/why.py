"""Why a post was judged as it was, and the feedback snapshot that its scan began with."""

from collections import Counter

from flask import Blueprint, abort, render_template

from scout_core import explain
from scout_grading.api import history, pinned, snapshot
from scout_store_sql.api import evaluation_history

from .._cards import card_of
from .._site import ID, current_site

pages = Blueprint("why", __name__, url_prefix="/why")

_ITEMS_SHOWN = 200


@pages.get(f"/{ID}")
def index(id: int) -> str:
    site = current_site()
    card = card_of(site, id)
    evaluation = card.evaluation
    return render_template(
        "why.html",
        card=card,
        sections=explain(site.workspace, evaluation),
        history=history(site.workspace, id),
        versions=site.store.evaluations(evaluation_history(site.store, evaluation)),
        snapshot=snapshot(site.workspace, evaluation.scan_id),
        in_force=site.dossiers.by_project.get(evaluation.project),
    )


@pages.get(f"/{ID}/dossier")
def dossier(id: int) -> str:
    return render_template("revision.html", evaluation=current_site().evaluation(id))


@pages.get(f"/{ID}/snapshot")
def feedback(id: int) -> str:
    site = current_site()
    evaluation = site.evaluation(id)
    if not (taken := snapshot(site.workspace, evaluation.scan_id)):
        abort(404, f"Scan {evaluation.scan_id} took no snapshot of the grades.")
    phases = []
    for name, given in taken.phases.get(evaluation.project, {}).items():
        items = pinned(site.workspace, given)
        used = [(item, graded) for item, graded in items if item.role != "excluded"]
        used.sort(key=lambda pair: (not pair[0].rank, pair[0].rank, -pair[0].grade_id))
        left_out = Counter(item.selection_reason for item, _ in items if item.role == "excluded")
        phases.append((name, given, used[:_ITEMS_SHOWN], left_out.most_common()))
    return render_template("snapshot.html", evaluation=evaluation, snapshot=taken, phases=phases)
