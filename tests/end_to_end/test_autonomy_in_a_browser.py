"""Two operators take replies from activation to promotion and back, in Chromium alone."""

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, current, go, press, toast
from tests.plugins.autonomy.paa.world import at
from tests.plugins.autonomy.phase1.fortnight import Fortnight
from tests.plugins.surfaces.web.helpers import TOKENS, add_operators

pytestmark = pytest.mark.browser


def signed_in(tab, name, **options):
    page = tab("/autonomy/progress", **options)
    page.get_by_label("Token").fill(TOKENS[name])
    go(page, "Enter")
    return page


def test_from_activation_through_promotion_to_a_demotion(scout, monkeypatch, tab):
    fortnight = Fortnight(scout, min_grades=6)
    add_operators(scout, monkeypatch, sources=[{"plugin": "fake"}], phase1=fortnight.settings)
    ada = signed_in(tab, "ada")
    ada.get_by_role("button", name="Start approving each reply").click()
    expect(ada.locator("[aria-current=step]")).to_contain_text("You approve each reply")

    for days in (5, 5, 4):
        fortnight.scan(fortnight.post(), fortnight.post())
        ada.goto("/autonomy")
        expect(ada.get_by_role("link", name="Autonomy")).to_contain_text("2")
        press(ada, "p", "p")
        scout.clock.advance(days=days)

    ada.goto("/autonomy/progress")
    ada.get_by_role("button", name="Propose the promotion").click()
    expect(ada.get_by_text("a second operator must approve it")).to_be_visible()
    expect(ada.get_by_role("button", name="Approve")).to_have_count(0)

    bo = signed_in(tab, "bo", **PHONE)
    bo.get_by_role("link", name="Read the motion").click()
    expect(bo.get_by_text("sent to your notifiers at once")).to_be_visible()
    bo.get_by_label("Your reason").fill("I read the audit.")
    bo.get_by_role("button", name="Approve").click()
    expect(bo.get_by_text("carried out")).to_be_visible()
    assert at(scout) == "hotl"

    scout.clock.advance(hours=1)
    fortnight.scan(fortnight.post())
    ada.goto("/autonomy")
    expect(current(ada)).to_contain_text("surfaced without approval")
    expect(current(ada).get_by_role("button", name="Approve")).to_be_visible()
    expect(current(ada).get_by_role("button", name="Accept")).to_have_count(0)
    ada.answers += [False, True]
    press(ada, "n")
    assert (len(ada.answers), at(scout)) == (1, "hotl")
    press(ada, "n")
    expect(toast(ada)).to_contain_text("which was a demotion")
    expect(ada.locator("[aria-current=step]")).to_contain_text("You approve each reply")
    press(ada, "u")
    expect(toast(ada)).to_contain_text("leaves the demotion in place")
    assert at(scout) == "hitl"
