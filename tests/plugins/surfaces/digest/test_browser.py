import shutil

import pytest

from tests.plugins.surfaces.digest.support import FACT, Notices, set_up

pytestmark = pytest.mark.browser


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 320, "height": 640})
        browser.close()


def test_hostile_posts_fit_a_phone_and_a_click_selects_a_draft(scout, page):
    set_up(scout)
    scout.plugins.append(Notices("W" * 1000))
    markup = "acme <img src=x><script>alert(1)</script> **b** \u202e"
    wide = dict.fromkeys(("text", "author", "platform", "parent_text"), "acme " + "W" * 99000)
    scout.scan("Is acme local?", markup, wide, "acme Z" + "\u0301" * 900)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (scout.root / "digests/latest.html").as_uri())
    assert requests == [address]
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    cards = page.locator("article")
    assert cards.evaluate_all("all => all.map(a => a.scrollWidth <= a.clientWidth)") == [True] * 4
    assert markup[:-1] + r"\u202e" in page.locator(".post").all_inner_texts()
    page.locator(".reply").click()
    assert page.evaluate("getSelection().toString()").strip() == FACT
