import pytest

from scout_core import hookimpl
from tests.plugins.autonomy.paa.world import QUESTION, ask, edit, question, statuses


class Listener:
    def __init__(self, scout):
        self.heard = []
        self.fault = None
        scout.plugins.append(self)

    @hookimpl(optionalhook=True)
    def scout_approved(self, evaluation):
        if self.fault:
            raise self.fault
        self.heard.append((evaluation.id, evaluation.status))


@pytest.fixture
def three(hitl):
    hitl.scan(question(), question(), question())
    return hitl


def test_a_draft_surfaces_once_and_only_when_approved(three):
    listener = Listener(three)
    three.run("review", "approve", 1, "--actor", "ada")
    three.run("review", "approve", 1)
    three.run("review", "decline", 2)
    assert statuses(three) == {1: "surfaced", 2: "declined", 3: "pending"}
    assert listener.heard == [(1, "surfaced")]
    assert "by ada on 2026-03-01" in three.run("why", 1).stdout
    assert "waits for no review" in three.run("review", "approve", 2, status=1).stderr


def test_an_approval_and_what_follows_from_it_commit_together(three):
    Listener(three).fault = InterruptedError()
    three.run("review", "approve", 1, status=1)
    assert statuses(three)[1] == "pending"


def test_several_are_decided_all_or_none(three):
    assert "no evaluation 9" in three.run("review", "approve", 1, 9, status=1).stderr
    assert set(statuses(three).values()) == {"pending"}


def test_the_queue_is_worked_with_single_keys(three):
    printed = three.run("review", input="a\n?s\nd\n").stdout
    assert statuses(three) == {1: "surfaced", 2: "pending", 3: "declined"}
    assert "Approved 1, and declined 1." in printed
    three.run("review", input="qa")
    assert statuses(three)[2] == "pending"


def test_a_post_cannot_speak_to_the_terminal(hitl):
    hitl.scan(question(text=f"{QUESTION}\n#7 \x1b[2J"))
    printed = hitl.run("review", "list").stdout
    assert QUESTION in printed
    assert "\x1b" not in printed
    assert "\n#7" not in printed


def test_the_rate_cap_holds_at_approval(hitl):
    hitl.scan(question(author="ada"), question(author="ada"))
    hitl.run("review", "approve", 1)
    assert "author_rate now blocks" in hitl.run("review", "approve", 2, status=1).stderr
    hitl.clock.advance(days=8)
    hitl.run("review", "approve", 2)


def test_a_draft_is_held_to_todays_dossier(three):
    edit(three.root / "dossiers/acme.yaml", prohibitions=[{"id": "no", "phrase": "no server"}])
    assert "content_invariants now blocks" in three.run("review", "approve", 1, status=1).stderr


def test_the_draft_for_an_edited_or_erased_post_cannot_be_approved(hitl):
    first = ask(hitl, author="ada")
    second = ask(hitl, author="ada", id=first["post_id"], text=f"{QUESTION} Thanks.")
    assert "judged again" in hitl.run("review", "approve", first["id"], status=1).stderr
    hitl.run("forget", "--author", "ada")
    assert "erased" in hitl.run("review", "approve", second["id"], status=1).stderr
    assert hitl.rows("review", "list") == []


def test_rescoring_overturns_no_decision(three):
    three.run("review", "approve", 1)
    three.run("review", "decline", 2)
    three.run("rescore")
    assert statuses(three) == {1: "surfaced", 2: "declined", 3: "pending"}


def test_the_digest_follows_an_approval(hitl):
    hitl.without.remove("scout-digest")
    id, digest = ask(hitl)["id"], hitl.root / "digests/latest.md"
    assert "Not approved" in digest.read_text()
    hitl.run("review", "approve", id)
    assert "Not approved" not in digest.read_text()
