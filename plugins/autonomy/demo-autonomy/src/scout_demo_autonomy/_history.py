"""Plays two weeks on a moved clock. The posts and the operator are scripts; the rest is Scout."""

from collections.abc import Sequence
from datetime import timedelta
from importlib.resources import files

from scout_core import Arrival, Post, Query, Scan, Workspace, canonical_json
from scout_evidence.api import write_reference_bundle
from scout_paa import api as paa
from scout_phase1.api import audit

_OPERATOR = "synthetic-operator"
_PROJECT = "pantrydb"
_DAYS = 14
_POSTS_A_DAY = 3
_DAY_OF_THE_DECLINE = 4
_DAY_OF_THE_BLOCK = 9
_CONFIG = "# A demo. It needs no model, and has no source.\nrelevance: keywords\n"


def build(workspace: Workspace) -> None:
    """Leave an open motion to promote, and a bundle of the audit behind it."""
    today = workspace.now()
    dossier = (files(__package__) / "dossier.yaml").read_text(encoding="utf-8")
    (workspace.root / "scout.yaml").write_text(_CONFIG, encoding="utf-8")
    workspace.create()
    path = workspace.root / "dossiers" / f"{_PROJECT}.yaml"
    path.write_text(f"{dossier}last_reviewed: {today:%F}\n", encoding="utf-8")

    now = today - timedelta(days=_DAYS, hours=1)
    with Workspace(workspace.root, registry=workspace.registry, clock=lambda: now) as past:
        paa.activate(past, paa.INBOUND)
        for day in range(_DAYS + 1):
            _live_a_day(past, day)
            now += timedelta(days=1)

    report = audit(workspace)
    report.store(workspace.root)
    decision, reason = canonical_json(report.decision()).encode(), "The synthetic audit passed."
    paa.propose(workspace, paa.INBOUND, "hotl", decision, actor=_OPERATOR, reason=reason)
    write_reference_bundle(workspace, workspace.root / "bundle")


def _live_a_day(workspace: Workspace, day: int) -> None:
    # An author who was answered yesterday asks again, and the rate cap blocks that draft.
    returning = [(day - 1) * _POSTS_A_DAY] if day == _DAY_OF_THE_BLOCK else []
    first = day * _POSTS_A_DAY
    _scan(workspace, [*range(first, first + _POSTS_A_DAY), *returning])
    with workspace.store.transaction():
        for place, item in enumerate(paa.review_queue(workspace)):
            is_declined = (day, place) == (_DAY_OF_THE_DECLINE, 0)
            decide = paa.decline_draft if is_declined else paa.approve_draft
            decide(workspace, item.evaluation.id, actor=_OPERATOR)


def scan_new_posts(workspace: Workspace) -> None:
    first = _posts_so_far(workspace)
    _scan(workspace, range(first, first + _POSTS_A_DAY))


def _scan(workspace: Workspace, authors: Sequence[int]) -> None:
    facts, now = workspace.dossier(_PROJECT).facts, workspace.now()
    questions = [question for fact in facts for question in fact.questions]
    posts = (
        Post(
            platform="synthetic",
            id=str(number),
            author=f"synthetic-author-{author + 1}",
            text=questions[number * 5 % len(questions)],
            created_at=now,
        )
        for number, author in enumerate(authors, _posts_so_far(workspace))
    )
    scan = Scan(workspace)
    scan.begin()
    workspace.store.add_posts([Arrival(each, [_PROJECT], "demo", live=True) for each in posts], now)
    scan.assess()
    scan.finish()


def _posts_so_far(workspace: Workspace) -> int:
    return workspace.store.count(Query(relevant_only=False))
