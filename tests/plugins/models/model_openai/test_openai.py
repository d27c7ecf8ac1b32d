import socket
from contextlib import closing

import pytest

from scout_chat import CHAT
from scout_chat.api import ModelSettings, Prompt, Reply, Tokens
from tests.loopback import Loopback, Response, no_waiting  # noqa: F401
from tests.plugins.models.chat.asking import SCHEMA, ask, error
from tests.plugins.models.llm.standin import completion


def test_the_request_and_its_reply(scout, monkeypatch):
    monkeypatch.setenv("KEY", "sk-secret-key\n")
    answer = completion("{}")
    answer["usage"]["prompt_tokens_details"] = {"cached_tokens": 300}
    reply, [request] = ask(scout, "openai", answer, key_env="KEY")
    assert reply == Reply("answered", "{}", Tokens(400, 20, 300))
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer sk-secret-key"
    assert request.json == {
        "model": "m",
        "messages": [{"role": "system", "content": "rules"}, {"role": "user", "content": "data"}],
        "max_completion_tokens": 2048,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA},
        },
    }


def test_another_server_is_not_sent_openais_key(scout, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-key")
    _, [request] = ask(scout, "openai", completion("{}"), legacy_max_tokens=True)
    assert "Authorization" not in request.headers
    assert request.json["max_tokens"] == 2048


def test_a_missing_key_is_named_before_any_request(scout):
    reply, requests = ask(scout, "openai", completion("{}"), key_env="SCOUT_UNSET_KEY")
    assert (reply.outcome, requests) == ("denied", [])
    assert "SCOUT_UNSET_KEY" in reply.text


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503, 529])
def test_it_backs_off(scout, status):
    reply, requests = ask(scout, "openai", error(status), error(status), completion("{}"))
    assert (reply.outcome, len(requests)) == ("answered", 3)


@pytest.mark.parametrize(
    ("response", "outcome", "attempts"),
    [
        (completion("{", "length"), "cut_off", 1),
        (completion(None, "content_filter"), "refused", 1),
        (completion("{}", "error"), "error", 1),
        (completion(["a list"]), "error", 1),
        ({"choices": []}, "error", 1),
        ({"error": "A bare string"}, "error", 1),
        ({"error": {"code": 402, "message": "No credits"}}, "denied", 1),
        (completion("{", "model_length"), "cut_off", 1),
        (completion("{", "insufficient_system_resource"), "error", 1),
        (error(400), "error", 3),
        (error(400, code="content_filter"), "refused", 1),
        (error(400, code="json_validate_failed"), "malformed", 1),
        (error(400, message="The prompt is longer than the maximum model length"), "too_long", 1),
        (Response({"object": "error", "type": "invalid_model"}, 400), "denied", 1),
        (Response([{"error": {"message": "Please pass a valid API key"}}], 400), "denied", 1),
        (error(400, code="context_length_exceeded"), "too_long", 1),
        (error(500, type="exceed_context_size_error"), "too_long", 1),
        (error(401), "denied", 1),
        (error(403), "denied", 1),
        (error(403, metadata={"flagged_input": "a post"}), "refused", 1),
        (error(404), "denied", 1),
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), "denied", 1),
        (error(429), "unavailable", 5),
        (error(500), "error", 5),
    ],
)
def test_trouble(scout, response, outcome, attempts):
    reply, requests = ask(scout, "openai", response)
    assert (reply.outcome, len(requests)) == (outcome, attempts)


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": -1, "completion_tokens": "2"}])
def test_an_answer_with_no_usable_count_has_unknown_tokens(scout, usage):
    assert ask(scout, "openai", completion("{}") | {"usage": usage})[0] == Reply("answered", "{}")


def test_a_key_that_the_server_repeats_is_struck_out(scout, monkeypatch):
    monkeypatch.setenv("KEY", "sk-secret-key")
    reply, _ = ask(scout, "openai", error(200, message="Bad sk-secret-key"), key_env="KEY")
    assert reply.text == "Bad [secret]"


def test_thinking_is_left_out_of_the_answer_and_counted_as_output(scout):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "{}"}]
    answer = completion(parts)
    answer["usage"] |= {"total_tokens": 500, "prompt_cache_hit_tokens": 300}
    reply, [request] = ask(scout, "openai", answer, reasoning_effort="low", headers={"X-Team": "a"})
    assert reply == Reply("answered", "{}", Tokens(400, 100, 300))
    assert (request.json["reasoning_effort"], request.headers["X-Team"]) == ("low", "a")


@pytest.mark.parametrize("forms", [["json_object", None], [None]])
def test_it_finds_what_the_server_supports_and_keeps_to_that(scout, forms):
    def respond(request):
        if "max_completion_tokens" in request.json:
            detail = {"loc": ["body", "max_completion_tokens"], "type": "extra_forbidden"}
            return Response({"object": "error", "message": {"detail": [detail]}}, 422)
        form = request.json.get("response_format", {}).get("type")
        return completion("{}") if form in forms else error(400)

    with Loopback(respond) as server:
        settings = ModelSettings(name="m", url=server.url)
        with closing(scout.open().build(CHAT, "openai", settings)) as chat:
            assert chat.complete(Prompt("rules", "", SCHEMA)).outcome == "answered"
            server.requests.clear()
            assert chat.complete(Prompt("rules", "", SCHEMA)).outcome == "answered"
    [request] = server.requests
    assert request.json["max_tokens"] == 2048
    assert request.json.get("response_format", {}).get("type") == forms[0]
    assert request.json["messages"][0]["content"].endswith('schema: {"type":"object"}')


def complete(scout, **settings):
    with closing(scout.open().build(CHAT, "openai", ModelSettings(name="m", **settings))) as chat:
        return chat.complete(Prompt("", "", SCHEMA))


def test_a_call_that_times_out_is_not_repeated_and_its_cost_is_unknown(scout):
    with Loopback() as server:
        server.respond = server.hang
        reply = complete(scout, url=server.url, timeout_seconds=0.2)
        assert (reply.outcome, reply.tokens) == ("error", None)
        assert len(server.requests) <= 1


def test_a_server_that_is_down_is_unavailable(scout):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        reply = complete(scout, url=f"http://127.0.0.1:{not_listening.getsockname()[1]}")
    assert reply.outcome == "unavailable"
