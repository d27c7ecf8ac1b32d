from base64 import b64encode

import pytest

from scout_notify_webhook._notifier import sign
from tests.loopback import Response
from tests.plugins.surfaces.notify.support import KEY, QUESTION, SECRET, hostile_posts, set_up, tick


def signature(request, key=KEY):
    headers = request.headers
    return sign(key, headers["webhook-id"], int(headers["webhook-timestamp"]), request.body)


def test_it_signs_as_the_standardwebhooks_library_does():
    expected = "v1,WUgAXU8H0NQ1/7M+TtMwKma2b74a3/TCgekiM3YUdN8="
    assert sign(KEY, "msg_1", 1_700_000_000, b'{"a":1}') == expected


def test_its_posts_are_the_rows_of_list(scout, receiver):
    set_up(scout)
    scout.scan(QUESTION, *hostile_posts())
    [request] = receiver.requests
    assert request.json == {
        "type": "scout.alert",
        "timestamp": "2026-03-01T12:00:00Z",
        "data": {
            "total": 2,
            "posts": scout.rows("list"),
            "links": {id: f"http://127.0.0.1:8765/posts/{id}" for id in "12"},
            "notices": [],
        },
    }
    assert "bcc" not in request.headers


def test_a_retry_has_the_same_id_and_body_and_a_fresh_signature(scout, receiver):
    set_up(scout)
    receiver.script.append(Response(status=504))
    scout.scan("acme")
    tick(scout, minutes=10)
    first, second = receiver.requests
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert int(second.headers["webhook-timestamp"]) == scout.clock.now.timestamp()
    for request in receiver.requests:
        assert request.headers["webhook-signature"] == signature(request)


def test_two_secrets_both_sign_while_one_replaces_the_other(scout, receiver, monkeypatch):
    new = bytes(range(32))
    monkeypatch.setenv("SCOUT_WEBHOOK_SECRET", f"{SECRET} {b64encode(new).decode()}")
    set_up(scout)
    scout.run("notify", "test")
    [request] = receiver.requests
    assert request.json["type"] == "scout.test"
    assert request.headers["webhook-signature"] == f"{signature(request)} {signature(request, new)}"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("SCOUT_WEBHOOK_SECRET", "whsec_zqshort1"),
        ("SCOUT_WEBHOOK_SECRET", "zq is not base64!"),
        ("SCOUT_WEBHOOK_URL", "zq-no-scheme"),
    ],
)
def test_a_bad_secret_is_named_but_not_shown(scout, receiver, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    set_up(scout)
    said = scout.run("notify", "test", status=1).output
    assert f"{variable} must hold" in said
    assert "zq" not in said
    assert receiver.requests == []
