"""The inbox in real Chromium. The `tab` fixture fails a test on any error in the console."""

import re

import pytest
from playwright.sync_api import expect

from scout_paa import api as paa
from scout_store_sql.api import sql_store, tables
from tests.plugins.web.desk import (
    FACT,
    QUESTION,
    TOKENS,
    Site,
    add_operators,
    fill,
    ids_of,
    post,
    write_dossier,
)

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def press(page, *keys):
    """Then wait until all that they asked for is saved."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def go(page, *keys):
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def current(page):
    return page.locator(".card.current")


def grades(scout):
    names = {id: name for name, id in ids_of(scout).items()}
    return {names[row["evaluation_id"]]: row for row in scout.rows("grade", "list")}


def history(scout, id):
    rows = Site(scout).get(f"/api/evaluations/{id}/grades").json["items"]
    return [(row["action"], row["relevant"]) for row in rows]


def test_the_inbox_is_cleared_by_keyboard(scout, ids, tab):
    page = tab()
    press(page, "j", "k", "c")
    expect(page.get_by_role("status")).to_have_text("Copied the reply")
    assert page.evaluate("navigator.clipboard.readText()") == FACT
    press(page, "a", "y", "n")  # With no pause, as a quick operator would.
    expect(page.locator("[data-count=answer]")).to_have_text("2")
    go(page, "3")
    press(page, "y")
    said = {
        k: (row["relevance_judgment"], row["action_judgment"]) for k, row in grades(scout).items()
    }
    assert said == {
        "first": ("correct", "accept"),
        "second": ("correct", None),
        "undrafted": ("false_positive", None),
        "dropped": ("false_negative", None),
    }
    go(page, "1")
    expect(page.get_by_text("All clear")).to_be_visible()
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_undo_goes_back_through_grades_done_marks_and_mutes(scout, ids, tab):
    page, site = tab(), Site(scout)
    press(page, "n", "d", "m")
    assert site.listed() == []
    press(page, "u", "u", "u")
    expect(current(page)).to_contain_text("by-first")
    assert site.listed() == ["first", "second", "undrafted"]
    assert [action for action, _ in history(scout, ids["first"])] == ["grade", "undo"]
    press(page, "y")
    assert grades(scout)["first"]["revision"] == 3


def test_a_draft_is_corrected_with_the_gates_verdict_in_view(scout, ids, tab):
    page = tab()
    press(page, "e")
    verdict, editor = page.locator(".gates"), page.get_by_label("The reply as it should have been")
    expect(verdict).to_contain_text("Passes the gates")
    page.keyboard.type(" Nothing is faster.")
    expect(verdict).to_contain_text(re.compile("would block.*Nothing is faster"))
    editor.fill("There is no server to run.")
    expect(verdict).to_contain_text("Passes the gates")
    press(page, "Control+Enter")
    expect(current(page)).to_contain_text("Your correction")
    assert grades(scout)["first"]["edited_text"] == "There is no server to run."
    press(page, "c")
    expect(page.get_by_role("status")).to_have_text("Copied the reply")
    assert page.evaluate("navigator.clipboard.readText()") == "There is no server to run."


def test_the_causal_form_asks_only_about_the_chosen_dimension(scout, ids, tab):
    page = tab()

    def asked():
        fields = page.locator("[data-dimension] input:visible")
        return set(fields.evaluate_all("all => all.map(each => each.name)"))

    press(page, "f")
    assert asked() == set()
    press(page, "2")
    assert asked() == {"factual_offending_claim", "factual_disposition"}
    page.locator("[value=contradicted]").check()
    assert "factual_contradicting_evidence" in asked()
    press(page, "2", "1", "Enter")
    assert asked() == {"context_missing_input"}
    page.keyboard.type("The parent says why.")  # The field that was missing has the focus.
    press(page, "Enter")
    expect(current(page)).to_contain_text("by-second")
    saved = grades(scout)["first"]
    assert saved["context_missing_input"] == "The parent says why."
    assert saved["factual_disposition"] is None


def test_search_and_filters(ids, tab):
    page = tab()
    press(page, "/")
    page.keyboard.type("no server")  # None of these is a command while typing.
    go(page, "Enter")
    expect(page.locator(".card h2")).to_have_text(["by-dropped"])
    expect(page.locator(".post mark")).to_have_text(["no", "server"])
    page.goto("/")
    press(page, "F")
    page.get_by_label("Platform").select_option("discord")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".card h2")).to_have_text(["by-second"])


def test_of_two_tabs_the_second_is_told_and_neither_grade_is_lost(scout, ids, tab):
    one, other = tab(), tab(expected=409)
    press(one, "y")
    other.keyboard.press("n")
    expect(other.get_by_role("dialog", name="graded meanwhile")).to_contain_text("By olive")
    assert history(scout, ids["first"]) == [("grade", True)]
    press(other, "s")
    assert history(scout, ids["first"]) == [("grade", True), ("grade", False)]


def test_an_operator_signs_in_and_approves_a_pending_draft(scout, monkeypatch, tab):
    add_operators(scout, monkeypatch)
    paa.activate(scout.open(), paa.INBOUND)
    ids = fill(scout)
    page = tab()
    page.get_by_label("Token").fill(TOKENS["ada"])
    go(page, "Enter")
    go(page, "g", "a")
    expect(current(page).get_by_role("button", name="Copy")).to_have_count(0)
    press(page, "p", "x", "k")
    expect(current(page).get_by_role("button", name="Copy")).to_be_visible()
    assert [row["status"] for row in scout.rows("list")][:2] == ["surfaced", "declined"]
    assert "ada" in scout.run("why", ids["first"]).stdout


def test_ids_beyond_a_double_survive(scout, tab):
    sql_store(scout.open()).db.set_last_id(tables.Evaluations, 2**53)
    write_dossier(scout)
    scout.scan(post(str(2**60 + 1)), post(str(2**60 + 2)))
    page = tab()
    press(page, "y", "n", "u")
    row = page.evaluate("fetch('/api/inbox?view=answer').then(answer => answer.json())")
    [row] = row["items"]
    assert (row["id"], row["post_id"]) == (str(2**53 + 1), str(2**60 + 1))
    assert row["grade"]["evaluation_id"] == row["id"]
    assert len(history(scout, 2**53 + 2)) == 2


def test_more_posts_arrive_as_the_operator_moves_on(scout, tab):
    write_dossier(scout)
    scout.scan(*(post(str(number)) for number in range(30)))
    page = tab()
    press(page, *"y" * 24)
    expect(page.locator(".card")).to_have_count(30)
    press(page, *"y" * 6)
    assert len(grades(scout)) == 30


def test_a_grade_that_was_not_saved_is_not_passed_over(ids, tab):
    page = tab(expected=503)
    page.route("**/grade", lambda route: route.fulfill(status=503, json={"error": "disk full"}))
    press(page, "y")
    expect(page.get_by_role("status")).to_have_text("Not saved: disk full")
    expect(page.locator(".settled")).to_have_count(0)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_hostile_posts_do_no_harm_and_every_control_has_a_name(scout, tab, device):
    markup = "\"'><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7 * 7 }}"
    texts = [markup, "\u202egnp.exe" * 9, "w" * 99_900, "x\n" * 49_000, "z" + "\u0301" * 9000]
    write_dossier(scout)
    scout.scan(*(
        post(str(n), f"{QUESTION} {text}", author=text[:900], parent_text=text, platform=markup[n:],
             url="javascript:alert(1)")
        for n, text in enumerate(texts)
    ))  # fmt: skip
    paths = ["/", "/?q=script", "/projects", "/projects/acme", "/projects/acme/keywords?exclude=x"]
    paths += ["/overview", "/autonomy", "/autonomy/progress", *(f"/why/{n}" for n in range(1, 6))]
    page = tab(**device)
    for path in paths:
        page.goto(path)
        assert (path, page.evaluate(FAULTS)) == (path, [])
    page.goto("/")
    expect(page.locator(".post").first).to_contain_text(markup)
    press(page, "y", "y", "e")  # A card that is fetched afresh, and the form, are safe too.
    assert page.evaluate(FAULTS) == []


FAULTS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const root = document.documentElement;
  const unnamed = (each) =>
    !(each.ariaLabel || each.labels?.length || (each.matches("a, button") && each.textContent));
  return Object.entries({
    "too wide": root.scrollWidth > root.clientWidth || all("dialog").some(
      (each) => each.scrollWidth > each.clientWidth),
    "too tall": all(".card, .panel").some((each) => each.offsetHeight > 4 * innerHeight),
    "markup": all("main script, main img").length,
    "link": all("a[href]").some((each) => !/^https?:$/.test(each.protocol)),
    "override": document.body.textContent.includes("\u202e"),
    "unnamed": all("a, button, input:not([type=hidden]), select, textarea").some(unnamed),
  }).filter(([, found]) => found).map(([fault]) => fault);
}"""
