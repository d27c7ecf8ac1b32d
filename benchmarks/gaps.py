"""How well `scout gaps` puts together the posts that one fact would answer.

Method: a labelled folder holds dossier.yaml, posts.jsonl and labels.csv (`post_id,fact`). The
dossier's facts are left out, so every relevant post is a gap, and the labels say which belong
together. Precision is the share of a post's group that has its label, recall the share of its
label's posts that are in its group, and both are means over posts (B-cubed). The two cuts were
chosen on the even-numbered facts of banking77, in sorted order, so the odd ones are the test.
The baseline puts each post in a group of its own.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import harmonic_mean, mean

import yaml


def groups(dossier, posts, matching):
    """The post ids of each gap. A keyword that every post has makes them all relevant."""
    with tempfile.TemporaryDirectory() as name:

        def scout(*arguments):
            line = [sys.executable, "-m", "scout_core", *arguments, "--json"]
            printed = subprocess.run(line, cwd=name, capture_output=True, check=True).stdout
            return [json.loads(each) for each in printed.splitlines()]

        (folder := Path(name) / "dossiers").mkdir()
        kept = {key: dossier[key] for key in ("project", "name")}
        (folder / "a.yaml").write_text(yaml.safe_dump(kept | {"keywords": [dossier["name"]]}))
        config = {"relevance": "keywords", "facts": {"matching": matching}}
        Path(name, "scout.yaml").write_text(yaml.safe_dump(config))
        named = (post | {"text": f"{dossier['name']}: {post['text']}"} for post in posts)
        Path(name, "posts.jsonl").write_text("".join(json.dumps(each) + "\n" for each in named))
        scout("scan", "--from", "posts.jsonl")
        ids = {row["id"]: row["post_id"] for row in scout("list")}
        return [[ids[id] for id in gap["evaluation_ids"]] for gap in scout("gaps")]


def b_cubed(found, labels):
    sizes, pairs = Counter(labels[id] for group in found for id in group), []
    for group in found:
        counts = Counter(labels[id] for id in group)
        pairs += [
            (counts[labels[i]] / len(group), counts[labels[i]] / sizes[labels[i]]) for i in group
        ]
    precision, recall = map(mean, zip(*pairs, strict=True))
    return precision, recall, harmonic_mean([precision, recall])


def read(folder):
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        labels = {row["post_id"]: row["fact"] for row in csv.DictReader(file) if row["fact"]}
    posts = map(json.loads, (folder / "posts.jsonl").read_text(encoding="utf-8").splitlines())
    dossier = yaml.safe_load((folder / "dossier.yaml").read_bytes())
    return dossier, [post for post in posts if post["id"] in labels], labels


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="default: $SCOUT_DATA/banking77")
    parser.add_argument("--facts", type=int, help="take only so many of each half's facts")
    options = parser.parse_args()
    if not (options.folder or "SCOUT_DATA" in os.environ):
        parser.error("give a folder, or set SCOUT_DATA to the folder of labelled sets")
    dossier, posts, labels = read(options.folder or Path(os.environ["SCOUT_DATA"], "banking77"))
    facts = sorted(set(labels.values()))
    print(f"{'':32}posts  groups  precision  recall    F1")
    for half, chosen in (("even", facts[::2]), ("odd", facts[1::2])):
        some = [post for post in posts if labels[post["id"]] in chosen[: options.facts]]
        ways = {"no grouping": [[post["id"]] for post in some]}
        ways |= {matching: groups(dossier, some, matching) for matching in ("words", "embedding")}
        for way, found in ways.items():
            figures = "".join(f"{each:9.2f}" for each in b_cubed(found, labels))
            print(f"{f'{half} facts, {way}':32}{len(some):5}{len(found):8}{figures}")


if __name__ == "__main__":
    main()
