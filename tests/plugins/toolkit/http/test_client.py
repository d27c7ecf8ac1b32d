import gzip
import json
import logging
import threading
import traceback
import tracemalloc
import zlib
from itertools import repeat
from types import SimpleNamespace

import pytest

from scout_core import ConfigError, SourceError
from scout_http.api import Client, Stopped, secret_from
from tests.loopback import Loopback, Response

KEY = "sk-sentinel/123"
NOON = "Sun, 01 Mar 2026 12:00:00 GMT"


@pytest.fixture
def server():
    with Loopback(lambda request: {"ok": True}) as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """Records each wait between attempts, and skips it."""
    waits = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=waits.append))
    return waits


@pytest.fixture
def ask(server):
    def ask(method="GET", **options):
        options = {"error": SourceError, "secrets": [KEY], **options}
        with Client("Acme", server.url + "/v1", headers={"X-Key": KEY}, **options) as client:
            return client.request(method, "things")

    return ask


def test_paths_and_parameters_are_added_to_the_address(server):
    with Client("Acme", f"{server.url}/v1/?v=2", error=SourceError) as client:
        reply = client.post("/a/", params={"q": "C# & C++", "no": None, "n": [1, 2]}, json=[1])
    [request] = server.requests
    assert (request.path, request.json, reply.data) == ("/v1/a/", [1], {"ok": True})
    assert request.params == {"v": ["2"], "q": ["C# & C++"], "n": ["1", "2"]}


@pytest.mark.parametrize(
    ("body", "headers", "seconds"),
    [
        ("", {"Retry-After": "7"}, 7),
        ("", {"Retry-After": "Sun, 01 Mar 2026 12:00:42 GMT", "Date": NOON}, 42),
        ({"retry_after": 2.5}, {"Retry-After": "3"}, 2.5),
        ({"retry_after": "NaN"}, {"Retry-After": "3"}, 3),
        ("", {"Reset-In": "9"}, 9),
    ],
)
def test_a_429_waits_as_told(server, ask, waits, body, headers, seconds):
    server.script.append(Response(body, 429, headers))
    assert ask(wait_for=lambda reply: float(reply.headers["reset-in"])).data == {"ok": True}
    assert waits == [seconds]


def test_the_wait_is_real(server, ask):
    server.script.append(Response({"retry_after": 0.3}, 429))
    ask()
    assert server.requests[1].at - server.requests[0].at >= 0.3


def test_a_long_wait_is_left_to_the_caller(server, ask):
    server.script.append(Response("", 429, {"Retry-After": "3600"}))
    with pytest.raises(SourceError, match="a wait of 3,600 s") as raised:
        ask()
    [failure] = raised.value.args
    assert (failure.transient, failure.wait, len(server.requests)) == (True, 3600, 1)


@pytest.mark.parametrize("status", [400, 401, 403, 404])
def test_a_refusal_is_not_retried_and_gives_the_callers_advice(server, ask, status):
    server.script.append(Response({"error": {"message": "No."}}, status))
    with pytest.raises(ConfigError, match=rf"Acme \(.*\) answered {status} .*: No. Check ACME_KEY"):
        ask(error=ConfigError, advice={status: "Check ACME_KEY."})
    assert len(server.requests) == 1


def test_the_caller_can_call_a_429_final(server, ask):
    server.script.append(Response({"type": "quota"}, 429))
    with pytest.raises(SourceError):
        ask(is_final=lambda reply: reply.data["type"] == "quota")


def test_passing_trouble_backs_off(server, ask, waits):
    cut_short = Response(gzip.compress(b"[1]")[:-4], headers={"Content-Encoding": "gzip"})
    server.script += [Response("", 503), Response("<html>"), server.drop, cut_short]
    assert ask(attempts=5).data == {"ok": True}
    assert [0 <= wait - 2**n <= 1 for n, wait in enumerate(waits)] == [True] * 4


def test_retries_end(server, ask, waits):
    server.script += [Response("", 500)] * 9
    with pytest.raises(SourceError, match="500"):
        ask()
    assert (len(server.requests), len(waits)) == (4, 3)


@pytest.mark.parametrize("trickles", [False, True])
def test_a_reply_that_never_ends_times_out_and_is_retried(server, ask, waits, trickles):
    def trickle():
        while not server.closing.wait(0.02):
            yield b" "

    server.respond = (lambda _: Response(trickle())) if trickles else server.hang
    with pytest.raises(SourceError, match=r"did not answer within 0\.2 s"):
        ask(timeout=0.2, attempts=2)
    assert len(waits) == 1


def test_a_request_that_may_have_been_carried_out_need_not_be_repeated(server, ask, waits):
    server.respond = server.hang
    with pytest.raises(SourceError, match="did not answer"):
        ask(timeout=0.1, retry_timeouts=False)
    assert not waits


