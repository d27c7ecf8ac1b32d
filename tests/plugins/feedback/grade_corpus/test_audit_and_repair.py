import json
import shutil
import subprocess

import pytest

from scout_grading.api import eligible_grades
from tests.plugins.feedback.grade_corpus.corpus import audit, contents, converge, remediate
from tests.plugins.feedback.grading.world import ACCEPT, FAIL, give, populate, tone
from tests.stores import dump, sql

DRAFTED, ABSTAINED, DROPPED = 1, 2, 3  # Grade ids.
POSTURE = "dimensions = '[\"posture\"]', action_judgment = 'fail', posture_should_have_been"


@pytest.fixture
def ids(scout):
    ids = populate(scout)
    give(
        scout,
        {"post_id": "drafted", **tone("It said zebra.")},
        {"post_id": "abstained", **ACCEPT},
        {"post_id": "dropped", "relevant": True},
    )
    return ids


def corrupt(scout, id, changes):
    sql(scout, f"UPDATE grades SET {changes} WHERE id = {id}")


def found(manifest):
    return {name: each["grade_ids"] for name, each in manifest["classes"].items() if each["count"]}


@pytest.mark.parametrize(
    ("id", "changes", "classes"),
    [
        (DRAFTED, "failure_note = NULL", ["validator_failure"]),
        (DRAFTED, "dimensions = '[tone'", ["validator_failure"]),
        (DRAFTED, "evaluation_id = NULL", ["validator_failure"]),
        (DRAFTED, "evaluation_id = 99", ["validator_failure"]),
        (DRAFTED, "post_id = 99", ["validator_failure"]),
        (DRAFTED, "graded_at = 'yesterday'", ["validator_failure"]),
        (DRAFTED, "graded_at = '2026-02-31T12:00:00.000Z'", ["validator_failure"]),
        (DRAFTED, "schema_version = 4", ["validator_failure"]),
        pytest.param(
            DRAFTED, "schema_version = 'three'", ["validator_failure"], marks=pytest.mark.sqlite
        ),
        (DRAFTED, f"{POSTURE} = 'answer'", ["validator_failure"]),
        (DRAFTED, "schema_version = 2", []),
        (DROPPED, "schema_version = 2, source = 'web'", ["inverted_web_semantics"]),
        (
            DRAFTED,
            "schema_version = 2, failure_note = 'no-note-provided'",
            ["manufactured_cli_data"],
        ),
        (
            DRAFTED,
            "schema_version = 2, failure_note = NULL, dimensions = '[\"usefulness\"]'",
            ["validator_failure", "manufactured_cli_data"],
        ),
        (
            DRAFTED,
            f"schema_version = 2, {POSTURE} = 'answer'",
            ["validator_failure", "noop_posture_correction"],
        ),
        (DROPPED, f"schema_version = 2, {POSTURE} = 'abstain'", ["historical_abstain_confusion"]),
    ],
)
def test_corruption_is_classified(scout, ids, id, changes, classes):
    corrupt(scout, id, changes)
    manifest = audit(scout)
    assert found(manifest) == {name: [id] for name in classes}
    assert manifest["intersections"] == ({"__".join(classes): [id]} if classes[1:] else {})
    assert manifest["affected_grade_ids"] == ([id] if classes else [])


def test_what_todays_writer_accepts_is_never_flagged(scout, ids):
    abstain = {"dimensions": ["posture"], "posture_should_have_been": "abstain"}
    give(
        scout,
        {"post_id": "drafted", **tone("no-note-provided")},
        {"post_id": "dropped", **FAIL, **abstain},
    )
    corrupt(scout, DROPPED, "source = 'web'")
    assert audit(scout)["affected_total"] == 0


def test_an_audit_repeats_itself_and_changes_and_quotes_nothing(scout, ids):
    corrupt(scout, DRAFTED, "dimensions = NULL")
    before = contents(scout)
    first = audit(scout)
    scout.clock.advance(days=1)
    second = audit(scout)
    audit(scout, "convergence-audit")
    assert {key for key in first if first[key] != second[key]} == {"run_at"}
    assert contents(scout) == before
    assert first["classes"]["validator_failure"]["disposition"] == "flag_and_manual_regrade"
    assert "1 of 3 unflagged grades" in (scout.root / "audit.md").read_text()
    assert not any("zebra" in file.read_text() for file in scout.root.glob("*audit.*"))


@pytest.mark.sqlite
def test_it_needs_no_workspace_and_git_ignores_its_reports(scout, ids, tmp_path, monkeypatch):
    bare = tmp_path / "a folder"
    bare.mkdir()
    shutil.copy(scout.root / "scout.db", bare / "copy.db")
    scout.root = bare
    monkeypatch.chdir(bare)
    line = ["grade-corpus", "audit", "--db-uri"]
    scout.run(*line, "file:copy.db?mode=ro")
    assert "--replace" in scout.run(*line, "file:copy.db?mode=ro", status=2).stderr
    scout.run(*line, "sqlite:///copy.db?mode=ro", "--replace")
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "check-ignore", "-q", "grade-reports/audit.json"], check=True)


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("file:scout.db", "must say mode=ro"),
        ("file:scout.db?mode=rw", "must say mode=ro"),
        ("file:scout.db?mode=ro&mode=rwc", "must say mode=ro"),
        ("file:mode=ro", "must say mode=ro"),
        ("sqlite:///scout.db", "must say mode=ro"),
        ("file:absent.db?mode=ro", "there is no database"),
        ("file:scout.yaml?mode=ro", "not a database"),
        ("file:scout.db?mode=ro --replace --report-output scout.db", "is the database"),
        ("file:scout.db?mode=ro --report-output x --manifest-output x", "the same file"),
    ],
)
def test_a_bad_target_is_refused(scout, monkeypatch, arguments, message):
    scout.run("list")
    monkeypatch.chdir(scout.root)
    refusal = scout.run("grade-corpus", "audit", "--db-uri", *arguments.split(), status=2)
    assert message in refusal.stderr
    assert not {"absent.db", "grade-reports", "x"} & {path.name for path in scout.root.iterdir()}


