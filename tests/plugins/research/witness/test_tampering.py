"""Whatever is changed after the fact, `verify` or the run fails, and says what it was."""

import hashlib
import json
import shutil

import pytest

from tests.plugins.research.witness.lab import rechain

INDEXED = {"state": {"mutable": ["notes.json"], "derived": ["index.json"]}}


@pytest.fixture
def copy(lab, tmp_path):
    """All that a stranger needs of a finished run."""
    lab.declare(small=True)
    lab.run()
    (folder := tmp_path / "copy").mkdir()
    for name in ("declaration.json", "ledger.jsonl"):
        shutil.copy(lab.path(name), folder)
    return folder


def test_the_declaration_and_the_ledger_are_enough(lab, copy):
    [report] = lab.scout.rows("witness", "report")
    shutil.rmtree(lab.root)
    lab.scout.plugins.clear()
    assert lab.scout.rows("witness", "verify", copy) == [report]


def test_an_edited_or_shortened_ledger_is_named(lab, copy):
    lines = lab.path().read_text().splitlines(keepends=True)
    flipped = lines[2].replace("false", "true", 1)
    for damaged, cause in [
        ([*lines[:2], flipped, *lines[3:]], "line 3: was edited"),
        ([*lines[:2], *lines[3:]], "line 3: the chain breaks"),
        (lines[1:], "line 1: the chain breaks"),
        (lines[:-1], "shortened"),
        (lines[:20], "shortened"),
        ([*lines[:-1], lines[-1][:50]], "shortened"),
        ([], "shortened"),
        ([*lines, "x"], "something follows its end"),
    ]:
        for folder in (lab.path().parent, copy):
            (folder / "ledger.jsonl").write_text("".join(damaged))
            assert cause in lab.refusal("verify", folder)


def test_a_forger_who_mends_the_chain_is_caught_by_what_the_lines_say(lab, copy):
    def first(entries, **fields):
        return next(each for each in entries if fields.items() <= each.items())

    for forge, cause in [
        (lambda e: e[-1]["verdicts"]["holding"].update(status="supported"), "verdict on holding"),
        (lambda e: first(e, arm="work").update(accepted=[True] * 8), "marked wrongly"),
        (lambda e: e.remove(first(e, arm="seed")), "a probe is missing"),
        (lambda e: first(e, arm="house").update(state="0"), "read the wrong state"),
        (lambda e: first(e, kind="transition").update(changes={}), "has no predecessor"),
        (lambda e: first(e, kind="input").update(role="diagnosis"), "misclassed as external"),
        (lambda e: first(e, kind="step")["spent"].update(calls=10**6), "past its budget"),
        (lambda e: first(e, kind="step").update(round=2), "out of turn"),
        (lambda e: e.__delitem__(slice(1, -1)), "steps were removed"),
    ]:
        forge(entries := lab.entries())
        rechain(copy / "ledger.jsonl", entries)
        assert cause in lab.refusal("verify", copy)


def test_the_journal_and_the_ledger_vouch_for_each_other(lab, copy):
    entries = lab.entries()
    entries[-1]["at"] = "earlier"
    rechain(lab.path(), entries)
    assert "was rewritten" in lab.refusal("verify")
    journal = lab.root / "witness/journal.jsonl"
    journal.write_text(journal.read_text().splitlines(keepends=True)[0])
    assert "does not list run 1" in lab.refusal("run")


@pytest.mark.parametrize("pattern", ["declarations/*.json", "runs/1/declaration.json"])
def test_an_edited_declaration_fails_verify(lab, copy, pattern):
    [path] = (lab.root / "witness").glob(pattern)
    path.write_text(path.read_text().replace("0.6", "0.1"))
    assert "the declaration was edited" in lab.refusal("verify")


@pytest.mark.parametrize("pattern", ["witness/declarations/*.json", "declaration.yaml"])
def test_an_edited_declaration_does_not_run(lab, pattern):
    lab.declare(small=True)
    [path] = lab.root.glob(pattern)
    path.write_text(path.read_text().replace("0.6", "0.1"))
    assert "the declaration was edited" in lab.refusal("run")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("weights.bin", "the model m was swapped"),
        ("tool.sh", "the machinery tool.sh has changed"),
        ("seed/notes.json", "notes.json in the seed state has changed"),
    ],
)
def test_what_was_pinned_cannot_change_in_the_course_of_a_run(lab, name, cause):
    for each in ("weights.bin", "tool.sh", "seed/notes.json"):
        lab.scout.write(each, "{}")
    model = {"name": "m", "released": "2020-01-01", "release_source": "x", "file": "weights.bin"}
    lab.declare(
        small=True,
        learned_components=[model | {"sha256": hashlib.sha256(b"{}").hexdigest()}],
        machinery={"files": ["tool.sh"]},
        state={"seed": "seed"},
    )
    lab.run("--pause-after", 1)
    lab.scout.write(name, "[]")
    assert cause in lab.refusal("run")
    [listed] = lab.scout.rows("witness", "list")
    assert (listed["status"], set(listed["verdicts"].values())) == ("failed", {"not_tested"})


def test_a_house_that_calls_an_unpinned_model_fails_the_run(lab):
    lab.declare("CallsANewerModel", small=True)
    assert "a model was swapped in" in lab.refusal("run")


def test_a_hand_edited_view_fails_the_run(lab):
    lab.declare("Indexed", small=True, **INDEXED)
    lab.run("--pause-after", 2)
    lab.path("states/2/index.json").write_text("{}")
    assert "history 2, round 3: the derived view index.json is not what" in lab.refusal("run")


def test_a_view_edited_afterwards_fails_verify(lab):
    lab.trial("Indexed", small=True, **INDEXED)
    lab.path("states/2/index.json").write_text("{}")
    assert "index.json: the derived view was edited" in lab.refusal("verify")


def test_a_view_may_hold_nothing_of_its_own(lab):
    lab.declare("LearnsInItsView", small=True, **INDEXED)
    assert "round 1: the derived view index.json" in lab.refusal("run")


def test_an_edited_copy_of_a_state_fails_the_run(lab):
    lab.declare(small=True)
    lab.run("--pause-after", 1)
    for path in lab.path("objects").iterdir():
        path.write_text("{}")
    assert "the saved copy of notes.json was edited" in lab.refusal("run")


def test_a_report_is_checked_against_its_run(lab, copy):
    lab.scout.run("witness", "report", "--output", path := lab.root / "evidence.json")
    lab.run()
    assert "Run 1 " in lab.scout.run("witness", "verify", "--report", path).stdout
    report = json.loads(path.read_text())
    report["obligations"]["holding"]["status"] = "supported"
    path.write_text(json.dumps(report))
    assert "own report in obligations" in lab.refusal("verify", "--report", path)
    assert "is not what" in lab.refusal("verify", "--report", lab.path(), status=2)
