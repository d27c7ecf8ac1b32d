from pathlib import Path

import pytest
import yaml

from scout_core import Case, Dossier, Keyword, Post
from scout_keywords.internal import KeywordMatcher
from scout_rivals._judging import judge
from scout_trends.api import trends_json
from tests.stores import stored_bytes

DOSSIER = Dossier(
    project="acme",
    keywords=(Keyword("acme"), Keyword("task queue")),
    rivals=(Keyword("Zenith"), Keyword("Q++")),
)
WISH = "Is there an alternative to Zenith?"


def verdict(text, dossier=DOSSIER):
    post = Post(text=text)
    judgment = judge(Case(post, dossier, KeywordMatcher([dossier]).match(post)[dossier.project]))
    return judgment and judgment.relevant


@pytest.mark.parametrize(
    "text",
    [
        WISH,
        "Looking for a lighter replacement for `zenith`",
        "Zenith alternatives",
        "We need something like Q++ but self-hosted.",
        "Fed up with Zenith. Any good alternatives?",
        "Zenith keeps losing jobs, what should I use instead?",
        "Thinking of moving away from Zenith this year",
        "I want to replace Zenith.",
        "Acme vs. Zenith",
        "Zenith or acme for a small team?",
        "How does Acme compare to Zenith?",
        "We switched from Zenith to Acme last week.",
        "Zenith is a lot slower than acme",
    ],
)
def test_wanting_an_alternative_or_comparing_is_relevant(text):
    assert verdict(text) is True


@pytest.mark.parametrize(
    "text",
    [
        "Zenith 5.0 is out",
        "How do I configure retries in Zenith?",
        "Nadir is a fast alternative to Zenith.",
        "Zenith vs Nadir",
        "I need help with Zenith. It crashes.",
        "Is there an alternative to cron? I run Zenith from it.",
        "zenith " * 14_000,
    ],
    ids=lambda text: text[:30],
)
def test_an_ordinary_mention_is_not(text):
    assert verdict(text) is False


@pytest.mark.parametrize("text", ["I run Acme or Zenith.", "A task queue or Zenith"])
def test_any_other_post_with_a_keyword_is_left_to_the_judge(text):
    assert verdict(text) is None


@pytest.mark.parametrize(("part", "found", "mistaken"), [("fitted", 40, 0), ("later", 17, 0)])
def test_the_rules_score_on_model_labelled_posts_as_the_manual_says(part, found, mistaken):
    posts = yaml.safe_load(Path(__file__).with_name("posts.yaml").read_text("utf-8"))[part]
    rivals = (Keyword("nginx"), Keyword("Traefik"))
    caddy = Dossier(project="caddy", keywords=(Keyword("caddy"),), rivals=rivals)
    kept = {label: sum(bool(verdict(text, caddy)) for text in posts[label]) for label in posts}
    assert kept == {"relevant": found, "ordinary": mistaken}


def mentions(scout, project="acme"):
    scout.clock.advance(seconds=1)
    return {name: n["now"] for name, n in trends_json(scout.open(), project)["mentions"].items()}


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_an_ordinary_mention_is_counted_once_and_nothing_of_it_is_stored(scout, options):
    scout.dossier(rivals=["Zenith", "Nadir"], mute=["bot"])
    file = scout.write(
        "posts.csv", f"text,author\n{WISH},a\nzenith sentinel,sentinel\nZenith,bot\nI like acme,b\n"
    )
    for _ in range(2):
        scout.run("scan", "--from", file, *options)
    rows = scout.rows("list", "--all")
    assert {r["text"]: r["labels"].get("rival") for r in rows} == {
        WISH: "Zenith",
        "I like acme": None,
    }
    assert all(row["relevant"] for row in rows)
    assert mentions(scout) == {"Zenith": 2, "Nadir": 0, "acme": 1}
    assert b"sentinel" not in stored_bytes(scout)


def test_rescore_follows_the_dossier_and_counts_follow_a_rename(scout):
    scout.dossier(rivals=["Zenith"])
    scout.scan(WISH, "Zenith 5.0")
    scout.run("project", "rename", "acme", "apex")
    assert mentions(scout, "apex")["Zenith"] == 2
    scout.dossier("apex")
    scout.run("rescore")
    [row] = scout.rows("list", "--all")
    assert (row["relevant"], "rival" in row["labels"]) == (False, False)
