"""Components that answer as a test tells them to."""

from scout_core import Component, Draft, Judgment, Profile, Proposal, Segment, kinds
from scout_core.testing import Plugin

FACT = {"id": "small", "text": "Acme is small."}
DRAFT = Draft("answer", (Segment("declarative", FACT["text"], FACT["id"]),))


def profile(authority="blocking"):
    return Profile(
        property="test",
        target="output",
        technique="rule",
        evaluation_basis="invariant:test",
        epistemic_status="proxy",
        version="1",
        authority=authority,
    )


class Stub(Plugin):
    """Whatever its kind, it calls `answer` with each case."""

    def __init__(self, kind, answer, name="stub", authority="blocking"):
        declared = profile(authority) if kind.name == "evaluator" else None
        super().__init__(Component(kind, name, "1", lambda _: self, profile=declared))
        self.answer = answer
        self.seen = []

    def judge(self, cases):
        self.seen += [case.post.text for case in cases]
        return [self.answer(case) for case in cases]

    draft = judge

    def critique(self, drafts):
        return self.judge([case for case, _ in drafts])

    def check(self, case, draft):
        return self.answer(case)


def stubbed(scout, **config):
    """Set a sandbox up to find every post relevant and draft `DRAFT`. Returns judge and drafter."""
    judge = Stub(kinds.JUDGE, lambda case: Judgment(0.9, True))
    drafter = Stub(kinds.DRAFTER, lambda case: Proposal(DRAFT))
    scout.plugins += [judge, drafter]
    scout.configure(**{"relevance": "stub", "drafter": "stub", "critic": "none", **config})
    scout.dossier(facts=[FACT])
    return judge, drafter


def statuses(scout):
    return {row["text"]: row["status"] for row in scout.rows("list", "--all")}
