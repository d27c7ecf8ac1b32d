"""Writes messages: from the outbox, or as a sample."""

from collections.abc import Mapping, Sequence
from uuid import uuid4

from attrs import evolve

from scout_core import Dossier, Draft, Evaluation, Fact, Keyword, Post, Segment, Status, Workspace
from scout_digest.api import DigestSettings, digest_of

from ._health import notice_prefix
from ._notifier import Message
from ._schedule import State
from ._settings import NotifierSettings


def compose(
    workspace: Workspace,
    settings: NotifierSettings,
    claim: State,
    evaluations: Sequence[Evaluation],
    totals: Mapping[str, int],
) -> Message:
    assert claim.message
    assert claim.gathered_at
    day = claim.gathered_at.astimezone(workspace.section(DigestSettings).zone)
    digest = digest_of(workspace, evaluations, period=f"{day:%A} {day.day} {day:%B %Y}")
    projects = [evolve(p, more=p.more + totals[p.slug] - p.total) for p in digest.projects]
    # If this arrives, its own notifier is no longer failing.
    notices = [line for line in digest.notices if not line.startswith(notice_prefix(settings))]
    daily = settings.hour is not None
    return Message(
        id=claim.message,
        kind="daily" if daily else "alert",
        created_at=claim.gathered_at,
        digest=evolve(digest, projects=tuple(projects), notices=tuple(notices) if daily else ()),
        evaluations=tuple(evaluations),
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
    return Message(id=id, kind="test", created_at=now, digest=digest, evaluations=(evaluation,))
