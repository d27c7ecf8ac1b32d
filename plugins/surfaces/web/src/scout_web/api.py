"""What the pages and panels of other plugins may use. docs/integrator/web-api.md has an example."""

from collections.abc import Sequence
from typing import Any

from flask import render_template
from markupsafe import Markup

from scout_core import Evaluation

from ._cards import card_of, cards_of
from ._charts import render_chart
from ._preview import render_preview
from ._site import (
    ID,
    current_operator,
    current_site,
    current_workspace,
    find_dossier,
    find_evaluation,
    request_body,
)

__all__ = [
    "ID",
    "card_row",
    "current_operator",
    "current_workspace",
    "find_dossier",
    "find_evaluation",
    "render_cards",
    "render_chart",
    "render_preview",
    "request_body",
]


def render_cards(evaluations: Sequence[Evaluation]) -> Markup:
    """The inbox's cards, with all that their keys and buttons need. A page has one such list."""
    cards = cards_of(current_site(), evaluations)
    return Markup(render_template("cards.html", cards=cards) + render_template("grading.html"))


def card_row(id: int) -> dict[str, Any]:
    """The evaluation as the JSON API gives it."""
    return card_of(current_site(), id).as_json()
