"""How well intents are told, what corrections add, and what intents cost a scan.

Method: the figure for a public set is the mean F1 on its `split=test`, over those of `problem`,
`request` and `question` that it labels. "Left out" fits the weights again without that set.
`forum` is 223 short posts of `mentions/`, which are never fitted; its labels, in
data/forum-intents.csv, are model-labelled, and its figure is over `question` and `mention`, since
it has few of the others. To measure learning, an operator corrects the first 50 mistakes in one
half of a set that was left out of the fit, and the other half is scored. The cost is the CPU time
of a default scan of short titles with the plugin, to that without it: the median over pairs of
scans, each pair on posts of its own.
"""

import argparse
import csv
import json
import tempfile
import time
from itertools import batched
from pathlib import Path
from statistics import mean, median

from benchmarks._data import labelled_set
from scout_core.testing import Sandbox
from scout_intents._learning import CorrectedModel
from scout_intents._model import likeliest, load
from tools.intents.fitting import embedded, fit, inputs
from tools.intents.sets import Example, labelled, training_sets

SCORED = {
    "issues": ("problem", "request", "question"),
    "reviews": ("problem", "request"),
    "forum": ("question", "mention"),
}


def f1(found, examples, intents):
    labels = [each.intents[0] for each in examples]
    hits = [one for one, label in zip(found, labels, strict=True) if one == label]
    return mean(2 * hits.count(i) / (found.count(i) + labels.count(i)) for i in intents)


def held_out_sets():
    sets = {
        name: [
            Example(t, (label,)) for t, label in labelled(labelled_set("intents") / name, "test")
        ]
        for name in ("issues", "reviews")
    }
    with (Path(__file__).parent / "data/forum-intents.csv").open(encoding="utf-8") as file:
        labels = dict(csv.reader(file))
    sets["forum"] = [
        Example(post["text"], (labels[post["id"]],), names=(path.parent.name,))
        for path in sorted(labelled_set("mentions").glob("*/posts.jsonl"))
        for post in map(json.loads, path.read_text(encoding="utf-8").splitlines())
        if post["id"] in labels
    ]
    return sets


def quality():
    training, tests = training_sets(labelled_set("intents")), held_out_sets()
    texts = [each.text for some in [*training.values(), *tests.values()] for each in some]
    print(f"{'':24}{'shipped':>9}{'left out':>10}{'its half':>10}{'corrected':>11}")
    for way, vectors in (("words and vector", embedded(texts)[0]), ("words", None)):
        shipped = load().with_vector if vectors else load().of_words
        for name, test in tests.items():
            rest = [each for other, some in training.items() if other != name for each in some]
            unseen = fit(rest, vectors) if name in training else shipped
            seen, half = test[::2], test[1::2]
            found = likeliest(unseen.logits(*inputs(seen, vectors)))
            fixed = [corrected(each, one) for each, one in zip(seen, found, strict=True)]
            fixed = [each for each in fixed if each][:50]
            wanted = [each.intents[0] for each in fixed]
            learnt = CorrectedModel(unseen, *inputs(fixed, vectors), wanted)
            figures = [
                f1(likeliest(model.logits(*inputs(some, vectors))), some, SCORED[name])
                for model, some in [(shipped, test), (unseen, test), (unseen, half), (learnt, half)]
            ]
            print(f"{f'{name}, {way}':26}" + "".join(f"{each:7.3f}   " for each in figures))


def corrected(example, found):
    """The example if it needs correcting. A review labelled `other` is most often praise."""
    if example.intents == ("other",):
        return example._replace(intents=("praise",)) if found in SCORED["reviews"] else None
    return None if found in example.intents else example


def cost(count):
    folder = labelled_set("stackoverflow") / "bash"
    posts = (folder / "posts.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)

    def seconds(some, without):
        with tempfile.TemporaryDirectory() as root:
            scout = Sandbox(Path(root))
            scout.without += without
            scout.configure(relevance="embedding")
            scout.write("dossiers/bash.yaml", (folder / "dossier.yaml").read_bytes())
            file, start = scout.write("posts.jsonl", "".join(some)), time.process_time()
            scout.run("scan", "--from", file)
            return time.process_time() - start

    seconds(['{"text": "This loads the libraries."}'], [])
    ratios = []
    for turn, some in enumerate(batched(posts, count)):
        # They take turns to go first, since the second finds the posts' words in several caches.
        ways = [(), ("scout-intents",)]
        taken = {way: seconds(some, way) for way in (ways[::-1] if turn % 2 else ways)}
        ratios.append(taken[ways[0]] / taken[ways[1]])
    spread = f"{median(ratios):.3f}, from {min(ratios):.3f} to {max(ratios):.3f}"
    print(f"A default scan of {count:,} posts, with intents to without: {spread}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["quality", "cost"])
    parser.add_argument("--posts", type=int, default=500, help="how many each scan of the cost has")
    options = parser.parse_args()
    if options.only != "cost":
        quality()
    if options.only != "quality":
        cost(options.posts)


if __name__ == "__main__":
    main()
