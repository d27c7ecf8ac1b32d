import json

import pytest

from tests.loopback import Response
from tests.plugins.surfaces.notify.support import QUESTION, health, hostile_posts, set_up, tick


def texts(body):
    parts = ([block["text"]] if "text" in block else block.get("elements", []) for block in body)
    return [text for part in parts for text in part]


def test_a_message_has_the_post_its_link_and_its_draft(scout, receiver):
    set_up(scout, "slack")
    scout.scan({"text": QUESTION, "author": "ada", "platform": "forum", "url": "https://a.example"})
    [request] = receiver.requests
    assert request.json["text"] == "1 new post for Acme"
    assert [each["text"] for each in texts(request.json["blocks"])] == [
        "1 new post for Acme",
        "ada on forum",
        "<https://a.example|Open post>",
        QUESTION,
        "Draft reply:\nAcme needs no server.",
        "Acme · score 1.00 · scout why 1",
        "<http://127.0.0.1:8765/posts/1|Open in Scout>",
    ]


@pytest.mark.parametrize("padding", ["", " " + "&" * 90_000], ids=["short", "long"])
def test_posts_ping_nobody_and_stay_within_the_limits(scout, receiver, padding):
    set_up(scout, "slack")
    scout.scan(*hostile_posts(12, padding))
    [request] = receiver.requests
    blocks = request.json["blocks"]
    assert "<!" not in json.dumps(request.json)
    assert "<@" not in json.dumps(request.json)
    links = [each["text"] for each in texts(blocks) if each["type"] != "plain_text"]
    links = [each for each in links if not each.startswith("<http://127.0.0.1:8765/posts/")]
    assert set(links) == {"<https://example.org/a%7Cb%3E%3C!here%3E?x=1&amp;y=2|Open post>"}
    assert len(blocks) <= 50
    assert len(request.body.decode()) < 10_000
    assert all(0 < len(each["text"]) <= 3000 for each in texts(blocks))
    assert texts(blocks)[-1]["text"].startswith(f"And {12 - len(links)} more")


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_brief_fault_is_ridden_out(scout, receiver, status):
    set_up(scout, "slack")
    receiver.script.append(Response(status=status, headers={"Retry-After": "1"}))
    scout.scan("acme")
    assert (len(receiver.requests), health(scout)["condition"]) == (2, "ok")


def test_a_request_that_got_no_answer_is_sent_again(scout, receiver):
    set_up(scout, "slack")
    receiver.respond = receiver.drop
    scout.scan("acme")
    assert health(scout)["waiting"] == 1
    receiver.respond = lambda request: "ok"
    tick(scout, minutes=1)
    assert health(scout)["waiting"] == 0


@pytest.mark.parametrize(
    ("status", "reason"),
    [(403, "action_prohibited"), (404, "channel_not_found"), (410, "channel_is_archived")],
)
def test_a_final_refusal_stops_it_and_is_quoted(scout, receiver, status, reason):
    set_up(scout, "slack")
    receiver.script.append(Response(reason, status))
    scout.scan("acme")
    tick(scout, days=1)
    assert (len(receiver.requests), health(scout)["condition"]) == (1, "stopped")
    assert reason in health(scout)["last_error"]


def test_an_invalid_payload_is_replaced_by_a_count(scout, receiver):
    set_up(scout, "slack")
    receiver.script.append(Response("invalid_payload", 400))
    scout.scan("acme")
    subject, rest = (each["text"] for each in texts(receiver.requests[1].json["blocks"]))
    assert subject == "1 new post for Acme"
    assert "cannot be shown here" in rest
