"""Compares a scikit-learn evaluator and a second embedding model with the default.

Run it in a workspace: python compare_models.py LABELLED_FOLDER MODEL
"""

import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from scout_api import Scout
from scout_compare.api import read_folders
from scout_core import Component, Judgment, Profile, Workspace, kinds

PROFILE = Profile(
    property="relevance",
    target="input",
    technique="classifier",
    evaluation_basis="reference_label:grade_split",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)


class Tfidf:
    """A plugin whose judge learns from the split `grade`. The comparison scores `test`."""

    def __init__(self, projects):
        self.models = {}
        for project in projects:
            examples = project.split("grade")
            model = make_pipeline(TfidfVectorizer(), LogisticRegression(class_weight="balanced"))
            model.fit([each.post.text for each in examples], [each.relevant for each in examples])
            self.models[project.dossier.project] = model

    def scout_components(self):
        return [Component(kinds.JUDGE, "tfidf", "1", lambda workspace: self, profile=PROFILE)]

    def judge(self, cases):
        scores = (self.models[c.dossier.project].predict_proba([c.post.text]) for c in cases)
        return [Judgment(float(score), bool(score >= 0.5)) for [[_, score]] in scores]


def main(folder, model):
    tfidf = Tfidf(read_folders(Workspace("."), [Path(folder)]))
    evaluators = {
        "default": {"relevance": "embedding"},
        "tfidf": {"relevance": "tfidf"},
        "second": {"relevance": "embedding", "embedding": {"model": model}},
    }
    with Scout(Workspace(".", plugins=[tfidf])) as scout:
        comparison = scout.compare(folder, evaluators)
    for each in comparison["evaluators"]:
        rows = [row for row in comparison["posts"] if row["evaluator"] == each["evaluator"]]
        wrong = sum(row["predicted"] != row["relevant"] for row in rows)
        print(f"{each['evaluator']}: F1 {each['f1']:.3f}, {wrong} of {len(rows)} wrong")


if __name__ == "__main__":
    main(*sys.argv[1:])
