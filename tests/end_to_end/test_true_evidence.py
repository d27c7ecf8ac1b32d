"""Whatever operators do, in whatever order, the audit counts only what a person saw and accepted.

The web rule presses only buttons that the card offers. What the person meant is read from the
button's label and from the reply on the card, and never from what the button sends.
"""

import json

import lxml.html
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from scout_paa.api import INBOUND, activate
from scout_phase1.api import audit
from tests.plugins.autonomy.phase1.fortnight import FACTS, FAIL, Fortnight
from tests.plugins.surfaces.web.helpers import Site

DRAFT = FACTS[0]["text"]
CORRECTION = f"Hi! {DRAFT}"
EDIT = FAIL | {"failure_note": None, "edited_text": CORRECTION}
PLACES = st.integers(0, 1)
MEANINGS = {
    "Accept": "accept",
    "Good draft, not sent": "accept",
    "Approve": "approve",
    "Approve the correction": "approve",
    "Decline": "decline",
    "Right to decline": "decline",
    "Right not to reply": "decline",
    "Fail": "fail",
    "Wrong: say why": "fail",
    "Edit": "edit",
    "Relevant": "relevant",
    "Not relevant": "irrelevant",
}
SENT_BY_THE_SCRIPT = {
    "accept": {"relevant": True, "grade": {"action_judgment": "accept"}},
    "fail": {"grade": FAIL},
    "edit": {"grade": EDIT},
    "relevant": {"relevant": True},
    "irrelevant": {"relevant": False},
}
KEYS = {
    "accept draft": "accept",
    "rightly declined": "rightly declined",
    "rightly no reply": "fail",
}


class Draft:
    """What a person has said of one draft, as a stack that an undo pops."""

    def __init__(self, id):
        self.id, self.said, self.declined = id, [], False

    @property
    def last(self):
        return self.said[-1] if self.said else None

    def say(self, meaning):
        has_failed = self.last in ("fail", "edit", "rightly declined")
        if meaning == "approve":
            meaning = self.last if has_failed else "accept"
        elif meaning == "decline":
            self.declined = True
            meaning = self.last if has_failed or self.last == "irrelevant" else "rightly declined"
        elif meaning == "relevant" and self.last not in (None, "irrelevant"):
            meaning = self.last
        if meaning != self.last:
            self.said.append(meaning)

    def undo(self):
        self.said.pop()
        if self.declined and self.last == "accept":
            self.said.clear()


class Operators(RuleBasedStateMachine):
    def __init__(self, fortnight, site):
        super().__init__()
        self.scout, self.site = fortnight.scout, site
        self.accepted_before = self.counted()
        author = fortnight.post().author  # So that the rate cap stands in the way of one approval.
        fortnight.scan(fortnight.post(author=author), fortnight.post(author=author))
        self.scout.clock.advance(minutes=1)
        self.drafts = [Draft(id) for id in fortnight.drafts()[-2:]]

    def counted(self):
        return audit(self.site.workspace).counts["drafts_accepted"]

    def revision(self, draft):
        return self.site.get(f"/api/evaluations/{draft.id}").json["revision"]

    def post(self, draft, action, body):
        path = f"/api/evaluations/{draft.id}/{action}"
        response = self.site.client.post(path, json=body, headers=self.site.headers)
        assert response.status_code in (200, 422), response.text
        return response.status_code == 200

    @rule(place=PLACES, data=st.data())
    def press_a_button(self, place, data):
        draft = self.drafts[place]
        card = lxml.html.fromstring(self.site.get(f"/cards/{draft.id}").text)
        for key in card.xpath("//kbd"):
            key.drop_tree()
        buttons = {each.text_content().strip(): each for each in card.xpath("//button")}
        label = data.draw(st.sampled_from(sorted(buttons.keys() & MEANINGS.keys())))
        [shown] = card.find_class("reply")
        if label in ("Accept", "Good draft, not sent", "Approve"):
            assert shown.text_content() == DRAFT
        if action := (button := buttons[label]).get("data-post"):
            body = json.loads(button.get("data-body"))
        else:
            sent = SENT_BY_THE_SCRIPT[button.get("data-action")]
            action, body = "grade", sent | {"expected_revision": self.revision(draft)}
        if self.post(draft, action, body):
            draft.say(MEANINGS[label])

    @rule(place=PLACES, meaning=st.sampled_from(sorted(SENT_BY_THE_SCRIPT)))
    def grade_through_the_api(self, place, meaning):
        draft = self.drafts[place]
        body = SENT_BY_THE_SCRIPT[meaning] | {"expected_revision": self.revision(draft)}
        is_saved = self.post(draft, "grade", body)
        assert is_saved is not (meaning == "accept" and draft.declined)
        if is_saved:
            draft.say(meaning)

    @rule(place=PLACES, meaning=st.sampled_from(["approve", "decline"]))
    def review_at_the_terminal(self, place, meaning):
        draft = self.drafts[place]
        statuses = {each.id: each.status for each in self.evaluations()}
        status = statuses.pop(draft.id)
        is_capped = (
            status == "pending" and self.has_surfaced(*statuses) and not self.has_surfaced(draft.id)
        )
        if meaning == "approve":
            is_refused = status == "declined" or is_capped
        else:
            is_refused = status == "surfaced"
        self.scout.run("review", meaning, draft.id, status=int(is_refused))
        if not is_refused:
            draft.say(meaning)

    def evaluations(self):
        return self.site.workspace.store.evaluations([each.id for each in self.drafts])

    def has_surfaced(self, id):
        return "approved" in self.scout.run("why", id).stdout.partition("Oversight")[2]

    @rule(place=PLACES)
    def press_a_at_the_terminal(self, place):
        draft = self.drafts[place]
        printed = self.scout.run("grade", draft.id, input="a").stdout
        assert DRAFT in printed
        [meaning] = (meaning for label, meaning in KEYS.items() if f"[a] {label}" in printed)
        draft.say(meaning)

    @rule(place=PLACES, on_the_web=st.booleans())
    def undo(self, place, on_the_web):
        draft = self.drafts[place]
        if on_the_web:
            is_undone = self.post(draft, "undo", {"expected_revision": self.revision(draft)})
            assert is_undone is bool(draft.said)
        else:
            self.scout.run("grade", "undo", draft.id, status=0 if draft.said else 1)
        if draft.said:
            draft.undo()

    @invariant()
    def the_audit_counts_what_people_accepted(self):
        accepted = sum(each.last == "accept" and not each.declined for each in self.drafts)
        assert self.counted() - self.accepted_before == accepted


@pytest.mark.slow
def test_the_accepted_count_is_what_people_saw_and_accepted_unchanged(scout):
    fortnight = Fortnight(scout)
    activate(scout.open(), INBOUND)
    site = Site(scout)
    run_state_machine_as_test(
        lambda: Operators(fortnight, site),
        settings=settings(
            max_examples=8, stateful_step_count=25, deadline=None, derandomize=True, database=None
        ),
    )
