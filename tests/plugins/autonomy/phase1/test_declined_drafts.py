"""Release 0.1.0 stored "accept" for an operator who agreed with a decline."""

import json

import pytest

from scout_core import Status
from scout_paa.api import INBOUND, activate
from scout_store_sql.api import sql_store
from tests.plugins.autonomy.phase1.fortnight import ACCEPT, FACTS, Fortnight
from tests.plugins.surfaces.web.helpers import Site


@pytest.fixture
def misgraded(scout):
    """One draft that is declined and graded as accepted, in the rows that the release wrote."""
    fortnight = Fortnight(scout)
    activate(workspace := scout.open(), INBOUND)
    fortnight.scan(fortnight.post())
    fortnight.grade([1], ACCEPT)
    [evaluation] = workspace.store.evaluations([1])
    sql_store(workspace).change_status(evaluation, Status.DECLINED, "ada", workspace.now())
    scout.clock.advance(hours=1)
    return fortnight


def verdicts(fortnight):
    counts = fortnight.report().counts
    return counts["drafts_accepted"], counts["drafts_graded"]


@pytest.mark.sqlite
def test_the_corpus_audit_names_such_a_grade(scout, misgraded, tmp_path):
    uri, manifest = f"file:{scout.root}/scout.db?mode=ro", tmp_path / "audit.json"
    outputs = "--manifest-output", manifest, "--report-output", tmp_path / "audit.md"
    scout.run("grade-corpus", "audit", "--db-uri", uri, *outputs)
    found = json.loads(manifest.read_text())["classes"]["declined_draft_accepted"]
    assert found["evaluation_ids"] == [1]


def test_it_does_not_count_and_is_asked_for_again_at_the_terminal(scout, misgraded):
    assert verdicts(misgraded) == (0, 0)
    assert "evaluation_corpus" in misgraded.failed()
    printed = scout.run("grade", "--drafts", input="a").stdout
    assert f"draft     {FACTS[0]['text']}" in printed
    assert verdicts(misgraded) == (0, 1)
    assert "evaluation_corpus" not in misgraded.failed()


def test_it_is_asked_for_again_on_the_web(scout, misgraded):
    words = (site := Site(scout)).read("/autonomy/sample")
    assert FACTS[0]["text"] in words
    assert "Right to decline" in words
    assert "Right not to reply" not in words
    refusal = site.act(1, "grade", 422, grade=ACCEPT, expected_revision=1)
    assert "was declined" in refusal["error"]
    site.act(1, "review", approved=False)
    assert verdicts(misgraded) == (0, 1)
