"""`scout paa validate`."""

import codecs
import json
import shutil

import paa_contracts as contracts
import pytest

from scout_paa_records import _conformance, _meaning

EXAMPLES = [
    "--declarations", contracts.TASK_FIXTURES_ROOT,
    "--evidence-root", contracts.RUNTIME_FIXTURES_ROOT / "evidence-records",
    "--evidence-root", contracts.RUNTIME_FIXTURES_ROOT / "decision-artifacts",
]  # fmt: skip
RECORD = contracts.operating_record_paths()[0].read_text()
LINE = json.dumps(json.loads(RECORD))


def codes(scout, *arguments):
    [result] = scout.rows("paa", "validate", *arguments, status=1)
    return [each["code"] for each in result["problems"]]


def test_every_fixture_and_invalid_case_of_paa_contracts(scout):
    [result] = scout.rows("paa", "validate", "--conformance")
    assert {stage: each["passed"] for stage, each in result["stages"].items()} == {
        "valid": 22, "structural": 102, "semantic": 11, "evidence_semantic": 3,
        "decision_semantic": 6, "event_semantic": 10, "address": 1,
    }  # fmt: skip
    pinned = [case["id"] for case in contracts.invalid_cases("task", stage="pinned")]
    assert (result["failed"], result["not_applicable"]) == ([], pinned)


def test_conformance_fails_when_a_rule_is_lost(scout, monkeypatch):
    monkeypatch.setattr(_meaning.Rules, "evidence", lambda *_: [])
    result = scout.run("paa", "validate", "--conformance", status=1)
    assert "FAILED (3):\n  evidence_undeclared_scope" in result.stdout


def test_the_published_fixtures_can_be_named_outside_any_workspace(scout):
    (scout.root / "scout.yaml").unlink()
    [result] = scout.rows("paa", "validate", *_conformance.valid_fixtures())
    assert result["checked"] == {
        "task": 4, "history": 5, "evidence": 4, "decision": 5, "operating": 4,
    }  # fmt: skip
    assert list(scout.root.iterdir()) == []


@pytest.mark.parametrize("kind", contracts.CASE_KINDS)
def test_an_invalid_file_exits_1_and_names_its_stage(scout, kind):
    case = contracts.invalid_cases(kind)[-1]
    path = scout.write("case.json", json.dumps(_conformance.mutated(kind, case)))
    printed = scout.run("paa", "validate", path, *EXAMPLES, status=1).stdout
    assert "case.json: {stage}: {code}".format_map(case["expected"]) in printed


def test_a_lone_position_change_is_no_history(scout):
    events = json.loads(contracts.autonomy_event_paths()[1].read_text())
    path = scout.write("events.jsonl", json.dumps(events[-1] | {"to_position": "autonomous"}))
    assert codes(scout, path, *EXAMPLES) == ["event.no_proposal", "event.undeclared_transition"]


def test_the_workspace_is_checked_by_default_and_tampering_is_found(scout):
    scout.run("init")
    evidence = scout.write("notes.txt", b"\xff Any bytes.")
    scout.run("paa", "propose", "inbound_reply_surfacing", "--to", "hotl", "--evidence", evidence)
    assert scout.rows("paa", "validate")[0]["checked"] == {"history": 1, "task": 2, "other": 1}
    [filed] = scout.root.glob("evidence/paa/*/evidence.json")
    filed.chmod(0o600)
    filed.write_text("Other bytes.")
    assert codes(scout) == ["event.evidence_tampered", "evidence_tampered"]
    shutil.rmtree(filed.parent)
    assert codes(scout) == ["event.evidence_missing"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", codecs.BOM_UTF8 + RECORD.encode()),
        ("a.JSON", RECORD.encode("utf-16")),
        ("a.yaml", RECORD.encode()),
        ("a.jsonl", f"\r\n{LINE}\r\n\r\n".encode("utf-16")),
    ],
    ids=["bom", "utf-16", "yaml", "lines"],
)
def test_files_as_people_save_them(scout, name, content):
    assert scout.rows("paa", "validate", scout.write(name, content))[0]["checked"] == {
        "operating": 1
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "", "line 1, column 1: not JSON"),
        ("a.json", "[]", "it holds no document"),
        ("a.json", '{"a": 1}', "no kind of PAA document"),
        ("a.json", f"{LINE}\n{LINE}", "name a file of JSON Lines .jsonl"),
        ("a.json", '{"a": 1, "a": 2}', "given twice"),
        ("a.json", '{"a": NaN}', "NaN is not JSON"),
        ("a.json", "[" * 100_000, "nested deeper"),
        ("a.json", b'{"a": "\xe9"}', "save it as UTF-8"),
        ("a.jsonl", f"{LINE}\n{{", "line 2"),
        ("a.jsonl", "1" * 2_000_001, "limit of 2 MB"),
        ("a.yaml", "a: [", "line 2"),
    ],
    ids=range(11),
)
def test_a_file_that_is_no_document_is_named_with_the_cause(scout, name, content, message):
    assert message in scout.run("paa", "validate", scout.write(name, content), status=1).stdout


def test_a_folder_with_no_document_is_not_called_valid(scout):
    scout.write("notes/a.json", "{}")
    assert "no PAA document" in scout.run("paa", "validate", scout.root / "notes", status=1).stdout
