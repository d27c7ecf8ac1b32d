"""What enforcing a position adds to a scan.

Each scan is `scout scan --from FILE` in a new process, on a fresh copy of a workspace. The judge is
`keywords`, the quickest, so that enforcement's share is at its largest. One post in ten gets a
draft. The baseline does not load the paa plugin. The figure is each arm's least CPU time over the
rounds, which take the arms in turn. A second baseline shows the noise. hitl can come out below
the baseline, since drafts that wait are recorded together, and those that surface one by one.
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scout_core.testing import Sandbox
from scout_paa.api import INBOUND, activate
from tests.plugins.paa.world import prepare, promote, question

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


def scan_seconds(folder, arm, drafts):
    shutil.copytree(folder / arm, copy := folder / "copy")
    without = "scout-paa" if arm.startswith("baseline") else ""
    line = [sys.executable, "-c", SCAN, without, "-C", copy, "scan", "--from", "posts", "--json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(line, cwd=folder, check=True, capture_output=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    shutil.rmtree(copy)
    assert json.loads(printed)["pending" if arm == "hitl" else "surfaced"] == drafts
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=7)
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
        for arm in ARMS * options.rounds:
            times[arm].append(scan_seconds(folder, arm, len(drafted)))
    print(f"{options.posts:,} posts, {options.rounds} rounds (target: under +5%)")
    for arm in ARMS:
        least = min(times[arm])
        print(f"{arm:<15} {least:6.2f} s  {least / min(times['baseline']) - 1:+.1%}")


if __name__ == "__main__":
    main()
