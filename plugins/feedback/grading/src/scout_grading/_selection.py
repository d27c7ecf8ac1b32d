"""The policy `evaluation-feedback/v1`: which grades a phase gets. Nothing here does I/O."""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from attrs import frozen

from ._records import Graded, stamp, standing
from ._rendering import PROMPTS, note_of, render
from ._settings import FeedbackSettings

POLICY_VERSION = "evaluation-feedback/v1"


@frozen(kw_only=True)
class Learner:
    """Something that is fitted to relevance grades, and how many of them it wants."""

    phase: str = "learner"
    """This is the learner's name in a snapshot."""
    max_grades: int
    lookback_days: float | None = None


class Item(NamedTuple):
    grade_id: int
    grade_revision_id: int | None
    role: str
    selection_reason: str
    rank: int | None = None


@frozen
class Phase:
    items: Sequence[Item]
    rendered_text: str | None = None


def window_start(as_of: datetime, lookback_days: float | None) -> str:
    """The earliest `graded_at` that is looked at."""
    return "" if lookback_days is None else stamp(as_of - timedelta(days=lookback_days))


def for_learner(
    grades: Sequence[Graded], as_of: datetime, learner: Learner, restricted: Collection[str]
) -> Phase:
    """Select from one project's grades, leaving out posts from `restricted` platforms."""
    latest_ids = {each.id for each in standing(grades).values()}

    def refusal(graded: Graded) -> str | None:
        if graded.id not in latest_ids:
            return "superseded"
        return "learning_restricted" if graded.about.platform in restricted else None

    start = window_start(as_of, learner.lookback_days)
    return Phase([_item(*each) for each in _screen(grades, start, learner.max_grades, refusal)])


def for_prompt(
    grades: Sequence[Graded], as_of: datetime, phase: str, settings: FeedbackSettings
) -> Phase:
    # A later grade of a post replaces an earlier grade's relevance, but not its grade of a draft.
    latest_ids = {each.id for each in standing(grades).values()}

    def refusal(graded: Graded) -> str | None:
        return "superseded" if phase == "relevance" and graded.id not in latest_ids else None

    start = window_start(as_of, settings.lookback_days)
    screened = [
        (graded, reason or _outside_population(graded, phase))
        for graded, reason in _screen(grades, start, settings.max_grades, refusal)
    ]
    population = [graded for graded, reason in screened if not reason]
    text, examples = render(phase, population, _examples(phase, population), settings)
    ranks = {graded.id: rank for rank, graded in enumerate(examples, 1)}
    return Phase([_item(graded, why, ranks.get(graded.id)) for graded, why in screened], text)


def _screen(
    grades: Sequence[Graded], start: str, cap: int, refusal: Callable[[Graded], str | None]
) -> Iterator[tuple[Graded, str | None]]:
    """The grades in the window, newest first, each with the reason to exclude it, if any."""
    for graded in sorted(grades, key=lambda each: each.order, reverse=True):
        if graded.row["graded_at"] >= start:
            reason = graded.exclusion or refusal(graded) or (None if cap else "eligible_cap")
            cap -= reason is None
            yield graded, reason


def _outside_population(graded: Graded, phase: str) -> str | None:
    judges_a_draft = graded.relevant and graded.about.drafted and graded.row["action_judgment"]
    return None if phase == "relevance" or judges_a_draft else "not_draft_quality_population"


def _examples(phase: str, population: Sequence[Graded]) -> list[Graded]:
    noted = [each for each in population if note_of(each)]
    if phase == "relevance":
        noted = [each for each in noted if each.grade["relevance_judgment"] != "correct"]
    elif phase == "critic":
        newest = {each.grade["dimensions"][0]: each.id for each in reversed(noted)}
        noted = [each for each in noted if each.id in newest.values()]
    return noted[: PROMPTS[phase].examples]


def _item(graded: Graded, exclusion: str | None, rank: int | None = None) -> Item:
    if exclusion:
        return Item(graded.id, graded.revision_id, "excluded", exclusion)
    if rank:
        return Item(graded.id, graded.revision_id, "example", "selected_recent_note", rank)
    return Item(graded.id, graded.revision_id, "aggregate", "phase_population")
