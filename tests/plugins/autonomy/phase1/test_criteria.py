"""Each criterion passes for a diligent operator, and fails for its own reason alone."""

from datetime import timedelta

import pytest

from scout_core import Component, Profile, Violation, kinds
from scout_core.testing import Plugin
from scout_grading.api import Rate
from scout_paa_records.api import quality_bar
from scout_phase1 import _tally, _window
from scout_phase1.api import unreadiness
from tests.plugins.autonomy.phase1.fortnight import ACCEPT, FACTS, FAIL, QUESTION, Fortnight
from tests.stores import sql

pytestmark = pytest.mark.slow

GRADES, RATE = "complete_schema_v3_grades", "accept_rate_lower_bound"
PARENTS = "graded_bluesky_parent_context_change"


@pytest.fixture
def world(scout):
    return Fortnight(scout)


def test_a_diligent_operator_passes_with_every_default(scout):
    world = Fortnight(scout)
    scout.configure(sources=[{"plugin": "fake"}])
    for _ in range(7):
        world.scan(*(world.post() for _ in range(5)))
        scout.clock.advance(days=2)
    report = world.grade().report()
    assert (report.eligible, report.missing) == (True, [])
    assert report.counts["drafts_accepted"] == 35
    inapplicable = {c.name: c.findings for c in report.criteria if c.outcome == "not_applicable"}
    assert inapplicable == {
        "external_approval_exact_revision": ["No file of approval references is in use."],
        PARENTS: ["No live Bluesky reply was judged with its parent."],
    }


def test_a_short_window_says_when_to_come_back(world):
    world.live().grade().scout.clock.advance(seconds=-1)
    assert world.report().missing == [
        "The window covers 13 whole days of 14: the first live post was judged on 2026-03-01, "
        "so audit again from 2026-03-15 12:00 UTC."
    ]


def test_an_old_window_no_longer_counts(world):
    end = world.live().grade().scout.clock.now
    world.scout.clock.advance(days=7)
    assert world.failed(end=end) == []
    world.scout.clock.advance(seconds=1)
    assert world.failed(end=end) == ["window_at_least_14_days"]


def test_one_burst_and_a_wait_is_not_a_fortnight(world):
    world.scan(*(world.post() for _ in range(12)))
    world.grade().scout.clock.advance(days=14)
    assert world.failed() == ["production_live_scans_present"]


def test_posts_from_a_file_never_count(world):
    for day in range(3):
        rows = [{"id": f"{day}-{n}", "text": f"{QUESTION} acme"} for n in range(4)]
        world.scout.scan(*rows)
        world.scout.clock.advance(days=4.6)
    report = world.grade().report()
    assert not report.eligible
    assert (report.counts["drafts"], report.counts["evaluations_left_out"]) == (0, 12)


def test_judging_live_posts_again_adds_no_evidence(world):
    world.live(a_scan=1).dossier(facts=[FACTS[0] | {"text": "No server is needed."}, *FACTS[1:]])
    world.scout.run("rescore")
    world.grade().scout.clock.advance(seconds=1)
    counts = world.report(start=world.scout.clock.now - timedelta(days=15)).counts
    assert (counts["drafts"], counts["drafts_graded"], counts["evaluations_left_out"]) == (3, 0, 3)


def test_editing_a_dossier_does_not_restart_the_window(world):
    for number, days in enumerate((5, 5, 4)):
        world.dossier(facts=[FACTS[0] | {"text": f"No server, take {number}."}, *FACTS[1:]])
        world.scan(*(world.post() for _ in range(4)))
        world.scout.clock.advance(days=days)
    assert world.grade().failed() == []
    assert len(world.criterion("historical_dossier_readiness").evidence_refs) == 3


