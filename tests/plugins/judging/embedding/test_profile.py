"""The stored profile of a project's keyword hits."""

import json

import pytest

from scout_core import Post, Scan, Workspace
from scout_core.testing import FakeSource
from scout_embedding import _profile
from scout_replay.api import Variant, replay
from tests.plugins.feedback.grading.world import GUARDED
from tests.plugins.feedback.learning.world import grade, listed, passed, posts
from tests.plugins.judging.embedding.senses import CODE, METAL, pins, set_up, start_again
from tests.stores import sql


@pytest.fixture
def scout(scout, model):
    set_up(scout, model)
    return scout


def scores(scout):
    return {post: row["score"] for post, row in listed(scout).items()}


def sizes(scout):
    return sum(group["size"] for group in scout.rows("project", "senses", "rust"))


def test_other_senses_are_dropped_with_no_grade_and_not_by_the_dossier_alone(scout, model):
    scout.scan(*CODE, *METAL)
    assert passed(scout, CODE) == 1
    assert passed(scout, METAL) <= 0.1
    scout.configure(relevance="embedding", embedding={"model": model, "learn_senses": False})
    scout.run("rescore")
    assert passed(scout, METAL) > 0.25


def test_it_is_refreshed_as_hits_accumulate_and_not_for_each_one(scout):
    scout.scan(*CODE, *METAL, *posts("game", 20))
    for post in posts("code", 3, 100):
        scout.scan(post)
    pinned = pins(scout)
    assert pinned["code-0"] == pinned["code-100"] == pinned["code-101"] != pinned["code-102"]


def test_it_is_bounded_and_a_common_keyword_does_not_crowd_out_a_rare_one(scout, monkeypatch):
    monkeypatch.setattr(_profile, "SIZE", 12)
    scout.dossier("rust", description="A language.", keywords=["rust", "cargo"])
    scout.scan("cargo one", "cargo two", *CODE, *METAL)
    groups = scout.rows("project", "senses", "rust")
    assert sizes(scout) == 12
    assert sum(group["size"] for group in groups if group["keyword"] == "cargo") == 2


def test_work_that_is_shared_out_or_interrupted_gives_the_same_rows(scout, model):
    scout.scan(*CODE, *METAL)
    whole = scores(scout), pins(scout)
    start_again(scout, model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Scan, "assess", lambda _: None)
        scout.scan(*CODE, *METAL)
    with Workspace(scout.root) as first, Workspace(scout.root) as worker:
        (scan := Scan(first)).begin()
        ids, share = scan.waiting(), Scan(worker)
        share.id = scan.id
        share.assess(ids[:7])
        scan.assess(ids[25:])
    scout.run("scan")
    assert (scores(scout), pins(scout)) == whole


def test_a_replay_judges_with_the_profile_of_the_time(scout, model):
    set_up(scout, model, learning={"enabled": False})
    scout.scan(*CODE[:9], *METAL[:9])
    scout.scan(*CODE, *METAL)
    graded = [CODE[0], METAL[0], CODE[15], METAL[15]]
    grade(scout, graded)
    run = replay(scout.open(), Variant(name="same"))
    assert len(run.pairs) == len(graded)
    assert [each.candidate.score for each in run.pairs] == [
        each.baseline.score for each in run.pairs
    ]


def test_an_erased_post_leaves_it(scout, model):
    scout.scan(*CODE[1:], *METAL)
    without = scores(scout)
    start_again(scout, model)
    scout.scan(
        {**CODE[0], "text": f"{CODE[1]['text']} zyxwvsentinel qj vx kw zq xj"}, *CODE[1:], *METAL
    )
    assert "zyxwvsentinel" in scout.run("why", listed(scout)["code-1"]["id"]).stdout
    scout.run(
        "project", "senses", "rust", "--keep", scout.rows("project", "senses", "rust")[0]["id"]
    )
    scout.run(
        "project", "senses", "rust", "--undo", scout.rows("project", "senses", "rust")[0]["id"]
    )
    scout.run("forget", "--author", "code-0")
    assert not any(b"zyxwvsentinel" in path.read_bytes() for path in scout.root.glob("other.db*"))
    assert "zyxwvsentinel" not in scout.run("why", listed(scout)["code-1"]["id"]).stdout
    scout.run("rescore")
    assert scores(scout) == without


def test_erasing_its_newest_post_leaves_it_to_the_verdicts_that_pin_it(scout):
    scout.scan(*CODE, *METAL)
    scout.run("forget", "--author", METAL[-1]["author"])
    assert "39 keyword hits" in scout.run("why", listed(scout)["code-1"]["id"]).stdout


def test_retention_takes_it_once_most_of_its_hits_are_gone(scout, model):
    def watch(rows):
        live.script += (Post(platform="forum", **row) for row in rows)
        scout.scan()

    scout.plugins.append(live := FakeSource())
    set_up(scout, model, sources=[{"plugin": "fake"}], retention_days=30)
    scout.scan(*CODE[:4])  # These come from a file, and so are kept.
    for day in range(3):
        watch(rows := posts("metal", 10, day * 10))
        grade(scout, rows[-1:])  # The profile's newest post is kept too.
        scout.clock.advance(days=1)
    watch([{"id": "other", "text": "Lunch."}])
    pinned = pins(scout)
    assert len(set(pinned.values())) == 4

    scout.clock.advance(days=31)
    watch([])
    assert sql(scout, "SELECT sha256 FROM sense_profiles") == [(pinned["code-0"],)]


def test_a_restricted_platform_enters_it_only_after_opting_in(scout, model):
    scout.plugins.append(GUARDED)
    scout.scan(*CODE[:5], *posts("metal", 10, platform="guarded"))
    assert sizes(scout) == 5
    set_up(scout, model, grading={"learn_from": ["guarded"]})
    assert sizes(scout) == 15
    set_up(scout, model)
    assert sizes(scout) == 5


def test_a_keyword_that_is_added_finds_its_hits_among_the_stored_posts(scout):
    scout.scan(*CODE[:5], "cargo one", "cargo two")
    scout.dossier("rust", description="A language.", keywords=["rust", "cargo"])
    scout.run("rescore")
    assert sizes(scout) == 7


def test_the_summary_says_once_that_a_keyword_has_two_senses(scout):
    def summary(*rows):
        lines = "".join(f"{json.dumps(row)}\n" for row in rows)
        return scout.run("scan", "--from", scout.write("posts.jsonl", lines)).stdout

    assert "sense" not in summary(*CODE)
    told = summary(*METAL)
    assert f'"rust" has more than one sense: {40 - len(scout.rows("list"))} of 40' in told
    assert "sense" not in summary(*posts("metal", 10, 100))


def test_a_workspace_that_judges_by_keywords_makes_none(scout):
    scout.configure(relevance="keywords", embedding={"model": "nowhere"})
    scout.scan(*CODE)
    assert "no senses to show" in scout.run("project", "senses", "rust").stdout
    assert sql(scout, "SELECT COUNT(*) FROM sense_profiles") == [(0,)]
