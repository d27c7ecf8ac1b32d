"""A report as one page, which runs no script and loads nothing."""

from itertools import groupby
from math import ceil

from attrs import frozen
from jinja2 import Environment, PackageLoader, StrictUndefined

from scout_core import printable

from . import _wording as wording
from ._declaration import Horizon
from ._report import Report
from ._verdicts import OBLIGATIONS

_MOST_TICKS = 16

_TEMPLATES = Environment(
    loader=PackageLoader("scout_witness"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


@frozen
class _Chart:
    """Places rounds and scores in the page's drawing."""

    horizon: Horizon
    left: int = 44
    top: int = 28
    width: int = 820
    height: int = 300

    def x(self, at: float) -> float:
        return round(self.left + (at - 0.5) / len(self.horizon.rounds) * self.width, 1)

    def y(self, score: float) -> float:
        return round(self.top + (1 - score) * self.height, 1)

    @property
    def ticks(self) -> range:
        return self.horizon.rounds[:: ceil(len(self.horizon.rounds) / _MOST_TICKS)]

    def path(self, scores: dict[int, float]) -> str:
        """A line that breaks wherever a round has no score."""
        stretches = groupby(enumerate(scores), lambda pair: pair[1] - pair[0])
        return "".join(
            "M" + "L".join(f"{self.x(at)} {self.y(scores[at])}" for _, at in stretch)
            for _, stretch in stretches
        )


def html(report: Report) -> str:
    curves = {
        arm: {point["round"]: point["median"] for point in report["curves"][arm]}
        for arm in wording.ARMS
        if arm in report["curves"]
    }
    page = _TEMPLATES.get_template("report.html").render(
        report=report,
        wording=wording,
        obligations=OBLIGATIONS,
        chart=_Chart(Horizon(**report["declaration"]["horizon"])),
        curves=curves,
        histories=[dict(enumerate(each["scores"], 1)) for each in report["histories"]],
    )
    return printable(page)
