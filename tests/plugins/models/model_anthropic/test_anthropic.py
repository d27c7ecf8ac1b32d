import pytest

from scout_chat.api import Reply, Tokens
from tests.loopback import no_waiting  # noqa: F401
from tests.plugins.models.chat.asking import SCHEMA, ask, error
from tests.plugins.models.llm.standin import message


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/messages"])
def test_the_request_and_its_reply(scout, monkeypatch, path):
    monkeypatch.setenv("KEY", "sk-secret-key")
    answer = message("{}")
    answer["usage"] |= {"cache_read_input_tokens": 1000, "cache_creation_input_tokens": 50}
    reply, [request] = ask(scout, "anthropic", answer, path=path, key_env="KEY")
    assert reply == Reply("answered", "{}", Tokens(1450, 20, 1000, 50))
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == "sk-secret-key"
    assert request.headers["anthropic-version"] == "2026-10-21"
    assert request.json == {
        "model": "m",
        "max_tokens": 2048,
        "system": [{"type": "text", "text": "rules", "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": "data"}],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
    }


@pytest.mark.parametrize(
    ("response", "outcome", "attempts"),
    [
        (message("{", "max_tokens"), "cut_off", 1),
        (message("{", "model_context_window_exceeded"), "cut_off", 1),
        (message("{}", "refusal"), "refused", 1),
        (message("{}", "schema_enforcement_failed"), "error", 1),
        (message("{}", None), "error", 1),
        (error(200, type="overloaded_error"), "error", 1),
        (error(400, message="prompt is too long: 300000 tokens > 200000 maximum"), "too_long", 1),
        (error(400, message="Your credit balance is too low"), "denied", 1),
        (error(400, message="You have reached your specified API usage limits"), "denied", 1),
        (error(401, type="authentication_error"), "denied", 1),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "denied", 1),
        (error(429, type="rate_limit_error"), "unavailable", 5),
        (error(529, type="overloaded_error"), "unavailable", 5),
    ],
)
def test_trouble(scout, response, outcome, attempts):
    reply, requests = ask(scout, "anthropic", response)
    assert (reply.outcome, len(requests)) == (outcome, attempts)
