"""Whether Scout is getting better at a project: the figures that the Overview puts into words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from attrs import frozen

from scout_core import Dossier, Workspace
from scout_grading.api import Graded, Rate, all_grades, eligible, random_sample
from scout_store_sql.api import counts_by_keyword_hit, relevant_among, sql_store


@frozen
class Answer:
    """What the operator says of a post, and what Scout has said."""

    relevant: bool
    then: bool
    """Scout's first answer that was graded. It had not seen the grade."""
    now: bool
    sampled: bool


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


@frozen(kw_only=True)
class Progress:
    dossier: Dossier
    then: Tally
    now: Tally
    sample: Tally
    """Of the posts that were drawn at random, by Scout's first answers, so it has no bias."""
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
    sample = random_sample(workspace, grades)
    return [Answer(relevant, first[id], id in kept, id in sample) for id, relevant in last.items()]


def _tally(pairs: Sequence[tuple[bool, bool]]) -> Tally:
    kept = sum(said for said, _ in pairs)
    return Tally(len(pairs), kept, pairs.count((True, False)), pairs.count((False, True)))
