"""The inbox in real Chromium. The `tab` fixture fails a test on any error in the console."""

import re

import pytest
from playwright.sync_api import expect

from scout_paa import api as paa
from scout_store_sql.api import sql_store, tables
from tests.browser import PHONE, current, go, pasted, press, toast
from tests.plugins.surfaces.web.helpers import (
    FACT,
    QUESTION,
    TOKENS,
    Site,
    add_operators,
    fill,
    ids_of,
    post,
    serving,
    write_dossier,
)

pytestmark = pytest.mark.browser


def grades(scout):
    names = {id: name for name, id in ids_of(scout).items()}
    return {names[row["evaluation_id"]]: row for row in scout.rows("grade", "list")}


def history(scout, id):
    rows = Site(scout).get(f"/api/evaluations/{id}/grades").json["items"]
    return [(row["action"], row["relevant"]) for row in rows]


def test_the_inbox_is_cleared_by_keyboard(scout, ids, tab):
    page = tab()
    press(page, "j", "k", "c")
    expect(toast(page)).to_contain_text("Copied the reply")
    assert pasted(page) == FACT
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
    expect(page.get_by_text("No source is being read")).to_be_visible()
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
    expect(toast(page)).to_contain_text("Copied the reply")
    assert pasted(page) == "There is no server to run."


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
    page.goto("/?view=review")
    press(page, "F")
    page.get_by_label("Platform").select_option("discord")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".card h2")).to_have_text(["by-second"])


def test_of_two_tabs_the_second_is_told_and_neither_grade_is_lost(scout, ids, tab):
    one, other = tab(), tab(expected=[409])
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
    press(page, "p", "x", "k", "k")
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
    page = tab(expected=[503])
    page.route("**/grade", lambda route: route.fulfill(status=503, json={"error": "disk full"}))
    press(page, "y")
    expect(toast(page)).to_contain_text("Not saved: disk full")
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
    page.goto("/?view=review")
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
    "markup": all("main script:not([src='/static/inbox.js']), main img").length,
    "link": all("a[href]").some((each) => !/^https?:$/.test(each.protocol)),
    "override": document.body.textContent.includes("\u202e"),
    "unnamed": all("a, button, input:not([type=hidden]), select, textarea").some(unnamed),
  }).filter(([, found]) => found).map(([fault]) => fault);
}"""


EDITOR = "textarea[name=edited_text]"
CORRECTED = "There is no server to run."


def graded(scout):
    return [str(row["evaluation_id"]) for row in scout.rows("grade", "list")]


def chosen(page):
    """The current card's id, once it is in view."""
    expect(current(page)).to_be_in_viewport(ratio=0.3)
    return current(page).get_attribute("data-id")


def correct(page):
    press(page, "e")
    page.locator(EDITOR).fill(CORRECTED)
    press(page, "Control+Enter")
    expect(current(page)).to_contain_text("Your correction")


def test_keys_act_on_the_card_in_view_and_say_which(scout, demo, tab):
    page = tab()
    press(page, *"j" * 10)
    tenth, author = chosen(page), current(page).locator("h2").inner_text()
    go(page, "w")
    page.evaluate("history.back()")
    expect(page.locator(".views")).to_be_visible()
    assert chosen(page) == tenth
    press(page, "n")
    expect(toast(page)).to_contain_text(f"Graded not relevant{author}")
    assert graded(scout) == [tenth]

    page.mouse.move(600, 400)
    page.mouse.wheel(0, -100_000)
    expect(current(page)).to_have_id(page.locator(".card").first.get_attribute("id"))
    first, draft = chosen(page), current(page).locator(".reply").inner_text()
    press(page, "c")
    expect(toast(page)).to_contain_text("Copied the reply")
    assert pasted(page) == draft
    press(page, "y")
    assert sorted(graded(scout)) == sorted([tenth, first])

    go(page, "w")  # With the only card scrolled away, no key has a post to act on.
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    press(page, "n")
    expect(toast(page)).to_contain_text("No post is chosen")
    assert len(graded(scout)) == 2


