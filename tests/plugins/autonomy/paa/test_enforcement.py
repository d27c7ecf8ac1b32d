import json

import pytest

from scout_core import hookimpl
from scout_paa import api
from scout_paa.api import INBOUND
from tests.plugins.autonomy.paa.world import (
    ACCEPT,
    FAIL,
    Writer,
    approval,
    artifact,
    ask,
    at,
    declaration_file,
    edit,
    grade,
    history,
    paa,
    prepare,
    promote,
    proposal,
    question,
    refused,
    statuses,
)
from tests.stores import sql


def last_event(scout):
    return paa(scout, "show", INBOUND)["latest_position_event"]


def queue(scout):
    return {row["id"]: row["review"] for row in scout.rows("review", "list")}


def test_shadow_changes_nothing(shadow):
    assert ask(shadow)["status"] == "surfaced"
    promote(shadow)
    grade(shadow, [ask(shadow)["id"]], FAIL)
    assert (at(shadow), queue(shadow)) == ("hotl", {})


def test_at_manual_nothing_is_drafted(shadow):
    Writer(shadow).meanwhile = pytest.fail
    paa(shadow, "activate", INBOUND, "--start-at", "manual")
    row = ask(shadow)
    assert (row["status"], row["draft"], row["reason_codes"]) == ("abstained", None, ["manual"])


def test_at_hitl_a_draft_waits_and_the_scan_says_so(hitl):
    file = hitl.write("posts.jsonl", json.dumps(question()))
    assert "1 with a draft.\n1 draft to review" in hitl.run("scan", "--from", file).output
    assert (statuses(hitl), queue(hitl)) == ({1: "pending"}, {1: "pending"})
    assert "review approve 1" in hitl.run("why", 1).stdout


@pytest.mark.parametrize(("share", "fewest", "most"), [(0.001, 1, 2), (0.25, 8, 24), (1, 60, 60)])
def test_at_hotl_drafts_surface_and_a_sample_is_queued(hotl, share, fewest, most):
    hotl.configure(autonomy={"review_sample": share})
    assert hotl.scan(*(question() for _ in range(60)))["surfaced"] == 60
    assert fewest <= len(sampled := queue(hotl)) <= most
    assert sampled[1] == "sample"


def test_a_passed_review_keeps_the_position_and_a_failed_one_demotes(hotl):
    hotl.configure(autonomy={"review_sample": 1})
    good, bad = ask(hotl)["id"], ask(hotl)["id"]
    hotl.run("review", "approve", good)
    assert (at(hotl), queue(hotl)) == ("hotl", {bad: "sample"})
    assert "is demoted to hitl" in hotl.run("review", "decline", bad).stderr
    assert statuses(hotl) == {good: "surfaced", bad: "declined"}
    evidence = json.loads((hotl.root / last_event(hotl)["evidence_ref"]).read_bytes())
    assert evidence["source_rows"] == [f"evaluations:{bad}"]
    assert ask(hotl)["status"] == "pending"


@pytest.mark.parametrize("verdict", [FAIL, {"relevant": False}])
def test_a_grade_is_a_review_whether_or_not_the_draft_was_sampled(hotl, verdict):
    hotl.configure(autonomy={"review_sample": 0.001})
    sampled, other = ask(hotl)["id"], ask(hotl)["id"]
    assert list(queue(hotl)) == [sampled]
    grade(hotl, [sampled], ACCEPT)
    assert (at(hotl), queue(hotl)) == ("hotl", {})
    grade(hotl, [other], verdict)
    assert at(hotl) == "hitl"


def test_an_old_failure_does_not_undo_a_later_promotion(hotl):
    old = ask(hotl)["id"]
    paa(hotl, "demote", INBOUND, "--reason", "A doubt.")
    promote(hotl)
    grade(hotl, [old], FAIL)
    assert at(hotl) == "hotl"


@pytest.mark.parametrize(
    ("pins", "reason"),
    [
        ({"model": "large", "prompt": "one"}, "the drafter model changed from small to large"),
        ({"model": "small", "prompt": "two"}, "the drafter prompt changed from one to two"),
        ({}, "the drafter pins changed from model and prompt to none"),
    ],
)
def test_a_change_of_model_or_prompt_demotes_before_anything_surfaces(hitl, pins, reason):
    writer = Writer(hitl)
    ask(hitl)
    promote(hitl)
    writer.pins = pins
    assert ask(hitl)["status"] == "pending"
    assert last_event(hitl)["reason"] == reason


def test_what_is_learnt_from_grades_or_written_in_a_dossier_may_change(hitl):
    writer = Writer(hitl)
    ask(hitl)
    promote(hitl)
    writer.pins |= {"grades_sha256": "b"}
    edit(hitl.root / "dossiers/acme.yaml", description="Newly described.")
    assert ask(hitl)["status"] == "surfaced"


