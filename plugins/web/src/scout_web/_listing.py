"""Which posts a view of the inbox holds. Its cost follows the page, and not the store."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from attrs import frozen
from peewee import SQL, Case, fn

from scout_core import Dossier, Status
from scout_grading.api import Grades
from scout_store_sql.api import Database, name_key
from scout_store_sql.api import tables as core

from ._done import DoneMarks

type View = Literal["review", "answer", "misses", "teach", "done", "all"]

_FEW_MATCHES = 2000
_STRIDE = 5000

Candidates, Evaluations, Posts = core.Candidates, core.Evaluations, core.Posts


class Place(NamedTuple):
    """Where a post stands in every view: relevant ones first, then by score, then by arrival."""

    relevant: bool
    score: float
    candidate_id: int

    def __str__(self) -> str:
        return f"{self.relevant:d}_{self.score!r}_{self.candidate_id}"

    @classmethod
    def parse(cls, text: str) -> "Place":
        relevant, score, id = text.split("_")
        return cls(relevant == "1", float(score), min(abs(int(id)), 2**63 - 1))


class Listed(NamedTuple):
    evaluation_id: int
    place: Place


@frozen(kw_only=True)
class Selection:
    view: View
    project: str | None = None
    platform: str | None = None
    status: Status | None = None
    since: datetime | None = None
    until: datetime | None = None
    revisions: Collection[int] | None = None
    """Those that a search matched."""
    after: Place | None = None


def listed(
    db: Database, selection: Selection, dossiers: Mapping[str, Dossier], limit: int
) -> list[Listed]:
    """The first posts of the selection, best first. `dossiers` are those in force."""
    sides = {"review": {True}, "misses": {False}}.get(selection.view, {True, False})
    if selection.status:
        sides &= {selection.status.relevant}
    if selection.after and not selection.after.relevant:
        sides -= {True}
    runs = (_walk(db, selection, dossiers, side, limit) for side in sorted(sides, reverse=True))
    with db.snapshot():
        return list(islice(chain.from_iterable(runs), limit))


def _walk(
    db: Database, selection: Selection, dossiers: Mapping[str, Dossier], relevant: bool, limit: int
) -> Iterator[Listed]:
    """Read the relevant posts in order, or the others, and keep those that the search matched."""
    after, matched = selection.after, selection.revisions
    query = _ordered(selection, relevant).where(*_conditions(selection, dossiers))
    stride = _STRIDE if matched and len(matched) > _FEW_MATCHES else limit
    while True:
        rest = query
        if after and after.relevant == relevant:
            later = (Candidates.score < after.score) | (Candidates.id > after.candidate_id)
            rest = query.where(Candidates.score <= after.score, later)
        rows = db.rows(rest.limit(stride))
        for evaluation_id, revision_id, score, id in rows:
            after = Place(relevant, score, id)
            if matched is None or revision_id in matched:
                yield Listed(evaluation_id, after)
        if len(rows) < stride:
            return


def _ordered(selection: Selection, relevant: bool) -> Any:
    """The query, put so that the planner starts from the narrowest thing that is asked for."""
    table = Candidates
    query = table.select(table.evaluation_id, table.revision_id, table.score, table.id)
    query = query.where(table.relevant if relevant else ~table.relevant)
    if (few := _few_posts(selection)) is not None:
        same = Candidates.alias()
        query = query.where(table.id.in_(same.select(same.id).where(same.post_key.in_(few))))
    if few is not None or (relevant and selection.since):
        return query.order_by((table.score + 0).desc(), table.id)  # No index has this order.
    if not (relevant and (selection.project or selection.status)):
        query = query.where(table.relevant == relevant)
    return query.order_by(table.score.desc(), table.id)


def _few_posts(selection: Selection) -> Any:
    """A query for the keys of all the posts that could be selected, if those are few."""
    if selection.revisions is not None and len(selection.revisions) <= _FEW_MATCHES:
        revisions = core.PostRevisions
        ids = ", ".join(f"{id:d}" for id in selection.revisions) or "NULL"
        return revisions.select(revisions.post_key).where(revisions.id.in_(SQL(f"({ids})")))
    if selection.view == "answer":
        return Grades.select(Grades.post_id)
    return DoneMarks.select(DoneMarks.post_key) if selection.view == "done" else None


def _conditions(selection: Selection, dossiers: Mapping[str, Dossier]) -> Iterator[Any]:
    table, view = Candidates, selection.view
    if selection.status or view == "misses":
        yield table.status == (selection.status or Status.NOT_RELEVANT).value
    else:
        yield table.status.concat("").is_null(False)  # Joined to nothing, to attract no index.
    if selection.project:
        yield table.project == selection.project
    else:
        yield table.project.concat("").in_(list(dossiers))
    if selection.since:
        yield table.found_at >= selection.since
    if selection.until:
        yield table.found_at < selection.until
    if selection.platform:
        yield _post_exists(Posts.platform == selection.platform)
    if view == "all":
        return
    done = fn.EXISTS(DoneMarks.select(SQL("1")).where(DoneMarks.candidate_id == table.id))
    yield done if view == "done" else ~done
    if view == "done":
        return
    yield _last_word() == 1 if view == "answer" else ~fn.EXISTS(_grades())
    for project, dossier in dossiers.items():
        if keys := [name_key(author) for author in dossier.mute]:
            muted = _post_exists(Posts.author_key.in_(keys) | Posts.author_name_key.in_(keys))
            yield (table.project != project) | ~muted


def _post_exists(condition: Any) -> Any:
    return fn.EXISTS(Posts.select(SQL("1")).where(Posts.id == Candidates.post_key, condition))


def _grades() -> Any:
    """Those that stand, of any evaluation of the outer query's post and project."""
    return (
        Grades.select(SQL("1"))
        .join(Evaluations, on=Evaluations.id == Grades.evaluation_id)
        .where(
            Grades.post_id == Candidates.post_key,
            Grades.needs_regrade == 0,
            Evaluations.candidate_id == Candidates.id,
        )
    )


def _last_word() -> Any:
    """1 if the last of those grades found the post relevant."""
    agreed = Grades.relevance_judgment == "correct"
    kept = Evaluations.status != Status.NOT_RELEVANT.value
    last = _grades().select(Case(None, [(agreed == kept, 1)], 0))
    return fn.COALESCE(last.order_by(Grades.sequence.desc()).limit(1), 0)
