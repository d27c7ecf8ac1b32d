import hashlib
import json
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from scout_witness import _run
from scout_witness._novelty import stated
from scout_witness.api import File
from tests.plugins.research.witness.lab import statuses


def results(report):
    """What must not depend on how a run was interrupted."""
    return [report[key] for key in ("obligations", "curves", "histories")], report["spent"]["calls"]


def test_the_declaration_fixes_the_histories(lab):
    first = lab.trial(small=True)
    assert results(lab.run()) == results(first)
    assert first["histories"][0]["scores"] != first["histories"][1]["scores"]
    assert results(lab.trial(small=True, requests={"seed": 2})) != results(first)


def test_the_ledger_is_a_chain_of_every_input_read_and_transition(lab):
    lab.trial(small=True)
    previous = ""
    for line in map(json.loads, lab.path().read_text().splitlines()):
        assert line["previous"] == previous
        previous = line.pop("sha256")
        text = json.dumps(line, sort_keys=True, separators=(",", ":"))
        assert hashlib.sha256(text.encode()).hexdigest() == previous
    told = [each.get("role") or each.get("arm") or each["kind"] for each in lab.entries()]
    assert told[-14:] == [
        "requirement", "work", "acceptance", "outcome", "transition", "requirement", "house",
        "withheld", "replaced", "seed", "carried", "predecessor", "step", "end",
    ]  # fmt: skip
    assert " in room " not in lab.path().read_text()


@pytest.mark.parametrize("call", [1, 2, 14])
def test_a_crash_while_a_state_is_written_is_not_taken_for_an_edit(lab, monkeypatch, call):
    whole, calls, write = lab.trial(small=True), iter(range(1, 99)), _run.write_folder

    def crashing(folder, state):
        write(folder, {} if (crash := next(calls) == call) else state)
        if crash:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(_run, "write_folder", crashing)
        lab.scout.run("witness", "run", status=1)
    with lab.path(run=2).open("a") as ledger:
        ledger.write('{"kind": "inp')
    resumed = lab.run()
    assert (resumed["run"], resumed["resumptions"], results(resumed)) == (2, 1, results(whole))
    lab.scout.run("witness", "verify")


@pytest.mark.slow
def test_the_demo_survives_a_kill_and_passes_all_four_through_command(lab):
    command = [sys.executable, "-m", "scout_core", "-C", lab.root, "witness", "demo"]
    with subprocess.Popen(command) as process:
        while not lab.path("states/5/notes.json").exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    assert lab.scout.rows("witness", "list")[0]["status"] == "unfinished"
    resumed = lab.run()
    [whole] = lab.scout.rows("witness", "demo")
    assert results(resumed) == results(whole)
    assert (statuses(whole), whole["label"]) == (["supported"] * 4, "fixture")
    assert "<svg" in lab.path("report.html", run=2).read_text()


@pytest.mark.parametrize(
    ("budget", "unit", "rounds"),
    [({"calls": 20}, "calls", 2), ({"cost": 1.2}, "cost", 2), ({"seconds": 1e-9}, "seconds", 1)],
)
def test_a_history_that_overspends_stops_and_counts_as_the_worst(lab, budget, unit, rounds):
    report = lab.trial("Costly", small=True, budget={"cost": 1000} | budget)
    for each in report["histories"]:
        assert (each["rounds"], f"over its budget ({unit}" in each["stopped"]) == (rounds, True)
    assert lab.scout.rows("witness", "verify") == [report]
    drop = report["obligations"]["holding"]["findings"][0]
    assert (drop["estimate"], drop["histories"]) == (-1, 2)


def test_a_house_may_change_only_what_is_mutable(lab):
    report = lab.trial("Tires", small=True, state={"mutable": ["notes.json"]})
    assert "changed age.json, which is not declared mutable" in report["histories"][0]["stopped"]


def test_each_input_is_classed(lab):
    report = lab.trial(
        "AsksAPerson", small=True, external_inputs=["requirement", "outcome", "fact"]
    )
    assert {e["role"]: e["classed"] for e in lab.entries() if e["kind"] == "input"} == {
        "requirement": "external", "outcome": "external", "fact": "external",
        "diagnosis": "internal",
    }  # fmt: skip
    assert "internal role in 2 of 2" in report["obligations"]["continuation"]["reasons"][0]


def test_a_consequence_that_is_not_permitted_is_not_given(lab):
    lab.trial(small=True, external_inputs=["requirement", "acceptance"])
    notes = json.loads(lab.path("states/1/notes.json").read_text())
    assert {team for team, _ in notes.values()} == {None}


def test_every_attempt_stays_listed_and_later_reports_name_it(lab):
    lab.declare(small=True, name="never")
    lab.trial(small=True, name="first")
    lab.declare("CallsANewerModel", small=True, name="second")
    lab.refusal("run")
    lab.declare(small=True, name="third")
    lab.run("--pause-after", 1)
    assert "has no end" in lab.refusal("verify")
    lab.scout.run("witness", "abandon", "--reason", "It looked bad")
    assert "no unfinished run" in lab.refusal("abandon", "--reason", "Again", status=2)
    report = lab.run("first")
    assert [(each["run"], each["name"], each["status"]) for each in report["earlier"]] == [
        (None, "never", "never run"), (1, "first", "finished"), (2, "second", "failed"),
        (3, "third", "abandoned"),
    ]  # fmt: skip
    assert lab.scout.rows("witness", "list")[:-1] == report["earlier"]
    for format in ("markdown", "html"):
        page = lab.scout.run("witness", "report", "--format", format).stdout
        for words in ("abandoned: It looked bad", "holding not supported", "luck is at most 0.04"):
            assert words in page


def test_a_declaration_is_found_by_hash_or_file(lab):
    first = lab.declare(small=True)
    second = lab.declare(small=True, requests={"seed": 2})
    for wanted, found in [(first[:8], first), (lab.root / "declaration.yaml", second)]:
        assert lab.run(wanted, "--pause-after", 1)["declaration_sha256"] == found


def test_with_nothing_to_work_on_it_says_what_to_do(lab):
    assert "witness declare FILE" in lab.refusal("run", status=2)
    assert "witness demo" in lab.refusal("verify", status=2)
    assert "no run 7" in lab.refusal("report", "7", status=2)


def test_two_commands_do_not_write_at_once(lab):
    lab.declare(small=True)
    with FileLock(lab.root / "witness/lock"):
        assert "another witness command" in lab.refusal("run")


LONG, OTHER = 'Why does "naïve" mode crash at start?', "Is there a port for my old router?"


@pytest.mark.parametrize(
    ("requests", "held", "expected"),
    [
        ([LONG, OTHER], f"notes: {LONG}", [True, False]),
        ([LONG, OTHER], json.dumps([f"x\n{LONG}"]), [True, False]),
        ([{"id": 1, "text": LONG}, {"id": 2, "text": OTHER}], LONG, [True, False]),
        ([{"task": LONG, "n": 1}, {"task": LONG, "n": 2}], LONG, [False, False]),
        ([{"hue": "red", "n": 1}, {"hue": "blue"}], 'red: {"hue": "blue"}', [False, True]),
        ([17, 170], "170 is even", [False, True]),
    ],
)
def test_a_request_is_stated_only_if_the_state_holds_its_own_words(requests, held, expected):
    assert stated(requests, {"notes": File(held.encode())}) == expected
