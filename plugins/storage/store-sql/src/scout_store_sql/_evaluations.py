"""Appends evaluations, keeps the candidates' view of them current, and reads them back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache
from typing import Any

from peewee import JOIN

from scout_core import (
    Assessment,
    Candidate,
    Dossier,
    Draft,
    Evaluation,
    Identity,
    Post,
    Profile,
    Segment,
    Status,
    Verdict,
    canonical_json,
    sha256,
    structure,
    unstructure,
)

from . import _labels
from ._database import Database
from ._hashes import fingerprint, name_key
from ._posts import POST_COLUMNS, post_from
from ._tables import (
    Answers,
    Candidates,
    DossierRevisions,
    EvaluationNotes,
    Evaluations,
    Identities,
    PostRevisions,
    Posts,
    StatusEvents,
    ThreadPosts,
)

type Author = tuple[Identity, tuple[tuple[str, str], ...]]

_RETRIED = (Status.FAILED, Status.DRAFTING_FAILED)


def rate_key(post: Post) -> str:
    return fingerprint(post.platform, name_key(post.author_id))


def store_dossier(db: Database, dossier: Dossier, now: datetime) -> int:
    table = DossierRevisions
    if row := db.first(table.select(table.id).where(table.revision == dossier.revision)):
        return int(row.id)
    described = {"revision": dossier.revision, "project": dossier.project}
    return int(db.insert(table, **described, content=dossier.content, stored_at=now))


def record(
    db: Database, scan_id: int, outcomes: Sequence[tuple[Candidate, Assessment]], now: datetime
) -> list[int]:
    assessments = [assessment for _, assessment in outcomes]
    dossiers = {
        each: store_dossier(db, each, now) for each in {a.case.dossier for a in assessments}
    }
    authors = _store_authors(db, (verdict for each in assessments for verdict in each.verdicts))
    drafts = [each.draft and unstructure(each.draft) for each in assessments]
    rows = [
        {
            "candidate_id": candidate.id,
            "post_key": candidate.post_key,
            "revision_id": candidate.revision_id,
            "dossier_id": dossiers[each.case.dossier],
            "project": candidate.project,
            "scan_id": scan_id,
            "status": each.status.value,
            "score": each.score,
            "verdicts": [
                [v.step, authors[_author(v)], v.value, v.score, v.reason_codes]
                for v in each.verdicts
            ],
            "keywords": each.case.hits.matched,
            "draft_sha256": draft and sha256(canonical_json(draft)),
            "evaluated_at": now,
        }
        for (candidate, each), draft in zip(outcomes, drafts, strict=True)
    ]
    ids = db.append(Evaluations, rows)
    notes = [
        {
            "evaluation_id": id,
            "draft": draft,
            "grounds": [[verdict.reason, dict(verdict.details)] for verdict in each.verdicts],
        }
        for id, each, draft in zip(ids, assessments, drafts, strict=True)
    ]
    db.insert_many(EvaluationNotes, notes)
    _update_candidates(db, ids, outcomes, now)
    return ids


def _author(verdict: Verdict) -> Author:
    return verdict.by, tuple(verdict.pins.items())


@lru_cache(maxsize=1024)
def _digest(author: Author) -> str:
    return sha256(canonical_json([asdict(author[0]), dict(author[1])]))


def _store_authors(db: Database, verdicts: Iterable[Verdict]) -> dict[Author, int]:
    digests = {author: _digest(author) for author in dict.fromkeys(map(_author, verdicts))}
    query = Identities.select(Identities.sha256, Identities.id)
    ids = dict(db.rows_in(query, Identities.sha256, digests.values()))
    for (identity, pins), digest in digests.items():
        if digest not in ids:
            row = {"sha256": digest, "identity": asdict(identity), "pins": dict(pins)}
            ids[digest] = db.insert(Identities, **row)
    return {author: ids[digest] for author, digest in digests.items()}


def _update_candidates(
    db: Database,
    ids: Sequence[int],
    outcomes: Sequence[tuple[Candidate, Assessment]],
    now: datetime,
) -> None:
    query = Candidates.select(
        Candidates.id, Candidates.attempts, Candidates.relevant, Candidates.found_at
    )
    judged = [candidate.id for candidate, _ in outcomes if candidate.evaluation_id]
    earlier = {row.id: row for row in db.rows_in(query, Candidates.id, judged)}
    rows = []
    for id, (candidate, assessment) in zip(ids, outcomes, strict=True):
        status, before = assessment.status, earlier.get(candidate.id)
        is_news = before is None or (status.relevant and not before.relevant)
        rows.append(
            {
                "id": candidate.id,
                "evaluation_id": id,
                "status": status.value,
                "relevant": status.relevant,
                "score": assessment.score,
                "waiting": status in _RETRIED,
                "attempts": (before.attempts if before else 0) + 1 if status in _RETRIED else 0,
                "found_at": before.found_at if before and not is_news else now,
            }
        )
        if status is Status.SURFACED:
            note_surfaced(db, candidate.id, candidate.post, now)
    db.update_many(Candidates, rows)
    _labels.follow_candidates(db, [candidate.id for candidate, _ in outcomes])
    passed = [candidate.post_key for candidate, each in outcomes if each.status.passed_gates]
    db.execute_in(Posts.update(kept=True), Posts.id, passed)


def note_surfaced(db: Database, candidate_id: int, post: Post, now: datetime) -> None:
    query = Candidates.update(surfaced_at=now, surfaced_author=rate_key(post))
    db.execute(query.where(Candidates.id == candidate_id, Candidates.surfaced_at.is_null()))


_EVALUATIONS = (
    Evaluations.select(
        Evaluations,
        *POST_COLUMNS,
        Posts.erased,
        PostRevisions.edited,
        Candidates.backfill,
        Candidates.project.alias("latest_project"),
        Candidates.evaluation_id.alias("latest_id"),
        Candidates.score.alias("latest_score"),
        EvaluationNotes.draft,
        EvaluationNotes.grounds,
        Answers.id.alias("answer_id"),
        ThreadPosts.thread,
        ThreadPosts.name.alias("thread_name"),
        ThreadPosts.from_source,
    )
    .join_from(
        Evaluations, ThreadPosts, JOIN.LEFT_OUTER, on=ThreadPosts.post_key == Evaluations.post_key
    )
    .join_from(Evaluations, Posts, on=Posts.id == Evaluations.post_key)
    .join_from(Evaluations, PostRevisions, on=PostRevisions.id == Evaluations.revision_id)
    .join_from(Evaluations, Candidates, on=Candidates.id == Evaluations.candidate_id)
    .join_from(
        Evaluations,
        EvaluationNotes,
        JOIN.LEFT_OUTER,
        on=EvaluationNotes.evaluation_id == Evaluations.id,
    )
    .join_from(
        Evaluations,
        Answers,
        JOIN.LEFT_OUTER,
        on=(Answers.fingerprint == Posts.fingerprint) & (Answers.project == Candidates.project),
    )
)


def read_evaluations(db: Database, ids: Sequence[int]) -> list[Evaluation]:
    if not ids:
        return []
    with db.snapshot():
        rows = {row.id: row for row in db.rows_in(_EVALUATIONS, Evaluations.id, ids)}
        events = StatusEvents.select(StatusEvents.evaluation_id, StatusEvents.status)
        statuses = dict(
            db.rows_in(events.order_by(StatusEvents.id), StatusEvents.evaluation_id, rows)
        )
        dossiers = read_dossiers(db, {row.dossier_id for row in rows.values()})
        labels = _labels.read(db, {row.candidate_id for row in rows.values()})
        author_ids = {verdict[1] for row in rows.values() for verdict in row.verdicts}
        authors = {
            row.id: (_identity(**row.identity), row.pins)
            for row in db.rows_in(Identities.select(), Identities.id, author_ids)
        }
    return [
        Evaluation(
            id=row.id,
            candidate_id=row.candidate_id,
            post_key=row.post_key,
            scan_id=row.scan_id,
            post=post_from(row, row.thread_name if row.from_source else ""),
            thread_name=row.thread_name or row.thread or "",
            dossier=dossiers[row.dossier_id],
            score=row.latest_score if row.latest_id == row.id else row.score,
            status=Status(statuses.get(row.id, row.status)),
            draft=row.draft and _draft(**row.draft),
            verdicts=_verdicts(row, authors),
            keywords=tuple(row.keywords),
            evaluated_at=row.evaluated_at,
            edited=row.edited,
            answered=row.answer_id is not None,
            backfill=row.backfill,
            erased=row.erased,
            renamed_to=row.latest_project if row.latest_project != row.project else "",
            **_labels.as_fields(labels[row.candidate_id]),
        )
        for id in ids
        if (row := rows.get(id))
    ]


def read_dossiers(db: Database, ids: Iterable[int]) -> dict[int, Dossier]:
    query = DossierRevisions.select(DossierRevisions.id, DossierRevisions.content)
    return {id: _dossier(content) for id, content in db.rows_in(query, DossierRevisions.id, ids)}


@lru_cache(maxsize=256)
def _dossier(content: str) -> Dossier:
    return structure(json.loads(content), Dossier, "a stored dossier")


def _identity(profile: dict[str, Any] | None, **names: str) -> Identity:
    return Identity(**names, profile=Profile(**profile) if profile else None)


def _draft(segments: Sequence[dict[str, Any]] = (), **rest: Any) -> Draft:
    # Not `structure`, which would refuse what a drafter wrote and a gate blocked.
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in rest.items()}
    return Draft(segments=tuple(Segment(**segment) for segment in segments), **fields)


def _verdicts(row: Any, authors: dict[int, tuple[Identity, Any]]) -> tuple[Verdict, ...]:
    grounds = row.grounds or [("", {})] * len(row.verdicts)
    return tuple(
        Verdict(
            step,
            authors[author][0],
            value,
            score,
            tuple(codes),
            reason=reason,
            details=details,
            pins=authors[author][1],
        )
        for (step, author, value, score, codes), (reason, details) in zip(
            row.verdicts, grounds, strict=True
        )
    )