def test_a_reload_comes_back_to_the_same_place_however_deep(scout, demo, tab):
    scout.scan(*(f"Post {number} about pantrydb" for number in range(20)))
    page = tab("/?view=all")
    for loaded in (25, 50):
        page.locator(".card").nth(loaded - 1).scroll_into_view_if_needed()
        expect(page.locator(".card").nth(loaded)).to_be_attached()
    page.locator(".card .post").nth(60).click()
    place, top = chosen(page), current(page).bounding_box()["y"]
    page.reload()
    assert chosen(page) == place
    assert current(page).bounding_box()["y"] == pytest.approx(top, abs=2)


def test_a_double_click_or_a_second_enter_is_one_action(scout, demo, tab):
    page = tab()
    for count in (1, 2, 3):  # By the third, the next card's button slides under the pointer.
        following = page.locator(".current + .card").get_attribute("data-id")
        current(page).get_by_role("button", name="Relevant", exact=True).dblclick()
        press(page)
        assert (len(graded(scout)), chosen(page)) == (count, following)
    following = page.locator(".current + .card").get_attribute("data-id")
    press(page, "f", "5")
    page.get_by_label("A note").fill("Too curt.")
    press(page, "Enter", "Enter")
    expect(page.locator("#cause")).to_be_hidden()
    assert (len(graded(scout)), chosen(page)) == (4, following)


def test_a_double_click_approves_or_declines_one_draft(scout, tab):
    paa.activate(scout.open(), paa.INBOUND)
    write_dossier(scout)
    scout.scan(*(post(f"p{n}", f"{QUESTION} Case {n}.") for n in range(5)))
    page = tab("/autonomy")
    for count, name in enumerate(["Approve", "Decline", "Approve", "Decline"], 1):
        following = page.locator(".current + .card").get_attribute("data-id")
        current(page).get_by_role("button", name=name).dblclick()
        press(page)
        waiting = [row for row in scout.rows("list") if row["status"] == "pending"]
        assert (len(waiting), chosen(page)) == (5 - count, following)


def test_a_correction_and_a_relevance_grade_outlast_each_other(scout, ids, tab):
    page = tab()
    correct(page)
    assert current(page).inner_text().count(CORRECTED) == 1
    for key, relevant in [("a", True), ("n", False), ("y", True)]:
        press(page, key, "k")
        saved = grades(scout)["first"]
        assert (saved["edited_text"], saved["relevant"]) == (CORRECTED, relevant)
    press(page, "j", "n", "k")
    correct(page)
    assert grades(scout)["second"]["relevant"] is False


