import pytest

from scout_paa.api import INBOUND, activate
from tests.plugins.autonomy.paa.world import edit
from tests.plugins.autonomy.phase1.fortnight import FAIL, Fortnight
from tests.plugins.drafting.docs.support import with_docs
from tests.plugins.models.llm.standin import StandIn
from tests.plugins.surfaces.trends.test_bursts import reports
from tests.stores import dump


@pytest.fixture
def graded(scout):
    fortnight = Fortnight(scout)
    fortnight.scan(fortnight.post(), fortnight.post())
    return fortnight.grade([1])


def listed(scout):
    return sorted((row["id"], row["project"], row["status"]) for row in scout.rows("list"))


def grades(scout):
    return [row["evaluation_id"] for row in scout.rows("grade", "list", "--project", "zeta")]


def test_posts_grades_and_the_audit_follow_the_new_name(scout, graded):
    scout.configure(sources=[{"plugin": "fake", "projects": ["acme"]}])
    scout.write("prompts/acme/draft.md", "Be brief.")
    scout.clock.advance(days=3)
    before, history = graded.report(), dump(scout)["evaluations"]
    scout.run("project", "rename", "acme", "zeta")
    assert [path.name for path in scout.root.glob("dossiers/*")] == ["zeta.yaml"]
    assert scout.open().config.sources[0].projects == ("zeta",)
    assert (scout.root / "prompts/zeta/draft.md").exists()
    for _ in range(2):
        assert listed(scout) == [(1, "zeta", "surfaced"), (2, "zeta", "surfaced")]
        assert grades(scout) == [1]
        assert "archived" not in scout.run("scan").stderr
    assert dump(scout)["evaluations"] == history
    after = graded.report()
    assert after.counts == before.counts
    assert [each.outcome for each in after.criteria] == [each.outcome for each in before.criteria]


def test_a_rename_by_hand_is_noticed_and_can_be_mended_later(scout, graded):
    edit(scout.root / "dossiers/acme.yaml", project="zeta")
    warning = scout.run("scan").stderr
    assert "acme has no dossier any more, so it is archived with its 1 grade" in warning
    assert "project rename acme zeta" in warning
    again = [
        {"platform": each.platform, "id": each.id, "author": each.author, "text": each.text}
        for each in graded.source.script
    ]
    scout.scan(*again)
    assert listed(scout) == [(3, "zeta", "gate_blocked"), (4, "zeta", "gate_blocked")]
    graded.grade([4], FAIL)
    scout.run("project", "rename", "acme", "zeta")
    assert listed(scout) == [(1, "zeta", "surfaced"), (4, "zeta", "gate_blocked")]
    assert grades(scout) == [4, 1]


@pytest.mark.parametrize(
    ("old", "new", "status", "why"),
    [
        ("acme", "other", 1, "choose another name"),
        ("acme", "acme", 1, "choose another name"),
        ("acne", "zeta", 2, "no project is named 'acne'"),
        ("acme", "../up", 2, "project"),
    ],
)
def test_a_refused_rename_changes_nothing(scout, graded, old, new, status, why):
    scout.dossier("other")
    before = dump(scout), scout.open().dossiers()
    assert why in scout.run("project", "rename", old, new, status=status).stderr
    assert (dump(scout), scout.open().dossiers()) == before


def test_a_scope_cannot_follow_and_says_so(scout, graded):
    activate(scout.open(), INBOUND, per_project=True)
    assert "none for zeta" in scout.run("project", "rename", "acme", "zeta").stderr


def test_a_waiting_candidate_fact_follows_each_new_name(scout):
    scout.dossier("acme")
    scout.run("paa", "activate", "canonical_promotion")
    scout.run("canonical", "propose", "acme", "Acme runs on Linux.")
    scout.run("project", "rename", "acme", "beta")
    scout.run("project", "rename", "beta", "zeta")
    [candidate] = scout.rows("canonical", "list", "--project", "zeta")
    assert candidate["project"] == "zeta"
    scout.run("canonical", "approve", candidate["id"])
    assert [fact.text for fact in scout.open().dossier("zeta").facts] == ["Acme runs on Linux."]


def test_docs_are_not_read_again_and_bursts_follow(scout):
    with_docs(scout, name="Acme").scan("acme is out")
    scout.scan(*reports(scout))
    scout.run("project", "rename", "acme", "zeta")
    assert "Docs: read" not in scout.run("scan").stdout
    scout.clock.advance(seconds=1)
    assert [burst["posts"] for burst in scout.rows("trends")[0]["bursts"]] == [5]


def test_why_still_shows_the_model_calls(scout):
    with StandIn() as model:
        scout.configure(relevance="llm", model=model.settings())
        scout.dossier("acme")
        scout.scan("Is acme any good?")
    before = scout.run("why", 1).stdout.count("Model call")
    scout.run("project", "rename", "acme", "zeta")
    assert scout.run("why", 1).stdout.count("Model call") == before > 0
