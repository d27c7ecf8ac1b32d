import signal
import subprocess
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from subprocess import PIPE

import pytest

from scout_core import Query, Status
from scout_paa import api
from scout_paa.api import INBOUND
from tests.plugins.autonomy.paa.world import (
    artifact,
    ask,
    at,
    history,
    paa,
    prepare,
    proposal,
    statuses,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def auditor(scout, store_url):
    scout.configure(store=store_url)
    return prepare(scout)


@pytest.fixture
def start(hitl):
    """Start a process for each list of arguments, and let them all go at once."""

    def start(*lines):
        module = [sys.executable, "-m", "tests.plugins.autonomy.paa.operator_process"]
        streams = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "text": True}
        processes = []
        for line in lines:
            command = map(str, [*module, hitl.root, hitl.clock(), *line])
            process = subprocess.Popen(list(command), cwd=Path(__file__).parents[4], **streams)
            processes.append(running.enter_context(process))
            running.callback(process.kill)
        for process in processes:
            assert process.stdout.readline() == "ready\n", process.stderr.read()
        for process in processes:
            print(file=process.stdin, flush=True)
        return processes

    with ExitStack() as running:
        yield start


def propose(scout):
    return paa(scout, *proposal(scout, artifact(scout.open())))["motion_id"]


def outcomes(processes):
    return sorted((each.wait(), each.stderr.read()) for each in processes)


def events(scout):
    return [each.event for each in api.events(scout.open())]


def test_two_approvals_of_one_motion_apply_it_once(hitl, start):
    id = propose(hitl)
    both = start(["slowly", "approve", id, "grace"], ["slowly", "approve", id, "linus"])
    assert outcomes(both) == [(0, ""), (0, "")]
    assert events(hitl) == ["motion_proposed", "motion_approved", "position_changed"]


def test_of_two_rival_motions_one_carries(hitl, start):
    lines = (["slowly", "approve", propose(hitl), actor] for actor in ("grace", "linus"))
    winner, (status, error) = outcomes(start(*lines))
    assert (winner, status) == ((0, ""), 1)
    assert "intervening position change" in error
    assert events(hitl)[2:] == ["motion_approved", "position_changed"]


def test_an_approval_and_a_rejection_cannot_both_stand(hitl, start):
    id = propose(hitl)
    both = start(["slowly", "approve", id, "grace"], ["slowly", "reject", id, "linus"])
    assert [status for status, _ in outcomes(both)] == [0, 1]
    assert events(hitl)[1:] in (["motion_rejected"], ["motion_approved", "position_changed"])


def test_kill_9_at_any_point_of_an_approval_leaves_all_of_it_or_none(hitl, start):
    id, last_words = propose(hitl), []
    before = history(hitl)
    for reading in count(1):
        [process] = start(["approve_and_die", id, reading])
        assert process.wait() == -signal.SIGKILL, process.stderr.read()
        last_words.append(process.stdout.read().strip())
        if last_words[-1] == "committed":
            break
        assert (history(hitl), at(hitl)) == (before, "hitl")
    assert "motion_approved" in last_words  # One died between the two events.
    assert events(hitl) == ["motion_proposed", "motion_approved", "position_changed"]
    assert ask(hitl)["status"] == "surfaced"


def test_kill_9_while_a_draft_is_approved_leaves_it_pending(hitl, start):
    id = ask(hitl)["id"]
    [process] = start(["approve_draft_and_die", id])
    assert (process.wait(), process.stdout.read()) == (-signal.SIGKILL, "surfaced\n")
    assert statuses(hitl) == {id: "pending"}


def test_nothing_surfaces_in_another_process_once_a_demotion_has_committed(hotl, start):
    workspace, surfaced = hotl.open(), Query(statuses=[Status.SURFACED])
    [scan] = start(["scan_until_held"])
    assert [scan.stdout.readline() for _ in range(3)] == ["surfaced\n"] * 3
    with workspace.store.transaction():
        api.demote(workspace, INBOUND, reason="Stop.")
        until_then = workspace.store.count(surfaced)
    assert scan.wait() == 0
    assert workspace.store.count(surfaced) == until_then
    assert workspace.store.count(Query(statuses=[Status.PENDING])) == 1
