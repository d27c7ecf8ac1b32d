"""How `scout grade-corpus audit` grows with the number of grades.

Method: a workspace is scanned with the keyword evaluator, and every post graded through
`grade import`: a third with relevance alone, a third accepted, and a third failed with a note of
its own. One grade in a hundred is then corrupted in SQL. Each audit is a new process, timed from
start to exit, and must find exactly those. The baseline is the same audit on a tenth as many
grades. Start-up flatters that ratio, so it is also given less the time for an empty corpus.
Each figure is the best of `--repeats` runs.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

TARGET = 12


def scout(folder, *arguments):
    """Seconds on the clock and of CPU, and peak memory in MB."""
    started = time.perf_counter()
    line = [sys.executable, "-m", "scout_core", *arguments]
    process = subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(errors.decode())
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def grade(number):
    failed = {"action_judgment": "fail", "dimensions": ["tone"], "failure_note": f"Note {number}."}
    given = [{}, {"action_judgment": "accept"}, failed][number % 3]
    return {"post_id": str(number), "relevance_judgment": "correct", **given}


def make_corpus(folder, count):
    (folder / "scout.yaml").write_text("relevance: keywords\n")
    scout(folder, "project", "add", "acme", "--keyword", "acme")
    posts = ({"id": str(n), "text": f"Post {n} on {'acme' * (n % 5 == 0)}"} for n in range(count))
    for name, rows in (("posts.jsonl", posts), ("grades.jsonl", map(grade, range(count)))):
        (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    scout(folder, "scan", "--from", "posts.jsonl")
    scout(folder, "grade", "import", "grades.jsonl")
    with closing(sqlite3.connect(folder / "scout.db")) as db, db:
        db.execute("UPDATE grades SET action_judgment = 'maybe' WHERE id % 100 = 0")


def audit(count, repeats, cpu):
    with tempfile.TemporaryDirectory() as name:
        make_corpus(folder := Path(name), count)
        line = ["grade-corpus", "audit", "--db-uri", "file:scout.db?mode=ro", "--replace"]
        runs = [scout(folder, *line) for _ in range(repeats)]
        manifest = json.loads((folder / "grade-reports/audit.json").read_text())
    found = manifest["total_eligible_grades"], manifest["affected_total"]
    assert found == (count, count // 100), found
    seconds = min(run[1 if cpu else 0] for run in runs)
    print(f"{count:>9,} grades  {seconds:6.2f} s  {max(run[2] for run in runs):4.0f} MB")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is 10,000 and 100,000 grades")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="time CPU, on a busy machine")
    options = parser.parse_args()
    counts = [round(count * options.scale) for count in (0, 10_000, 100_000)]
    empty, small, large = (audit(count, options.repeats, options.cpu) for count in counts)
    print(f"ten times the grades: {large / small:.1f} times as long (target: at most {TARGET})")
    print(f"less start-up:        {(large - empty) / (small - empty):.1f} times")


if __name__ == "__main__":
    main()
