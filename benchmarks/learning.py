"""How well the embedding judge does with no grades, and with some.

Each argument is a labelled set: a folder of projects, each with dossier.yaml, posts.jsonl and
labels.csv. A project's posts go through `scout scan`. Then come rounds of `scout grade import` and
`scout rescore`: 25 posts of the split `grade`, of which 17 have the highest scores and 8 are
nearest to the threshold. Figures are F1 / average precision on the split `test`, from `scout list`,
as a mean over the projects. The lessons start again from no grades with a tenth of the answers
flipped, and with only the posts that have one answer.
"""

import argparse
import json
import random
import shutil
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._data import labels_of, relevance_sets
from scout_compare.api import Outcome, measure
from scout_core.testing import Sandbox

ROUND, LIKELIEST = 25, 17


def teach(scout, rows, answers, size, rounds):
    """Yields the number of grades so far, and what is listed after them."""
    waiting = dict(answers)
    for done in range(1, rounds + 1):
        ranked = sorted((r for r in rows if r["post_id"] in waiting), key=lambda r: -r["score"])
        unsure = sorted(ranked[LIKELIEST:], key=lambda row: abs(row["score"] - 0.5))
        ids = [row["post_id"] for row in [*ranked[:LIKELIEST], *unsure][:size]]
        lines = (json.dumps({"post_id": id, "relevant": waiting.pop(id)}) + "\n" for id in ids)
        scout.run("grade", "import", scout.write("grades.jsonl", "".join(lines)))
        scout.run("rescore")
        yield done * size, (rows := scout.rows("list", "--all"))


def lessons(project):
    """Each way of grading: its answers, the size of a round, and the number of rounds."""
    answers, chance = labels_of(project, "grade"), random.Random(0)
    flipped = {id: answer != (chance.random() < 0.1) for id, answer in answers.items()}
    return {
        "grades": (answers, ROUND, 8),
        "grades, a tenth flipped": (flipped, ROUND, 8),
        "grades, all relevant": ({id: True for id in answers if answers[id]}, 50, 1),
        "grades, none relevant": ({id: False for id in answers if not answers[id]}, 50, 1),
    }


def listings(project, folder):
    """Yields the name of each stage, and what is listed at it."""
    with closing(Sandbox(folder / "scanned")) as scout:
        scout.configure(relevance="embedding")
        scout.write("dossiers/project.yaml", (project / "dossier.yaml").read_bytes())
        scout.run("scan", "--from", project / "posts.jsonl")
        yield "no grades", (first := scout.rows("list", "--all"))
    for name, lesson in lessons(project).items():
        with closing(Sandbox(folder / name)) as pupil:
            shutil.copytree(scout.root, pupil.root, dirs_exist_ok=True)
            for given, rows in teach(pupil, first, *lesson):
                if given in (25, 50, 100, 200):
                    yield f"{given} {name}", rows


def figures(labelled_set):
    outcomes = defaultdict(list)
    for project in sorted(path.parent for path in labelled_set.glob("*/labels.csv")):
        truth = labels_of(project, "test")
        with TemporaryDirectory() as folder:
            for stage, rows in listings(project, Path(folder)):
                outcomes[stage] += (
                    Outcome(truth[row["post_id"]], row["relevant"], row["score"], project.name)
                    for row in rows
                    if row["post_id"] in truth
                )
    return {stage: measure(each) for stage, each in outcomes.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path)
    for folder in parser.parse_args().sets or relevance_sets():
        for stage, found in figures(folder.resolve()).items():
            print(f"{folder.name}, {stage:28} {found.f1:.3f} / {found.average_precision:.3f}")


if __name__ == "__main__":
    main()
