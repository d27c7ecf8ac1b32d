"""Whether Scout is getting better at a project: the figures that the Overview puts into words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from math import hypot
from typing import Literal

from attrs import frozen

from scout_core import Dossier, Workspace
from scout_grading.api import Graded, Rate, all_grades, eligible, random_sample
from scout_store_sql.api import counts_by_keyword_hit, relevant_among, sql_store

_FEWEST_IN_A_HALF = 10


@frozen
class Answer:
    """What the operator says of a post, and what Scout has said."""

    relevant: bool
    then: bool
    """Scout's first answer that was graded. It had not seen the grade."""
    now: bool
    """A grade settles its own post, so agreeing with it now is no evidence of learning."""
    sampled: bool
    early: bool
    """Whether it was in the sample already when half of the draws had been made."""


@frozen
class Tally:
    graded: int
    kept: int
    wrongly_kept: int
    missed: int

    @property
    def mistakes(self) -> int:
        return self.wrongly_kept + self.missed

    @property
    def precision(self) -> Rate:
        return Rate(self.kept - self.wrongly_kept, self.kept)

    @property
    def recall(self) -> Rate:
        return Rate(self.precision.hits, self.precision.hits + self.missed)


@frozen
class Change:
    """How often Scout's first answers were wrong, in the two halves of the random sample."""

    earlier: Rate
    later: Rate

    @property
    def verdict(self) -> Literal["too soon", "better", "worse", "unclear"]:
        if min(self.earlier.total, self.later.total) < _FEWEST_IN_A_HALF:
            return "too soon"
        if _is_above(self.earlier, self.later):
            return "better"
        return "worse" if _is_above(self.later, self.earlier) else "unclear"


def _is_above(high: Rate, low: Rate) -> bool:
    """Whether Newcombe's 95% interval for the difference lies above zero."""
    upper, lower = high.hits / high.total, low.hits / low.total
    return upper - lower > hypot(upper - high.interval[0], low.interval[1] - lower)


@frozen(kw_only=True)
class Progress:
    dossier: Dossier
    then: Tally
    now: Tally
    sample: Tally
    """Of the posts that were drawn at random, by Scout's first answers, so it has no bias."""
    change: Change
    keyword_hits: int
    hidden: int
    """The keyword hits that Scout dropped."""
    found_without_keyword: int


def progress(
    workspace: Workspace, dossiers: Mapping[str, Dossier], since: datetime
) -> Iterator[Progress]:
    """Every grade counts, however old. The posts are those found since that time."""
    posts = counts_by_keyword_hit(sql_store(workspace), since)
    for project, dossier in dossiers.items():
        answers = _answers(workspace, all_grades(workspace, project))
        yield Progress(
            dossier=dossier,
            then=_tally([(each.then, each.relevant) for each in answers]),
            now=_tally([(each.now, each.relevant) for each in answers]),
            sample=_tally([(each.then, each.relevant) for each in answers if each.sampled]),
            change=Change(
                Rate.of(a.then != a.relevant for a in answers if a.sampled and a.early),
                Rate.of(a.then != a.relevant for a in answers if a.sampled and not a.early),
            ),
            keyword_hits=posts[project, True, True] + posts[project, True, False],
            hidden=posts[project, True, False],
            found_without_keyword=posts[project, False, True],
        )


def _answers(workspace: Workspace, grades: Sequence[Graded]) -> list[Answer]:
    last = {each.about.candidate_id: each.relevant for each in eligible(grades)}
    usable = (each.about for each in grades if not each.exclusion)
    newest_first = sorted(usable, key=lambda each: -each.evaluation_id)
    first = {each.candidate_id: each.relevant for each in newest_first}
    kept = relevant_among(sql_store(workspace), last)
    sample, early = random_sample(workspace, grades), _early_sample(workspace, grades)
    return [
        Answer(relevant, first[id], id in kept, id in sample, id in early)
        for id, relevant in last.items()
    ]


def _early_sample(workspace: Workspace, grades: Sequence[Graded]) -> set[int]:
    """The sample as it stood halfway. Simply halving the grades would flatter Scout, since the
    hard posts tend to be graded first."""
    draws = sorted(each.id for each in grades if each.row["drawn"])
    halfway = draws[(len(draws) - 1) // 2] if draws else 0
    return random_sample(workspace, [each for each in grades if each.id <= halfway])


def _tally(pairs: Sequence[tuple[bool, bool]]) -> Tally:
    kept = sum(said for said, _ in pairs)
    return Tally(len(pairs), kept, pairs.count((True, False)), pairs.count((False, True)))
