"""What enforcing a position adds to a scan.

Each scan is `scout scan --from FILE` in a new process, on a fresh copy of a workspace. The judge is
`keywords`, the quickest, so that enforcement's share is at its largest. One post in ten gets a
draft. The baseline does not load the paa plugin. A shared machine's speed drifts by more than the
effect, so in each round the arms run at once, on one core. The figure is the median ratio of their
CPU times, and a second baseline shows the noise. hitl can come out below the baseline, since drafts
that wait are recorded together, and those that surface one by one.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from operator import truediv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scout_core.testing import Sandbox
from scout_paa.api import INBOUND, activate
from tests.plugins.autonomy.paa.world import prepare, promote, question

ARMS = ("baseline", "baseline again", "shadow", "hitl", "hotl")
SCAN = """
import sys
from scout_core._cli.shell import Shell
from scout_core._registry import Registry
Shell(Registry(without=[sys.argv[1]]))(sys.argv[2:])
"""


def make(root, arm):
    prepare(scout := Sandbox(root))
    scout.scan("A first post, so that the store has its tables.")
    if arm in ("hitl", "hotl"):
        activate(scout.open(), INBOUND)
    if arm == "hotl":
        promote(scout)
    scout.close()


def start(folder, arm):
    shutil.rmtree(copy := folder / f"copy of {arm}", ignore_errors=True)
    shutil.copytree(folder / arm, copy)
    without = "scout-paa" if arm.startswith("baseline") else ""
    line = [sys.executable, "-c", SCAN, without, "-C", copy, "scan", "--from", "posts", "--json"]
    return subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


def cpu_seconds(process, arm, drafts):
    counts = json.loads(process.stdout.read())
    _, status, usage = os.wait4(process.pid, 0)
    assert (status, counts["pending" if arm == "hitl" else "surfaced"]) == (0, drafts)
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    drafted = range(0, options.posts, 10)
    posts = (
        question() if number in drafted else question(text=f"Post {number}, about the weather.")
        for number in range(options.posts)
    )
    times = {arm: [] for arm in ARMS}
    with TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("posts").write_text("\n".join(map(json.dumps, posts)))
        for arm in ARMS:
            make(folder / arm, arm)
        if sys.platform == "linux":
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for _ in range(options.rounds):
            for arm, process in [(arm, start(folder, arm)) for arm in ARMS]:
                times[arm].append(cpu_seconds(process, arm, len(drafted)))
    print(f"{options.posts:,} posts, {options.rounds} rounds (target: under +5%)")
    for arm in ARMS:
        ratio = median(map(truediv, times[arm], times["baseline"]))
        print(f"{arm:<15} {median(times[arm]):6.2f} s  {ratio - 1:+.1%}")


if __name__ == "__main__":
    main()
