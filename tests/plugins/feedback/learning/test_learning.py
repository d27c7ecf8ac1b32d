import re

import pytest

from scout_core import Post
from scout_embedding import EMBEDDER
from scout_learning._learner import GradeLearner
from scout_learning.api import Example, fit
from tests.plugins.feedback.grading.world import GUARDED
from tests.plugins.feedback.learning.world import grade, listed, passed, posts, set_up
from tests.stores import sql

CODE, METAL = posts("code", 10, 100), posts("metal", 10, 100)


def graded_posts(**keys):
    return [*posts("code", 15, **keys), *posts("metal", 15, **keys)]


@pytest.fixture
def taught(scout, model):
    set_up(scout, model)
    scout.scan(*graded_posts(), *CODE, *METAL)
    assert passed(scout, METAL) == 1
    grade(scout, graded_posts())
    return scout


def test_rescore_applies_grades_to_posts_that_nobody_graded(taught):
    [counts] = taught.rows("rescore")
    assert (passed(taught, CODE), passed(taught, METAL)) == (1, 0)
    assert (counts["rescored"], counts["changed"], counts["no_longer_relevant"]) == (50, 25, 25)


def test_the_next_scan_learns_without_a_rescore(taught):
    fresh = posts("metal", 5, 200)
    taught.scan(*fresh)
    assert (passed(taught, fresh), passed(taught, METAL)) == (0, 1)


def test_the_pure_fit_rebuilds_the_scores_of_a_scan(taught):
    taught.run("rescore")
    workspace = taught.open()
    examples = [Example(Post(text=p["text"]), p["id"].startswith("code")) for p in graded_posts()]
    rows = list(listed(taught).values())
    seen = [Post(text=row["text"]) for row in rows]
    scorer = fit(
        workspace.dossier("rust"), examples, workspace.get(EMBEDDER, "embedding"), seen=seen
    )
    scores = scorer.scores(seen)
    assert scores == pytest.approx([row["score"] for row in rows], abs=1e-9)


@pytest.mark.parametrize("post", ["metal-100", "code-100"])
def test_why_names_the_grades_whether_or_not_the_outcome_changed(taught, post):
    before = listed(taught)
    taught.run("rescore")
    told = taught.run("why", listed(taught)[post]["id"]).stdout.split("Grades that mattered")[1]
    topics = {str(row["id"]): id.split("-")[0] for id, row in before.items()}
    named = [(sign, topics[id]) for id, sign in re.findall(r"evaluation (\d+)\W+?([+-])", told)]
    assert sorted(named) == [("+", "code")] * 2 + [("-", "metal")] * 2


def test_switching_it_off_restores_the_scores(taught, model):
    before = {id: row["score"] for id, row in listed(taught).items()}
    taught.run("rescore")
    set_up(taught, model, learning={"enabled": False})
    taught.run("rescore")
    assert {id: row["score"] for id, row in listed(taught).items()} == before


def test_a_restricted_platform_is_fitted_to_only_after_opting_in(scout, model):
    scout.plugins.append(GUARDED)
    set_up(scout, model)
    scout.scan(*graded_posts(platform="guarded"), *METAL)
    assert "grading.learn_from" in grade(scout, graded_posts()).stderr
    assert scout.rows("rescore")[0]["changed"] == 0
    set_up(scout, model, grading={"learn_from": ["guarded"]})
    scout.run("rescore")
    assert passed(scout, METAL) == 0


def test_only_the_newest_grades_count_past_the_limit(taught, model):
    set_up(taught, model, learning={"max_grades": 20})
    taught.run("rescore")
    assert "20 grades" in taught.run("why", listed(taught)["metal-100"]["id"]).stdout


def test_an_excluded_grade_teaches_nothing(scout, model):
    set_up(scout, model)
    scout.scan(*METAL[:1])
    grade(scout, METAL[:1])
    scout.run("grade", "exclude", listed(scout)["metal-100"]["id"], "--reason", "a slip")
    scout.run("rescore")
    assert passed(scout, METAL[:1]) == 1


@pytest.fixture
def fits(monkeypatch):
    """Gains an item for each fit."""
    made, scorer = [], GradeLearner.scorer
    monkeypatch.setattr(GradeLearner, "scorer", lambda *args: made.append(1) or scorer(*args))
    return made


def test_a_fit_to_many_grades_outlasts_the_process_and_new_hits(taught, fits, monkeypatch):
    monkeypatch.setattr("scout_learning._learner._MANY_GRADES", 20)
    taught.run("rescore")
    before = listed(taught)
    taught.run("rescore")
    assert listed(taught) == before
    taught.scan(*(fresh := posts("metal", 20, 200)))
    assert (len(fits), passed(taught, fresh)) == (1, 0)
    grade(taught, fresh[:1])
    taught.run("rescore")
    assert len(fits) == 2


def test_erasure_reaches_the_stored_fit(taught):
    secret = {"id": "code-secret", "author": "ada", "text": "rust crate zyxwvsentinel"}
    taught.scan(secret)
    grade(taught, [secret])
    taught.run("rescore")
    assert "zyxwvsentinel" in str(sql(taught, "SELECT terms FROM learner_fits"))
    taught.run("forget", "--author", "ada")
    assert not any(b"zyxwvsentinel" in path.read_bytes() for path in taught.root.glob("scout.db*"))
    taught.run("rescore")
    assert "zyxwvsentinel" not in str(sql(taught, "SELECT terms FROM learner_fits"))