def test_a_late_project_holds_up_only_itself_once_scoped(world):
    world.live().grade().dossier("bolt")
    world.scan()
    assert world.failed() == ["active_project_set_exact"]
    world.scout.run("paa", "activate", "inbound_reply_surfacing", "--per-project")
    assert world.failed(scope="acme") == []
    assert GRADES in world.failed(scope="bolt")


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"facts": FACTS[:2]}, "needs 3 facts and resources, and has 2"),
        ({"last_reviewed": "2025-12-14"}, "set `last_reviewed: 2026-03-15`"),
        ({"last_reviewed": "2030-01-01"}, "shows no review"),
    ],
)
def test_a_dossier_must_be_ready(world, change, finding):
    world.live().grade().dossier(**change)
    [missing] = world.report().missing
    assert finding in missing
    workspace = world.scout.open()
    assert unreadiness(workspace, workspace.dossier("acme")) == [missing]


def test_a_dossiers_size_is_a_setting(scout):
    world = Fortnight(scout, min_dossier_entries=1)
    world.dossier(facts=FACTS[:1])
    assert world.live().grade().failed() == []


def test_an_approval_must_name_todays_revision(scout):
    world = Fortnight(scout, approval_references="approvals.yaml").live().grade()
    revision = scout.open().dossier("acme").revision
    scout.write("approvals.yaml", f"acme: {{revision: {revision}, reference: minutes-7}}")
    assert world.criterion("external_approval_exact_revision").evidence_refs == ["minutes-7"]
    world.dossier(description="Edited.")
    assert world.failed() == ["external_approval_exact_revision"]


def gate(name, check):
    profile = Profile(
        property=name,
        target="output",
        technique="deterministic",
        evaluation_basis=f"invariant:{name}",
        epistemic_status="ground_truth",
        version="1",
        authority="blocking",
    )
    made = type("Gate", (), {"check": staticmethod(check)})
    return Plugin(Component(kinds.GATE, name, "1", lambda _: made(), profile=profile))


def test_a_setup_that_changed_even_after_the_window_was_not_graded(world):
    end = world.live().grade().scout.clock.now
    world.scout.plugins.append(gate("new", lambda *_: []))
    world.scan(world.post())
    assert world.report(end=end).missing == [
        "The gates of acme changed on 2026-03-15 12:00 UTC. Earlier grades say nothing of the "
        "new one, so audit again from 2026-03-29 12:00 UTC."
    ]


def test_the_random_sample_is_enough_and_chosen_grades_are_not(scout, monkeypatch):
    monkeypatch.setattr(_window, "_PAGE", 7)
    world = Fortnight(scout, sample_size=10).live(a_scan=10)
    sample = [row["id"] for row in scout.rows("phase1", "sample")]
    others = sorted(set(world.drafts()) - set(sample))
    assert (len(sample), len(others)) == (10, 20)
    assert world.grade(others[1:]).failed() == [GRADES, RATE]
    assert world.grade(sample[1:]).criterion(GRADES).evidence_refs == [f"evaluations:{sample[0]}"]
    report = world.grade(sample[:1]).report()
    assert (report.eligible, report.counts["drafts_in_accept_rate"]) == (True, 10)
    assert world.grade(others[:1]).report().counts["drafts_in_accept_rate"] == 30


def test_relevance_alone_or_an_undone_grade_says_nothing_of_a_draft(world):
    first, second, *rest = world.live().drafts()
    world.grade([second, *rest]).grade([first], {"relevance_judgment": "correct"})
    world.scout.run("grade", "undo", second)
    assert world.criterion(GRADES).evidence_refs == [f"evaluations:{id}" for id in (first, second)]


def test_failures_count_even_if_excluded_or_given_as_irrelevant(world):
    ids = world.live().drafts()
    world.grade(ids[:2], FAIL).grade(ids[2:3], {"relevance_judgment": "false_positive"})
    world.grade(ids[3:]).scout.run("grade", "exclude", ids[0], "--reason", "Unfair.")
    assert world.report().missing == [
        "9 of 12 drafts accepted: the rate's lower 95% bound is 46.7%, and the bar is 50% on 10 "
        "or more. 2 more accepted in a row would clear it."
    ]


