"""What unchanged docs, and stored facts, add to a scan of 20 new questions.

Method: the pages and facts are seeded random words from this project's own manual. Each run is a
real `scout scan` in a process of its own, timed by the CPU that it used. The workspaces take turns,
and the medians are compared. Every question is relevant and has no draft, so the digest searches
the docs for all that the day has had. Memory is the peak of the process that reads the docs.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import yaml

POSTS, WORDS_A_SECTION = 20, 60
MANUAL = (Path(__file__).parent.parent / "docs/reference/relevance.md").read_text(encoding="utf-8")
WORDS = re.findall(r"[a-z]{2,}", MANUAL)


def words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def run(root, *arguments):
    """The command's CPU seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "scout_core", "-C", root, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"scout {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def workspace(root, relevance, **keys):
    (root / "dossiers").mkdir(parents=True)
    dossier = {"project": "acme", "description": "Acme, a tool.", "keywords": ["acme"], **keys}
    (root / "dossiers/acme.yaml").write_text(yaml.safe_dump(dossier), encoding="utf-8")
    (root / "scout.yaml").write_text(f"relevance: {relevance}", encoding="utf-8")
    return root


def scan(root, seed):
    chance = random.Random(seed)
    posts = (json.dumps({"text": f"How can acme {words(chance, 15)}?"}) for _ in range(POSTS))
    (file := root / "posts.jsonl").write_text("\n".join(posts), encoding="utf-8")
    return run(root, "scan", "--from", file)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument(
        "--sections", type=int, default=1, help=f"of {WORDS_A_SECTION} words a page"
    )
    parser.add_argument("--facts", type=int, default=500)
    parser.add_argument("--relevance", default="embedding")
    parser.add_argument("--repeats", type=int, default=5)
    given, chance = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        (docs := Path(name, "docs")).mkdir()
        for number in range(given.pages):
            sections = (
                f"## {words(chance, 3)}\n\n{words(chance, WORDS_A_SECTION)}.\n\n"
                for _ in range(given.sections)
            )
            (docs / f"{number}.md").write_text("".join(sections), encoding="utf-8")
        facts = [
            {"id": f"f{number}", "text": words(chance, 15), "questions": [words(chance, 10)]}
            for number in range(given.facts)
        ]
        contents = {"neither": {}, "docs": {"docs": [str(docs)]}, "facts": {"facts": facts}}
        roots = {
            k: workspace(Path(name, f"{k}-ws"), given.relevance, **v) for k, v in contents.items()
        }
        seconds, megabytes = run(roots["docs"], "docs", "read")
        print(f"reading {given.pages:,} pages: {seconds:.1f} s, {megabytes:.0f} MB")
        runs = [[scan(root, seed) for root in roots.values()] for seed in range(given.repeats + 1)]
    medians = list(map(median, zip(*runs[1:], strict=True)))
    for title, first, usual in zip(roots, runs[0], medians, strict=True):
        ratio = usual / medians[0]
        print(f"a scan with {title:<8}{usual:6.2f} s {ratio:5.2f}x   (the first: {first:.2f} s)")


if __name__ == "__main__":
    main()
