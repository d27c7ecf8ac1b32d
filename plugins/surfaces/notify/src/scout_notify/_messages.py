"""Composes messages from the outbox, and the sample that `notify test` sends."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import uuid4

from attrs import evolve

from scout_core import (
    Dossier,
    Draft,
    Evaluation,
    Fact,
    Keyword,
    Post,
    Row,
    Segment,
    Status,
    Workspace,
)
from scout_digest.api import DigestSettings, digest_of

from ._health import notice_prefix
from ._notifier import Message
from ._schedule import State
from ._settings import NotifierSettings


def compose(
    workspace: Workspace,
    settings: NotifierSettings,
    claim: State,
    rows: Sequence[Row],
    totals: Mapping[str, int],
    burst_at: datetime | None = None,
) -> Message:
    """`burst_at` is when the message was queued, if it is a burst."""
    created_at = burst_at or claim.gathered_at or workspace.now()
    assert claim.message
    day = created_at.astimezone(workspace.section(DigestSettings).zone)
    evaluations = tuple(row.evaluation for row in rows)
    digest = digest_of(workspace, evaluations, period=f"{day:%A} {day.day} {day:%B %Y}")
    projects = [evolve(p, more=p.more + totals[p.slug] - p.total) for p in digest.projects]
    # If this arrives, its own notifier is no longer failing.
    notices = [line for line in digest.notices if not line.startswith(notice_prefix(settings))]
    daily = settings.hour is not None and not burst_at
    return Message(
        id=claim.message,
        kind="burst" if burst_at else "daily" if daily else "alert",
        created_at=created_at,
        digest=evolve(digest, projects=tuple(projects), notices=tuple(notices) if daily else ()),
        evaluations=evaluations,
        rows=tuple(rows),
    )


def sample(workspace: Workspace) -> Message:
    now = workspace.now()
    fact = Fact(id="no-server", text="AcmeDB runs inside your process, with no server.")
    evaluation = Evaluation(
        id=0,
        candidate_id=0,
        post_key=0,
        scan_id=0,
        post=Post(
            platform="example",
            author="ada.example",
            text="Can I use AcmeDB without running a server?",
            url="https://example.org/posts/1",
            created_at=now,
        ),
        dossier=Dossier(
            project="acmedb", name="AcmeDB", keywords=(Keyword(text="AcmeDB"),), facts=(fact,)
        ),
        score=0.9,
        status=Status.SURFACED,
        draft=Draft("answer", (Segment("declarative", fact.text, fact.id),)),
        verdicts=(),
        keywords=("AcmeDB",),
        evaluated_at=now,
    )
    digest = evolve(digest_of(workspace, [evaluation], period="A test"), notices=())
    id = f"msg_{uuid4().hex}"
    return Message(
        id=id,
        kind="test",
        created_at=now,
        digest=digest,
        evaluations=(evaluation,),
        rows=(Row(evaluation),),
    )
