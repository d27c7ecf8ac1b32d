"""How long `scout list --search` takes from a cold start, beside a plain `scout list`.

The workspace is that of benchmarks/inbox.py. Each figure is the median, over `--runs` new
processes, of the CPU time that the command used. `--all` makes it read every post.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.inbox import make

TARGET_SECONDS = 2
QUERIES = ["w1", "w900", "n5432", "nowhere", "w90*", '"w2 w900"', "-w1"]


def seconds(root: Path, *options: str) -> float:
    scout = Path(sys.executable).with_name("scout")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([scout, "-C", root, "list", *options], check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    lines = [["--all"], *(["--all", f"--search={query}"] for query in QUERIES)]
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder), given.evaluations, "sqlite:///scout.db")
        rounds = [[seconds(Path(folder), *line) for line in lines] for _ in range(given.runs)]
    baseline, *searches = map(median, zip(*rounds, strict=True))
    print(f"{baseline:.2f} s  no search")
    for query, taken in zip(QUERIES, searches, strict=True):
        print(f"{taken:.2f} s  {taken / baseline:.1f}x  {query}")
    print(f"slowest: {max(searches):.2f} s (target: under {TARGET_SECONDS})")


if __name__ == "__main__":
    main()
