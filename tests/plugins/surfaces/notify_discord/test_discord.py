import re

import pytest

from scout_notify.api import length
from tests.loopback import Response
from tests.plugins.surfaces.notify.support import QUESTION, health, hostile_posts, set_up, tick


def test_a_message_has_the_post_its_link_and_its_draft(scout, receiver):
    set_up(scout, "discord", thread_id="1300000000000000001")
    scout.scan({"text": QUESTION, "author": "ada", "platform": "forum", "url": "https://a.example"})
    [request] = receiver.requests
    [embed] = request.json["embeds"]
    assert request.query == {"wait": "true", "thread_id": "1300000000000000001"}
    assert request.json["content"] == "**1 new post for Acme**"
    assert embed["author"] == {"name": "ada on forum", "url": "https://a.example"}
    assert embed["description"].split("\n\n") == [
        QUESTION,
        "**Draft reply**\n```\nAcme needs no server.\n```",
        "[Open in Scout](http://127.0.0.1:8765/posts/1)",
    ]


def test_a_thread_in_the_address_is_kept(scout, receiver, monkeypatch):
    monkeypatch.setenv("DISCORD_WEBHOOK_URL", f"{receiver.url}/hook?thread_id=7")
    set_up(scout, "discord")
    scout.run("notify", "test")
    assert receiver.requests[0].params == {"wait": ["true"], "thread_id": ["7"]}


@pytest.mark.parametrize("padding", ["", " " + "*😀" * 40_000], ids=["short", "long"])
def test_posts_ping_nobody_and_stay_within_the_limits(scout, receiver, padding):
    set_up(scout, "discord")
    scout.scan(*hostile_posts(12, padding))
    [request] = receiver.requests
    embeds = request.json["embeds"]
    assert request.json["allowed_mentions"] == {"parse": []}
    assert 1 <= len(embeds) <= 10
    assert f"And {12 - len(embeds)} more" in request.json["content"]
    counted = (e["author"]["name"] + e["description"] + e["footer"]["text"] for e in embeds)
    assert length("".join(counted)) <= 6000
    for embed in embeds:
        assert length(embed["description"]) <= 4096
        quoted = embed["description"].rpartition("[Open in Scout]")[0]
        assert set(re.sub(r"\\.", "", quoted)).isdisjoint("@<[`~_")


def test_a_rate_limit_is_waited_out(scout, receiver):
    set_up(scout, "discord")
    receiver.script.append(Response({"retry_after": 89.5}, 429, {"Retry-After": "90"}))
    scout.scan("acme")
    tick(scout, seconds=89)
    assert len(receiver.requests) == 1
    tick(scout, seconds=1)
    assert (len(receiver.requests), health(scout)["condition"]) == (2, "ok")


@pytest.mark.parametrize(("status", "condition"), [(502, "ok"), (401, "stopped"), (404, "stopped")])
def test_only_a_deleted_webhook_stops_it(scout, receiver, status, condition):
    set_up(scout, "discord")
    receiver.script.append(Response({"message": "No"}, status))
    scout.scan("acme")
    assert health(scout)["condition"] == condition
