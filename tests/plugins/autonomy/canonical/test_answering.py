"""From a post with no draft to a fact, and to the drafts of the posts that waited for it."""

import pytest

from scout_canonical.api import report
from scout_grading.api import Submission, state_manager
from tests.browser import pasted
from tests.plugins.drafting.docs.support import RESTART, RESTARTING, URL, WORKERS, with_docs
from tests.plugins.surfaces.web.helpers import Parsed, Site
from tests.stores import stored_bytes

LINK = f"{URL}guide/workers/#restarting-workers"
DRAFT = f"Maintainer here. {RESTARTING} See the docs: {LINK}"
REWORDED = "Can workers be restarted to free their memory?"
STYLE = {"disclosure": "Maintainer here.", "link_style": "natural"}


@pytest.fixture
def ids(scout):
    texts = {
        "asked": f"@bob Zanzibar calling. {RESTART}",
        "alike": "Can acme workers be restarted to free memory?",
        "other": "Does acme run on Windows?",
    }
    posts = [{"id": id, "author": f"by-{id}", "text": text} for id, text in texts.items()]
    with_docs(scout, **STYLE).scan(*posts)
    return {row["post_id"]: row["id"] for row in scout.rows("list")}


def drafts(scout):
    return {row["post_id"]: row["draft"] for row in scout.rows("list") if row["draft"]}


def facts(scout):
    return scout.open().dossier("acme").facts


def add(scout, id, text="1", question=REWORDED, status=0):
    line = ["canonical", "add", id, "--text", text, "--question", question, "--yes"]
    return scout.run(*line, "--actor", "ada", status=status)


def test_picked_sentences_become_a_fact_and_the_waiting_posts_get_drafts(scout, ids):
    told = scout.run("canonical", "add", ids["asked"], input=f"1\n{REWORDED}\ny\n").stdout
    assert "2 posts got a draft" in told
    assert drafts(scout) == {"asked": DRAFT, "alike": DRAFT}
    [fact], [candidate] = facts(scout), scout.rows("canonical", "list", "--all")
    assert fact.questions == (REWORDED,)
    assert fact.source.startswith("guide/workers.md; candidate 1, approved by")
    assert (candidate["status"], candidate["origin"]) == ("approved", "answer")
    scout.write("docs/guide/workers.md", WORKERS.replace("is restarted", "is never restarted"))
    assert "no longer says it" in scout.run("project", "check").stdout


def test_the_authors_words_stay_only_if_that_is_confirmed(scout, ids):
    told = scout.run("canonical", "add", ids["asked"], input="\n\nn\n", status=1).stdout
    assert f"[Zanzibar calling. {RESTART}]" in told
    assert "stays if the post is erased" in told
    assert facts(scout) == ()
    add(scout, ids["asked"])
    scout.run("forget", "--author", "by-asked")
    kept = stored_bytes(scout) + (scout.root / "dossiers/acme.yaml").read_bytes()
    assert b"Zanzibar" not in kept
    assert drafts(scout) == {"alike": DRAFT}


@pytest.mark.parametrize(
    ("text", "question", "status", "message"),
    [
        ("99", REWORDED, 2, "no sentence 99"),
        ("1,3", REWORDED, 2, "of one passage"),
        ("1", "Can by-asked restart them?", 1, "names somebody"),
        ("Ask @bob about it.", REWORDED, 1, "names somebody"),
        ("Get it at https://evil.example now.", REWORDED, 1, "link that is no"),
    ],
)
def test_what_is_unfit_is_refused_and_leaves_nothing(scout, ids, text, question, status, message):
    assert message in add(scout, ids["asked"], text, question, status).stderr
    assert (facts(scout), scout.rows("canonical", "list", "--all")) == ((), [])


def test_a_question_with_no_post_can_be_answered(scout, ids):
    scout.run("canonical", "add", "--project", "acme", "--question", REWORDED, input="1\ny\n")
    assert drafts(scout)["alike"] == DRAFT


