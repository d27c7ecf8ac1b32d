"""How many calls `cascade` saves, and how many of the embedding judge's errors it removes.

THE MODEL IS A STAND-IN that answers from the labels, so this measures routing and not a model.

Each argument is a labelled set: a folder of projects, each with dossier.yaml, posts.jsonl and
labels.csv. The posts of one split are scanned with `embedding`, then judged again in the same
workspace with `cascade` and with `llm`. Calls are counted at the server. The default band of the
cascade was chosen with `--split grade`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._data import labels_of, relevance_sets
from scout_core import Query, Scan
from scout_core.testing import Sandbox
from tests.plugins.models.llm.standin import StandIn

JUDGES = ("embedding", "cascade", "llm")


class Oracle(StandIn):
    def __init__(self, labels):
        super().__init__()
        self.labels = labels

    def relevance(self, asked):
        return {"reason": "From the labels.", "relevant": self.labels[asked.data["post"]]}


def labelled(project, split):
    labels = labels_of(project, split)
    with (project / "posts.jsonl").open(encoding="utf-8") as file:
        return [(p, labels[p["id"]]) for p in map(json.loads, file) if p["id"] in labels]


def measure(project, split):
    pairs, figures = labelled(project, split), Counter()
    labels = {post["text"]: relevant for post, relevant in pairs}
    with TemporaryDirectory() as folder, Oracle(labels) as server:
        scout = Sandbox(Path(folder))
        scout.write("dossiers/project.yaml", (project / "dossier.yaml").read_bytes())
        for judge in JUDGES:
            # A name for each, so that neither is served from the other's cached answers.
            scout.configure(relevance=judge, model=server.settings(name=judge))
            workspace = scout.open()
            if judge == "embedding":
                scout.scan(*(post for post, _ in pairs))
            else:
                judge_again(workspace)
            figures[judge, "calls"] = len(server.requests)
            figures[judge, "errors"] = sum(
                each.relevant != labels[each.post.text] for each in evaluations(workspace)
            )
            server.requests.clear()
        scout.close()
    return figures


def evaluations(workspace):
    return workspace.store.latest(Query(relevant_only=False))


def judge_again(workspace):
    scan = Scan(workspace)
    scan.begin()
    scan.assess([each.candidate_id for each in evaluations(workspace)], again=True)
    assert not scan.postponed
    assert not scan.counts["failed"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--split", choices=["test", "grade"], default="test")
    arguments = parser.parse_args()
    print("The model is a stand-in that answers from the labels: this measures routing.")
    for folder in arguments.sets or relevance_sets():
        projects = sorted(path.parent for path in folder.glob("*/labels.csv"))
        total = sum((measure(project, arguments.split) for project in projects), Counter())
        for what, baseline, target in (("calls", "llm", 0.7), ("errors", "embedding", 0.5)):
            ours, theirs = total["cascade", what], total[baseline, what]
            print(
                f"{folder.name}: {ours:,} {what} against {theirs:,} for {baseline}, "
                f"{1 - ours / theirs:.1%} fewer (target: at least {target:.0%})"
            )


if __name__ == "__main__":
    main()
