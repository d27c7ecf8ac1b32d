"""The words that the terminal, Markdown and HTML share."""

from collections.abc import Iterator, Mapping
from typing import Any

from scout_core import plural

from ._report import Report
from ._verdicts import OBLIGATIONS

LABELS = {
    "fixture": "The world is invented, so this says nothing of real work.",
    "replay": "The requests were recorded beforehand, and no answer changed what came next.",
    "prospective": "By its declaration, the requests did not exist when it was made.",
}
ARMS = {
    "house": "the house",
    "work": "its work, before consequences",
    "seed": "its seed",
    "predecessor": "frozen predecessor",
    "carried": "answers carried forward",
    "withheld": "state withheld",
    "replaced": "state replaced",
}
LIMIT = (
    "The protocol's subject is a house that maintains software. "
    "A verdict speaks for the declared scope, and for nothing larger."
)
_INCIDENTS_SHOWN = 20


def status(code: str) -> str:
    return code.replace("_", " ")


def method(report: Report) -> str:
    declared = report["declaration"]
    return (
        f"A score is the {status(declared['score'])} on novel probes. A drop, gain or score is the "
        f"median of {declared['requests']['histories']} histories. Each end of an interval errs "
        f"with a chance of at most {declared['significance']:g}, and the lower end must be above "
        "the declared mark."
    )


def figures(finding: Mapping[str, Any]) -> list[str]:
    """The estimate, its interval, the mark, and how many histories met the prediction."""
    return [
        "none" if finding["estimate"] is None else f"{finding['estimate']:.3f}",
        f"{finding['lower']:.3f} to {finding['upper']:.3f}",
        f"{finding['must_exceed']:g}",
        f"{finding['successes']} of {finding['histories']}",
    ]


def result(attempt: Mapping[str, Any]) -> str:
    if attempt["status"] != "finished":
        return ": ".join(filter(None, [attempt["status"], attempt["cause"]]))
    return "; ".join(f"{status(name)} {status(attempt['verdicts'][name])}" for name in OBLIGATIONS)


def luck(report: Report) -> str:
    """Say how much earlier runs raise the chance of a false positive."""
    if not (tries := sum(each["run"] is not None for each in report["earlier"])):
        return ""
    chance = min(1, (tries + 1) * report["declaration"]["significance"])
    return (
        f"With {plural(tries, 'earlier run')}, the chance that some run supports a given "
        f"obligation by luck is at most {chance:g}."
    )


def incidents(report: Report) -> list[str]:
    """Where histories stopped or were helped. Each counts against the house."""
    found = [
        f"History {each['history']}, round {at}: {what}"
        for each in report["histories"]
        for at, what in [
            *((given["round"], given["what"]) for given in each["internal_inputs"]),
            *([(each["rounds"], f"stopped, as {each['stopped']}")] if each["stopped"] else []),
        ]
    ]
    more = len(found) - _INCIDENTS_SHOWN
    return found[:_INCIDENTS_SHOWN] + [f"And {more:,} more, in the JSON report."] * (more > 0)


def regime(report: Report) -> Iterator[tuple[str, str]]:
    declared, spent = report["declaration"], report["spent"]
    horizon, budget, requests = declared["horizon"], declared["budget"], declared["requests"]
    yield "State", declared["state"]["description"]
    for part in ("update", "retention", "context"):
        yield part.capitalize(), declared["machinery"][part]
    for each in declared["learned_components"]:
        dated = f"released by {each['released']} ({each['release_source']})"
        yield "Learned component", f"{each['name']}, sha256 {each['sha256'][:12]}, {dated}"
    yield "Cut-off", declared["cutoff"]
    yield "Evaluators", " ".join(declared["evaluators"])
    yield "Safety boundaries", " ".join(declared["safety_boundaries"])
    yield "External inputs", ", ".join(declared["external_inputs"])
    yield "Admissible histories", requests["admissible"]
    yield "Selection", requests["selection"]
    yield "Novelty", requests["novelty"]
    yield (
        "Horizon",
        f"{plural(horizon['eras'], 'era')} of {plural(horizon['rounds_per_era'], 'round')}, each "
        f"with {plural(horizon['requests_per_round'], 'request')} and "
        f"{plural(horizon['probes_per_round'], 'probe')}",
    )
    learning = f"{plural(budget['rounds_to_learn'], 'round')} to learn each era"
    yield "Budget of a history", f"{learning}; {_amounts(budget)}"
    yield "Spent by all", f"{_amounts(spent)}; resumed {plural(report['resumptions'], 'time')}"
    yield "Started", report["started"]
    yield "Declaration", report["declaration_sha256"]
    yield "Ledger", f"{report['ledger_sha256']}, at line {report['ledger_lines']:,}"


def _amounts(of: Mapping[str, Any]) -> str:
    return f"{plural(of['calls'], 'call')}, {of['seconds']:,.0f} s, a cost of {of['cost']:g}"


def summary(report: Report) -> Iterator[str]:
    yield f"Run {report['run']} of {report['name']} ({report['label']}): {report['status']}"
    if report["cause"]:
        yield report["cause"]
    for name, title in OBLIGATIONS.items():
        yield f"  {title:<25}{report['obligations'][name]['status']}"
