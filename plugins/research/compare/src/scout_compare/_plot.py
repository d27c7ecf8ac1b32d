"""Precision against recall, as one self-contained SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import cycle
from math import ceil, floor

from scout_core import plural, printable

from ._metrics import precision_curve
from ._results import Result, Score

# These are Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#6b7280", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_POINTS = 200
_WIDTH = 960
_STYLE = """
text { font: 13px system-ui, sans-serif; fill: #4b5563 }
.title { font-size: 20px; font-weight: 600; fill: #111827 }
.name { font-weight: 600; fill: #111827 }
.tick { font-size: 11px; fill: #6b7280 }
.grid { stroke: #e5e7eb }
polyline { fill: none; stroke-width: 2; stroke-linejoin: round }
circle { stroke: white; stroke-width: 1.5 }
"""


def plot(results: Sequence[Result]) -> str:
    """Draw a large panel for the mean and, with several projects, a small one for each."""
    projects = list(results[0].projects)
    several = len(projects) > 1
    subject = f"mean of {len(projects)} projects" if several else projects[0]
    posts = plural(len(results[0].mean.outcomes), "post")
    if grades := max(results[0].curve):
        posts += f", after {plural(grades, 'grade')}"
    parts = [
        _text(32, 40, f"Precision and recall: {subject}", "title"),
        _text(32, 62, f"{posts}. A line tries every threshold; its dot is the evaluator's own."),
        *_panel([result.mean for result in results], 80, 92, 520, 360, steps=5),
        _text(340, 494, "Recall", anchor="middle"),
        '<text transform="translate(36 272) rotate(-90)" text-anchor="middle">Precision</text>',
        *_legend(results, 640, 104),
    ]
    height = max(520, 120 + 52 * len(results))
    if grades:
        parts.append(_text(80, height + 20, "F1 as grades are given", "name"))
        parts += _learning_panel(results, 80, height + 36, 520, 200)
        parts.append(_text(340, height + 278, "Grades for each project", anchor="middle"))
        height += 304
    if several:
        for index, project in enumerate(projects):
            left, top = 80 + index % 3 * 296, height + 32 + index // 3 * 220
            parts.append(_text(left, top - 12, project[:32], "name"))
            parts += _panel([each.projects[project] for each in results], left, top, 244, 150, 2)
        height += ceil(len(projects) / 3) * 220 + 8
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
            f'width="{_WIDTH}" role="img"><title>Precision and recall</title>',
            f'<style>{_STYLE}</style><rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _panel(
    scores: Sequence[Score], left: int, top: int, width: int, height: int, steps: int
) -> Iterator[str]:
    def at(recall: float, precision: float) -> tuple[float, float]:
        return round(left + recall * width, 1), round(top + (1 - precision) * height, 1)

    for step in range(steps + 1):
        x, y = at(step / steps, step / steps)
        yield f'<path class="grid" d="M{x} {top}v{height}M{left} {y}h{width}"/>'
        yield _text(x, top + height + 17, f"{step / steps:g}", "tick", "middle")
        yield _text(left - 8, y + 4, f"{step / steps:g}", "tick", "end")
    for score, colour in zip(scores, cycle(_COLOURS)):
        curve = enumerate(precision_curve(score.outcomes, _POINTS))
        corners = (at((step + end) / _POINTS, value) for step, value in curve for end in (0, 1))
        points = " ".join(f"{x},{y}" for x, y in corners)
        yield f'<polyline stroke="{colour}" points="{points}"/>'
    for score, colour in zip(scores, cycle(_COLOURS)):
        x, y = at(score.metrics.recall, score.metrics.precision)
        yield f'<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>'


def _learning_panel(
    results: Sequence[Result], left: int, top: int, width: int, height: int
) -> Iterator[str]:
    """Draw F1 against grades. It differs by hundredths, so the axis covers only the range in
    use."""
    figures = [20 * each.f1 for result in results for each in result.curve.values()]
    low = min(floor(min(figures)), 19)
    high, most = max(ceil(max(figures)), low + 1), max(results[0].curve)

    def at(grades: int, f1: float) -> tuple[float, float]:
        x, y = left + width * grades / most, top + height * (high - 20 * f1) / (high - low)
        return round(x, 1), round(y, 1)

    for step in range(low, high + 1, ceil((high - low) / 10)):
        _, y = at(0, step / 20)
        yield f'<path class="grid" d="M{left} {y}h{width}"/>'
        yield _text(left - 8, y + 4, f"{step / 20:.2f}", "tick", "end")
    for grades in results[0].curve:
        if not 0 < grades < most / 25:
            yield _text(at(grades, 0)[0], top + height + 17, f"{grades:,}", "tick", "middle")
    for result, colour in zip(results, cycle(_COLOURS)):
        spots = [at(grades, each.f1) for grades, each in result.curve.items()]
        points = " ".join(f"{x},{y}" for x, y in spots)
        yield f'<polyline stroke="{colour}" points="{points}"/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>' for x, y in spots)


def _legend(results: Sequence[Result], left: int, top: int) -> Iterator[str]:
    for index, (result, colour) in enumerate(zip(results, cycle(_COLOURS))):
        y, metrics = top + index * 52, result.mean.metrics
        yield f'<polyline stroke="{colour}" points="{left},{y - 4} {left + 28},{y - 4}"/>'
        yield f'<circle cx="{left + 14}" cy="{y - 4}" r="5" fill="{colour}"/>'
        yield _text(left + 40, y, result.evaluator[-32:], "name")
        figures = f"F1 {metrics.f1:.3f} · average precision {metrics.average_precision:.3f}"
        yield _text(left + 40, y + 19, figures)


def _text(x: float, y: float, content: str, style: str = "", anchor: str = "start") -> str:
    shown = escape(printable(content))
    return f'<text x="{x}" y="{y}" class="{style}" text-anchor="{anchor}">{shown}</text>'
