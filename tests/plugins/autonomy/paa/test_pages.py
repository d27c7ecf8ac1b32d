import pytest

from scout_canonical import api as canonical
from scout_paa import api as paa
from tests.plugins.autonomy.paa import world
from tests.plugins.autonomy.phase1.fortnight import Fortnight
from tests.plugins.surfaces.web.helpers import Parsed, Site, add_operators, fill
from tests.stores import sql


@pytest.fixture
def active(scout, monkeypatch):
    add_operators(scout, monkeypatch, autonomy={"review_sample": 1})
    world.prepare(scout)
    paa.activate(scout.open(), paa.INBOUND)


@pytest.mark.usefixtures("active")
def test_a_pending_draft_is_approved_or_declined_in_the_operators_name(scout):
    good, poor = (world.ask(scout)["id"] for _ in range(2))
    site = Site(scout, "bo")
    assert site.read("/autonomy").count("Not approved: do not post yet") == 2
    assert Parsed(site.get("/").text).values("data-reply") == ["", ""]
    assert site.act(good, "review", approved=True)["status"] == "surfaced"
    assert site.act(poor, "review", approved=False)["status"] == "declined"
    assert "waits for no review" in site.act(poor, "review", 422, approved=True)["error"]
    assert sql(scout, "SELECT actor FROM status_events") == [("bo",), ("bo",)]
    assert "No draft waits for you" in site.read("/autonomy")
    assert len(site.listed(q="acme", status="declined")) == 1


@pytest.mark.usefixtures("active")
def test_declining_a_sample_demotes(scout):
    world.promote(scout, approver="bo")
    id, site = world.ask(scout)["id"], Site(scout, "bo")
    assert "Decline and demote" in site.read("/autonomy")
    site.act(id, "review", approved=False)
    assert world.at(scout) == "hitl"
    assert "from hotl to hitl" in site.read("/autonomy/motions")


@pytest.mark.usefixtures("active")
def test_a_motion_shows_its_evidence_and_needs_a_second_operator(scout):
    evidence = world.artifact(workspace := scout.open())
    motion = paa.propose(workspace, paa.INBOUND, "hotl", evidence, actor="ada")
    path, form = f"/autonomy/motions/{motion.motion_id}", {"decision": "approve", "reason": "Fine."}
    ada = Site(scout, "ada")
    assert '"artifact_id": "an-audit"' in ada.read(path)
    assert ada.get(f"{path}/evidence").data == evidence
    assert "a second operator" in ada.post(path, 422, data=form).text
    assert world.at(scout) == "hitl"
    Site(scout, "bo").post(path, 303, data=form)
    assert world.at(scout) == "hotl"
    assert "Approved by bo: Fine." in ada.read(path)


@pytest.mark.usefixtures("active")
def test_a_motion_whose_evidence_was_altered_can_only_be_rejected(scout):
    evidence = world.artifact(workspace := scout.open())
    motion = paa.propose(workspace, paa.INBOUND, "hotl", evidence, actor="ada")
    (scout.root / motion.evidence_ref).write_text("altered")
    path, site = f"/autonomy/motions/{motion.motion_id}", Site(scout, "bo")
    assert "paa restore" in site.post(path, 422, data={"decision": "approve", "reason": "x"}).text
    site.post(path, 303, data={"decision": "reject", "reason": "Altered."})
    assert "Rejected by bo: Altered." in site.read(path)


@pytest.mark.usefixtures("active")
@pytest.mark.parametrize(
    "source",
    [
        b"\xff",
        b"[" * 9000,
        b'{"report": "r", "window": {"from": "then", "to": "now"}, "criteria": {}}',
        b'{"report": "r", "window": {"from": "2026-03-01", "to": "2026-03-02"}, "criteria":{"":1}}',
    ],
    ids=["bytes", "deep", "window", "criterion"],
)
def test_a_source_that_is_no_report_is_not_shown_as_one(scout, source):
    reference, _ = paa.keep_evidence(workspace := scout.open(), source)
    evidence = world.artifact(workspace, source_references=[reference])
    motion = paa.propose(workspace, paa.INBOUND, "hotl", evidence, actor="ada")
    words = Site(scout, "bo").read(f"/autonomy/motions/{motion.motion_id}")
    assert reference in words
    assert "The report that it cites" not in words


@pytest.mark.slow
def test_progress_follows_the_audit(scout):
    fortnight = Fortnight(scout).live()
    scout.without = []
    site, report = Site(scout), fortnight.report()
    words = site.read("/autonomy/progress")
    assert [each.title for each in report.criteria if each.title not in words] == []
    assert "are graded 0 / 12" in words
    drawn = Parsed(site.get("/autonomy/sample").text).values("data-id")
    assert sorted(map(int, drawn)) == fortnight.drafts()
    fortnight.grade()
    assert "sample is graded" in site.read("/autonomy/sample")
    assert "Start approving each reply" in site.read("/autonomy/progress")
    site.post("/autonomy/activate", 303, data={"task": paa.INBOUND})
    assert "Propose the promotion" in site.read("/autonomy/progress")
    proposals = {
        site.post("/autonomy/motions", 303, data={"task": paa.INBOUND}).location for _ in range(2)
    }
    [path] = proposals
    words = site.read(path)
    assert "The accept rate clears the bar 12 / 12 12 of 12 drafts accepted" in words


def test_each_active_task_has_its_own_report(scout):
    fill(scout)
    site = Site(scout)
    title = canonical.report(site.workspace).title
    assert title not in site.read("/autonomy/progress")
    paa.activate(site.workspace, "canonical_promotion")
    assert title in site.read("/autonomy/progress")


def test_with_no_dossier_there_is_no_audit(scout):
    assert "no dossier to audit" in Site(scout).read("/autonomy/progress")


def test_a_promotion_that_is_not_earned_is_not_proposed(scout):
    fill(scout)
    site = Site(scout)
    site.post("/autonomy/activate", 303, data={"task": paa.INBOUND})
    assert "is not earned" in site.post("/autonomy/motions", 422, data={"task": paa.INBOUND}).text
    assert paa.motions(site.workspace) == []


@pytest.mark.slow
@pytest.mark.usefixtures("demo")
def test_no_page_denies_the_grades_and_blocks_of_posts_from_a_file(scout):
    drafts = [row["id"] for row in scout.rows("list", "--status", "surfaced")]
    assert scout.rows("list", "--status", "gate_blocked")
    world.grade(scout, drafts, world.ACCEPT)
    words = (site := Site(scout)).read("/autonomy/progress")
    assert "Posts from a file do not count" in words
    assert "No draft has a verdict" not in words
    assert "No gate has blocked" not in words
    assert "The audit has no draft to grade" in site.read("/autonomy/sample")
