import hashlib
import random
from itertools import batched
from pathlib import Path

import pytest

from scout_core import Case, Query, Workspace, kinds
from tests.plugins.feedback.learning.world import WORDS, posts
from tests.stores import sql

CODE, METAL = posts("code", 8), posts("metal", 8)


@pytest.fixture
def scout(scout, model):
    scout.without = ["scout-digest"]
    scout.configure(relevance="embedding", embedding={"model": model})
    return scout


def scores(scout):
    return {(row["project"], row["text"]): row["score"] for row in scout.rows("list", "--all")}


def relevant(scout):
    return {row["text"] for row in scout.rows("list")}


def texts(rows):
    return {row["text"] for row in rows}


def test_a_post_is_embedded_once_for_all_projects_and_all_scans(scout):
    for project in WORDS:
        scout.dossier(project, description=WORDS[project])
    assert scout.scan(*CODE)["embedded"] == len(CODE)
    again = scout.scan(*CODE)
    assert (again["new"], again.get("embedded", 0)) == (0, 0)
    scout.dossier("code", description="Something else.")
    scout.run("rescore")
    assert sql(scout, "SELECT COUNT(*) FROM post_vectors") == [(len(CODE),)]


def test_posts_embedded_a_batch_ahead_are_embedded_once_and_score_the_same(scout):
    scout.dossier("code", description=WORDS["code"])
    many = posts("code", 600)
    assert scout.scan(*many)["embedded"] == len(many)
    with Workspace(scout.root) as workspace:
        stored = list(workspace.store.latest(Query(relevant_only=False)))
        loose = [Case(each.post, each.dossier) for each in stored]
        judgments = workspace.get(kinds.JUDGE, "embedding").judge(loose)
    assert [each.score for each in judgments] == [each.score for each in stored]
    assert len(stored) == len(many)


def test_an_edited_post_is_judged_on_its_new_text(scout):
    scout.dossier("code", description=WORDS["code"])
    scout.scan({"id": "1", "text": WORDS["metal"]})
    assert not relevant(scout)
    scout.scan({"id": "1", "text": WORDS["code"]})
    assert relevant(scout) == {WORDS["code"]}


@pytest.mark.parametrize(
    "told",
    [
        {"description": WORDS["code"]},
        {"examples": {"relevant": [WORDS["code"]]}},
        {"facts": [{"id": "f", "text": "It works.", "questions": [WORDS["code"]]}]},
    ],
    ids=["description", "examples", "questions"],
)
def test_each_part_of_a_dossier_finds_posts_that_have_no_keyword(scout, told):
    scout.dossier("acme", **told)
    scout.scan(*(" ".join(WORDS[topic].split()[1:]) for topic in WORDS))
    assert relevant(scout) == {" ".join(WORDS["code"].split()[1:])}


def test_a_not_relevant_example_drops_its_like(scout):
    examples = {"not_relevant": [f"rust {WORDS['metal']}"]}
    scout.dossier("rust", description=WORDS["code"], examples=examples)
    scout.scan(*CODE, *METAL)
    assert relevant(scout) == texts(CODE)
    dropped = next(row for row in scout.rows("list", "--all") if not row["relevant"])
    assert "not_relevant example" in scout.run("why", dropped["id"]).stdout


def test_a_long_post_is_as_relevant_as_its_best_passage(scout):
    scout.dossier("acme", description=WORDS["code"])
    filler = f"{WORDS['game']} " * 60
    scout.scan(filler, buried := filler + f"{WORDS['code']} " * 6)
    assert relevant(scout) == {buried}


@pytest.mark.parametrize("text", ["https://example.org/a", "@ada", "🎉", "x" * 100_000, "\u200b."])
def test_a_post_with_nothing_to_read_gets_a_score(scout, text):
    scout.dossier("acme", description=WORDS["code"])
    assert scout.scan({"text": text})["failed"] == 0
    [score] = scores(scout).values()
    assert 0 <= score < 0.5


def test_the_threshold_moves_the_line_and_no_score(scout, model):
    scout.dossier("rust", description=WORDS["code"])
    scout.scan(*CODE, *METAL)
    before = scores(scout)
    middle = sorted(before.values())[-3]
    scout.configure(relevance="embedding", embedding={"model": model, "threshold": middle})
    scout.run("rescore")
    assert (scores(scout), len(relevant(scout))) == (before, 3)


def test_a_verdict_records_the_models_hash(scout, model):
    scout.dossier("rust")
    scout.scan("rust")
    [row] = scout.rows("list", "--all")
    [evaluation] = scout.open().store.evaluations([row["id"]])
    [pins] = (each.pins for each in evaluation.verdicts if each.step == "relevance")
    weights = Path(model, "model.onnx").read_bytes()
    assert pins["embedding_sha256"] == hashlib.sha256(weights).hexdigest()


@pytest.mark.model
def test_a_score_depends_on_the_stored_hits_and_not_on_how_they_arrived(scout):
    scout.configure(relevance="embedding", embedding={"threads": 3})
    scout.dossier("rust", description="The Rust programming language.")
    rows = [*CODE, *METAL, {"id": "long", "text": "It rusted through. " * 99}]
    scout.scan(*rows)
    together = scores(scout)
    random.Random(0).shuffle(rows)
    scout.configure(relevance="embedding", embedding={"threads": 1}, store="sqlite:///other.db")
    scout.run("store", "create")
    for some in batched(rows, 6):
        scout.scan(*some)
    scout.run("rescore")
    assert scores(scout) == together
