"""The geometry of a chart of days. It is in percent, so a chart fits any width with no script."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date

from attrs import frozen
from flask import get_template_attribute
from markupsafe import Markup


@frozen
class Mark:
    """A bar. Its `top` is measured down from the top of the plot."""

    series: int
    top: float
    height: float


@frozen
class Column:
    day: date
    left: float
    marks: Sequence[Mark]
    values: Sequence[str]
    """In words, one for each series. Empty on a day with nothing to show."""


@frozen
class Chart:
    series: Sequence[str]
    columns: Sequence[Column]
    ticks: Sequence[str]
    """For the top of the plot, its middle and its foot."""

    @property
    def width(self) -> float:
        return 100 / len(self.columns)

    @property
    def filled(self) -> list[Column]:
        return [column for column in self.columns if column.values]


def render_chart(
    title: str,
    days: Sequence[date],
    series: Mapping[str, Mapping[date, float]],
    *,
    nothing: str,
    note: str = "",
    words: Callable[[float], str] = "{:,.0f}".format,
    least: float = 2,
) -> Markup:
    """A panel of stacked bars by day. It says `nothing` if there are none, `words` spells an
    amount, and the scale reaches at least `least`."""
    drawn = bars(days, series, words, least=least)
    return Markup(get_template_attribute("chart.html", "chart")(title, drawn, nothing, note))


def bars(
    days: Sequence[date],
    series: Mapping[str, Mapping[date, float]],
    words: Callable[[float], str],
    *,
    least: float = 2,
) -> Chart:
    """The series stacked, the first at the foot."""
    amounts = {day: [values.get(day, 0) for values in series.values()] for day in days}
    ceiling = _round_up(max(least, *map(sum, amounts.values())))
    columns = []
    for place, (day, values) in enumerate(amounts.items()):
        marks, top = [], 100.0
        for number, value in enumerate(values):
            top -= (height := 100 * value / ceiling)
            marks.append(Mark(number, top, height))
        told = [words(value) for value in values] if any(values) else []
        columns.append(Column(day, 100 * place / len(days), [m for m in marks if m.height], told))
    return Chart(list(series), columns, [words(ceiling), words(ceiling / 2), words(0)])


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    unit = 10.0 ** math.floor(math.log10(value))
    return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= value)
