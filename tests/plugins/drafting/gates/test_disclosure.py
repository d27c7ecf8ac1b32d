"""A dossier's `disclosure`, and its `link_style`."""

import pytest

from scout_core import Draft, Platform
from scout_gates.api import check_text
from scout_grading._phrasings import offered_phrasing
from tests.plugins.drafting.gates.support import (
    KEYS,
    LINK,
    NO_SERVER,
    PLATFORM,
    codes,
    dossier,
    says,
)

DISCLOSURE = "Maintainer here."
OURS = dossier(disclosure=DISCLOSURE, link_style="natural")
REPLY = f"{DISCLOSURE} {NO_SERVER} See Quick start: https://example.org/Go"


def pasted(text):
    return [each.reason_code for each in check_text(text, OURS, PLATFORM).violations]


def test_every_draft_has_it_whoever_drafts_and_it_counts_towards_the_length():
    assert Draft("answer", (says(NO_SERVER), LINK)).render(OURS) == REPLY
    assert Draft("abstain").render(OURS) == ""
    tight = Platform("tight", len(NO_SERVER))
    assert codes(says(NO_SERVER), of=OURS, platform=tight) == ["platform_limits"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REPLY, []),
        (f"{NO_SERVER}\n\nmaintainer  here.", []),
        (REPLY.removeprefix(DISCLOSURE), ["disclosure"]),
        (f"Not a maintainer. {NO_SERVER}", ["fact_ids", "disclosure"]),
    ],
)
def test_an_edit_may_move_it_and_may_not_drop_it(text, expected):
    assert pasted(text) == expected


def test_it_is_said_once():
    assert check_text(REPLY, OURS, PLATFORM).draft.render(OURS) == REPLY


def test_it_is_in_the_list_and_the_digest_and_is_not_offered_as_a_phrasing(scout):
    scout.dossier("acmedb", **KEYS, disclosure=DISCLOSURE, link_style="natural")
    scout.scan("Can I use AcmeDB without running a server?")
    [row] = scout.rows("list")
    assert row["draft"] == REPLY
    assert f"{DISCLOSURE} AcmeDB runs" in scout.run("digest", "--format", "html").stdout
    [evaluation] = scout.open().store.evaluations([row["id"]])
    correction = REPLY.replace(NO_SERVER, "No server.")
    assert offered_phrasing(evaluation, correction, evaluation.dossier).text == "No server."
