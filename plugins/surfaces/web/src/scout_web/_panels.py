"""Renders the panels that plugins add to a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from flask import render_template
from markupsafe import Markup

from scout_core import Evaluation, ScoutError

from . import Panel

_ON_CARDS = ("card_badges", "card", "card_actions")


class Panels:
    def __init__(self, panels: Iterable[Panel]) -> None:
        self._panels = sorted(panels, key=lambda panel: panel.order)
        self.files = list(dict.fromkeys(file for each in self._panels for file in each.files))
        self.keys = {key: text for each in self._panels for key, text in each.keys.items()}

    def at(self, place: str, subject: Any = None) -> Markup:
        """A panel that cannot be shown says why, and the rest of the page still works."""

        def render(panel: Panel) -> str:
            try:
                return cast(str, panel.render(subject))
            except ScoutError as error:
                return render_template("problem.html", message=str(error))

        return Markup("".join(render(each) for each in self._panels if each.place == place))

    def on_cards(self, evaluations: Sequence[Evaluation]) -> dict[int, dict[str, Markup]]:
        """For each evaluation's id, the HTML at each place on its card."""
        found = {each.id: dict.fromkeys(_ON_CARDS, Markup()) for each in evaluations}
        for panel in self._panels:
            if evaluations and panel.place in _ON_CARDS:
                for id, html in cast(Mapping[int, str], panel.render(evaluations)).items():
                    found[id][panel.place] += Markup(html)
        return found