@pytest.mark.parametrize("during", ["the request", "the wait"])
def test_stop_interrupts(server, ask, during):
    stop = threading.Event()

    def respond(request):
        threading.Timer(0.05, stop.set).start()
        return (
            server.hang(request) if during == "the request" else Response({"retry_after": 1e4}, 429)
        )

    server.respond = respond
    with pytest.raises(Stopped):
        ask(stop=stop, timeout=1e4, longest_wait=1e4)
    assert len(server.requests) == 1


def test_no_request_is_sent_after_a_stop(server, ask, monkeypatch):
    stop, stopped, sleepers = threading.Event(), threading.Event(), []

    def sleep(seconds):
        sleepers.append(threading.current_thread())
        stop.set()
        stopped.wait()

    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=sleep))
    server.script.append(Response("", 503))
    with pytest.raises(Stopped):
        ask(stop=stop)
    stopped.set()
    sleepers[0].join()
    assert len(server.requests) == 1


def test_a_compressed_reply_is_read(server, ask):
    server.script.append(Response(gzip.compress(b"[1]"), headers={"Content-Encoding": "gzip"}))
    assert ask().data == [1]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_an_endless_reply_is_refused_in_bounded_memory(server, ask, encoding):
    def compressed(pieces):
        deflater = zlib.compressobj(wbits=31)
        for piece in pieces:
            yield deflater.compress(piece) + deflater.flush(zlib.Z_SYNC_FLUSH)

    endless = repeat(b" " * 5_000_000)
    body = compressed(endless) if encoding == "gzip" else endless
    server.script.append(Response(body, headers={"Content-Encoding": encoding}))
    tracemalloc.start()
    try:
        with pytest.raises(SourceError, match="more than 50 MB"):
            ask()
        assert tracemalloc.get_traced_memory()[1] < 130_000_000
    finally:
        tracemalloc.stop()


def test_nesting_is_limited(server, ask):
    server.script += [Response("[" * depth + "]" * depth) for depth in (64, 65, 100_000)]
    assert json.dumps(ask().data).count("[") == 64
    for _ in range(2):
        with pytest.raises(SourceError, match="nested more than 64 deep"):
            ask()


def test_a_key_follows_a_redirect_only_on_its_own_server(server, ask):
    with Loopback(lambda request: [1]) as other:
        server.script += [Response("", 302, {"Location": to}) for to in ("/moved", other.url)]
        assert ask().data == [1]
    assert [each.headers["X-Key"] for each in server.requests + other.requests] == [KEY, KEY, None]


def test_a_post_is_never_redirected(server, ask):
    server.script.append(Response("", 307, {"Location": "/moved"}))
    with pytest.raises(SourceError, match="307"):
        ask("POST")


def test_redirects_end(server, ask):
    server.respond = lambda _: Response("", 302, {"Location": "/again"})
    with pytest.raises(SourceError, match="redirected more than"):
        ask()


def test_no_secret_is_in_an_error_or_a_log(server, waits, caplog):
    caplog.set_level(logging.DEBUG)
    server.respond = lambda _: Response({"message": "x" * 290 + KEY}, 500)
    client = Client("Acme", f"{server.url}/{KEY}", error=SourceError, secrets=[KEY])
    with client, pytest.raises(SourceError) as raised:
        client.post()
    shown = "".join(traceback.format_exception(raised.value)) + repr(raised.value) + caplog.text
    assert "[secret]" in shown
    assert KEY[:6] not in shown


@pytest.mark.parametrize(
    "url", ["", "feed.xml", "file:///feed.xml", "http://127.0.0.1:x", "http://"]
)
def test_only_http_addresses_are_used(url):
    with pytest.raises(SourceError, match="starts with http"):
        Client("Acme", url, error=SourceError).get()


def test_secrets_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("ACME_KEY", f" {KEY}\n")
    assert secret_from("ACME_KEY", "the key") == KEY
    with pytest.raises(ConfigError, match="ACME_OTHER_KEY is not set; set it to the key"):
        secret_from("ACME_OTHER_KEY", "the key")


@pytest.mark.parametrize("pasted", [KEY, "sk_sentinel123"])
def test_a_secret_pasted_in_place_of_a_variables_name_is_not_repeated(pasted):
    with pytest.raises(ConfigError) as raised:
        secret_from(pasted, "the key")
    assert "sentinel" not in str(raised.value)


def test_a_host_that_is_a_secret_is_not_named(server, ask):
    server.script.append(Response(status=404))
    with pytest.raises(SourceError, match=r"^Acme answered 404 Not Found$"):
        ask(name_host=False)
