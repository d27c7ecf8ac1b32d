"""The core's `Store`, on any SQL dialect. The protocol says what its methods promise."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import batched, chain
from typing import Any

from cattrs.preconf.json import make_converter
from peewee import fn

from scout_core import (
    Arrival,
    Assessment,
    Candidate,
    ConfigError,
    Deletion,
    Dossier,
    Erasure,
    Evaluation,
    Post,
    Query,
    SourceState,
    Status,
    Workspace,
)

from . import _erasure, _evaluations, _posts
from ._database import Database
from ._schema import migrate
from ._tables import (
    Answers,
    Candidates,
    PostRevisions,
    Posts,
    Projects,
    Scans,
    Sources,
    StatusEvents,
)

_FIRST_PAGE = 64  # Most readers stop after the best few.
_PAGE = 500
_JSON = make_converter()


class SqlStore:
    def __init__(self, workspace: Workspace, db: Database) -> None:
        self.db = db
        self._workspace = workspace
        try:
            migrate(db, workspace)
        except BaseException:
            db.close()
            raise

    def transaction(self) -> AbstractContextManager[object]:
        return self.db.transaction()

    def begin_scan(self, dossiers: Sequence[Dossier], purpose: str, now: datetime) -> int:
        db = self.db
        with db.transaction():
            db.execute(Projects.update(archived=True))
            db.execute_in(Projects.delete(), Projects.name, [each.project for each in dossiers])
            in_force = [
                {"name": each.project, "dossier_id": _evaluations.store_dossier(db, each, now)}
                for each in dossiers
            ]
            db.insert_many(Projects, in_force)
            return int(db.insert(Scans, purpose=purpose, started_at=now))

    def finish_scan(self, scan_id: int, counts: Mapping[str, int], now: datetime) -> None:
        finished = {"id": scan_id, "finished_at": now, "counts": dict(counts)}
        self.db.update_many(Scans, [finished])

    def source_state(self, name: str) -> SourceState:
        row = self.db.first(Sources.select().where(Sources.name == name))
        return _JSON.structure(row.state, SourceState) if row else SourceState(name)

    def save_source_state(self, state: SourceState) -> None:
        query = Sources.insert(name=state.name, state=_JSON.unstructure(state))
        self.db.execute(query.on_conflict(conflict_target=[Sources.name], preserve=[Sources.state]))

    def add_posts(self, arrivals: Sequence[Arrival], now: datetime) -> int:
        with self.db.transaction():
            return _posts.add_posts(self.db, arrivals, now)

    def mark_answered(self, project: str, platform: str, post_id: str) -> None:
        query = Answers.insert(fingerprint=_posts.fingerprint(platform, post_id), project=project)
        self.db.execute(query.on_conflict_ignore())

    def erase(self, deletions: Sequence[Deletion]) -> Erasure:
        with self.db.transaction():
            return _erasure.erase(self.db, deletions)

    def waiting(self, projects: Collection[str], max_attempts: int) -> Sequence[int]:
        query = Candidates.select(Candidates.id).where(
            Candidates.waiting,
            Candidates.attempts < max_attempts,
            Candidates.project.in_(list(projects)),
        )
        return self.db.column(query.order_by(Candidates.id))

    def candidates(self, ids: Sequence[int]) -> list[Candidate]:
        query = Candidates.select(
            Candidates.id,
            Candidates.project,
            Candidates.post_key,
            Candidates.revision_id,
            Candidates.evaluation_id,
            Candidates.waiting,
        )
        rows = {row.id: row for row in self.db.rows_in(query, Candidates.id, ids)}
        # Apart, so that a post is read once, and not once for each project.
        revisions = (
            PostRevisions.select(PostRevisions.id, *_posts.POST_COLUMNS)
            .join(Posts, on=Posts.id == PostRevisions.post_key)
            .where(~Posts.erased)
        )
        found = self.db.rows_in(revisions, PostRevisions.id, {r.revision_id for r in rows.values()})
        posts = {row.id: _posts.post_from(row) for row in found}
        return [
            Candidate(row.id, row.project, posts[row.revision_id], *row[2:])
            for id in ids
            if (row := rows.get(id)) and row.revision_id in posts
        ]

    def unchanged(self, candidates: Sequence[Candidate]) -> set[int]:
        query = (
            Candidates.select(Candidates.id, Candidates.revision_id, Candidates.evaluation_id)
            .join(Posts, on=Posts.id == Candidates.post_key)
            .where(~Posts.erased)
        )
        stored = set(self.db.rows_in(query, Candidates.id, [each.id for each in candidates]))
        return {c.id for c in candidates if (c.id, c.revision_id, c.evaluation_id) in stored}

    def record(
        self, scan_id: int, outcomes: Sequence[tuple[Candidate, Assessment]], now: datetime
    ) -> list[int]:
        # No savepoint, under which SQLite would copy every page that a row touches to a file.
        with self.db.in_transaction():
            return _evaluations.record(self.db, scan_id, outcomes, now)

    def refresh_scores(self, scores: Mapping[int, float]) -> None:
        rows = [{"id": id, "score": score} for id, score in scores.items()]
        self.db.update_many(Candidates, rows)

    def surfaced_by_author(self, post: Post, project: str, since: datetime) -> int:
        itself = Candidates.select().join(Posts, on=Posts.id == Candidates.post_key)
        itself = itself.where(
            Posts.fingerprint == _posts.fingerprint(post.platform, post.id),
            Candidates.project == project,
            Candidates.surfaced_at.is_null(False),
        )
        others = Candidates.select().where(
            Candidates.surfaced_author == _evaluations.rate_key(post),
            Candidates.surfaced_at > since,
        )
        count = self.db.count(others)
        return 0 if count and self.db.count(itself) else count

    def select(self, query: Query) -> Any:
        """A peewee query for the ids of the selected evaluations, to narrow further."""
        selected = Candidates.select(Candidates.evaluation_id)
        if query.relevant_only:
            # Said both ways, so that the planner can use the partial index or the ordered one.
            selected = selected.where(Candidates.relevant, Candidates.relevant == True)  # noqa: E712
        else:
            selected = selected.where(Candidates.status.is_null(False))
        if query.project is not None:
            selected = selected.where(Candidates.project == query.project)
        elif archived := self.db.column(Projects.select(Projects.name).where(Projects.archived)):
            selected = selected.where(Candidates.project.not_in(archived))
        if query.statuses:
            selected = selected.where(Candidates.status.in_([s.value for s in query.statuses]))
        if query.since:
            selected = selected.where(Candidates.found_at >= query.since)
        if query.until:
            selected = selected.where(Candidates.found_at < query.until)
        return selected

    def latest(self, query: Query) -> Iterator[Evaluation]:
        ordered = self.select(query).order_by(Candidates.score.desc(), Candidates.id)
        ids = self.db.column(ordered.limit(query.limit))
        for page in chain([ids[:_FIRST_PAGE]], batched(ids[_FIRST_PAGE:], _PAGE)):
            yield from (each for each in self.evaluations(page) if not each.erased)

    def count(self, query: Query) -> int:
        return int(self.db.column(self.select(query).select(fn.COUNT(Candidates.id)))[0])

    def evaluations(self, ids: Sequence[int]) -> list[Evaluation]:
        return _evaluations.read_evaluations(self.db, ids)

    def close(self) -> None:
        self.db.close()

    # The rest is beyond what a scan needs, and serves other plugins.

    def dossiers(self) -> dict[str, Dossier]:
        """The dossiers that were in force at the latest scan, by project."""
        ids = self.db.column(Projects.select(Projects.dossier_id).where(~Projects.archived))
        return {each.project: each for each in _evaluations.read_dossiers(self.db, ids).values()}

    def change_status(
        self, evaluation: Evaluation, status: Status, actor: str, now: datetime
    ) -> None:
        """Append what became of an evaluation's draft, such as an operator's approval."""
        db = self.db
        with db.transaction():
            db.insert(StatusEvents, evaluation_id=evaluation.id, status=status, actor=actor, at=now)
            listed = Candidates.update(status=status.value, relevant=status.relevant).where(
                Candidates.id == evaluation.candidate_id,
                Candidates.evaluation_id == evaluation.id,
                Candidates.status.is_null(False),
            )
            db.execute(listed)
            self.keep([evaluation.post_key])
            if status is Status.SURFACED and not evaluation.erased:
                _evaluations.note_surfaced(db, evaluation.candidate_id, evaluation.post, now)

    def keep(self, post_keys: Collection[int]) -> None:
        """Put posts beyond retention's reach for good, because something refers to them."""
        self.db.execute_in(Posts.update(kept=True), Posts.id, post_keys)

    def prune(self, before: datetime) -> int:
        """Remove the posts stored before then that are not kept, and return how many."""
        db, pruned = self.db, 0
        old = Posts.select(Posts.id).where(~Posts.kept, Posts.stored_at < before).limit(_PAGE)
        while True:
            with db.transaction():
                if not (keys := set(db.column(old))):
                    return pruned
                erasure = _erasure.erasure_of(db, keys)
                self._workspace.hooks.scout_erase(workspace=self._workspace, erasure=erasure)
                _erasure.prune(db, erasure)
            pruned += len(keys)


def sql_store(workspace: Workspace) -> SqlStore:
    """The workspace's store, for a plugin that has tables of its own."""
    if not isinstance(store := workspace.store, SqlStore):
        raise ConfigError("scout.yaml: store: this needs an SQL store, such as sqlite:///scout.db")
    return store
