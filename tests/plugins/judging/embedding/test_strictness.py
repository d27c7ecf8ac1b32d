"""For a given profile and given grades, a stricter dossier never raises a score."""

import random

import pytest
from attrs import evolve
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scout_core import Dossier, Examples, Keyword, Post
from scout_embedding import EMBEDDER
from scout_learning.api import Example, fit
from tests.plugins.feedback.learning.world import WORDS, listed
from tests.plugins.judging.embedding.senses import CODE, DESCRIPTION, GAME, METAL, set_up

KEYWORDS = [Keyword(each) for each in ("rust", "crate", "paint", "raid")]
VOCABULARY = ["rust"] * 8 + " ".join(WORDS.values()).split()
POSTS = [Post(text=" ".join(random.Random(n).sample(VOCABULARY, 4))) for n in range(30)]
POSTS += [Post(text=row["text"]) for row in CODE[:10] + METAL[:10]]

texts = st.lists(st.sampled_from([post.text for post in POSTS]), max_size=2).map(tuple)


@settings(
    max_examples=25,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    description=st.sampled_from([DESCRIPTION, WORDS["metal"], "rust"]),
    keywords=st.lists(st.sampled_from(KEYWORDS), min_size=1, unique=True),
    examples=st.builds(Examples, texts, texts),
    profile=st.sampled_from([0, 5, len(POSTS)]),
    grades=st.sampled_from([0, 20]),
    data=st.data(),
)
def test_weak_keywords_and_counterexamples_only_lower_scores(
    scout, model, description, keywords, examples, profile, grades, data
):
    set_up(scout, model)
    embedder = scout.open().get(EMBEDDER, "embedding")
    lenient = Dossier(
        project="p", description=description, keywords=tuple(keywords), examples=examples
    )
    weak = data.draw(st.lists(st.sampled_from(keywords), unique=True))
    strict = evolve(
        lenient,
        keywords=tuple(each for each in keywords if each not in weak),
        weak_keywords=tuple(weak),
        examples=Examples(examples.relevant, examples.not_relevant + data.draw(texts)),
    )
    graded = [Example(post, n < 10) for n, post in enumerate(POSTS[30:][:grades])]
    before, after = (
        fit(each, graded, embedder, seen=POSTS[:profile]).scores(POSTS)
        for each in (lenient, strict)
    )
    assert all(new <= old + 1e-6 for old, new in zip(before, after, strict=True))


@pytest.mark.parametrize(
    "stricter",
    [
        {"keywords": [], "weak_keywords": ["rust"]},
        {"exclude": ["macro", "paint"]},
        {"examples": {"not_relevant": [CODE[0]["text"]]}},
    ],
    ids=["weak", "exclude", "not_relevant"],
)
def test_a_rescore_under_a_stricter_dossier_lets_nothing_more_in(scout, model, stricter):
    set_up(scout, model)
    scout.scan(*CODE, *METAL, *GAME, *(post.text for post in POSTS[:30]))
    before = listed(scout)
    scout.dossier("rust", description=DESCRIPTION, **stricter)
    assert scout.rows("rescore")[0]["now_relevant"] == 0
    changes = [row["score"] - before[post]["score"] for post, row in listed(scout).items()]
    assert max(changes) <= 0 > min(changes)
