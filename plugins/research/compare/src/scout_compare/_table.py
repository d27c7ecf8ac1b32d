"""The comparison as plain text."""

from collections.abc import Iterator, Sequence

from attrs import astuple

from scout_core import plural

from ._metrics import Interval
from ._results import Result, Score

_HEADINGS = ["project", "evaluator", "precision", "recall", "F1", "AP", "hit prec.", "posts/s"]


def table(results: Sequence[Result]) -> Iterator[str]:
    first, *others = results
    rows = [
        _row(project if result is first else "", result.evaluator, result.projects[project])
        for project in first.projects
        for result in results
    ]
    if len(first.projects) > 1:
        rows.append([])
        rows += (
            _row("mean" if each is first else "", each.evaluator, each.mean) for each in results
        )
    yield from _aligned([_HEADINGS, *rows], texts=2)

    if others:
        rows = [[f"against {first.evaluator}", "F1 [95% interval]", "AP [95% interval]"]]
        for result in others:
            if intervals := result.against_first:
                shown = (_interval(intervals[name]) for name in ("f1", "average_precision"))
                rows.append([result.evaluator, *shown])
        yield ""
        yield from _aligned(rows, texts=1)

    if len(first.curve) > 1:
        rows = [["F1 / AP after", *(plural(grades, "grade") for grades in first.curve)]]
        for result in results:
            cells = (f"{m.f1:.3f} / {m.average_precision:.3f}" for m in result.curve.values())
            rows.append([result.evaluator, *cells])
        yield ""
        yield from _aligned(rows, texts=1)

    relevant = sum(outcome.relevant for outcome in first.mean.outcomes)
    yield ""
    yield f"Scored on {plural(len(first.mean.outcomes), 'post')}, {relevant:,} of them relevant."
    if grades := max(first.curve):
        yield f"Unless marked, figures are after {plural(grades, 'grade')} for each project."
    yield "AP is average precision; hit prec. is precision among the posts with a keyword."
    for result in results:
        if result.mean.failed or result.mean.postponed:
            yield (
                f"{result.evaluator}: {result.mean.failed:,} failed and {result.mean.postponed:,} "
                "postponed. Those posts are left out for every evaluator."
            )


def _row(project: str, evaluator: str, score: Score) -> list[str]:
    shares = (*astuple(score.metrics), score.hit_precision)
    speed = score.posts_per_second
    return [
        project,
        evaluator,
        *("-" if share is None else f"{share:.3f}" for share in shares),
        f"{speed:,.0f}" if speed >= 10 else f"{speed:.2f}",
    ]


def _interval(interval: Interval) -> str:
    return f"{interval.difference:+.3f} [{interval.low:+.3f}, {interval.high:+.3f}]"


def _aligned(rows: Sequence[Sequence[str]], texts: int) -> Iterator[str]:
    """Lay out a table, with the text columns aligned left and the numbers right."""
    widths = [max(map(len, column)) for column in zip(*filter(None, rows), strict=True)]
    for row in rows:
        yield "  ".join(
            cell.ljust(widths[index]) if index < texts else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        )
