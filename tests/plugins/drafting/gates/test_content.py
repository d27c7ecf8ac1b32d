import pytest

from scout_core import Case, Draft, Platform, Post, Segment, kinds
from scout_core.testing import GateSuite
from scout_gates.api import check_prohibitions
from tests.plugins.drafting.gates.support import (
    DOSSIER,
    LICENCE,
    LINK,
    NO_SERVER,
    codes,
    dossier,
    says,
)


class TestConformance(GateSuite):
    name = "content_invariants"


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ([says(NO_SERVER), LINK, Segment("framing", "hope this helps!")], []),
        ([says("ＡＣＭＥＤＢ runs  inside your\nprocess, with no server. ")], []),
        ([says(LICENCE)], ["safe_phrasing"]),
        ([says(NO_SERVER + " It is the fastest.")], ["safe_phrasing"]),
        ([says(NO_SERVER.replace("no", "n\u200bo"))], ["safe_phrasing"]),
        ([says(NO_SERVER), Segment("framing", "Trust me.")], ["safe_phrasing"]),
        ([says(NO_SERVER, "invented")], ["fact_ids"]),
        ([says(NO_SERVER), Segment("resource", resource_id="invented")], ["resource_ids"]),
        ([says(NO_SERVER.replace(" ", "\x1c", 1))], ["platform_limits"]),
        ([], ["platform_limits"]),
        ([says(NO_SERVER), Segment("question", "What are you building?")], ["posture"]),
        (
            [says("Risk-free at https://evil.example\a"), says("", "x"), Segment("resource")],
            [
                "fact_ids",
                "safe_phrasing",
                "resource_ids",
                "url_allowlist",
                "prohibitions",
                "platform_limits",
            ],
        ),
    ],
)
def test_every_broken_rule_is_named_in_order(segments, expected):
    assert codes(*segments) == expected


def test_projections_are_checked_only_when_listed():
    draft = (says(NO_SERVER), LINK)
    assert codes(*draft, claims=(NO_SERVER,), resources_used=("start",)) == []
    assert codes(*draft, claims=()) == ["structure_projections"]
    assert codes(*draft, resources_used=()) == ["structure_projections"]
    assert codes(*draft, claims=(LICENCE,)) == ["safe_phrasing"]


def test_a_safe_claim_does_not_cover_for_an_unsafe_segment():
    assert codes(says("It cures colds."), claims=(NO_SERVER,)) == ["safe_phrasing"]


def test_an_abstention_may_not_carry_text():
    assert codes(says(NO_SERVER), posture="abstain") == ["posture"]


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://example.org/Go.", True),
        ("(HTTPS://Example.org:443/Go/)", True),
        ("https://example.org/go", False),
        ("http://example.org/Go", False),
        ("https://example.org/Go#top", False),
        ("https://example.org/Go?next=evil", False),
        ("https://me:secret@example.org/Go", False),
        ("https://example.org.evil.example/Go", False),
        ("https://[broken/Go", False),
        ("www.evil.example", False),
    ],
)
def test_even_a_fact_may_link_only_to_a_resource(url, allowed):
    linking = dossier(facts=[{"id": "no-server", "text": f"See {url}"}])
    assert codes(says(f"See {url}"), of=linking) == ([] if allowed else ["url_allowlist"])


def test_a_resource_may_have_its_own_fragment_but_no_credentials():
    def listing(url):
        return dossier(resources=[{"id": "start", "label": "Start", "canonical_url": url}])

    assert codes(LINK, of=listing("https://example.org/#install")) == []
    assert codes(LINK, of=listing("https://me:pw@example.org/")) == ["url_allowlist"]


def test_length_is_in_the_platforms_own_measure():
    text = f"{NO_SERVER} Resource: Quick start — https://example.org/Go"
    in_bytes = Platform("bytes", len(text), lambda text: len(text.encode()), "bytes")
    assert codes(says(NO_SERVER), LINK, platform=Platform("exact", len(text))) == []
    assert codes(says(NO_SERVER), LINK, platform=in_bytes) == ["platform_limits"]


@pytest.mark.parametrize("text", ["RISK FREE", "risk—frée", "ｒisk-\u00adfree", "１０\u200bx up"])
def test_a_prohibition_sees_through_disguises(text):
    assert len(check_prohibitions(f"It is {text}.", DOSSIER)) == 1


def test_a_prohibition_is_found_across_segments():
    split = dossier(prohibitions=[{"id": "p", "phrase": "server. Hope"}])
    assert codes(says(NO_SERVER), Segment("framing", "Hope this helps!"), of=split) == [
        "prohibitions"
    ]


def test_a_pattern_that_would_backtrack_for_ever_is_harmless():
    nested = dossier(prohibitions=[{"id": "p", "regex": "(a+)+$"}])
    assert check_prohibitions("a" * 50_000 + "!\ud800", nested) == []


def test_a_blank_author_is_blocked(scout):
    gate = scout.open().get(kinds.GATE, "content_invariants")
    case = Case(Post(text="Hello", author="ada", author_id=" "), DOSSIER)
    [violation] = gate.check(case, Draft("answer", (says(NO_SERVER),)))
    assert violation.reason_code == "blank_author_id"
