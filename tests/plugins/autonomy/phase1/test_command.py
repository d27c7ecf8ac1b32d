"""`scout phase1 audit`, and the promotion that rests on it."""

import json

import pytest

from scout_core import canonical_json, sha256
from tests.plugins.autonomy.phase1.fortnight import FAIL, TASK, Fortnight


@pytest.fixture
def world(scout):
    return Fortnight(scout)


def test_an_empty_workspace_says_what_is_missing(world):
    result = world.scout.run("phase1", "audit", status=1)
    assert result.stdout.startswith("# Phase 1 audit: not eligible\n")
    assert "no post from a live source has been judged" in result.stdout
    assert json.loads(world.decision(status=1).read_text())["decision"]["outcome"] == "ineligible"


def test_the_report_is_canonical_repeatable_and_holds_nothing_of_a_post(world):
    scout = world.live().grade().scout
    text = scout.run("phase1", "audit", "--format", "json").stdout
    assert text == canonical_json(json.loads(text)) == scout.run("phase1", "audit", "--json").stdout
    artifact = json.loads(world.decision().read_text())
    assert artifact["source_references"] == [f"evidence/paa/{sha256(text)}/evidence.json"]
    assert len(artifact["included_evidence"]) == 12
    filed = [path.read_text() for path in scout.root.glob("evidence/paa/*/*")]
    assert len(filed) == 14
    assert "zq" not in "".join(filed) + scout.run("phase1", "audit").stdout
    [checked] = scout.rows("paa", "validate")
    assert checked["checked"] == {"evidence": 12, "decision": 1, "other": 1}


@pytest.mark.sqlite
def test_a_database_and_dossiers_can_be_named(world, tmp_path):
    scout = world.live().grade().scout
    scout.close()
    for name in ("scout.db", "dossiers"):
        (scout.root / name).rename(tmp_path / name)
    named = ["--db-path", tmp_path / "scout.db", "--dossier-root", tmp_path / "dossiers"]
    scout.run("phase1", "audit", "--from", "2026-03-01", "--to", "2026-03-15 12:00", *named)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "2027-01-01"], "cannot end in the future"),
        (["--from", "1d", "--to", "2d"], "must start before it ends"),
        (["--to", "0001-01-01"], "after 1970"),
        (["--scope", "acme"], "leave out --scope"),
        (["--output", "scout.yaml"], "pass --replace"),
        (["--output", "no/report.md"], "there is no folder"),
        (["--output", "a", "--decision", "a"], "the same file"),
        (["--approval-references", "scout.yaml"], "scout.yaml: phase1: "),
    ],
)
def test_errors_exit_2(world, monkeypatch, options, message):
    monkeypatch.chdir(world.scout.root)
    assert message in world.scout.run("phase1", "audit", *options, status=2).stderr


def test_a_promotion_and_a_demotion_that_restarts_the_window(world):
    scout = world.scout
    scout.run("paa", "activate", TASK)
    world.approve(world.propose(world.live().grade().decision()))
    assert "at hotl already" in scout.run("phase1", "audit").stderr
    scout.run("paa", "demote", TASK, "--reason", "A doubt.")
    scout.run("paa", "activate", TASK, "--per-project")
    scout.clock.advance(days=1)
    assert "began again with the demotion" in world.report(scope="acme").missing[0]
    assert world.live().grade().failed(scope="acme") == []


def test_an_artifact_edited_to_say_eligible_promotes_nothing(world):
    world.scout.run("paa", "activate", TASK)
    path = world.live().decision(status=1)
    path.write_text(path.read_text().replace("ineligible", "eligible"))
    assert "accept or fail evaluations" in world.propose(path, status=1).stderr


def test_grades_that_worsen_after_the_proposal_stop_the_approval(world):
    world.scout.run("paa", "activate", TASK)
    proposed = world.propose(world.live().grade().decision())
    world.grade(world.drafts()[:6], FAIL)
    assert "6 of 12 drafts accepted" in world.approve(proposed, status=1).stderr
