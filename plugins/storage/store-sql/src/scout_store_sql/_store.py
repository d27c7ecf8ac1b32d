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
    Label,
    Post,
    Query,
    SourceState,
    Status,
    Thread,
    Workspace,
)

from . import (
    _assessing,
    _erasure,
    _evaluations,
    _identity,
    _labels,
    _lost_store,
    _posts,
    _replies,
    _threads,
)
from ._database import Database
from ._guarantees import require_scan_governors, require_text_holders
from ._hashes import fingerprint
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
PAGE = 500
_JSON = make_converter()


class SqlStore:
    def __init__(self, workspace: Workspace, db: Database) -> None:
        self.db = db
        self._workspace = workspace
        try:
            _lost_store.refuse_to_replace(workspace, db)
            migrate(db, workspace)
        except BaseException:
            db.close()
            raise

    def transaction(self) -> AbstractContextManager[object]:
        return self.db.transaction()

    def begin_scan(self, dossiers: Sequence[Dossier], purpose: str, now: datetime) -> int:
        db = self.db
        with db.transaction():
            require_scan_governors(db, self._workspace)
            _lost_store.note_use(self._workspace)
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
            return _posts.add_posts(self.db, _identity.identified(self.db, arrivals), now)

    def mark_answered(self, project: str, platform: str, post_id: str) -> None:
        query = Answers.insert(fingerprint=fingerprint(platform, post_id), project=project)
        self.db.execute(query.on_conflict_ignore())

    def erase(self, deletions: Sequence[Deletion]) -> Erasure:
        with self.db.transaction():
            erasure = _erasure.erase(self.db, deletions)
            if erasure.post_keys or erasure.reply_keys:
                require_text_holders(self.db, self._workspace)
            return erasure

    def waiting(self, projects: Collection[str], max_attempts: int) -> Sequence[int]:
        query = Candidates.select(Candidates.id).where(
            Candidates.waiting,
            Candidates.attempts < max_attempts,
            Candidates.project.in_(list(projects)),
        )
        return self.db.column(query.order_by(Candidates.id))

    def candidates(self, ids: Sequence[int]) -> list[Candidate]:
        return _assessing.candidates(self.db, ids)

    def unchanged(self, candidates: Sequence[Candidate]) -> set[int]:
        return _assessing.unchanged(self.db, candidates)

    def record(
        self, scan_id: int, outcomes: Sequence[tuple[Candidate, Assessment]], now: datetime
    ) -> list[int]:
        # No savepoint, under which SQLite would copy every page that a row touches to a file.
        with self.db.in_transaction():
            return _evaluations.record(self.db, scan_id, outcomes, now)

    def refresh_scores(self, scores: Mapping[int, float]) -> None:
        rows = [{"id": id, "score": score} for id, score in scores.items()]
        with self.db.in_transaction():
            self.db.update_many(Candidates, rows)
            _labels.follow_candidates(self.db, scores)

    def save_labels(self, labels: Mapping[int, Sequence[Label]]) -> None:
        with self.db.in_transaction():
            _labels.save(self.db, labels)

    def correct_label(
        self, evaluation: Evaluation, name: str, value: str | None, now: datetime
    ) -> None:
        with self.db.transaction():
            _labels.correct(self.db, evaluation.candidate_id, name, value, now)
            self.keep([evaluation.post_key])

    def corrected(self, project: str, name: str, limit: int) -> list[Evaluation]:
        return self.evaluations(_labels.corrected_evaluations(self.db, project, name, limit))

    def related_posts(self, project: str, posts: Sequence[Post]) -> list[Post]:
        return _threads.related(self.db, project, posts)

    def identify(self, posts: Sequence[Post]) -> list[Post]:
        return _identity.with_stored_ids(self.db, posts)

    def mark_replies(self, dossier: Dossier, posts: Sequence[Post], *, relevant: bool) -> set[int]:
        with self.db.in_transaction():
            return _replies.mark(self.db, dossier, posts, relevant)

    def threads_to_follow(self, dossiers: Sequence[Dossier], since: datetime) -> list[Thread]:
        return _threads.to_follow(self.db, dossiers, since)

    def threads_of(self, evaluations: Sequence[Evaluation]) -> dict[int, list[int]]:
        return _threads.evaluation_ids(self.db, evaluations)

    def surfaced_by_author(self, post: Post, project: str, since: datetime) -> int:
        itself = Candidates.select().join(Posts, on=Posts.id == Candidates.post_key)
        itself = itself.where(
            Posts.fingerprint == fingerprint(post.platform, post.id),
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
        for page in chain([ids[:_FIRST_PAGE]], batched(ids[_FIRST_PAGE:], PAGE)):
            yield from (each for each in self.evaluations(page) if not each.erased)

    def count(self, query: Query) -> int:
        return int(self.db.column(self.select(query).select(fn.COUNT(Candidates.id)))[0])

    def evaluations(self, ids: Sequence[int]) -> list[Evaluation]:
        return _evaluations.read_evaluations(self.db, ids)

    def close(self) -> None:
        self.db.close()

    # The methods below are not in the protocol. They serve other plugins.

    def dossiers(self) -> dict[str, Dossier]:
        """The dossiers that were in force at the latest scan, by project."""
        query = Projects.select(Projects.name, Projects.dossier_id).where(~Projects.archived)
        ids = dict(self.db.rows(query))
        found = _evaluations.read_dossiers(self.db, ids.values())
        return {name: found[id] for name, id in ids.items()}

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
            _labels.follow_candidates(db, [evaluation.candidate_id])
            self.keep([evaluation.post_key])
            if status is Status.SURFACED and not evaluation.erased:
                _evaluations.note_surfaced(db, evaluation.candidate_id, evaluation.post, now)

    def unerased(self, post_keys: Collection[int]) -> set[int]:
        """Those of the posts that are still stored, and have not been erased."""
        query = Posts.select(Posts.id).where(~Posts.erased)
        return {row.id for row in self.db.rows_in(query, Posts.id, post_keys)}

    def has_text(self, post_key: int, post: Post) -> bool:
        """Whether the post's text and its parent's are still stored, and so were not erased."""
        query = PostRevisions.select(PostRevisions.text, PostRevisions.parent_text)
        stored = self.db.rows(query.where(PostRevisions.post_key == post_key))
        return (post.text, post.parent_text) in stored

    def keep(self, post_keys: Collection[int]) -> None:
        """Put posts beyond retention's reach for good, because something refers to them."""
        self.db.execute_in(Posts.update(kept=True), Posts.id, post_keys)

    def prune(self, before: datetime) -> int:
        """Remove the posts stored before then that are not kept, and return how many.

        The scans of that time go too, once no evaluation cites them.
        """
        db, pruned = self.db, 0
        old = Posts.select(Posts.id).where(~Posts.kept, Posts.stored_at < before).limit(PAGE)
        while True:
            with db.transaction():
                if not (keys := set(db.column(old))):
                    break
                require_text_holders(db, self._workspace)
                erasure = _erasure.erasure_of(db, keys)
                self._workspace.hooks.scout_erase(workspace=self._workspace, erasure=erasure)
                _erasure.prune(db, erasure)
            pruned += len(keys)
        _erasure.prune_scans(db, before)
        return pruned


def sql_store(workspace: Workspace) -> SqlStore:
    """The workspace's store, for a plugin that has tables of its own."""
    if not isinstance(store := workspace.store, SqlStore):
        raise ConfigError("scout.yaml: store: this needs an SQL store, such as sqlite:///scout.db")
    return store
