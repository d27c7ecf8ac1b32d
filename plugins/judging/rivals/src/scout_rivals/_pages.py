"""A badge on the card of a post that is relevant because of a rival."""

from collections.abc import Sequence

from markupsafe import Markup

from scout_core import Evaluation
from scout_web import Panel

_BADGE = Markup('<span class="badge warn">rival: <bdi>{}</bdi></span>')


def _badges(evaluations: Sequence[Evaluation]) -> dict[int, str]:
    return {e.id: _BADGE.format(e.labels["rival"]) for e in evaluations if "rival" in e.labels}


PANELS = [Panel("card_badges", _badges, order=20)]
