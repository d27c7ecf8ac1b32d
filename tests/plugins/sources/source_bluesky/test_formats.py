import json
from datetime import UTC, datetime

import pytest

from tests.plugins.sources.source_bluesky.records import (
    account,
    commit,
    frame,
    link,
    record,
    uri,
    view,
)

AT = datetime(2026, 3, 1, tzinfo=UTC)


def imported(scout, content, *flags, name="saved.json"):
    scout.dossier("acme")
    scout.run("scan", "--from", scout.write(name, content), *flags)
    ids = [row["id"] for row in scout.rows("list", "--all")]
    return {each.post.text: each.post for each in scout.open().store.evaluations(ids)}


@pytest.mark.parametrize("version", [1, 2])
def test_a_capture_is_read_with_its_deletions(scout, version):
    events = [
        commit(1, record("acme stays")),
        commit(2, record("acme goes")),
        commit(3, record("acme leaves"), "bob"),
        commit(4, record("a link", facets=[link("https://acme.example", 2, 6)])),
        commit(5, record("a miss")),
        commit(6, {"subject": "acme"}, collection="app.bsky.feed.like"),
        commit(2, operation="delete"),
        account("bob", "deleted"),
    ]
    lines = "".join(json.dumps(frame(event, AT, version)) + "\n" for event in events)
    assert set(imported(scout, lines, "--prefilter", name="a.jsonl")) == {"acme stays", "a link"}


QUESTION = view(1, "Which one?", "bob")
ANSWER = view(2, "acme", reply_to=uri(1, "bob"))
QUOTE = view(2, "acme", embed={"record": {"uri": QUESTION["uri"]}}) | {
    "embed": {"record": {"uri": QUESTION["uri"], "value": QUESTION["record"]}}
}
BLOCKED = {"uri": uri(9), "blocked": True}


@pytest.mark.parametrize(
    "response",
    [
        {"posts": [ANSWER, QUESTION], "cursor": "25"},
        {"posts": [QUOTE]},
        {"feed": [{"post": ANSWER, "reply": {"parent": QUESTION, "root": BLOCKED}}]},
        {"thread": {"post": ANSWER, "parent": {"post": QUESTION, "parent": BLOCKED}}},
        {"thread": {"post": QUESTION, "replies": [BLOCKED, {"post": ANSWER}]}},
        [QUOTE],
    ],
    ids=["search", "quote", "feed", "thread above", "thread below", "array"],
)
def test_a_response_gives_posts_with_their_parents(scout, response):
    post = imported(scout, json.dumps(response, indent=1))["acme"]
    assert (post.id, post.author, post.parent_text) == (uri(2), "ada.example", "Which one?")


def test_a_post_without_words_is_known_by_its_card_or_alt_text(scout):
    card = {"external": {"uri": "https://example.org", "title": "acme 2.0"}}
    pictures = {"media": {"images": [{"alt": "a chart"}, {"alt": ""}]}}
    response = {"posts": [view(1, "", embed=card), view(2, "", embed=pictures)]}
    assert set(imported(scout, json.dumps(response))) == {"acme 2.0", "a chart"}


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("a" * 300, True),
        ("a" * 301, False),
        ("e\N{COMBINING ACUTE ACCENT}" * 300, True),
        ("🇳🇿" * 300, True),
        ("👩‍👩‍👧‍👦" * 120, True),
        ("👩‍👩‍👧‍👦" * 121, False),
    ],
    ids=["300", "301", "accents", "flags", "3000 bytes", "3025 bytes"],
)
def test_the_length_limit_counts_graphemes_and_bytes(scout, text, fits):
    platform = scout.open().platform("bluesky")
    assert (platform.length(text) <= platform.length_limit) is fits


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("derived-jetstream-v1-posts.jsonl", 219),
        ("derived-jetstream-v2-window.jsonl", 17),
        ("jetstream-v1-window.jsonl", 17),
        ("jetstream-v1-kinds.jsonl", 1),
        ("searchPosts.json", 25),
        ("getAuthorFeed.json", 50),
        ("getTimeline.json", 49),
        ("getFeed.json", 7),
        ("getPostThread-small.json", 1),
        ("getPostThread.json", 58),
    ],
)
def test_real_payloads_are_read_whole(scout, data, name, read):
    scout.dossier("acme")
    [counts] = scout.rows("scan", "--from", data / "bluesky" / name)
    assert (counts["read"], counts["skipped"]) == (read, 0)
