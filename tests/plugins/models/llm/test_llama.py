"""Against a real llama.cpp server, which `.ci/llama` starts. It shows that the protocol works, and
nothing about quality: no test here turns on what the model decides."""

import os

import pytest

from scout_llm.api import calls

pytestmark = pytest.mark.llama


@pytest.fixture
def llama():
    if "SCOUT_LLAMA_URL" not in os.environ:
        pytest.fail("set SCOUT_LLAMA_URL to a llama.cpp server's address, as .ci/llama prints it")
    url = os.environ["SCOUT_LLAMA_URL"]
    return {"url": url, "concurrency": 1, "timeout_seconds": 500, "max_output_tokens": 200}


def scan(scout, *texts):
    """A tiny model may ramble until it is cut off, which is exit status 3."""
    posts = scout.write("posts.csv", "\n".join(["text", *texts]))
    try:
        scout.run("scan", "--from", posts)
    except AssertionError as error:
        if not str(error).startswith("exit status 3"):
            raise
    return list(calls(scout.open()))


def test_a_whole_scan(scout, use, llama):
    use(llama, drafter="llm")
    scan(scout, "Is acme free?", "I had soup for lunch.")
    use(llama, relevance="keywords", drafter="llm")  # The model may find nothing worth a draft.
    made = scan(scout, "Does acme need a server?")
    assert len(scout.rows("list", "--all")) == 3
    assert {call.outcome for call in made} <= {"answered", "cut_off"}
    assert {"relevance", "draft"} <= {call.phase for call in made if call.outcome == "answered"}
    assert all(call.input_tokens > 100 and call.output_tokens for call in made)
    assert any(call.cached_tokens for call in made)


def test_a_cut_off_answer_fails_the_post(scout, use, llama):
    use(llama | {"max_output_tokens": 3})
    assert [call.outcome for call in scan(scout, "Is acme free?")] == ["cut_off"]
    assert scout.rows("list", "--all")[0]["status"] == "failed"


def test_a_prompt_beyond_the_context_is_trimmed(scout, use, llama):
    use(llama | {"max_prompt_tokens": 100_000, "max_output_tokens": 3})
    made = scan(scout, "acme " + "and so on " * 9000)
    assert (made[0].outcome, made[-1].outcome) == ("too_long", "cut_off")
