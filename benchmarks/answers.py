"""How often `scout answer` finds the right page, and the fitter of its weights.

Method: a labelled folder holds dossier.yaml, docs/, posts.jsonl and labels.csv (`post_id,fact`,
where `fact` is the name of the page that answers the post, or is empty). `score` runs the real
command in a new workspace, with default settings; the baseline is matching by words. Precision is
right first passages over all confident answers, unanswerable questions counted. Coverage is the
same over the questions that have a page.

`make` lays out such a folder from the pages of a FAQ. Each heading that is a question becomes a
post, and a seeded two thirds of the answers become pages, without their headings. `fit` prints the
weights for scout_docs/_ranking.py, and what each folder scores when it is left out of the fit.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from html import escape
from pathlib import Path

import numpy as np
import yaml
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks._data import labelled_set
from scout_core import Case, Post, Workspace
from scout_docs._answering import fresh_library
from scout_docs._formats import FORMATS, read_page
from scout_docs._ranking import BY_MEANING, BY_WORDS, score_and_lead

TARGET, AIM = (0.92, 0.88, 0.50), (0.97, 0.92, 0.70)
PRECISION = 0.90
"""What `fit` sets the cut for."""
SETTINGS = {"by meaning": {}, "by words": {"relevance": "keywords"}}
COLUMNS = f"{'':<36}{'in three':>10}{'precision':>10}{'coverage':>10}{'first':>10}"


@contextmanager
def workspace_for(folder, config):
    with tempfile.TemporaryDirectory() as name:
        root, dossier = Path(name), yaml.safe_load((folder / "dossier.yaml").read_bytes())
        dossier["docs"] = [{"path": str(folder.resolve() / "docs")}]
        (root / "dossiers").mkdir()
        (root / "dossiers/project.yaml").write_text(yaml.safe_dump(dossier), encoding="utf-8")
        (root / "scout.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        yield root, dossier["project"]


def labels_in(folder):
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["post_id"]: row["fact"] for row in csv.DictReader(file)}


def figures(outcomes):
    """Each outcome says: it has a page, the first is right, one of three is, it is confident."""
    answerable, first, among, confident = np.array(outcomes, bool).T
    right, count = (first & confident).sum(), answerable.sum()
    return among.sum() / count, right / max(confident.sum(), 1), right / count, first.sum() / count


def report(title, values):
    print(f"{title:<36}" + "".join(f"{each:>10.3f}" for each in values), flush=True)


def answered(folder, config):
    with workspace_for(folder, config) as (root, project):
        command = [sys.executable, "-m", "scout_core", "-C", root, "answer", project, "--json"]
        printed = subprocess.check_output([*command, "--from", folder / "posts.jsonl"])
    labels = labels_in(folder)
    for row in map(json.loads, printed.splitlines()):
        right, pages = labels[row["post_id"]], [Path(p["source"]).stem for p in row["passages"]]
        yield bool(right), pages[:1] == [right], right in pages, row["confident"]


def score(folders=()):
    print(COLUMNS)
    report("target", TARGET)
    report("aim", AIM)
    for folder in folders or [labelled_set("answers/python-faq")]:
        for title, config in SETTINGS.items():
            report(f"{folder.name}, {title}", figures(list(answered(folder, config))))


def make(folder, name, pages):
    answers = defaultdict(list)
    for page in pages:
        for each in read_page(page.read_bytes(), FORMATS[page.suffix]):
            if each.heading.endswith("?"):
                answers[re.sub(r"^[\d.]+ ", "", each.heading)] += each.paragraphs
    kept = set(random.Random(0).sample(range(len(answers)), len(answers) * 2 // 3))
    (folder / "docs").mkdir(parents=True)
    posts, labels = [], ["post_id,fact"]
    for number, (question, paragraphs) in enumerate(answers.items()):
        posts.append(json.dumps({"id": str(number), "text": question}))
        labels.append(f"{number},{f'page-{number}' if number in kept else ''}")
        if number in kept:
            tagged = (("pre" if each.is_code else "p", escape(each.text)) for each in paragraphs)
            html = "".join(f"<{tag}>{text}</{tag}>" for tag, text in tagged)
            (folder / f"docs/page-{number}.html").write_text(html, encoding="utf-8")
    dossier = yaml.safe_dump({"project": "faq", "name": name, "keywords": [name]})
    files = {"dossier.yaml": [dossier], "posts.jsonl": posts, "labels.csv": labels}
    for file, lines in files.items():
        (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")


def signs_in(folder, config, names):
    """Each sign, by question and passage, and whether that passage is on the right page."""
    posts = [json.loads(line) for line in (folder / "posts.jsonl").read_bytes().splitlines()]
    with workspace_for(folder, config) as (root, project), Workspace(root) as workspace:
        library = fresh_library(workspace, dossier := workspace.dossier(project))
        questions = library.questions([Case(Post(text=each["text"]), dossier) for each in posts])
        found = [library.index.signs(*question)[0] for question in questions]
    signs = np.array([[each[name] for name in names] for each in found]).transpose(0, 2, 1)
    pages = [Path(library.page_of(number).source).stem for number in range(signs.shape[1])]
    labels = labels_in(folder)
    return signs, np.array([[page == labels[post["id"]] for page in pages] for post in posts])


def fitted(sets):
    """A softmax over passages ranks them. A logistic regression says when the first is right."""

    def ranking_loss(weights):
        scored = [(signs[right.any(1)] @ weights, right[right.any(1)]) for signs, right in sets]
        loss = sum((logsumexp(s, 1) - logsumexp(s, 1, b=right)).sum() for s, right in scored)
        return loss + weights @ weights / 100

    weights = minimize(ranking_loss, np.ones(sets[0][0].shape[-1])).x
    tops, outcomes = map(
        np.concatenate, zip(*(ranked(*each, weights) for each in sets), strict=True)
    )
    sides = np.where(outcomes[:, 1], 1, -1)
    odds = minimize(lambda w: np.logaddexp(0, -sides * (tops @ w[:2] + w[2])).sum(), np.zeros(3)).x
    order = np.argsort(-(sureness := tops @ odds[:2]))
    precision = outcomes[order, 1].cumsum() / np.arange(1, len(order) + 1)
    return weights, odds[:2], sureness[order[np.flatnonzero(precision >= PRECISION).max()]]


def ranked(signs, right, weights):
    scores = signs @ weights
    hits = np.take_along_axis(right, best := np.argsort(-scores, 1)[:, :3], 1)
    tops = np.array(list(map(score_and_lead, scores, best[:, 0])))
    return tops, np.c_[right.any(1), hits[:, 0], hits.any(1)]


def fit(folders):
    for (title, config), shipped in zip(SETTINGS.items(), (BY_MEANING, BY_WORDS), strict=True):
        sets = {folder: signs_in(folder, config, list(shipped.weights)) for folder in folders}
        weights, odds, least = fitted(list(sets.values()))
        named = dict(zip(shipped.weights, weights.round(2).tolist(), strict=True))
        print(f"{title}: Fit({named}, {odds[0]:.3f}, {odds[1]:.3f}, {least:.2f})\n{COLUMNS}")
        pooled = []
        for folder in folders if len(folders) > 1 else ():
            weights, odds, least = fitted([sets[other] for other in folders if other != folder])
            tops, outcomes = ranked(*sets[folder], weights)
            pooled += list(outcomes := np.c_[outcomes, tops @ odds >= least])
            report(f"{folder.name}, left out", figures(outcomes))
        if pooled:
            report("all", figures(pooled))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.set_defaults(action=score)
    actions = parser.add_subparsers()
    for action, count in ((score, "*"), (fit, "+")):
        (sub := actions.add_parser(action.__name__)).set_defaults(action=action)
        sub.add_argument("folders", nargs=count, type=Path)
    (sub := actions.add_parser("make")).set_defaults(action=make)
    sub.add_argument("folder", type=Path)
    sub.add_argument("name", help="the project's name")
    sub.add_argument("pages", nargs="+", type=Path)
    arguments = vars(parser.parse_args())
    arguments.pop("action")(**arguments)


if __name__ == "__main__":
    main()
