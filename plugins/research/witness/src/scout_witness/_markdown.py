"""A report as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scout_core import printable

from . import _wording as wording
from ._report import Report
from ._verdicts import OBLIGATIONS

_SYNTAX = re.compile(r"[\\`*_\[\]<&~|$#]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def markdown(report: Report) -> str:
    return printable("\n\n".join(filter(None, _blocks(report)))) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"# Witness run {report['run']}: {_text(report['name'])}"
    yield f"**{report['label'].capitalize()}.** {wording.LABELS[report['label']]} {wording.LIMIT}"
    yield _list([f"Scope: {report['declaration']['scope']}", f"House: {report['house']}"])
    if report["status"] != "finished":
        yield f"**The run is {report['status']}.** {_text(report['cause'])}"
    verdicts = {title: report["obligations"][name] for name, title in OBLIGATIONS.items()}
    yield "\n".join(f"- {title}: `{verdict['status']}`" for title, verdict in verdicts.items())
    yield wording.method(report)
    for title, verdict in verdicts.items():
        yield f"## {title}: {wording.status(verdict['status'])}"
        yield _table(
            ["Measure", "Estimate", "Interval", "Mark", "Histories", "Met"],
            [
                [each["name"], *wording.figures(each), "yes" if each["met"] else "no"]
                for each in verdict["findings"]
            ],
        )
        yield _list(verdict["reasons"])
    yield from _curves(report)
    if incidents := wording.incidents(report):
        yield "## Stopped or helped"
        yield _list(incidents)
    yield "## Earlier declarations and runs"
    earlier = [
        [each["run"] or "none", each["name"], each["declaration"][:12], wording.result(each)]
        for each in report["earlier"]
    ]
    yield _table(["Run", "Name", "Declaration", "Result"], earlier) or "None in this workspace."
    yield wording.luck(report)
    yield "## Regime"
    yield _list(f"{term}: {text}" for term, text in wording.regime(report))


def _curves(report: Report) -> Iterator[str]:
    medians = {
        name: {point["round"]: f"{point['median']:.3f}" for point in report["curves"][arm]}
        for arm, name in wording.ARMS.items()
        if arm in report["curves"]
    }
    if medians:
        rounds = medians[wording.ARMS["house"]]
        rows = [[at, *(curve.get(at, "") for curve in medians.values())] for at in rounds]
        yield "## Median score by round"
        yield _table(["Round", *map(str.capitalize, medians)], rows)


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows] if rows else []
    return "\n".join(f"| {' | '.join(map(_text, line))} |" for line in lines)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _text(value: object) -> str:
    return _SYNTAX.sub(r"\\\g<0>", " ".join(str(value).split()))
