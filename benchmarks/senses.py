"""How well the default judge tells a name's senses apart, from a one-line dossier.

Method: each project of a labelled set, `mentions` by default, goes through `scout scan` in a new
workspace with default settings. Each figure is taken on the split `test`, and is a mean over the
projects. Grades are those that Scout's own queue asks for among the split `grade`, one at a time
as `scout grade` would, with one `rescore` after the last. The simple rule is the cosine to the
description, plus 0.5 for a keyword, cut at 0.4.
"""

import argparse
import json
from collections import defaultdict
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks._data import labelled_set, labels_of
from scout_core import Case, Query
from scout_core.testing import Sandbox
from scout_embedding import EMBEDDER
from scout_grading.api import Submission, queue, state_manager


@contextmanager
def scanned(project, *scans, **settings):
    with TemporaryDirectory() as folder, closing(Sandbox(Path(folder))) as scout:
        scout.configure(relevance="embedding", **settings)
        scout.write("dossiers/project.yaml", (project / "dossier.yaml").read_bytes())
        for posts in scans:
            scout.scan(*posts)
        yield scout


def kept_by(scout):
    return {row["post_id"] for row in scout.rows("list")}


def f1(kept, truth):
    wanted, kept = {id for id in truth if truth[id]}, kept & truth.keys()
    return 2 * len(kept & wanted) / (len(kept) + len(wanted))


def share_right(kept, truth, answer):
    return mean((id in kept) == answer for id in truth if truth[id] == answer)


def baselines(scout):
    """The posts that a keyword alert keeps, and those that the simple rule does."""
    workspace = scout.open()
    found = list(workspace.store.latest(Query(relevant_only=False)))
    embedder = workspace.get(EMBEDDER, "embedding")
    vectors = embedder.vectors([Case(e.post, e.dossier, post_key=e.post_key) for e in found])
    cosines = vectors @ embedder.embed([found[0].dossier.description])[0]
    scores = zip(found, cosines, strict=True)
    simple = {each.post.id for each, cosine in scores if cosine + 0.5 * bool(each.keywords) >= 0.4}
    return {each.post.id for each in found if each.keywords}, simple


def grade_the_queue(scout, answers, count):
    workspace = scout.open()
    skip = {row["id"] for row in scout.rows("list", "--all") if row["post_id"] not in answers}
    for _ in range(count):
        [item] = queue(workspace, 1, skip=skip)
        relevant = answers[item.evaluation.post.id]
        given = Submission(item.evaluation.id, relevant=relevant, drawn=item.drawn)
        state_manager(workspace).save_all([given], source="cli")
    scout.run("rescore")


def read(project):
    posts = [json.loads(line) for line in (project / "posts.jsonl").read_bytes().splitlines()]
    return posts, labels_of(project, "grade"), labels_of(project, "test")


def as_labelled(project):
    posts, answers, truth = read(project)
    with scanned(project, posts) as scout:
        for name, kept in zip(("keywords", "the simple rule"), baselines(scout), strict=True):
            yield f"F1, {name}", f1(kept, truth)
        yield "F1, no grades", f1(kept := kept_by(scout), truth)
        yield "recall, no grades", share_right(kept, truth, True)
        grade_the_queue(scout, answers, 10)
        yield "F1, 10 grades", f1(kept_by(scout), truth)
        grade_the_queue(scout, answers, 15)
        yield "F1, 25 grades", f1(kept := kept_by(scout), truth)
        yield "recall, 25 grades", share_right(kept, truth, True)
        scout.configure(
            relevance="embedding", embedding={"learn_senses": False}, learning={"enabled": False}
        )
        scout.run("rescore")
        yield "F1, from the dossier alone", f1(kept_by(scout), truth)


def in_other_mixes(project):
    posts, answers, truth = read(project)
    labels = answers | truth
    own, others = ([p for p in posts if labels[p["id"]] == answer] for answer in (True, False))
    with scanned(project, own) as scout:
        yield "kept, when all are its own", share_right(kept_by(scout), truth, True)
    with scanned(project, others) as scout:
        yield "dropped, when none is", share_right(kept_by(scout), truth, False)
    rare = others + own[: len(others) // 9]
    with scanned(project, rare) as scout:
        present = {post["id"]: truth[post["id"]] for post in rare if post["id"] in truth}
        yield "F1, when one in ten is", f1(kept_by(scout), present)
    with scanned(project, *batched(posts, 10)) as scout:
        yield "F1, at ten posts a scan", f1(kept_by(scout), truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", nargs="?", type=Path)
    parser.add_argument("--as-labelled", action="store_true", help="leave out the other mixes")
    options = parser.parse_args()
    folder = (options.set or labelled_set("mentions")).resolve()
    projects, figures = sorted(p.parent for p in folder.glob("*/labels.csv")), defaultdict(list)
    for project in projects:
        for measure in [as_labelled] if options.as_labelled else [as_labelled, in_other_mixes]:
            for name, value in measure(project):
                figures[name].append(value)
    print(f"{'':28}{'mean':>8}" + "".join(f"{project.name[:7]:>8}" for project in projects))
    for name, values in figures.items():
        print(f"{name:28}" + "".join(f"{value:8.3f}" for value in [mean(values), *values]))


if __name__ == "__main__":
    main()
