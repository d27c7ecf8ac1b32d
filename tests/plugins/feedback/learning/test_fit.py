import random

import pytest

from scout_core import Post
from scout_embedding import EMBEDDER
from scout_learning.api import Example, fit
from tests.plugins.feedback.learning.world import WORDS, set_up, text

PROBES = {topic: [Post(text=text(topic, 9000 + n)) for n in range(20)] for topic in WORDS}


@pytest.fixture
def fitted(scout, model):
    set_up(scout, model)
    workspace = scout.open()
    return lambda examples: fit(
        workspace.dossier("rust"), examples, workspace.get(EMBEDDER, "embedding")
    )


def graded(count, wanted, seed, slips=0.0):
    chance = random.Random(seed)
    return [
        Example(
            Post(text=text(topic, chance.randrange(9000))),
            (topic == wanted) != (chance.random() < slips),
        )
        for topic in chance.choices(list(WORDS), k=count)
    ]


def wanted_by(scorer):
    """The topics of which nearly every probe passes. Of the others, nearly none may."""
    passes = {topic: sum(s >= 0.5 for s in scorer.scores(PROBES[topic])) for topic in PROBES}
    assert not any(2 < count < 18 for count in passes.values()), passes
    return [topic for topic, count in passes.items() if count >= 18]


@pytest.mark.parametrize("seed", range(3))
def test_slips_are_outvoted(fitted, seed):
    assert wanted_by(fitted(graded(200, "code", seed, slips=0.1))) == ["code"]


def test_a_change_of_interest_outweighs_a_longer_past(fitted):
    assert wanted_by(fitted(graded(600, "code", 0) + graded(100, "game", 1))) == ["game"]


@pytest.mark.parametrize("since", [150, 300, 900])
def test_the_past_never_creeps_back_after_a_change_of_interest(fitted, since):
    past = graded(600, "code", 0)
    scorer = fitted(past + graded(since, "game", 1))
    assert wanted_by(scorer) == ["game"]
    assert max(scorer.scores(PROBES["code"])) < 0.2


@pytest.mark.parametrize("answer", [True, False])
def test_grades_of_one_answer_move_only_the_posts_graded(fitted, answer):
    examples = [Example(each.post, answer) for each in graded(50, "code", 0)]
    scorer = fitted(examples)
    assert scorer.scores(PROBES["code"]) == fitted([]).scores(PROBES["code"])
    assert {score >= 0.5 for score in scorer.scores([e.post for e in examples])} == {answer}


def test_the_newest_grade_of_a_text_settles_it(fitted):
    post = PROBES["code"][0]
    scorer = fitted([*graded(60, "code", 0), Example(post, True), Example(post, False)])
    assert scorer.scores([post])[0] < 0.5


def test_a_score_depends_on_no_other_post_and_no_earlier_fit(fitted):
    examples, probes = graded(80, "code", 0, slips=0.2), PROBES["metal"]
    together, scorer = fitted(examples).scores(probes), fitted(examples)
    assert [scorer.scores([post])[0] for post in probes] == together