@pytest.mark.parametrize(
    ("hits", "total", "passed"), [(29, 29, False), (29, 30, True), (28, 30, False), (88, 100, True)]
)
def test_the_bar_is_on_the_lower_bound_and_on_the_count(hits, total, passed):
    bar = quality_bar(Rate(hits, total), "draft", min_rate=0.8, min_count=30)
    assert (bar.passed, bar.progress == 1) == (passed, passed)


def test_a_grade_changed_behind_the_writers_back_is_corrupt(world):
    first, *rest = world.live().drafts()
    world.grade([first], FAIL).grade(rest, ACCEPT)
    forged = "action_judgment = 'accept', dimensions = NULL, failure_note = NULL"
    sql(world.scout, f"UPDATE grades SET {forged} WHERE evaluation_id = ?", first)
    assert world.failed() == [GRADES, "evaluation_corpus"]


def test_a_real_block_is_cited_and_failing_that_the_gate_is_probed(world):
    name = "attributable_deterministic_gate_block"
    assert "A gate did block a copy" in world.live().criterion(name).findings[0]
    world.scout.clock.advance(hours=-1)
    world.scan(world.post(author="twice"), world.post(author="twice"))
    world.scout.clock.advance(hours=1)
    [blocked] = world.scout.rows("list", "--status", "gate_blocked")
    assert world.criterion(name).evidence_refs == [f"evaluations:{blocked['id']}"]


def test_gates_that_cannot_block_a_claim_fail(world):
    world.configure(required_gates=["author_rate"])
    assert world.live().grade().failed() == ["attributable_deterministic_gate_block"]


def test_a_draft_altered_in_the_store_is_found(world):
    first, *_ = world.live().grade().drafts()
    altered = "draft = REPLACE(draft, 'no server', 'no faults')"
    sql(world.scout, f"UPDATE evaluation_notes SET {altered} WHERE evaluation_id = ?", first)
    assert world.failed() == ["surfaced_pairing_and_rate", "historical_content_replay"]


def test_drafts_must_pass_todays_content_gate(world, monkeypatch):
    world.live().grade()
    monkeypatch.setattr(_tally, "check_draft", lambda *_: [Violation("new_rule", "No.")])
    assert world.failed() == ["historical_content_replay"]


def test_the_rate_cap_is_counted_again(world):
    world.configure(author_rate={"weekly_cap": 2})
    world.scan(world.post(author="twice"), world.post(author="twice"))
    assert world.live().grade().failed() == []
    world.configure()
    assert world.report().missing == ["1 draft surfaced past an author's weekly cap of 1."]


def test_an_erased_draft_needs_no_grade_and_an_erased_failure_still_counts(world):
    ids = world.live().drafts()
    world.grade(ids[1:2], FAIL).grade(ids[2:])
    for author in ("zqauthor0", "zqauthor1"):
        world.scout.run("forget", "--author", author)
    report = world.report()
    assert (report.eligible, report.counts["drafts"], report.counts["drafts_accepted"]) == (
        True, 11, 10,
    )  # fmt: skip


def assess(world, id, relevance, posture, status=0):
    without = ["--without-parent-relevance", relevance, "--without-parent-posture", posture]
    by = ["--assessor", "ada", "--explanation", "It says zqexplanation."]
    return world.scout.run("phase1", "parent-change", id, *without, *by, status=status)


def test_a_bluesky_parent_is_assessed_where_replies_were_judged(world):
    world.scan(world.post(platform="bluesky", parent_text="Databases?"))
    [reply] = world.drafts()
    assert "has no grade yet" in assess(world, reply, "relevant", "ask", status=2).stderr
    assert world.live().grade().failed() == [PARENTS]
    assert "not of a Bluesky reply" in assess(world, reply + 1, "relevant", "ask", status=2).stderr
    assess(world, reply, "relevant", "answer")
    assert world.criterion(PARENTS).outcome == "not_applicable"
    assess(world, reply, "not_relevant", "abstain")
    assert world.criterion(PARENTS).outcome == "passed"
    world.scout.run("forget", "--author", "zqauthor0")
    assert sql(world.scout, "SELECT * FROM parent_explanations") == []
