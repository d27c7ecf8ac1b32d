import random

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_core import printable
from scout_digest._entries import web_address
from scout_digest._markdown import _fenced, escape
from tests.plugins.surfaces.digest.support import Notices, Page, set_up

PIECES = [
    *"\\`*_{}[]()<>#+-=.!|~&:;$\"'@/^ \t\r\n1aé",
    *["```", "~~~", "---", "===", "    ", "\n\n", "1. ", "2) ", "- [x] ", "[^1]", ":-:", "**"],
    *["&amp;", "&#60;", "&#x3c;", "http://", "www.", "WWW.", "a.example", "![i](j)", "[k]: l"],
    *["<script>", "</blockquote>", "<!--", "<img src=x>", "{{ 7*7 }}", "\x1b[2J", "\u202e", "\x85"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def as_github_would(markdown):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "autolink", "strikethrough", "tasklist"]
    return Page(cmarkgfm.markdown_to_html_with_extensions(markdown, options, extensions))


def structure(page):
    """GitHub links an email address whatever is done to it, and still shows its characters."""
    emails = sum(link.startswith("mailto:") for link in page.links)
    tags = [tag for tag in page.tags if tag not in ("a", "p", "br")]
    return tags, page.tags.count("a") - emails


def squeezed(text):
    return " ".join(text.split())


@settings(max_examples=300)
@given(texts)
def test_escaped_lines_render_as_their_characters(text):
    text = printable(text)
    page = as_github_would("\n".join(map(escape, text.split("\n"))))
    assert structure(page) == ([], 0)
    assert squeezed(page.text) == squeezed(text)


@given(texts)
def test_a_draft_cannot_leave_its_code_block(text):
    page = as_github_would(_fenced(printable(text)))
    assert page.tags == ["pre", "code"]
    assert page.inside["code"] == [printable(text) + "\n"]


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_no_field_changes_the_structure_in_a_file_or_on_standard_output(scout, suffix):
    def scan(noise):
        fields = ("text", "author", "platform", "parent_text")
        posts = [{key: f"{noise()} acme {n} {noise()}" for key in fields} for n in range(40)]
        scout.plugins.append(Notices(notice := f"{noise()} notice"))
        scout.scan(*({**post, "url": "https://example.org/a_(b)?c=d&amp;e"} for post in posts))
        scout.plugins.pop()
        return [notice, *(value for post in posts for value in post.values())]

    parse, name = (Page, "html") if suffix == "html" else (as_github_would, "markdown")
    latest = scout.root / f"digests/latest.{suffix}"
    set_up(scout)
    scan(str)
    plain = structure(parse(latest.read_text("utf-8")))
    scout.clock.advance(days=1)
    chance = random.Random(1)
    notice, *values = scan(lambda: "".join(chance.choices(PIECES, k=4)))
    scout.plugins.append(Notices(notice))
    printed = scout.run("digest", "--format", name, "--since", "1h").stdout_bytes
    for output in (latest.read_bytes().decode(), printed.decode()):
        assert output == printable(output)
        page = parse(output)
        assert structure(page) == plain
        assert "https://example.org/a_%28b%29?c=d&amp;e" in page.links
        shown = squeezed(page.text)
        for value in values[0::4] + values[3::4]:
            assert squeezed(printable(value.strip())) in shown


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "data:text/html,x", "//example.org", "http:x", "httpſ://example.org"],
)
def test_only_web_addresses_become_links(url):
    assert web_address(url) == ""


def test_huge_fields_and_absurd_dates_are_cut_short(scout):
    set_up(scout, timezone="Pacific/Auckland")
    huge = dict.fromkeys(("text", "author", "parent_text", "url"), "acme " + "x" * 99995)
    scout.scan(huge, {"text": "acme" + "\nx" * 40_000, "created_at": "9999-12-31T23:59:00Z"})
    markdown = scout.run("digest").stdout
    assert "98,800 more characters" in markdown
    assert len(markdown) < 4000
