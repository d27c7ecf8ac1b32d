"""Intents in the inbox: a filter, and on each card a badge that also corrects the intent."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from attrs import frozen
from flask import Blueprint, get_template_attribute, render_template, request, url_for

from scout_core import Evaluation, correct_label
from scout_web import Page, Panel
from scout_web.api import ID, card_row, current_workspace, find_evaluation, request_body

from .. import INTENTS

pages = Blueprint(
    "intents",
    __name__,
    template_folder="templates",
    static_folder="static",
    static_url_path="/intents/static",
)


@frozen
class Correction:
    intent: str | None = None
    """Null or empty takes a correction back."""


@pages.post(f"/api/evaluations/{ID}/intent")
def correct(id: int) -> dict[str, Any]:
    intent = request_body(Correction).intent or None
    correct_label(current_workspace(), find_evaluation(id).id, "intent", intent)
    return card_row(id)


def _badges(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    badge = get_template_attribute("intents/badge.html", "badge")
    return {each.id: badge(each, INTENTS) for each in evaluations if not each.erased}


def _filter(_view: str) -> str:
    kept = {key: value for key, value in request.args.items() if key != "after"}
    inbox = url_for("inbox.index")
    links = {each: f"{inbox}?{urlencode(kept | {'intent': each})}" for each in ("", *INTENTS)}
    chosen = request.args.get("intent", "")
    return render_template("intents/filter.html", links=links, chosen=chosen)


PAGES = [Page(pages)]
PANELS = [
    Panel(
        "card_badges",
        _badges,
        order=10,
        files=("/intents/static/intents.css",),
        keys={"i": "Correct the intent"},
    ),
    Panel("inbox", _filter),
]
