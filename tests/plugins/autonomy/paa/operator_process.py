"""An operator or a scan in a process of its own. It says when it is ready, and waits for a line."""

import os
import signal
import sys
import time
from datetime import datetime
from itertools import count
from pathlib import Path

from scout_core import Scan, hookimpl
from scout_core.testing import Sandbox
from scout_paa import api
from tests.plugins.autonomy.paa.world import Auditor, judge_one


def die(last_words):
    print(last_words, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)


def approve(motion_id, actor):
    api.approve(workspace, motion_id, reason="Earned.", actor=actor)


def reject(motion_id, actor):
    api.reject(workspace, motion_id, reason="Too soon.", actor=actor)


def slowly(action, *arguments):
    """The clock is read before each event is written, so a slow one makes rivals overlap."""
    workspace.now = lambda: time.sleep(0.2) or now
    globals()[action](*arguments)


def approve_and_die(motion_id, at_reading):
    """Die at that reading of the clock, saying which event was the last that this process saw."""
    readings = count(1)

    def clock():
        if next(readings) == int(at_reading):
            die(api.events(workspace)[-1].event)
        return now

    workspace.now = clock
    approve(motion_id, "grace")
    die("committed")


def approve_draft_and_die(id):
    api.approve_draft(workspace, int(id))


def scan_until_held():
    (scan := Scan(workspace)).begin()
    while judge_one(scan).status == "surfaced":
        print("surfaced", flush=True)


class Fatal:
    @hookimpl
    def scout_approved(self, evaluation):
        die(evaluation.status)


if __name__ == "__main__":
    root, moment, action, *arguments = sys.argv[1:]
    scout = Sandbox(Path(root, "unused"))
    scout.root, scout.without = Path(root), ["scout-phase1", "scout-digest"]
    scout.plugins += [Auditor(), Fatal()]
    scout.clock.now = now = datetime.fromisoformat(moment)
    api.positions(workspace := scout.open())
    input("ready\n")
    try:
        globals()[action](*arguments)
    except api.AutonomyError as refusal:
        sys.exit(str(refusal))
