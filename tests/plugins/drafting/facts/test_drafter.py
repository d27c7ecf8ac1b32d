import subprocess
import sys

import pytest

from scout_core import Case, Post, Query
from scout_core.testing import DrafterSuite
from scout_facts.api import nearest_facts
from tests.plugins.drafting.facts.support import ASKS_FOR_NO_SERVER, FACTS, KEYS, NO_SERVER
from tests.plugins.judging.embedding.tiny import tiny_model

START = "Resource: Start — https://example.org/start"


class TestConformance(DrafterSuite):
    name = "facts"


def evaluate(scout, *posts, **keys):
    scout.dossier("acmedb", **KEYS | keys)
    scout.scan(*posts)
    found = {each.post.text: each for each in scout.open().store.latest(Query())}
    return [found[post] for post in posts]


def drafting(evaluation):
    return next(verdict for verdict in evaluation.verdicts if verdict.step == "draft")


def outcome(evaluation):
    return drafting(evaluation).details.get("cause") or evaluation.draft.fact_ids[0]


OUTCOMES = {
    ASKS_FOR_NO_SERVER: "no-server",
    "Long week, many meetings, little sleep. Which licence does AcmeDB have?": "licence",
    "Are AcmeDB's files encrypted at rest?": "encryption",
    "AcmeDB!": "asks_nothing",
    "Who maintains AcmeDB?": "no_fact",
    "Does AcmeDB replicate?": "known_gap",
    f"{ASKS_FOR_NO_SERVER} It must also do replication across three regions.": "known_gap",
}


@pytest.mark.parametrize("matching", ["words", "embedding"])
def test_it_cites_the_fact_that_answers_or_says_why_not(scout, tmp_path, matching):
    least = 0.25 if matching == "embedding" else 0.5  # No weights were fitted for this model.
    facts = {"matching": matching, "min_confidence": least}
    scout.configure(facts=facts, embedding={"model": str(tiny_model(tmp_path))})
    evaluations = evaluate(scout, *OUTCOMES)
    assert {each.post.text: outcome(each) for each in evaluations} == OUTCOMES
    assert bool(drafting(evaluations[0]).pins) == (matching == "embedding")


@pytest.mark.model
@pytest.mark.parametrize("facts", [FACTS, FACTS[:1]], ids=["three facts", "one fact"])
def test_the_real_model_reads_a_paraphrase_and_is_not_misled_by_the_name(scout, facts):
    scout.configure(relevance="embedding")
    expected = {
        "Looking for an embedded database that doesn't need a separate server": "no-server",
        "I love AcmeDB!": "asks_nothing",
        "How fast is AcmeDB?": "no_fact",
        "Can I use AcmeDB on Android?": "no_fact",
    }
    evaluations = evaluate(scout, *expected, facts=facts)
    assert list(map(outcome, evaluations)) == list(expected.values())
    assert scout.open().config.relevance == drafting(evaluations[0]).details["matching"]


@pytest.mark.parametrize(
    ("limit", "reply"),
    [
        (300, f"{NO_SERVER} {START}"),
        (70, f"No server is needed. {START}"),
        (50, NO_SERVER),
        (20, "No server is needed."),
    ],
)
@pytest.mark.parametrize("without", [[], ["scout-gates"]])
def test_the_reply_is_the_fullest_that_fits(scout, limit, reply, without):
    scout.without = without
    scout.configure(default_length_limit=limit, required_gates=[])
    assert evaluate(scout, ASKS_FOR_NO_SERVER)[0].reply == reply


def test_a_fact_that_cannot_fit_is_blocked_with_the_reason(scout):
    scout.configure(default_length_limit=5)
    assert evaluate(scout, ASKS_FOR_NO_SERVER)[0].reason_codes == ["platform_limits"]


def test_a_prohibited_phrasing_is_passed_over(scout):
    [found] = evaluate(scout, ASKS_FOR_NO_SERVER, prohibitions=[{"id": "p", "phrase": "process"}])
    assert found.reply == f"No server is needed. {START}"


def test_an_only_resource_goes_with_every_fact(scout):
    keys = {"facts": FACTS[1:], "resources": KEYS["resources"][:1]}
    assert evaluate(scout, "Which licence has AcmeDB?", **keys)[0].reply.endswith(START)


def test_words_are_found_in_scripts_without_spaces(scout):
    facts = [{"id": "server", "text": "不需要服务器。", "questions": ["需要运行服务器吗"]}]
    assert outcome(evaluate(scout, "AcmeDB 需要运行服务器吗？", facts=facts)[0]) == "server"


def test_min_confidence_is_a_setting(scout):
    scout.configure(facts={"min_confidence": 1})
    assert outcome(evaluate(scout, ASKS_FOR_NO_SERVER)[0]) == "no_fact"


def test_a_dossier_without_facts_needs_no_model(scout):
    scout.without = ["scout-embedding"]
    scout.configure(facts={"matching": "embedding"})
    assert outcome(evaluate(scout, ASKS_FOR_NO_SERVER, facts=[])[0]) == "no_facts"


def test_a_missing_embedder_is_an_error_that_names_the_alternative(scout):
    scout.without = ["scout-embedding"]
    scout.configure(facts={"matching": "embedding"})
    scout.dossier("acmedb", **KEYS)
    result = scout.run("scan", "--from", "-", input='{"text": "AcmeDB?"}', status=2)
    assert "facts: {matching: words}" in result.stderr


def test_a_keyword_scan_loads_no_model(scout):
    scout.dossier("acmedb", **KEYS)
    line = [sys.executable, "-X", "importtime", "-m", "scout_core", "-C", scout.root, "scan"]
    post = f'{{"text": "{ASKS_FOR_NO_SERVER}"}}'
    run = subprocess.run([*line, "--from", "-"], input=post, capture_output=True, text=True)
    assert scout.rows("list")[0]["facts"] == ["no-server"]
    assert "snowballstemmer" in run.stderr
    assert not any(name in run.stderr for name in ("onnxruntime", "huggingface_hub"))


def test_nearest_facts_come_best_first(scout):
    scout.dossier("acmedb", **KEYS)
    workspace = scout.open()
    case = Case(Post(text="Are files encrypted at rest under MIT?"), workspace.dossier("acmedb"))
    assert [fact.id for fact in nearest_facts(workspace, case, 2)] == ["encryption", "licence"]