def test_typed_text_is_never_lost_without_asking(scout, ids, tab):
    with serving(scout) as address:
        page = tab(at=address, expected=[403, "net::ERR_"])
        press(page, "e")
        page.locator(EDITOR).fill(CORRECTED)
        page.answers += [False, False, False, True]
        press(page, "Escape", "Escape")
        page.get_by_role("button", name="Cancel").click()
        write_dossier(scout, facts=[{"id": "new", "text": "No.", "questions": [QUESTION]}])
        scout.run("rescore")
        page.reload()
        expect(current(page).locator(".reply")).to_have_text("No.")
        expect(page.locator(EDITOR)).to_have_value(CORRECTED)
    press(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Scout is not answering")
    with serving(scout, port=int(address.rpartition(":")[2])):
        press(page, "Control+Enter")
        expect(current(page).locator(".reply")).to_have_text(CORRECTED)
        write_dossier(scout)
        scout.run("rescore")
        page.goto("/?view=answer")
        expect(current(page).locator(".earlier .text")).to_have_text(CORRECTED)
    assert page.answers == []


def test_undo_leaves_the_grades_of_others_alone(scout, ids, tab):
    Site(scout).act(ids["first"], "grade", relevant=True)
    page = tab("/?view=answer")
    press(page, "u")
    expect(toast(page)).to_have_text("Nothing to undo")
    assert history(scout, ids["first"]) == [("grade", True)]


@pytest.mark.parametrize("others", [[], ["other"]])
def test_muting_passes_over_the_authors_other_posts(scout, tab, others):
    write_dossier(scout)
    scout.scan(post("1", author="bot"), post("2", author="bot"), *map(post, others))
    press(tab(), "m", "m")
    assert len(scout.open().dossier("acme").mute) == 1 + len(others)


def test_a_draft_that_the_rate_cap_blocked_is_neither_passed_nor_copied(scout, tab):
    write_dossier(scout)
    scout.scan(post("1", author="ada"), post("2", f"{QUESTION} Well?", author="ada"))
    page = tab("/?status=gate_blocked")
    press(page, "c")
    expect(toast(page)).to_contain_text("Nothing was copied")
    press(page, "e")
    expect(page.locator(".gates")).to_contain_text(re.compile("would block.*the cap is 1"))
    press(page, "Escape")
    go(page, "3")  # The status stays behind.
    assert page.url.endswith("/?view=misses")


def test_a_search_may_only_rule_out_or_be_a_pasted_command_or_an_id(scout, tab):
    write_dossier(scout)
    scout.scan(post("a", "acme: make --jobs option"), post("3kxyz", "acme and svn"))
    page = tab()
    searches = {"-svn": "a", "make --jobs option": "a", "3kxyz": "3kxyz", ids_of(scout)["a"]: "a"}
    for typed, found in searches.items():
        page.get_by_label("Search").fill(str(typed))
        go(page, "Enter")
        expect(page.locator(".card h2")).to_have_text([f"by-{found}"])


def test_undo_stays_at_hand_on_a_phone(scout, ids, tab):
    page = tab(**PHONE)
    page.clock.install()
    current(page).get_by_role("button", name="Relevant", exact=True).tap()
    expect(toast(page)).to_contain_text("Graded relevant")
    page.clock.run_for(60_000)
    expect(toast(page)).to_be_empty()
    page.get_by_role("button", name="Undo").tap()
    expect(toast(page)).to_contain_text("Undone")
    assert history(scout, ids["first"])[-1][0] == "undo"


def test_two_tabs_sign_in_and_out_and_each_goes_onward(scout, ids, monkeypatch, tab):
    def sign_in(page):
        page.get_by_label("Token").fill(TOKENS["ada"])
        go(page, "Enter")

    add_operators(scout, monkeypatch)
    one = tab("/projects")
    other = tab("/?view=all", beside=one, expected=[401])
    sign_in(one)
    sign_in(other)
    expect(other.get_by_role("heading", name="Everything")).to_be_visible()
    press(other, "j", "e")
    other.locator(EDITOR).fill(CORRECTED)
    expect(other.locator(".length")).to_contain_text(f"{len(CORRECTED)} of")
    cookies = one.context.cookies()
    with one.expect_navigation():
        one.get_by_role("button", name="Sign out").click()
    one.context.add_cookies(cookies)
    assert one.request.get("/api/inbox").status == 401
    go(other, "Control+Enter")
    sign_in(other)
    expect(other.locator(EDITOR)).to_have_value(CORRECTED)
    press(other, "Control+Enter")
    assert grades(scout)["second"]["grader"] == "ada"


def test_a_long_post_can_be_read_whole_and_why_keeps_up_with_a_grade(scout, tab):
    write_dossier(scout)
    scout.scan(post("long", f"{QUESTION} {'And so on. ' * 200}The end."))
    page = tab()
    page.get_by_role("button", name="more characters").click()
    expect(page.locator(".post")).to_contain_text("The end.")
    go(page, "w")
    press(page, "n")
    expect(page.locator("#sections")).to_contain_text("not relevant (false positive)")
    expect(page.locator(".post")).to_contain_text("The end.")
