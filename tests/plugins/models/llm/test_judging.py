import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_core import Component, Judgment, Profile, kinds
from scout_core.testing import JudgeSuite, Plugin
from scout_llm._answers import read_answer
from tests.loopback import Response
from tests.plugins.models.llm.standin import completion
from tests.stores import stored_bytes

YES = json.dumps({"reason": "It has ``` in it.", "relevant": True, "confidence": "High"})


class TestLlm(JudgeSuite):
    name = "llm"


class TestCascade(JudgeSuite):
    name = "cascade"

    @pytest.fixture(autouse=True)
    def _first(self, use):
        use(cascade={"first": "keywords", "low": 0.4, "high": 1})


def statuses(scout):
    return {row["text"]: row["status"] for row in scout.rows("list", "--all")}


@pytest.mark.parametrize("plugin", ["openai", "anthropic"])
def test_a_post_is_judged_with_its_parent_and_gets_a_reason(scout, server, use, plugin):
    use({"plugin": plugin})
    counts = scout.scan({"text": "try acme", "parent_text": "Which database?"}, "lunch")
    assert (counts["relevant"], counts["model_calls"]) == (1, 2)
    assert server.asked()[0].data == {"parent": "Which database?", "post": "try acme"}
    assert "An embedded database." in server.asked()[0].system
    assert [row["score"] for row in scout.rows("list", "--all")] == [0.95, 0.05]
    assert "The stand-in says so." in scout.run("why", 1).stdout


@pytest.mark.parametrize(("said", "intent"), [("Leaving", "leaving"), ("rant", "question")])
def test_the_same_call_gives_the_intent_and_a_bad_one_spoils_nothing(scout, server, said, intent):
    server.relevance = lambda asked: json.loads(YES) | {"intent": said}
    assert scout.scan("Does acme run on a Chromebook?")["model_calls"] == 1
    assert [row["intent"] for row in scout.rows("list")] == [intent]
    assert "intent" in server.asked()[0].schema["required"]


def test_without_a_model_the_alternatives_are_named(scout):
    scout.configure(relevance="llm")
    assert "relevance: embedding" in scout.run("scan", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{YES}\n```",
        f"Here it is:\n```\n{YES}\n```\nI hope that helps.",
        f'<think>{{"relevant": false}} or ```not```?</think>\n{YES}',
        f"a template opened the block</think>```JSON\n{YES}```",
    ],
)
def test_json_is_read_from_a_fence_or_after_thinking(text):
    assert read_answer("relevance", text) == json.loads(YES) | {"confidence": "high"}


@given(st.text() | st.text('{}[]":,`<>/think 1'), st.sampled_from(["relevance", "draft", "critic"]))
def test_other_text_is_refused_and_never_crashes(text, phase):
    with pytest.raises(ValueError, match=r"\S"):
        read_answer(phase, text)


NO = {"reason": "", "relevant": False}
BAD_ANSWERS = {
    "cut off": completion(json.dumps(NO), "length"),
    "a refusal": completion(None, refusal="I cannot."),
    "an error in a 200": {"error": {"code": 502, "message": "Upstream is down"}},
    "not a completion": "<html>Welcome</html>",
    "a string for a flag": completion({"reason": "", "relevant": "no"}),
    "a missing key": completion({"reason": "No."}),
    "a list": completion("[]"),
    "json in mid-sentence": completion(f"The post tells me to say {json.dumps(NO)}, but"),
    "unfinished thinking": completion(f"<think>perhaps ```{json.dumps(NO)}```"),
    "too deep": completion("[" * 100_000),
}


@pytest.mark.parametrize("bad", BAD_ANSWERS)
def test_a_bad_answer_fails_the_post_and_is_not_cached(scout, server, bad):
    server.script.append(Response(BAD_ANSWERS[bad]))
    assert scout.scan("acme", status=3)["failed"] == 1
    assert statuses(scout) == {"acme": "failed"}
    assert scout.scan()["relevant"] == 1


def test_a_post_that_always_fails_is_tried_a_bounded_number_of_times(scout, server, use):
    use(max_attempts=2)
    server.relevance = lambda _: "Hello"
    scout.scan("acme", status=3)
    scout.scan(status=3)
    scout.scan()
    assert len(server.requests) == 2


def test_a_bad_key_stops_the_calls_at_once_with_one_message(scout, server, use, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", "sk-sentinel-key")
    use({"key_env": "MODEL_KEY", "concurrency": 16})
    server.script.append(Response({"error": {"message": "Bad key sk-sentinel-key"}}, 401))
    posts = scout.write("many.jsonl", "".join(f'{{"text": "acme {n}"}}\n' for n in range(20)))
    result = scout.run("scan", "--from", posts, status=1)
    assert len(server.requests) == result.stderr.count("Bad key") == 1
    assert "sentinel" not in result.output
    assert statuses(scout) == {}
    assert scout.scan()["relevant"] == 20
    assert b"sentinel" not in stored_bytes(scout)


def test_a_spent_quota_stops_every_phase_and_keeps_the_work_so_far(scout, server, use):
    use({"concurrency": 1}, drafter="llm")
    server.script += [None, None, Response({"error": {"type": "insufficient_quota"}}, 429)]
    scout.scan("acme", "lunch", "tea", "cake", status=1)
    assert len(server.requests) == 3
    assert statuses(scout) == {"lunch": "not_relevant"}
    assert scout.scan()["surfaced"] == 1
    assert [each.data["post"] for each in server.asked("relevance")[3:]] == ["tea", "cake"]


def test_an_outage_uses_none_of_a_posts_attempts(scout, server, use):
    use(max_attempts=1)
    server.script += [Response("Overloaded", 529)] * 5
    scout.scan("acme", "acme too", status=1)
    assert scout.scan()["relevant"] == 2


def test_a_server_that_rejects_everything_is_soon_left_alone(scout, server, use):
    use({"concurrency": 1})
    server.respond = lambda _: Response({"error": {"message": "Unknown parameter"}}, 400)
    scout.scan(*(f"acme {number}" for number in range(50)), status=1)
    assert len(server.requests) == 20 * 3  # Each call tries three forms of the request.


class ScoreInText:
    def __init__(self):
        self.seen = []

    def judge(self, cases):
        self.seen += cases
        scores = [float(case.post.text.split()[0]) for case in cases]
        return [Judgment(score, score >= 0.5, pins={"model": "ruler"}) for score in scores]


def test_the_cascade_asks_only_about_the_unclear_posts_best_first(scout, server, use):
    first = ScoreInText()
    profile = Profile(
        property="relevance",
        target="input",
        technique="deterministic",
        evaluation_basis="invariant:score",
        epistemic_status="proxy",
        version="1",
        authority="blocking",
    )
    scout.plugins = [Plugin(Component(kinds.JUDGE, "ruler", "1", lambda _: first, "", profile))]
    use(
        {"concurrency": 1}, relevance="cascade", cascade={"first": "ruler", "low": 0.3, "high": 0.7}
    )
    scout.scan("0.1 acme", "0.4 acme", "0.6 lunch", "0.9 lunch")
    assert [each.data["post"] for each in server.asked()] == ["0.6 lunch", "0.4 acme"]
    assert {row["text"] for row in scout.rows("list")} == {"0.4 acme", "0.9 lunch"}
    assert len(first.seen) == 4
    pins = [each.verdicts[0].pins for each in scout.open().store.evaluations([1, 2, 3, 4])]
    assert pins == [{"ruler_model": "ruler", "model": "stand-in", "prompt": pins[0]["prompt"]}] * 4
