"""The key on a card that answers its post with a new fact, and the form that it opens."""

from collections.abc import Sequence
from typing import Any

from flask import (
    Blueprint,
    abort,
    get_template_attribute,
    redirect,
    render_template,
    request,
    url_for,
)
from werkzeug import Response

from scout_core import Evaluation, ScoutError
from scout_web import Page, Panel
from scout_web.api import (
    ID,
    current_operator,
    current_workspace,
    find_dossier,
    find_evaluation,
    render_cards,
)

from .._new_fact import NewFact, Wording, draft_of
from .._prefill import prefill_for

_CARDS_SHOWN = 25

pages = Blueprint(
    "canonical", __name__, "static", url_prefix="/canonical", template_folder="templates"
)


@pages.get(f"/add/{ID}")
def add(id: int) -> str:
    return _form(_unerased(id))


@pages.post(f"/add/{ID}/preview")
def preview(id: int) -> dict[str, Any]:
    fact = _new_fact(_unerased(id))
    return {"draft": fact.draft, "problems": list(fact.problems()), "quotes": fact.quotes_the_post}


@pages.post(f"/add/{ID}")
def accept(id: int) -> Response | tuple[str, int]:
    evaluation = _unerased(id)
    try:
        added = (fact := _new_fact(evaluation)).add()
    except ScoutError as refusal:
        return _form(evaluation, _wording(), str(refusal)), 422
    own_first = sorted(added.drafted, key=lambda each: each.candidate_id != evaluation.candidate_id)
    shown = [each.id for each in own_first[:_CARDS_SHOWN]]
    result = url_for(".added", id=id, fact=fact.claim.fact_id, count=len(own_first), drafted=shown)
    return redirect(result, 303)


@pages.get(f"/added/{ID}")
def added(id: int) -> str:
    evaluation = find_evaluation(id)
    dossier = find_dossier(evaluation.project)
    if not (fact := dossier.fact(request.args.get("fact", ""))):
        abort(404, "The dossier has no such fact.")
    ids = [each for each in request.args.getlist("drafted", int) if 0 < each < 2**63]
    drafted = current_workspace().store.evaluations(ids[:_CARDS_SHOWN])
    return render_template(
        "canonical/added.html",
        evaluation=evaluation,
        fact=fact,
        count=request.args.get("count", 0, int),
        cards=render_cards(drafted),
        missed=evaluation.candidate_id not in [each.candidate_id for each in drafted],
        draft=draft_of(fact, dossier, current_workspace().platform(evaluation.post.platform)),
    )


def _unerased(id: int) -> Evaluation:
    if (evaluation := find_evaluation(id)).erased:
        abort(404, "That post was erased.")
    return evaluation


def _wording() -> Wording:
    form = request.form
    return Wording(
        text=form.get("text", ""),
        question=form.get("question", ""),
        passage=form.get("passage", ""),
        keeps_quotation="keeps_quotation" in form,
    )


def _new_fact(evaluation: Evaluation) -> NewFact:
    project = find_dossier(evaluation.project).project
    return NewFact(current_workspace(), project, evaluation, _wording(), current_operator())


def _form(evaluation: Evaluation, typed: Wording | None = None, refusal: str = "") -> str:
    workspace = current_workspace()
    [row] = workspace.reader.rows([evaluation])
    start = prefill_for(workspace, find_dossier(evaluation.project), row)
    passage = start.choices[0].passage.id if start.choices and start.text else ""
    return render_template(
        "canonical/add.html",
        evaluation=evaluation,
        choices=start.choices,
        wording=typed or Wording(text=start.text, question=start.question, passage=passage),
        refusal=refusal,
    )


def _buttons(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    relevant = [each for each in evaluations if each.relevant and not each.erased]
    drafted = current_workspace().reader.rows([each for each in relevant if each.usable_draft])
    answered = {row.evaluation.id for row in drafted if not row.correction}
    button = get_template_attribute("canonical/button.html", "button")
    return {each.id: button(each.id) for each in relevant if each.id not in answered}


PAGES = [Page(pages)]
PANELS = [Panel("card_actions", _buttons, keys={"t": "Answer with a new fact"})]
