import pytest

from scout_core import Platform, Segment
from scout_gates.api import check_text
from tests.plugins.drafting.gates.support import DOSSIER, LICENCE, LINK, NO_SERVER, PLATFORM, says


def found(text, platform=PLATFORM):
    violations = check_text(text, DOSSIER, platform).violations
    return [(each.reason_code, each.offending_text) for each in violations]


def test_edited_text_is_read_back_into_segments():
    text = f"{LICENCE}\r\n\r\nhttps://example.org/Go Hope this helps! What are you building?\r\n"
    checked = check_text(text, DOSSIER, PLATFORM)
    assert checked.violations == ()
    assert checked.draft.posture == "engage"
    assert checked.draft.segments == (
        says(LICENCE, "licence"),
        LINK,
        Segment("framing", "Hope this helps!"),
        Segment("question", "What are you building?"),
    )


def test_the_writers_own_words_are_pointed_out():
    assert found(f"{NO_SERVER} It scales. {LICENCE}") == [("fact_ids", "It scales.")]
    assert found(f"It is false that {LICENCE}") == [("fact_ids", "It is false that")]


@pytest.mark.parametrize("url", ["https://example.org/go", "https://evil.example/"])
def test_a_changed_link_is_blocked(url):
    assert ("url_allowlist", url) in found(f"Resource: Quick start — {url}")


def test_the_length_is_that_of_the_text_as_typed():
    platform = Platform("short", len("https://example.org/Go"))
    assert found("https://example.org/Go", platform) == []
    assert found("") == [("platform_limits", "")]
