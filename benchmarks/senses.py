"""How well the default judge tells a keyword's two senses apart.

Method: every post of a project holds its one keyword, so a keyword alert passes them all. Each
project is scanned with the word as a keyword, as a weak keyword, and as a keyword with three
`not_relevant` examples. The judge's constants were chosen with the first file in view, and before
the second was written. A language model wrote and labelled both.
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from scout_core.testing import Sandbox

FILES = [Path(__file__).with_name("data") / f"two-senses{end}.yaml" for end in ("", "-unseen")]
WAYS = {
    "keyword": lambda project: {"keywords": [project["word"]]},
    "weak keyword": lambda project: {"keywords": [], "weak_keywords": [project["word"]]},
    "keyword, with examples": lambda project: {
        "keywords": [project["word"]],
        "examples": {"not_relevant": project["not_relevant"]},
    },
}


def shares_kept(projects, way):
    """Of the posts in the project's sense, and of those in another."""
    kept, seen = Counter(), Counter()
    for project in projects:
        with TemporaryDirectory() as folder, closing(Sandbox(Path(folder))) as scout:
            scout.configure(relevance="embedding")
            told = {key: project[key] for key in ("name", "description") if key in project}
            scout.dossier(project["project"], **told, **WAYS[way](project))
            scout.scan(*project["right"], *project["wrong"])
            relevant = {row["text"] for row in scout.rows("list")}
        for sense in ("right", "wrong"):
            kept[sense] += len(relevant.intersection(project[sense]))
            seen[sense] += len(project[sense])
    return kept["right"] / seen["right"], kept["wrong"] / seen["wrong"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    for file in parser.parse_args().files:
        projects = yaml.safe_load(file.read_bytes())
        posts = sum(len(each["right"]) + len(each["wrong"]) for each in projects)
        print(f"{file.name}: {len(projects)} projects, {posts} posts")
        for way in WAYS:
            right, wrong = shares_kept(projects, way)
            print(f"  {way:24} keeps {right:.0%} of its sense, drops {1 - wrong:.0%} of others")


if __name__ == "__main__":
    main()