def test_other_facts_keep_the_dossiers_only_link(scout, ids):
    home = {"id": "home", "label": "Home", "canonical_url": "https://acme.example"}
    with_docs(scout, facts=[{"id": "free", "text": "It is free."}], resources=[home])
    add(scout, ids["asked"])
    assert [fact.resources for fact in facts(scout)] == [("home",), ("docs-restarting-workers",)]


def test_an_operators_own_answers_earn_no_promotion(scout, ids):
    scout.run("paa", "activate", "canonical_promotion")
    add(scout, ids["other"], "It runs on Windows 10 and later.", "Does it run on Windows?")
    assert drafts(scout) == {"other": "Maintainer here. It runs on Windows 10 and later."}
    assert report(scout.open()).counts["cases"] == 0


def test_a_correction_is_offered_and_kept(scout, ids):
    add(scout, ids["asked"])
    [id] = [row["id"] for row in scout.rows("list") if row["post_id"] == "alike"]
    grade = {"relevance_judgment": "correct", "action_judgment": "fail", "dimensions": ["wording"]}
    better = "Recycle workers with max_tasks."
    submission = Submission(id, grade | {"edited_text": f"Maintainer here. {better}"})
    state_manager(scout.open()).save(submission, source="cli")
    scout.run("canonical", "add", id, "--question", "How are workers recycled?", input="\ny\n")
    assert facts(scout)[-1].text == better
    assert [row["id"] for row in scout.rows("list") if row["correction"]] == [id]


def test_an_unanswered_question_leads_to_the_form(scout, ids):
    site, page = Site(scout), "/projects/acme"
    for link in (f"/why/{ids['other']}", f"/canonical/add/{ids['other']}"):
        assert link in Parsed(site.get(page).text).values("href")
        page = link


def test_the_form_refuses_an_unconfirmed_quotation_and_keeps_what_was_typed(scout, ids):
    form = {"text": "Yes, they can.", "question": RESTART}
    page = Parsed(Site(scout).post(f"/canonical/add/{ids['asked']}", 422, data=form).text)
    assert "a dossier is never erased" in page.words
    assert "Yes, they can." in page.words
    assert facts(scout) == ()


def test_the_form_refuses_a_passage_that_has_changed(scout, ids):
    site, address = Site(scout), f"/canonical/add/{ids['asked']}"
    passage = Parsed(site.get(address).text).values("data-passage")[0]
    scout.write("docs/guide/workers.md", WORKERS.replace("is restarted", "is never restarted"))
    form = {"text": RESTARTING, "question": REWORDED, "passage": passage}
    assert "That passage has changed" in site.post(address, 422, data=form).text


@pytest.mark.browser
def test_one_key_makes_a_fact(scout, ids, tab):
    from playwright.sync_api import expect

    page = tab("/?view=all")
    page.locator(f"#card-{ids['asked']} .post").first.click()
    page.keyboard.press("t")
    draft = page.locator("#fact .reply")
    expect(draft).to_contain_text("Set max_tasks")
    page.get_by_role("checkbox", name="Set max_tasks").uncheck()
    expect(draft).to_have_text(DRAFT)
    page.keyboard.press("y")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 posts got a draft")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("c")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert pasted(page) == DRAFT
    assert [fact.text for fact in facts(scout)] == [RESTARTING]


@pytest.mark.browser
def test_a_post_that_gets_no_draft_still_gets_its_reply(scout, ids, tab):
    from playwright.sync_api import expect

    page = tab(f"/canonical/add/{ids['other']}")
    page.locator("[name=text]").fill("Any desktop will do.")
    page.locator("[name=question]").fill("Which systems are supported?")
    expect(page.locator("#fact .draft[aria-busy=false]")).to_contain_text("Any desktop")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert pasted(page).endswith("Any desktop will do.")
