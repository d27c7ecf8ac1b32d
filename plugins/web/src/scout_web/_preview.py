"""What other keywords would find among a project's stored posts. Nothing is changed."""

from collections.abc import Mapping, Sequence
from itertools import batched

from attrs import evolve, frozen

from scout_core import Dossier, Evaluation, Hits, Keyword, kinds
from scout_grading.api import standing_grades
from scout_store_sql.api import tables as core

from ._desk import Desk

LISTS = ("keywords", "weak_keywords", "exclude")
MOST_POSTS = 10_000
_EXAMPLES = 10


@frozen
class Group:
    """Posts that the change treats alike."""

    count: int
    graded_relevant: int
    graded_not_relevant: int
    examples: Sequence[tuple[Evaluation, Hits]]


@frozen
class Preview:
    checked: int
    kept: Group
    gained: Group
    dropped: Group


def with_lists(dossier: Dossier, typed: Mapping[str, str]) -> Dossier:
    """The dossier with these lists, typed one word a line. A known word keeps its settings."""
    known = {word.text: word for name in LISTS for word in getattr(dossier, name)}

    def words(name: str) -> tuple[Keyword, ...]:
        if name not in typed:
            return tuple(getattr(dossier, name))
        lines = filter(None, map(str.strip, typed[name].splitlines()))
        return tuple(known.get(line) or Keyword(line) for line in lines)

    keywords, weak, exclude = map(words, LISTS)
    about = dossier.description.strip() or dossier.title  # With no keywords, it needs one.
    return evolve(
        dossier, description=about, keywords=keywords, weak_keywords=weak, exclude=exclude
    )


def preview(desk: Desk, dossier: Dossier, changed: Dossier) -> Preview:
    workspace, table = desk.workspace, core.Candidates
    matchers = [
        workspace.build(kinds.MATCHER, workspace.config.matcher, [each])
        for each in (dossier, changed)
    ]
    judged = table.select(table.id).where(
        table.project == dossier.project, table.status.is_null(False)
    )
    ids = desk.store.db.column(judged.order_by(table.id.desc()).limit(MOST_POSTS))
    groups: dict[tuple[bool, bool], dict[int, Hits]] = {}
    for some in batched(ids, 500):
        for candidate in desk.store.candidates(some):
            old, new = (m.match(candidate.post).get(dossier.project, Hits()) for m in matchers)
            if candidate.evaluation_id and (found := (_finds(old), _finds(new))) != (False, False):
                telling = new if new.matched else old
                groups.setdefault(found, {})[candidate.evaluation_id] = telling
    kept, gained, dropped = (
        _group(desk, groups.get(key, {})) for key in [(True, True), (False, True), (True, False)]
    )
    return Preview(len(ids), kept, gained, dropped)


def _finds(hits: Hits) -> bool:
    return bool(hits.matched) and not hits.excluded


def _group(desk: Desk, hits: Mapping[int, Hits]) -> Group:
    evaluations = desk.store.evaluations(list(hits))
    said = [each.relevant for each in standing_grades(desk.workspace, evaluations).values()]
    examples = [(each, hits[each.id]) for each in evaluations[:_EXAMPLES]]
    return Group(len(hits), said.count(True), said.count(False), examples)
