"""The summary as Markdown that also reads well in a terminal."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scout_core import plural
from scout_llm.internal import dollars

from ._runs import NOT_RUN
from ._summary import FEWEST_PAIRS, Json

_IDS_SHOWN = 20
_METRICS = {
    "precision": "Precision", "recall": "Recall", "f1": "F1",
    "average_precision": "Average precision",
}  # fmt: skip


def markdown(summary: Json) -> str:
    parts = [*_heading(summary), *_relevance(summary), *_drafts(summary), *_cost(summary)]
    return "\n\n".join(parts) + "\n"


def _heading(summary: Json) -> Iterator[str]:
    yield f"# Replay {', '.join(map(str, summary['experiment_run_ids']))}"
    yield (
        f"{plural(summary['correction_coverage']['cases'], 'graded post')}. "
        "The baseline is what Scout made of them at the time.\n"
        f"Brackets hold 95% paired bootstrap intervals, which need {FEWEST_PAIRS} posts."
    )
    if left_out := summary["exclusions"]:
        yield f"Grades left out: {', '.join(f'{n:,} `{why}`' for why, n in left_out.items())}."


def _relevance(summary: Json) -> Iterator[str]:
    for run in summary["runs"]:
        found = run["relevance"]
        yield f"## Relevance: {_text(run['variant_name'])}"
        for status, label in (("failed", "could not be judged"), (NOT_RUN, "not run")):
            if count := run["statuses"].get(status):
                yield f"Left out on both sides: {plural(count, 'post')} {label}."
        if not found["cases"]:
            continue
        rows = [
            [title, f"{m['baseline']:.3f}", f"{m['candidate']:.3f}", _change(m["delta"], m)]
            for name, title in _METRICS.items()
            for m in [found["metrics"][name]]
        ]
        yield _table(["", "Baseline", "Candidate", "Change"], rows)
        yield f"- Now right: {_ids(found['fixed'])}\n- Now wrong: {_ids(found['broken'])}"


def _drafts(summary: Json) -> Iterator[str]:
    yield "## Distance to your corrections"
    if not (corrected := summary["correction_coverage"]["corrected"]):
        yield "None of these posts has a corrected draft."
        return
    yield f"The share of characters to edit, over {plural(corrected, 'draft')}. Less is better."
    for segment in summary["segments"]:
        variants = {each["variant_name"]: each for each in segment["variants"]}
        rows = [
            [_text(name), _change(each["mean_delta"], each), *map(str, each["counts"].values())]
            for name in dict.fromkeys([*segment["ranking"], *variants])
            for each in [variants[name]]
        ]
        against = f"Against {_text(segment['segment_key'])}"
        yield _table([against, "Mean change", "Closer", "Same", "Further", "Unscored"], rows)


def _cost(summary: Json) -> Iterator[str]:
    yield "## Cost"
    rows = [
        [
            _text(run["variant_name"]) if side == "candidate" else "its baseline",
            *(_count(spent[key]) for key in ("calls", "input_tokens", "output_tokens")),
            *(dollars(spent[key]) for key in ("actual_usd", "estimated_usd")),
        ]
        for run in summary["runs"]
        for side in ("candidate", "baseline")
        for spent in [run["costs"][side]]
    ]
    if all(row[1] == "0" for row in rows):
        yield "No model was called."
        return
    yield _table(["", "Calls", "Tokens in", "Tokens out", "Actual", "Estimated"], rows)
    if any(row[-1] == dollars(None) for row in rows):
        yield "A model with no `price` has no known cost. Give it one with `--pricing-catalog`."


def _change(delta: float | None, bounds: Mapping[str, Any]) -> str:
    if delta is None:
        return "-"
    if bounds["ci_lower"] is None:
        return f"{delta:+.3f}"
    return f"{delta:+.3f} [{bounds['ci_lower']:+.3f}, {bounds['ci_upper']:+.3f}]"


def _ids(ids: Sequence[int]) -> str:
    if not ids:
        return "none"
    shown = ", ".join(map(str, ids[:_IDS_SHOWN])) + (", ..." if ids[_IDS_SHOWN:] else "")
    return f"{len(ids):,} (evaluation{'s' if ids[1:] else ''} {shown})"


def _count(amount: int | None) -> str:
    return "unknown" if amount is None else f"{amount:,}"


def _text(name: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~#$])", r"\\\1", " ".join(name.split()))


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
