"""Computes precision, recall and the accept rate from grades."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from math import sqrt
from typing import Any, Literal

from attrs import frozen

from scout_core import Workspace
from scout_store_sql.api import sql_store
from scout_store_sql.api import tables as core

from ._reading import all_grades
from ._records import Graded, eligible

type Period = Literal["day", "week", "month"]

_Z = 1.959964


@frozen
class Rate:
    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        counted = list(outcomes)
        return cls(sum(counted), len(counted))

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% Wilson interval."""
        if not (n := self.total):
            return 0.0, 1.0
        centre = self.hits + _Z**2 / 2
        spread = _Z * sqrt(self.hits * (n - self.hits) / n + _Z**2 / 4)
        return max(0.0, (centre - spread) / (n + _Z**2)), min(1.0, (centre + spread) / (n + _Z**2))

    def as_json(self) -> dict[str, Any]:
        low, high = self.interval
        return {"value": self.value, "low": low, "high": high, "hits": self.hits, "of": self.total}


@frozen
class Figures:
    graded: int
    precision: Rate
    recall: Rate
    """This is recall among graded posts. Only a random sample's recall estimates that of all
    posts."""
    drafts_accepted: Rate


@frozen
class ProjectFigures:
    project: str
    overall: Figures
    random_sample: Figures
    periods: dict[date, Figures]
    """Each key is the first day, in UTC, of the period in which Scout judged the posts."""


def figures(
    workspace: Workspace, project: str | None = None, period: Period = "week"
) -> list[ProjectFigures]:
    """The figures of each project that has eligible grades."""
    grades = all_grades(workspace, project)
    sampled = random_sample(workspace, grades)
    posts: dict[int, list[Graded]] = {each.about.candidate_id: [] for each in eligible(grades)}
    for graded in grades:
        if not graded.exclusion and graded.about.candidate_id in posts:
            posts[graded.about.candidate_id].append(graded)
    projects = defaultdict(list)
    for post in posts.values():
        projects[post[0].about.project].append(post)
    found = []
    for name, graded_posts in sorted(projects.items()):
        periods = defaultdict(list)
        for post in graded_posts:
            periods[_first_day(_first(post).about.evaluated_at.date(), period)].append(post)
        sample = [post for post in graded_posts if post[0].about.candidate_id in sampled]
        by_day = {day: _figures(periods[day]) for day in sorted(periods)}
        found.append(ProjectFigures(name, _figures(graded_posts), _figures(sample), by_day))
    return found


def _first(post: Sequence[Graded]) -> Graded:
    return min(post, key=lambda each: each.about.evaluation_id)


def _figures(posts: Sequence[Sequence[Graded]]) -> Figures:
    # Scout's first graded answer meets the operator's last, as later answers had seen the grade.
    pairs = [(_first(post).about.relevant, post[-1].relevant) for post in posts]
    drafts = (each.draft_accepted for post in posts for each in post)
    return Figures(
        len(posts),
        Rate.of(truth for said, truth in pairs if said),
        Rate.of(said for said, truth in pairs if truth),
        Rate.of(accepted for accepted in drafts if accepted is not None),
    )


def _first_day(day: date, period: Period) -> date:
    back = {"day": 0, "week": day.weekday(), "month": day.day - 1}[period]
    return day - timedelta(days=back)


def random_sample(workspace: Workspace, grades: Iterable[Graded]) -> set[int]:
    """Return the candidate ids of the graded posts that form a uniform sample of a project's.

    The queue draws the ungraded post with the lowest hash. The drawn posts alone would lack the
    best ones, which get graded first. So each post that a draw skipped, because it had been graded
    already, is in the sample too.
    """
    given = [each for each in grades if each.subject and not each.needs_regrade]
    query = core.Posts.select(core.Posts.id, core.Posts.fingerprint)
    keys = {each.about.post_key for each in given}
    lots = dict(sql_store(workspace).db.rows_in(query, core.Posts.id, keys))
    highest_drawn: dict[str, str] = defaultdict(str)
    sample = set()
    for graded in sorted(given, key=lambda each: each.id, reverse=True):
        project, lot = graded.about.project, lots[graded.about.post_key]
        if graded.row["drawn"]:
            highest_drawn[project] = max(highest_drawn[project], lot)
        if lot <= highest_drawn[project]:
            sample.add(graded.about.candidate_id)
    return sample
