"""A phase's grades as text for a prompt, within its budget. Nothing here does I/O."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ._contract import TEXT_FIELDS
from ._records import ERASED, Graded
from ._settings import FeedbackSettings


class Budget(NamedTuple):
    examples: int
    tokens: int


PROMPTS = {"relevance": Budget(2, 800), "reply_draft": Budget(2, 800), "critic": Budget(3, 1000)}


def note_of(graded: Graded, *, with_correction: bool = True) -> str:
    """Join what the operator wrote about a failure, labelling each part except the note."""
    parts = {name: graded.grade[name] for name in (*TEXT_FIELDS, "posture_should_have_been")}
    return " ".join(
        text if name == "failure_note" else f"({name.replace('_', ' ')}: {text})"
        for name, text in parts.items()
        if text and text != ERASED and (with_correction or name != "edited_text")
    )


def render(
    phase: str, population: Sequence[Graded], examples: Sequence[Graded], settings: FeedbackSettings
) -> tuple[str, list[Graded]]:
    """Return the text, and the examples (newest first) that fitted in the budget."""
    if not population:
        return "", []
    segments = _segments(phase, population, settings.segment_min_grades)
    notes = [_example(phase, each, settings.note_max_chars) for each in examples]
    counts = Counter(name for each in population for name in each.grade["dimensions"] or ())
    ranked = [] if phase == "relevance" else sorted(counts, key=lambda name: (-counts[name], name))
    dimensions = [f"{name}: {counts[name]}" for name in ranked]
    parts = {"Segments": segments, "Causes of failure": dimensions, "Recent notes": notes}
    while True:
        lines = [f"The operator's recent grades: {_totals(phase, population)}."]
        for title, entries in parts.items():
            lines += [f"{title}:", *(f"- {entry}" for entry in entries)] if entries else []
        text = "\n".join(lines)
        # Each list ends with what matters least, so the budget is met by dropping from the end.
        spare = segments or notes or dimensions
        if not spare or ceil(len(text.encode()) / 4) <= PROMPTS[phase].tokens:
            return text, list(examples[: len(notes)])
        spare.pop()


def _totals(phase: str, grades: Sequence[Graded]) -> str:
    if phase == "relevance":
        judged = Counter(each.grade["relevance_judgment"] for each in grades)
        return (
            f"{len(grades)} graded, {judged['correct']} correct, {judged['false_positive']} "
            f"wrongly kept, {judged['false_negative']} wrongly dropped"
        )
    accepted = sum(each.grade["action_judgment"] == "accept" for each in grades)
    return f"{len(grades)} drafts graded, {accepted} accepted, {len(grades) - accepted} failed"


def _segments(phase: str, population: Sequence[Graded], least: int) -> list[str]:
    groups = defaultdict(list)
    for graded in population:
        groups[f"platform {_quoted(graded.about.platform, 40)}"].append(graded)
        if phase != "relevance":
            groups[f"posture {graded.about.posture}"].append(graded)
    return [
        f"{name}: {_totals(phase, groups[name])}"
        for name in sorted(groups, key=lambda name: (-len(groups[name]), name))
        if least <= len(groups[name]) < len(population)
    ]


def _example(phase: str, graded: Graded, limit: int) -> str:
    grade = graded.grade
    kind = grade["relevance_judgment"] if phase == "relevance" else ", ".join(grade["dimensions"])
    return f"{kind}: {_quoted(note_of(graded), limit)}"


def _quoted(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return json.dumps(text if len(text) <= limit else text[: limit - 1] + "…", ensure_ascii=False)
