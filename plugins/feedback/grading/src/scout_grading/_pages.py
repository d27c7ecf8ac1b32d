"""A badge on the card of a post that a model has graded."""

from collections.abc import Sequence

from markupsafe import Markup

from scout_core import Evaluation, Workspace
from scout_web import Panel

from . import _model_grades

_BADGE = Markup('<span class="badge" title="{0.note}">the model <bdi>{0.model}</bdi>: {1}</span>')


def panels(workspace: Workspace) -> list[Panel]:
    def badges(evaluations: Sequence[Evaluation]) -> dict[int, str]:
        grades = _model_grades.latest(workspace, [each.candidate_id for each in evaluations])
        return {
            each.id: _BADGE.format(grade, _model_grades.verdict(grade))
            for each in evaluations
            if (grade := grades.get(each.candidate_id))
        }

    return [Panel("card_badges", badges, order=30)]