@pytest.fixture
def audited(scout, ids):
    corrupt(scout, DRAFTED, "dimensions = NULL")
    corrupt(scout, DROPPED, "schema_version = 2, source = 'web'")
    return audit(scout)


def test_remediation_flags_and_replaces_through_the_writer(scout, ids, audited):
    outcome = remediate(scout, "--apply", replacements={DRAFTED: tone("Reviewed.")})
    assert outcome == {
        "dry_run": False,
        "flagged_count": 2,
        "flagged_grade_ids": [DRAFTED, DROPPED],
        "replacements_applied": 1,
        "remaining_known_bad_count": 0,
        "signal_reachable_count": 0,
        "signal_reachable_evaluation_ids": [],
        "export_reachable_count": 0,
        "export_reachable_evaluation_ids": [],
    }
    assert {each.id for each in eligible_grades(scout.open())} == {DRAFTED, ABSTAINED}
    revisions = scout.rows("grade", "history", ids["drafted"])
    assert [each["source"] for each in revisions] == ["cli", "migration", "migration"]
    assert audit(scout)["affected_total"] == 0
    assert audit(scout, "convergence-audit")["converged_count"] == 3
    assert f"#{ids['dropped']} " in scout.run("grade", input="q").stdout


def test_a_dry_run_leaves_the_file_as_it_was(scout, audited):
    before = contents(scout)
    outcome = remediate(scout, replacements={DRAFTED: ACCEPT})
    assert (outcome["would_flag_grade_ids"], outcome["digest_verified"]) == ([1, 3], True)
    assert contents(scout) == before


@pytest.mark.parametrize(
    ("statement", "replacements", "message"),
    [
        ("UPDATE grades SET action_judgment = 'maybe' WHERE id = 2", {}, "stale"),
        ("UPDATE grades SET failure_note = 'Other words.' WHERE id = 1", {}, "stale"),
        ("UPDATE schemas SET version = 9 WHERE name = 'grading'", {}, "Upgrade Scout"),
        ("SELECT 1", {ABSTAINED: ACCEPT}, "the audit did not find it"),
        ("SELECT 1", {DRAFTED: tone() | {"edited_text": "Hi."}}, "edited_text is not allowed"),
        ("SELECT 1", {"first": ACCEPT}, "expected grades by grade id"),
        # The rest fail halfway, when rows have been flagged.
        ("SELECT 1", {DRAFTED: ACCEPT, DROPPED: FAIL}, "grade 3: fail needs dimensions"),
        (
            "CREATE UNIQUE INDEX fault ON grade_revisions (grade_id) WHERE revision > 1",
            {DRAFTED: ACCEPT},
            "constraint",
        ),
        pytest.param(
            "CREATE TRIGGER unflag AFTER UPDATE ON grades "
            "BEGIN UPDATE grades SET needs_regrade = 0; END",
            {},
            "would still be bad",
            marks=pytest.mark.sqlite,
        ),
    ],
)
def test_a_refused_remediation_changes_nothing(scout, audited, statement, replacements, message):
    sql(scout, statement)
    before = dump(scout)
    assert message in remediate(scout, "--apply", replacements=replacements, status=2)
    assert dump(scout) == before


def test_an_edited_manifest_is_refused(scout, audited):
    before = dump(scout)
    for key in audited.keys() - {"run_at", "db_target"}:
        scout.write("audit.json", json.dumps(audited | {key: [ABSTAINED]}))
        assert "again" in remediate(scout, "--apply", status=2)
    manifest = audit(scout, "convergence-audit")
    scout.write(
        "convergence-audit.json", json.dumps(manifest | {"missing_revision_grade_ids": [2]})
    )
    assert "was edited" in converge(scout, "--apply", status=2)
    scout.write("audit.json", json.dumps(manifest))
    assert "is not a manifest that" in remediate(scout, "--apply", status=2)
    assert dump(scout) == before


def test_convergence_is_repaired_once_by_appending(scout, ids):
    corrupt(scout, DRAFTED, "failure_note = 'Changed.', source = 'web'")
    corrupt(scout, DROPPED, "relevance_judgment = 'correct'")
    sql(scout, "INSERT INTO grades (source, graded_at, schema_version) VALUES ('cli', '', 2)")
    manifest = audit(scout, "convergence-audit")
    assert manifest["mismatches"] == {"1": ["failure_note", "source"], "3": ["relevance_judgment"]}
    assert (manifest["converged_grade_ids"], manifest["missing_revision_grade_ids"]) == ([2], [4])
    give(scout, {"post_id": "dropped", "relevant": True})

    before, revisions = dump(scout), sql(scout, "SELECT * FROM grade_revisions ORDER BY id")
    assert converge(scout)["would_repair_grade_ids"] == [DRAFTED, 4]
    assert dump(scout) == before
    first = converge(scout, "--apply")
    assert (first["repaired_grade_ids"], first["already_converged_grade_ids"]) == ([1, 4], [3])
    assert converge(scout, "--apply")["repaired_count"] == 0

    assert sql(scout, "SELECT * FROM grade_revisions ORDER BY id")[:-2] == revisions
    added = sql(scout, "SELECT evaluation_id, revision, source FROM grade_revisions ORDER BY id")[
        -2:
    ]
    assert added == [(ids["drafted"], 2, "migration"), (None, 1, "migration")]
    assert audit(scout, "convergence-audit")["converged_count"] == 4
