"""What a small scan costs with many grades, as a ratio to what it costs with few.

Method: one project's workspace holds 5,100 scanned tweets. In one copy 100 of them are graded, and
in another 5,000. After a first scan in each, which fits, new processes take turns to scan 20 new
posts. Each figure is the median CPU time of `--repeats` such scans.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from itertools import batched
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks._data import labelled_set, labels_of
from scout_core.testing import Sandbox

STORED, NEW, SIZES = 5100, 20, (100, 5000)


def tweets(projects):
    """The first project's are as labelled. Those of the others are not relevant to it."""
    for project in projects:
        labels = labels_of(project, "grade") | labels_of(project, "test")
        for post in map(json.loads, (project / "posts.jsonl").read_bytes().splitlines()):
            relevant = labels[post["id"]] and project == projects[0]
            yield {**post, "id": f"{project.name}-{post['id']}"}, relevant


def cpu_seconds(root, posts):
    (file := root / "new.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
    command = [sys.executable, "-m", "scout_core", "-C", root, "scan", "--from", file]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("the scan went wrong")
    return usage.ru_utime + usage.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    projects = sorted(labelled_set("crisislex").glob("*/"))[:3]
    labelled = list(tweets(projects))
    new, stored = labelled[: NEW * (repeats + 1)], labelled[NEW * (repeats + 1) :][:STORED]
    with TemporaryDirectory() as folder:
        with closing(Sandbox(Path(folder, "scanned"))) as scout:
            scout.configure(relevance="embedding")
            scout.write("dossiers/project.yaml", (projects[0] / "dossier.yaml").read_bytes())
            scout.scan(*(post for post, _ in stored))
        seconds = {}
        for size in SIZES:
            with closing(Sandbox(Path(folder, str(size)))) as copy:
                shutil.copytree(scout.root, copy.root, dirs_exist_ok=True)
                rows = ({"post_id": p["id"], "relevant": relevant} for p, relevant in stored[:size])
                lines = "".join(json.dumps(row) + "\n" for row in rows)
                copy.run("grade", "import", copy.write("grades.jsonl", lines))
            seconds[copy.root] = []
        for posts in batched((post for post, _ in new), NEW):
            for root, times in seconds.items():
                times.append(cpu_seconds(root, posts))
    few, many = (median(times[1:]) for times in seconds.values())
    first = [times[0] for times in seconds.values()]
    print(f"{SIZES[0]:,} grades: {few:.2f} s; {SIZES[1]:,} grades: {many:.2f} s")
    print(f"ratio {many / few:.2f} (at most 1.5); the first scans, {first[1] / first[0]:.2f}")


if __name__ == "__main__":
    main()