def test_a_model_taken_up_after_the_audit_has_earned_nothing(hitl):
    writer = Writer(hitl)
    ask(hitl)
    motion = paa(hitl, *proposal(hitl, artifact(hitl.open())))
    hitl.clock.advance(hours=1)
    writer.pins |= {"model": "large"}
    ask(hitl)
    paa(hitl, *approval(motion))
    assert ask(hitl)["status"] == "pending"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda scout: scout.configure(critic="none"), "the critic changed from rule_critic v1"),
        (Writer, "the drafter changed from facts v1 to writer v1"),
    ],
)
def test_a_change_of_evaluator_demotes_even_with_no_post(hotl, change, reason):
    change(hotl)
    hotl.scan("Nothing of interest.")
    assert last_event(hotl)["reason"].startswith(reason)


def test_the_position_is_read_in_the_transaction_that_surfaces(hitl):
    writer = Writer(hitl)
    promote(hitl)
    assert ask(hitl)["status"] == "surfaced"
    writer.meanwhile = lambda: api.demote(hitl.open(), INBOUND, reason="Stop.")
    assert ask(hitl)["status"] == "pending"


def test_activation_reaches_a_scan_that_is_under_way(shadow):
    Writer(shadow).meanwhile = lambda: api.activate(shadow.open(), INBOUND)
    assert ask(shadow)["status"] == "pending"


def test_a_batch_that_fails_takes_its_demotion_with_it(hitl):
    class Saboteur:
        @hookimpl
        def scout_recorded(self):
            raise InterruptedError

    writer = Writer(hitl)
    ask(hitl)
    promote(hitl)
    before = history(hitl)
    writer.pins |= {"model": "large"}
    hitl.plugins.append(Saboteur())
    hitl.run("scan", "--from", hitl.write("posts.jsonl", json.dumps(question())), status=1)
    assert history(hitl) == before
    hitl.plugins.pop()
    assert hitl.scan(question())["pending"] == 2


def test_a_position_that_cannot_be_resolved_acts_as_hitl_and_says_so(hotl):
    hotl.without.remove("scout-digest")
    intact = (file := declaration_file(hotl, 2)).read_text()
    file.write_text(intact + "  {")
    result = hotl.run("scan", "--from", hotl.write("posts.jsonl", json.dumps(question())))
    assert "cannot be resolved, so Scout acts as hitl" in result.stderr
    assert "Scout acts as hitl" in (hotl.root / "digests/latest.md").read_text()
    assert file.name in hotl.run("doctor", status=1).output
    file.write_text(intact)
    ask(hotl)
    assert statuses(hotl) == {1: "pending", 2: "surfaced"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_slip_in_a_first_activation_by_hand_fails_closed(shadow, encoding):
    edit(file := declaration_file(shadow), deployment="active", version="two")
    file.write_text(file.read_text(), encoding)
    assert ask(shadow)["status"] == "pending"


def test_a_change_of_position_with_no_motion_grants_nothing(hitl):
    columns = (
        "event_schema, id, motion_id, task, declaration_version, event, from_position, "
        "to_position, evidence_ref, evidence_sha256, actor, reason, created_at"
    )
    values = "'', 'e', 'm', ?, 2, 'position_changed', 'hitl', 'hotl', '', '', '', '', '2026-03-01'"
    sql(hitl, f"INSERT INTO autonomy_events ({columns}) VALUES ({values})", INBOUND)
    assert ask(hitl)["status"] == "pending"
    assert "with no approved motion" in hitl.run("paa", "status", status=1).stdout


def test_each_project_can_hold_a_position_of_its_own(scout):
    prepare(scout, "acme", "zeta")
    assert paa(scout, "activate", INBOUND, "--per-project")["scopes"] == ["acme", "zeta"]
    assert "one of: acme, zeta" in refused(scout, "show", INBOUND)
    promote(scout, "acme")
    rows = ask(scout, "acme"), ask(scout, "zeta")
    assert [row["status"] for row in rows] == ["surfaced", "pending"]
    promote(scout, "zeta")
    grade(scout, [rows[0]["id"]], FAIL)
    assert (at(scout, "--scope", "acme"), at(scout, "--scope", "zeta")) == ("hitl", "hotl")


def test_a_project_that_has_no_scope_yet_waits_at_hitl(shadow):
    api.activate(shadow.open(), INBOUND, per_project=True)
    promote(shadow, "acme")
    prepare(shadow, "zeta")
    assert ask(shadow, "zeta")["status"] == "pending"
    assert ask(shadow, "acme")["status"] == "surfaced"
