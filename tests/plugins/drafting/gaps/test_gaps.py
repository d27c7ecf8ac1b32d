"""`scout gaps`."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_gaps import _gaps
from scout_gaps._clusters import clusters
from scout_grading.api import Submission, state_manager
from tests.plugins.judging.embedding.tiny import tiny_model

FACT = {"id": "server", "text": "It needs no server.", "questions": ["Does it need a server?"]}
WINDOWS = [
    "Does acme run on Windows laptops?",
    "Can acme run on Windows?",
    "Will acme run on Windows 11?",
]
BACKUPS = ["How do I schedule acme backups?", "Can I schedule nightly backups with acme?"]
OTHERS = [
    "I love acme.",
    "Does acme need a server?",
    "Does acme replicate?",
    "Nothing to do with it.",
]


def populate(scout):
    scout.without = ["scout-digest"]
    scout.dossier(facts=[FACT], known_gaps=[{"id": "copy", "question": "Does it replicate?"}])
    scout.scan(*BACKUPS, *WINDOWS, *OTHERS)


def groups(scout, *options):
    texts = {row["id"]: row["text"] for row in scout.rows("list", "--all")}
    return [{texts[id] for id in gap["evaluation_ids"]} for gap in scout.rows("gaps", *options)]


@pytest.mark.parametrize("matching", ["words", "embedding"])
def test_unanswered_posts_are_grouped_largest_first(scout, matching, monkeypatch):
    model = {"model": str(tiny_model(scout.root.parent))}
    monkeypatch.setattr("scout_gaps._grouping._CUTS_CHOSEN_FOR", "tiny-model")
    scout.configure(facts={"matching": matching}, embedding=model)
    populate(scout)
    assert groups(scout) == [set(WINDOWS), set(BACKUPS)]
    assert f" 1. {WINDOWS[1]} (3 posts by 3 authors)" in scout.run("gaps").stdout


def test_a_gap_closes_once_its_fact_is_written(scout):
    populate(scout)
    windows = {"id": "windows", "text": "It runs on Windows.", "questions": WINDOWS}
    scout.dossier(facts=[FACT, windows], known_gaps=[{"id": "c", "question": "Does it replicate?"}])
    scout.run("rescore")
    assert groups(scout) == [set(BACKUPS)]


def test_one_loud_author_ranks_below_two_and_irrelevant_posts_are_left_out(scout):
    scout.dossier()
    scout.scan(*({"text": text, "author": "loud"} for text in WINDOWS), *BACKUPS)
    assert groups(scout) == [set(BACKUPS), set(WINDOWS)]
    ids = scout.rows("gaps", "--limit", 1)[0]["evaluation_ids"]
    state_manager(scout.open()).save_all([Submission(i, relevant=False) for i in ids], source="cli")
    assert groups(scout) == [set(WINDOWS)]


def test_only_the_newest_are_grouped_and_it_says_so(scout, monkeypatch):
    monkeypatch.setattr(_gaps, "MOST_POSTS", 3)
    populate(scout)
    assert groups(scout) == [set(WINDOWS)]
    assert "only the newest 3 posts" in scout.run("gaps").stderr
    scout.clock.advance(days=2)
    assert "No relevant post went unanswered" in scout.run("gaps", "--since", "1d").stderr


def test_hostile_and_wordless_posts_stay_text(scout):
    scout.dossier()
    scout.scan("acme?", "acme \x1b[2J wipes?")
    assert "\x1b" not in scout.run("gaps").stdout
    assert len(scout.rows("gaps")) == 2
    scout.run("gaps", "--project", "nothing", status=2)


@given(st.integers(1, 12), st.integers(0, 1000), st.floats(0.1, 0.9))
def test_clusters_are_those_of_plain_average_linkage(count, seed, cut):
    half = np.random.default_rng(seed).random((count, count), np.float32)
    cosines, expected = (half + half.T) / 2, [[index] for index in range(count)]
    while len(expected) > 1:
        mean, a, b = max((cosines[np.ix_(a, b)].mean(), a, b) for a, b in combinations(expected, 2))
        if mean < cut:
            break
        expected = [each for each in expected if each not in (a, b)] + [a + b]
    assert sorted(map(sorted, clusters(cosines, cut))) == sorted(map(sorted, expected))


@pytest.mark.parametrize("facts", [[], [FACT]], ids=["with no facts", "with one"])
def test_an_announcement_is_no_unanswered_question(scout, facts):
    news, asked = "10 essential tools for extending acme", "Acme on Windows?"
    scout.dossier(facts=facts)
    scout.scan(news, asked)
    assert {row["text"]: row["intent"] for row in scout.rows("list")}[news] == "mention"
    assert groups(scout) == [{asked}]
