"""Replays of models and prompts, against a stand-in server."""

import json

import pytest

from tests.loopback import Response
from tests.plugins.feedback.grading.world import FAIL, give
from tests.plugins.models.llm.standin import FACTS, server, stating, use  # noqa: F401
from tests.plugins.research.replay.history import grade, replayed, scan

pytestmark = pytest.mark.slow

PRICE = {"input": 1, "output": 10}
A_CALL = (400 * 1 + 20 * 10) / 1_000_000


@pytest.fixture
def corrected(scout, server, use):  # noqa: F811
    """Six drafts that stated the first fact, each corrected to the second."""
    use(model={"price": PRICE}, relevance="keywords", drafter="llm", critic="none")
    server.draft = lambda asked: stating(FACTS["cost" in asked.system or asked.model == "better"])
    for day in range(3):
        scan(scout, **{f"p{day}{n}": f"Is acme dear? ({day}, {n})" for n in range(2)})
        edit = FAIL | {"dimensions": ["usefulness"], "edited_text": FACTS[1]["text"]}
        give(scout, *({"post_id": f"p{day}{n}", **edit} for n in range(2)))
    server.requests.clear()
    return server


def test_a_better_prompt_comes_closer_to_the_corrections(scout, corrected):
    scout.write("prompts/acme/draft.md", "The project's own prompt.")
    prompt = scout.write("new.md", "Speak of the cost.")
    found = replayed(scout, "--prompt", f"draft={prompt}")

    [segment] = found["segments"]
    [variant] = segment["variants"]
    assert (segment["baseline_model"], variant["variant_name"]) == ("stand-in", "new.md")
    assert variant["counts"] == {"closer": 6, "same": 0, "further": 0, "unscored": 0}
    assert {case["candidate_distance"] for case in segment["cases"]} == {0}
    assert variant["ci_upper"] == variant["mean_delta"] == -segment["cases"][0]["baseline_distance"]
    assert found["cost"]["actual_usd"] == pytest.approx(6 * A_CALL)
    assert found["runs"][0]["costs"]["baseline"]["actual_usd"] == pytest.approx(6 * A_CALL)
    assert (scout.root / "prompts/acme/draft.md").read_text() == "The project's own prompt."


def test_models_are_ranked_and_priced_by_a_catalog(scout, corrected):
    replayed(scout)
    unpriced = replayed(scout, "--model", "better")
    assert unpriced["cost"] == {"actual_usd": None, "estimated_usd": None}

    catalog = scout.write("prices.yaml", "better: {input: 2, output: 20}\n")
    line = ["feedback", "report", "--experiment-run-id", 1, 2, "--pricing-catalog", catalog]
    [found] = scout.rows(*line)
    assert found["segments"][0]["ranking"] == ["better", "today's settings"]
    assert found["cost"] == {"actual_usd": None, "estimated_usd": pytest.approx(18 * A_CALL)}

    records = json.loads(scout.run(*line, "--format", "paa-json").stdout)
    assert len({each["record_id"] for each in records}) == 12
    assert sum(each["price"]["amount"] for each in records) == pytest.approx(18 * A_CALL)


def test_prompt_feedback_holds_only_earlier_grades(scout, corrected):
    replayed(scout, "--config", scout.write("on.yaml", "feedback: {prompt_enabled: true}"))
    told = {asked.data["post"][-6:]: asked.system for asked in corrected.asked("draft")}
    assert "drafts graded" not in told["(0, 1)"]
    assert "2 drafts graded" in told["(1, 0)"]
    assert "4 drafts graded" in told["(2, 1)"]


@pytest.mark.parametrize("period", ["scan", "day"])
def test_the_budget_holds_for_the_replay_as_a_whole(scout, corrected, period):
    config = scout.write("thrifty.yaml", f"budget: {{{period}: {{calls: 3}}}}")
    result = scout.run("feedback", "replay", "--config", config, status=3)
    assert len(corrected.requests) == 3
    assert "The budget ran out" in result.stderr
    assert "3 posts not run" in result.stdout
    [found] = scout.rows("feedback", "report")
    assert found["segments"][0]["variants"][0]["counts"]["unscored"] == 3


def test_a_refused_key_costs_one_request(scout, corrected):
    corrected.draft = lambda _: Response({"error": {"message": "No."}}, status=401)
    assert "401" in scout.run("feedback", "replay", status=3).stderr
    assert len(corrected.requests) == 1


def test_a_post_that_fails_is_left_out_on_both_sides(scout, server):  # noqa: F811
    scan(scout, a="acme one", b="acme two")
    grade(scout, a=True, b=True)
    answer = server.relevance
    server.relevance = lambda asked: "Not JSON." if "two" in asked.user else answer(asked)
    [run] = replayed(scout, status=3)["runs"]
    assert (run["statuses"]["failed"], run["relevance"]["cases"]) == (1, 1)
    assert run["relevance"]["metrics"]["recall"]["candidate"] == 1


def test_a_dry_run_calls_no_model_and_keeps_nothing(scout, corrected):
    assert replayed(scout, "--dry-run", "--evaluator", "llm")["model_calls_at_most"] == 12
    assert not corrected.requests
    assert "no replay yet" in scout.run("feedback", "report", status=1).stderr


def test_a_change_that_no_phase_would_see_is_refused(scout, corrected):
    prompt = scout.write("new.md", "Be strict.")
    result = scout.run("feedback", "replay", "--prompt", f"relevance={prompt}", status=2)
    assert "the relevance phase uses no model" in result.stderr
    config = scout.write("plain.yaml", "drafter: facts")
    result = scout.run("feedback", "replay", "--config", config, "--model", "big", status=2)
    assert "no phase uses a model" in result.stderr


def test_operating_records_name_the_declaration_that_was_in_force(scout, corrected):
    scout.run("paa", "activate", "inbound_reply_surfacing", "--per-project")
    replayed(scout)
    scout.clock.advance(hours=1)
    scout.run("paa", "deactivate", "inbound_reply_surfacing")
    records = json.loads(scout.run("feedback", "report", "--format", "paa-json").stdout)
    assert {(each["declaration_version"], each["scope"]) for each in records} == {(2, "acme")}
