"""Seeing a keyword's groups of hits, and keeping or dropping them."""

import pytest

from scout_core import Deletion
from tests.plugins.feedback.learning.world import WORDS, listed, passed, posts
from tests.plugins.judging.embedding.senses import CODE, GAME, METAL, group_of, set_up, start_again


@pytest.fixture
def scout(scout, model, monkeypatch):
    monkeypatch.setenv("SCOUT_GRADER", "ada")
    set_up(scout, model)
    scout.scan(*CODE, *METAL, *GAME)
    return scout


def senses(scout, *options, **keys):
    return scout.run("project", "senses", "rust", *options, **keys)


def test_each_sense_is_a_group_with_its_words_and_samples(scout):
    for topic, rows in zip(WORDS, (CODE, METAL, GAME), strict=True):
        group = group_of(scout, topic)
        assert (group["size"], group["kept"]) == (20, topic == "code")
        assert set(group["words"]) < set(WORDS[topic].split())
        assert len({row["text"] for row in rows}.intersection(group["samples"])) == 3
        assert f"{group['id']}  20 posts" in senses(scout).stdout


def test_a_choice_holds_for_the_group_and_its_like_until_it_is_undone(scout):
    before, id, metal = listed(scout), group_of(scout, "game")["id"], group_of(scout, "metal")
    assert "20 posts now relevant" in senses(scout, "--keep", id).stdout
    assert (passed(scout, GAME), passed(scout, METAL), passed(scout, CODE)) == (1, 0, 1)
    assert group_of(scout, "game")["chosen_by"] == "ada"
    assert group_of(scout, "metal") == metal
    assert "ada chose to keep" in scout.run("why", listed(scout)["game-0"]["id"]).stdout
    assert scout.rows("grade", "list") == []

    senses(scout, "--undo", id)
    assert {post: row["score"] for post, row in listed(scout).items()} == {
        post: row["score"] for post, row in before.items()
    }
    senses(scout, "--keep", id)
    scout.scan(*(game := posts("game", 10, 100)), *(metal := posts("metal", 10, 100)))
    assert (passed(scout, game), passed(scout, metal)) == (1, 0)


def test_dropping_the_only_sense_so_far_does_not_drop_a_new_one(scout, model):
    start_again(scout, model)
    scout.scan(*METAL)
    for group in scout.rows("project", "senses", "rust"):
        senses(scout, "--drop", group["id"])
    scout.scan(*CODE, *(later := posts("metal", 5, 100)))
    assert (passed(scout, CODE), passed(scout, later)) == (1, 0)


def test_a_choice_can_be_undone_when_its_hits_are_gone(scout):
    senses(scout, "--keep", id := group_of(scout, "game")["id"])
    scout.open().erase(*(Deletion(platform="file", post_id=row["id"]) for row in GAME))
    assert f"{id}  0 posts, kept by ada" in senses(scout).stdout
    senses(scout, "--undo", id)
    assert id not in senses(scout).stdout


def test_one_key_keeps_or_drops_a_group(scout):
    groups = scout.rows("project", "senses", "rust")
    keys = "".join("d" if group["kept"] else "s" for group in groups)
    assert "Saved 1 choice" in senses(scout, "--choose", input=f"x{keys}").stdout
    assert passed(scout, CODE) == 0


def test_a_group_that_is_not_there_is_refused_with_every_choice_beside_it(scout):
    id = group_of(scout, "code")["id"]
    assert "no group 'nope'" in senses(scout, "--keep", id, "--drop", "nope", status=1).stderr
    assert "nobody has" in senses(scout, "--undo", id, status=1).stderr
    senses(scout, "--keep", id, "--drop", id, status=2)
    assert group_of(scout, "code")["chosen_by"] is None


def test_a_choice_follows_its_project_to_a_new_name(scout):
    senses(scout, "--drop", group_of(scout, "code")["id"])
    scout.run("project", "rename", "rust", "lang")
    scout.run("rescore")
    assert [each["chosen_by"] for each in scout.rows("project", "senses", "lang")].count("ada") == 1
    assert scout.rows("list") == []
