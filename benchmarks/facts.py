"""How often `scout scan` cites the right fact.

Method: a labelled folder holds dossier.yaml (with facts), posts.jsonl and labels.csv
(`post_id,fact`, where an empty fact means that none should be cited). Each run is a real scan of a
new workspace. Precision is right citations over all citations. Coverage is right citations over
the posts that have a fact, so a post that the judge drops counts against it.

The first row has default settings. The drafter's constants were fitted on the even lines of
banking77 (counted from 0), so the odd lines are also shown alone. The baseline is matching by
words. With `--facts`, seeded random subsets of the dossier are scanned too, each against the posts
of its own facts and one and a half times as many others.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from benchmarks._data import labelled_set

TARGET, AIM = (0.881, 0.513), (0.92, 0.60)


def scan(dossier, posts, config):
    """The facts cited for each post that got a draft."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "dossiers").mkdir()
        (root / "dossiers/project.yaml").write_text(yaml.safe_dump(dossier), encoding="utf-8")
        (root / "scout.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        scout = [sys.executable, "-m", "scout_core", "-C", folder]
        lines = "".join(json.dumps(post) + "\n" for post in posts).encode()
        subprocess.run(
            [*scout, "scan", "--from", "-"], input=lines, check=True, stdout=subprocess.DEVNULL
        )
        rows = map(json.loads, subprocess.check_output([*scout, "list", "--json"]).splitlines())
        return {row["post_id"]: row["facts"] for row in rows if row["facts"]}


def outcomes(posts, cited, labels):
    return [(cited.get(post["id"]), labels.get(post["id"])) for post in posts]


def report(title, pairs):
    right = sum(cited == [fact] for cited, fact in pairs)
    citations = sum(bool(cited) for cited, _ in pairs)
    answerable = sum(bool(fact) for _, fact in pairs)
    precision, coverage = right / max(citations, 1), right / max(answerable, 1)
    print(f"{title:<32}{precision:>10.3f}{coverage:>10.3f}{citations:>11}", flush=True)


def small_dossier(dossier, posts, labels, size, questions, seed):
    chance = random.Random(seed)
    facts = chance.sample(dossier["facts"], size)
    facts = [{**fact, "questions": fact.get("questions", [])[:questions]} for fact in facts]
    ids = {fact["id"] for fact in facts}
    own = {id: fact for id, fact in labels.items() if fact in ids}
    chosen = [post for post in posts if post["id"] in own]
    others = [post for post in posts if post["id"] not in own]
    chosen += chance.sample(others, min(len(others), len(chosen) * 3 // 2))
    return outcomes(chosen, scan({**dossier, "facts": facts}, chosen, {}), own)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="default: banking77")
    parser.add_argument("--facts", type=int, nargs="*", default=[], help="sizes of subset")
    parser.add_argument("--questions", type=int, nargs="*", default=[5, 0], help="kept for a fact")
    parser.add_argument("--repeats", type=int, default=5, help="subsets of each size")
    arguments = parser.parse_args()
    folder = arguments.folder or labelled_set("banking77")
    dossier = yaml.safe_load((folder / "dossier.yaml").read_bytes())
    posts = [json.loads(line) for line in (folder / "posts.jsonl").read_bytes().splitlines()]
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        labels = {row["post_id"]: row["fact"] for row in csv.DictReader(file)}

    print(f"{'':<32}{'precision':>10}{'coverage':>10}{'citations':>11}")
    for title, (precision, coverage) in {"target": TARGET, "aim": AIM}.items():
        print(f"{title:<32}{precision:>10.3f}{coverage:>10.3f}")
    default = outcomes(posts, scan(dossier, posts, {}), labels)
    report("default settings", default)
    report("  odd lines only", default[1::2])
    by_words = scan(dossier, posts, {"facts": {"matching": "words"}})
    report("baseline: words", outcomes(posts, by_words, labels))
    for size in arguments.facts:
        for questions in arguments.questions:
            runs = [
                small_dossier(dossier, posts[1::2], labels, size, questions, seed)
                for seed in range(arguments.repeats)
            ]
            report(f"facts {size}, questions {questions}", [pair for run in runs for pair in run])


if __name__ == "__main__":
    main()
