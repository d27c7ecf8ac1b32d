"""A decision is a grade, names its text, and never demotes unannounced."""

import pytest

from scout_core import sha256
from scout_grading.api import grades_of
from scout_paa import api
from tests.plugins.autonomy.paa.world import (
    ACCEPT,
    FACT,
    FAIL,
    approval,
    artifact,
    ask,
    at,
    edit,
    grade,
    paa,
    proposal,
    refused,
    statuses,
)
from tests.plugins.surfaces.notify.support import Receiver
from tests.plugins.surfaces.web.helpers import Site, add_operators

CORRECTION = f"Hi! {FACT}"
EDIT = FAIL | {"edited_text": CORRECTION}


def verdict(scout, id):
    return grades_of(scout.open(), [id])[id].draft_accepted


def test_one_action_decides_and_grades(hitl):
    good, poor, failed = (ask(hitl)["id"] for _ in range(3))
    grade(hitl, [poor], ACCEPT)
    grade(hitl, [failed], FAIL)
    hitl.run("review", "approve", good, failed, "--actor", "ada")
    hitl.run("review", "decline", poor)
    assert [verdict(hitl, id) for id in (good, poor, failed)] == [True, False, False]
    rows = {row["evaluation_id"]: row for row in hitl.rows("grade", "list")}
    assert (rows[good]["grader"], rows[failed]["failure_note"]) == ("ada", FAIL["failure_note"])
    assert not any(row["drawn"] for row in rows.values())


def test_an_approval_is_of_the_text_that_was_shown(hitl, monkeypatch):
    with Receiver(monkeypatch) as webhook:
        hitl.configure(notifiers=[{"plugin": "webhook"}])
        id = ask(hitl)["id"]
        [shown] = hitl.rows("review", "list")
        grade(hitl, [id], EDIT)
        stale = hitl.run("review", "approve", id, "--text-sha256", shown["text_sha256"], status=1)
        assert "changed since it was shown" in stale.stderr
        assert CORRECTION in hitl.run("review", input="a").stdout
        hitl.run("notify", "send")
    [[post]] = (each.json["data"]["posts"] for each in webhook.requests)
    assert post["draft"] == CORRECTION
    assert sha256(CORRECTION) in "".join(hitl.run("why", id).stdout.split())
    assert verdict(hitl, id) is False


def test_a_draft_whose_approved_correction_is_undone_waits_again(hitl):
    grade(hitl, [id := ask(hitl)["id"]], EDIT)
    hitl.run("review", "approve", id)
    assert "waits for approval again" in hitl.run("grade", "undo", id).stderr
    assert statuses(hitl) == {id: "pending"}
    hitl.run("review", "approve", id)
    assert "stays approved" in hitl.run("grade", "undo", id).stderr
    assert statuses(hitl) == {id: "surfaced"}


@pytest.mark.parametrize(
    ("text", "why"), [("It is guaranteed.", "prohibition"), ("Long. " * 400, "platform's limit")]
)
def test_a_correction_is_held_to_the_prohibitions_and_the_length_limit(hitl, text, why):
    edit(hitl.root / "dossiers/acme.yaml", prohibitions=[{"id": "no", "phrase": "guaranteed"}])
    grade(hitl, [id := ask(hitl)["id"]], FAIL | {"edited_text": text})
    assert why in hitl.run("review", "approve", id, status=1).stderr


def test_a_correction_that_drops_the_disclosure_is_not_approved(hitl):
    edit(hitl.root / "dossiers/acme.yaml", disclosure="Maintainer here.")
    grade(hitl, [id := ask(hitl)["id"]], FAIL | {"edited_text": "No server is needed."})
    assert "leaves out the disclosure" in hitl.run("review", "approve", id, status=1).stderr
    grade(hitl, [id], FAIL | {"edited_text": "Hi! Maintainer here. No server is needed."})
    hitl.run("review", "approve", id)


def test_a_post_that_is_done_muted_or_not_relevant_leaves_the_queue(hitl):
    done, muted, irrelevant, kept = (ask(hitl)["id"] for _ in range(4))
    site = Site(hitl)
    site.act(done, "done")
    site.act(muted, "mute")
    grade(hitl, [irrelevant], {"relevant": False})
    assert [row["id"] for row in hitl.rows("review", "list")] == [kept]
    assert "To approve 1 " in site.read("/autonomy")


def test_a_demotion_is_announced_before_and_after_at_the_terminal(hotl):
    id = ask(hotl)["id"]
    assert "is a demotion" in " ".join(hotl.run("review", "list").stdout.split())
    result = hotl.run("grade", id, input="n\n")
    assert "is a demotion" in " ".join(result.stdout.partition("[y]")[0].split())
    assert "which was a demotion" in result.stderr
    assert "leaves the demotion in place" in hotl.run("grade", "undo", id).stderr
    assert at(hotl) == "hitl"
    assert "demotion" not in hotl.run("grade", id, input="q").stdout


def test_a_demotion_is_announced_before_and_after_on_the_web(hotl):
    id, other = ask(hotl)["id"], ask(hotl)["id"]
    site = Site(hotl)
    assert "data-warns" in site.get(f"/cards/{id}").text
    assert "notice" not in site.act(other, "grade", grade=ACCEPT)
    assert "which was a demotion" in site.act(id, "grade", grade=EDIT)["notice"]
    assert "leaves the demotion in place" in site.act(id, "undo", expected_revision=1)["notice"]
    assert "data-warns" not in site.get(f"/cards/{other}").text


def test_where_operators_are_configured_only_they_promote(hitl, monkeypatch):
    monkeypatch.setenv("LOGNAME", "laptop")
    *unnamed, _, _ = proposal(hitl, artifact(hitl.open()))
    by_the_login = paa(hitl, *unnamed)
    add_operators(hitl, monkeypatch)
    assert "laptop is not one of this workspace's operators (ada, bo)" in refused(hitl, *unnamed)
    assert "have an operator propose it again" in refused(hitl, *approval(by_the_login, "ada"))
    motion = paa(hitl, *unnamed, "--actor", "Ada")
    assert "not one of" in refused(hitl, *approval(motion, "laptop"))
    paa(hitl, *approval(motion, "bo"))
    api.demote(hitl.open(), api.INBOUND, reason="Anyone may stop it.", actor="laptop")


def test_an_overtaken_motion_says_so(hitl):
    first, second = (paa(hitl, *proposal(hitl, artifact(hitl.open()))) for _ in range(2))
    site = Site(hitl)
    assert "Motions 2 " in site.read("/autonomy")
    paa(hitl, *approval(first))
    assert "Motions 1 " not in site.read("/autonomy")
    words = site.read(f"/autonomy/motions/{second['motion_id']}")
    assert "can no longer be approved: the position has changed" in words
    assert f"overtaken  {second['motion_id']}" in hitl.run("paa", "status").stdout
