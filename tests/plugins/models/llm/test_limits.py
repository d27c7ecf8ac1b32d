"""Effort, headers, and a model that always runs out of tokens."""

from tests.loopback import Response
from tests.plugins.models.llm.standin import completion


def run_out(asked):
    usage = {"prompt_tokens": 400, "completion_tokens": 2048}
    return Response(completion("", "length") | {"usage": usage})


def test_a_post_that_used_every_token_is_not_paid_for_again(scout, server, use):
    server.relevance = run_out
    scout.scan("acme", status=3)
    scout.scan(status=3)
    assert len(server.requests) == 1
    del server.relevance
    use({"reasoning_effort": "low"})
    assert scout.scan()["relevant"] == 1


def test_calls_stop_when_every_answer_is_cut_off(scout, server, use):
    use({"concurrency": 1})
    server.relevance = run_out
    scout.scan(*(f"acme {number}" for number in range(30)), status=1)
    assert len(server.requests) == 5


def test_anthropic_is_sent_a_workspace_and_an_effort(scout, server, use):
    headers = {"anthropic-workspace-id": "wrkspc_1"}
    use({"plugin": "anthropic", "headers": headers, "reasoning_effort": "low"})
    scout.scan("other")
    [request] = server.requests
    assert request.headers["anthropic-workspace-id"] == "wrkspc_1"
    assert request.json["output_config"]["effort"] == "low"


def test_a_key_is_refused_among_the_headers(scout, use):
    use({"headers": {"api-key": "sk-secret"}})
    printed = scout.run("scan", status=2).stderr
    assert "key_env" in printed
    assert "sk-secret" not in printed
