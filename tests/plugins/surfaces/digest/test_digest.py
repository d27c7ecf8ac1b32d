import pytest
from attrs import evolve

from scout_core import Component, Deletion, Query, Status
from scout_core.testing import Plugin, RendererSuite
from scout_digest import RENDERER
from scout_digest.api import digest_of
from tests.plugins.surfaces.digest.support import (
    FACT,
    QUESTION,
    NeedsApproval,
    Notices,
    Page,
    set_up,
)


class TestMarkdownConformance(RendererSuite):
    name = "markdown"


class TestHtmlConformance(RendererSuite):
    name = "html"


@pytest.fixture(params=["markdown", "html"])
def read(request, scout):
    set_up(scout, per_project=3)

    def read(*options):
        printed = scout.run("digest", "--format", request.param, *options).stdout
        return Page(printed).text if request.param == "html" else printed

    return read


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_drafts_come_first_and_the_rest_follow_with_their_reasons(scout, read):
    scout.plugins.append(Notices("The feed is failing."))
    asked = {"text": "Is acme local??", "author": "ada", "parent_text": "Any tips"}
    scout.scan("acme is nice", asked, {"text": "acme again?", "author": "ada"})
    text = read()
    assert in_order(text, "feed is failing", "Any tips", "local??", FACT, "with no draft")
    assert in_order(text, "again?", "blocked by a gate", "the cap is", "is nice", "Not asked.")
    assert text.count("Draft reply") == 1
    assert "in-process" in text
    assert "It mentions acme." in text
    assert "model-written" in text.lower()


def test_a_pending_draft_is_not_called_ready(scout, read):
    scout.plugins.append(NeedsApproval())
    scout.scan("Is acme local?")
    text = read()
    assert in_order(text, "No draft is ready", "pending approval", "do not post yet", FACT)
    assert "Draft reply" not in text
    assert "Drafts ready" not in text


def test_a_declined_draft_is_not_shown(scout, read):
    scout.scan("Is acme local?")
    store = scout.open().store
    store.change_status(next(store.latest(Query())), Status.DECLINED, "ada", scout.clock())
    assert "declined its draft" in (text := read())
    assert FACT not in text


def test_an_edit_is_marked_and_an_answered_post_is_gone(scout, read):
    scout.dossier(team=["pia"])
    scout.scan({"id": "1", "text": "acme one"})
    assert "edited" not in read()
    scout.scan({"id": "1", "text": "acme two"})
    assert in_order(read(), "edited", "acme two")
    scout.scan({"text": "Hi", "author": "pia", "parent_id": "1"})
    assert "acme two" not in read()


def test_what_needs_a_reply_comes_first_and_once(scout, read):
    scout.dossier(team=["pia"], rivals=["Zenith"])
    scout.scan(
        "I love acme!",
        "Is there an alternative to Zenith?",
        {"id": "1", "text": "Is acme down?"},
        {"id": "2", "text": "Restart it", "author": "pia", "parent_id": "1"},
        {"text": "No luck", "parent_id": "2"},
    )
    order = ["Needs a reply", "reply to the team", "No luck", "rival: Zenith", "no draft", "I love"]
    assert in_order(read(), *order)
    assert read().count("No luck") == 1


def test_copies_take_one_place_and_the_overflow_is_counted(scout, read):
    copies = [{"text": "acme  Spam" if n else "acme spam", "author": f"bot{n}"} for n in range(15)]
    scout.scan(*copies, *(f"acme number{n}" for n in range(6)))
    text = read()
    assert text.lower().count("spam") == 1
    assert in_order(text, "21 relevant posts", "14 more times", "bot1", "number1", "And 4 more")
    assert "number2" not in text


def test_since_and_project_select(scout, read):
    scout.dossier("zeta")
    scout.scan("acme early")
    scout.clock.advance(days=3)
    scout.scan("acme late", "zeta too")
    assert "early" in read()
    assert "early" not in (recent := read("--since", "1d"))
    assert "late" in recent
    assert "late" not in read("--project", "zeta")


def test_empty_states_say_what_to_do(scout, read):
    assert "scout list --all" in read()
    (scout.root / "dossiers/acme.yaml").unlink()
    assert "scout project add" in read()


def test_keywords_and_model_written_words_are_marked(scout):
    set_up(scout)
    scout.scan("Is ＡＣＭＥ like acmes??")
    page = Page(scout.run("digest", "--format", "html").stdout)
    assert page.inside["mark"] == ["ＡＣＭＥ"]
    assert page.inside["u"][0] == QUESTION


def test_any_installed_renderer_can_be_named_or_implied_by_the_file(scout):
    class Tally:
        suffix = ".txt"

        def render(self, digest):
            return f"{digest.total} in all"

    set_up(scout)
    scout.plugins.append(Plugin(Component(RENDERER, "tally", "1", lambda _: Tally())))
    scout.scan("acme")
    assert scout.run("digest", "--format", "tally").stdout == "1 in all"
    for name, start in [("a.txt", "1 in"), ("a.HTML", "<!doctype"), ("a.other", "# Scout")]:
        assert not scout.run("digest", "--output", scout.root / name).stdout
        assert (scout.root / name).read_text("utf-8").startswith(start)
    assert "html, markdown, tally" in scout.run("digest", "--format", "pdf", status=2).stderr
    assert "nowhere" in scout.run("digest", "-o", scout.root / "nowhere/a.md", status=1).stderr


def test_a_digest_of_given_evaluations_is_ranked_and_leaves_out_what_it_should(scout):
    set_up(scout)
    scout.scan("acme low", "acme high", "acme asked?", "other", {"id": "x", "text": "acme gone"})
    workspace = scout.open()
    ids = [each.id for each in workspace.store.latest(Query(relevant_only=False))]
    workspace.erase(Deletion("file", "x"))
    given = [
        evolve(each, score=0.9 if "high" in each.post.text else 0.6)
        for each in workspace.store.evaluations(ids)
    ]
    [project] = digest_of(workspace, given, period="Today").projects
    assert [each.post.text for each in project.entries] == ["acme asked?", "acme high", "acme low"]
    assert project.total == 3


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_reason_that_every_post_shares_is_said_once(scout, format):
    scout.dossier()
    scout.scan("acme one", "acme two", "acme three")
    assert scout.run("digest", "--format", format).stdout.count("has no fact to answer") == 1
