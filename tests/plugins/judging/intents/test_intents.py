"""The annotator `intent`. None of these posts is among the examples that it was fitted on."""

import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks._data import labelled_set
from scout_core import Component, Deletion, Judgment, Platform, kinds
from scout_core.testing import Plugin
from scout_intents._features import BUCKETS, features
from scout_intents._model import likeliest, load
from tests.browser import press
from tests.core.stubs import stubbed
from tests.plugins.autonomy.paa.world import at
from tests.plugins.surfaces.web.helpers import Site
from tests.promises.released_workspace import RELEASED
from tests.promises.test_released_workspaces import release  # noqa: F401
from tools.intents.sets import labelled

POSTS = {
    "Does acme run on a Chromebook?": "question",
    "That did not work, I still get the same error": "problem",
    "It would be lovely if acme had a calendar view": "request",
    "Moved from zed to acme and I love it": "praise",
    "Moved from acme to zed last spring": "leaving",
    "No longer using Acme in favor of AWS batch": "leaving",
    "setup pre-commit with acme": "mention",
}
AWKWARD = list("ab ?!.<(\\|+\n\r'@0ß我🔥\N{COMBINING ACUTE ACCENT}")
WOBBLE = "acme does the wobble thing on the {} page"


def intents(scout, *options):
    return {row["text"]: row["intent"] for row in scout.rows("list", "--all", *options)}


def correct_the_first(scout, **post):
    scout.dossier()
    scout.scan({"text": WOBBLE.format("billing"), "id": "1", **post})
    [row] = scout.rows("list")
    assert row["intent"] != "problem"
    scout.run("label", row["id"], "intent", "problem")


def test_with_the_keyword_judge_words_alone_tell_intents(scout, monkeypatch):
    for library in ("huggingface_hub", "onnxruntime"):
        monkeypatch.setitem(sys.modules, library, None)
    scout.dossier()
    scout.scan(*POSTS)
    assert intents(scout) == POSTS
    assert set(intents(scout, "--intent", "leaving").values()) == {"leaving"}


@pytest.mark.model
def test_the_default_judges_vector_is_used_and_nothing_is_embedded_twice(scout):
    scout.configure(relevance="embedding")
    scout.dossier(mute=["bot"])
    vague = "acme is a treat"
    counts = scout.scan(*POSTS, vague, {"text": "Is acme up?", "author": "bot"})
    assert intents(scout) == POSTS | {vague: "praise", "Is acme up?": "question"}
    assert counts["embedded"] <= counts["new"]
    scout.run("rescore", "--evaluator", "keywords")
    assert intents(scout)[vague] == "mention"


def test_another_embedding_model_falls_back_to_words(scout):
    judge, _ = stubbed(scout)
    judge.answer = lambda case: Judgment(1, True, pins={"embedding_sha256": "0" * 64})
    assert "embedded" not in scout.scan(*POSTS)
    assert intents(scout) == POSTS


def test_a_correction_teaches_its_project_about_similar_posts_alone(scout):
    correct_the_first(scout)
    scout.dossier("other", keywords=["acme"], name="Acme")
    scout.scan(similar := WOBBLE.format("settings"), *POSTS)
    own = intents(scout, "--project", "acme")
    assert own == POSTS | {similar: "problem", WOBBLE.format("billing"): "problem"}
    assert intents(scout, "--project", "other")[similar] != "problem"


def test_an_erased_post_is_unlearnt(scout):
    correct_the_first(scout)
    scout.open().erase(Deletion("file", "1"))
    scout.scan(similar := WOBBLE.format("settings"))
    assert intents(scout)[similar] != "problem"


@pytest.mark.parametrize("opted_in", [[], ["guarded"]])
def test_a_platform_that_restricts_learning_needs_an_opt_in(scout, opted_in):
    guarded = Platform("guarded", 500, learning_restriction="its policy forbids training")
    scout.plugins.append(Plugin(Component(kinds.PLATFORM, "guarded", "1", lambda _: guarded)))
    scout.configure(grading={"learn_from": opted_in})
    correct_the_first(scout, platform="guarded")
    scout.scan(similar := WOBBLE.format("settings"))
    assert (intents(scout)[similar] == "problem") == bool(opted_in)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(AWKWARD), st.lists(st.text(AWKWARD, min_size=1, max_size=4), max_size=2))
def test_any_text_has_features(text, names):
    found = features(text, tuple(names))
    assert len(found.buckets) == len(found.values)
    assert 0 <= found.buckets.min() <= found.buckets.max() < BUCKETS
    assert np.isfinite(found.values).all()


def test_the_inbox_shows_filters_and_corrects_intents(scout):
    scout.dossier()
    scout.scan({"id": "q", "text": "Does acme run on a Chromebook?"}, {"id": "m", "text": "acme"})
    site = Site(scout)
    [row] = site.get("/api/inbox", view="all", intent="question").json["items"]
    page = site.get("/", view="all", intent="question").text
    assert '<option value="" selected>question</option>' in page
    assert 'href="/?view=all&amp;intent=problem"' in page
    assert site.act(row["id"], "intent", intent="problem")["intent"] == "problem"
    assert site.listed(view="all", intent="problem") == ["q"]
    assert "as Scout had it" in site.read(f"/cards/{row['id']}")
    assert site.act(row["id"], "intent", intent="")["intent"] == "question"
    assert "not one of" in str(site.act(row["id"], "intent", 422, intent="rage"))
    site.act(99, "intent", 404, intent="problem")


@pytest.mark.browser
def test_one_key_corrects_an_intent_and_undo_takes_that_back(scout, tab):
    scout.dossier()
    scout.scan("Does acme run on a Chromebook?")
    page = tab("/?view=all")
    press(page, "i", "l", "Enter")
    page.locator("select.intent.leaving").wait_for()
    assert list(intents(scout).values()) == ["leaving"]
    press(page, "u")
    page.locator("select.intent.question").wait_for()
    assert scout.open().store.corrected("acme", "intent", 1) == []


@pytest.mark.parametrize("release", [RELEASED / "0.1.0.zip"], ids=["0.1.0"], indirect=True)
def test_an_old_workspace_gets_intents_and_keeps_its_autonomy(scout, release):  # noqa: F811
    before = scout.rows("list", "--all")
    assert {row["intent"] for row in before} == {None}
    scout.run("label", before[0]["id"], "intent", "leaving")
    scout.run("rescore", "--since", "3650d")
    assert all(row["intent"] for row in scout.rows("list", "--all"))
    scout.plugins.append(later := LaterAnnotator())
    scout.without.append("scout-intents")
    scout.scan("Does acme need a server, these days?")
    assert later.asked
    assert at(scout) == "hotl"


class LaterAnnotator(Plugin):
    values = ("question",)
    asked = False

    def __init__(self):
        super().__init__(Component(kinds.ANNOTATOR, "intent", "2", lambda _: self))

    def annotate(self, assessments):
        self.asked = True
        return ["question"] * len(assessments)


@pytest.mark.data
def test_the_shipped_weights_match_the_features():
    """A change to the features without a new fit would ruin this figure."""
    texts, labels = zip(*labelled(labelled_set("intents") / "issues", "test"), strict=True)
    logits = load().of_words.logits(list(map(features, texts)), np.zeros((len(texts), 0)))
    assert np.mean(np.array(likeliest(logits)) == labels) >= 0.75
