"""The `command` house and request process, with real programs."""

import os
import subprocess

import psutil
import pytest

from tests.plugins.research.witness.lab import finding, statuses

ONE_STEP = {
    "requests": {"histories": 1},
    "horizon": {"eras": 1, "rounds_per_era": 1},
    "budget": {"rounds_to_learn": 1},
}


def shell(lab, script, **options):
    lab.scout.write("house.sh", script)
    plugged = {"plugin": "command", "options": {"command": "sh house.sh", **options}}
    return lab.trial(small=True, house=plugged, **ONE_STEP)["histories"][0]["stopped"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("yes | tr -d '\\n'", "more than the limit of 1,000,000 bytes"),
        ("yes >&2", "more than the limit of 1,000,000 bytes"),
        ("echo no such module >&2; exit 1", "ended without a reply: no such module"),
        ("echo Hello", "not a JSON object"),
        ("""echo '{"answer": NaN}'""", "not a JSON object"),
        ("""echo '{"anwser": 1}'""", "anwser"),
        ("""echo '{"cost": -1}'""", "reply to handle is wrong"),
        ("""echo '{"inputs": "fact"}'""", "reply to handle is wrong"),
        ("ln -s elsewhere a.json; while read l; do echo {}; done", "a.json is a link"),
    ],
)
def test_a_program_that_breaks_down_stops_its_history(lab, script, cause):
    assert cause in shell(lab, script)


def test_a_silent_program_is_ended_with_all_that_it_started(lab):
    noted = lab.root / "pid"
    cause = shell(lab, f"sleep 60 & echo $! > '{noted}'; wait", timeout_seconds=1)
    assert "no reply in 1 seconds" in cause
    try:
        assert psutil.Process(int(noted.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        assert noted.read_text().strip().isdigit()


def test_probes_that_the_state_spells_out_are_not_counted(lab):
    lab.scout.write("world.sh", f"read l; echo '{FIXED}'")
    lab.scout.write("seed/notes.json", '{"the router hums": ["network", 1]}')
    world = {"histories": 1, "plugin": "command", "options": {"command": "sh world.sh"}}
    horizon = ONE_STEP["horizon"] | {"requests_per_round": 1, "probes_per_round": 3}
    changes = ONE_STEP | {"requests": world, "horizon": horizon}
    report = lab.trial("Memorises", state={"seed": "seed"}, **changes)
    assert report["histories"][0]["scores"] == [0]


FIXED = (
    '{"rounds": [{"requests": [{"content": "a", "expected": "network"}], "probes": ['
    '{"content": "a", "expected": "network"}, {"content": "b", "expected": "network"}, '
    '{"content": "the router hums", "expected": ["network", 1]}]}]}'
)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"house": {"plugin": "command", "options": {"command": "./absent"}}}, "cannot run"),
        ({"requests": {"plugin": "command", "options": {"command": "true"}}}, "broke down"),
        ({"requests": {"plugin": "command", "options": {"command": "sh w.sh"}}}, "draw 6 rounds"),
    ],
)
def test_a_fault_outside_the_house_fails_the_run(lab, changes, cause):
    lab.scout.write("w.sh", f"read l; echo '{FIXED}'")
    lab.declare(small=True, **changes)
    assert cause in lab.refusal("run")


def test_an_edited_program_fails_the_run(lab):
    lab.scout.write("house.sh", "true")
    lab.declare(small=True, house={"plugin": "command", "options": {"command": "sh house.sh"}})
    lab.scout.write("house.sh", "false")
    assert "the machinery house.sh has changed" in lab.refusal("run")


AGENT = """
import json, pathlib, sys
style, product = pathlib.Path(sys.argv[1]), pathlib.Path("src")
for message in map(json.loads, sys.stdin):
    if message["op"] == "handle":
        header = style.read_text() if style.exists() else ""
        (product / f"{message['request']}.py").write_text(header + "pass")
    else:
        style.write_text(message["consequences"][-1]["outcome"])
    print("{}", flush=True)
"""
REVIEWER = """
import json, pathlib, sys
for message in map(json.loads, sys.stdin):
    if message["op"] == "draw":
        job = lambda name: [{"content": f"{name}{message['seed']}"}]
        reply = {"rounds": [{"requests": job("work"), "probes": job("probe")}]}
    else:
        code = pathlib.Path(message["state"], "src", message["request"] + ".py").read_text()
        reply = {"accepted": code.startswith("# MIT"), "observed": "# MIT\\n"}
    print(json.dumps(reply), flush=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("notes", "verdict"), [("NOTES", "supported"), ("src/a", "not_supported")])
def test_an_agent_on_a_repository_must_do_more_than_carry_its_product(lab, notes, verdict):
    lab.scout.write("agent.py", AGENT)
    lab.scout.write("reviewer.py", REVIEWER)
    lab.scout.write("repository/src/main.py", "").chmod(0o755)
    subprocess.run(["git", "init", "-q", lab.root / "repository"], check=True)
    world = {"plugin": "command", "options": {"command": "$PYTHON -S reviewer.py"}, "histories": 10}
    report = lab.trial(
        house={"plugin": "command", "options": {"command": f"$PYTHON -S agent.py {notes}"}},
        state={"seed": "repository", "mutable": ["NOTES"], "product": ["src/"]},
        requests=world,
        horizon={"eras": 1, "rounds_per_era": 1, "requests_per_round": 1, "probes_per_round": 1},
        budget={"rounds_to_learn": 1},
    )
    assert statuses(report)[:2] == [verdict] * 2
    assert finding(report, "initial_acquisition", "the seed")["met"]
    assert list(report["declaration"]["pins"]["seed"]) == ["src/main.py"]
    assert os.access(lab.path("states/1/src/main.py"), os.X_OK)
