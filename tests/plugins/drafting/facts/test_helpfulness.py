import pytest

from scout_core import Case, Post, Query, kinds
from tests.plugins.drafting.facts.helping import DOSSIER_FACTS, POSTS


@pytest.mark.parametrize("is_labelled", [True, False], ids=["with intents", "without"])
def test_a_matching_fact_is_drafted_only_where_it_helps(scout, is_labelled):
    scout.configure(facts={"min_confidence": 0})
    scout.dossier(name="Acme", facts=DOSSIER_FACTS)
    workspace = scout.open()
    cases = [
        Case(
            Post(text=text),
            workspace.dossier("acme"),
            labels={"intent": intent} if is_labelled else {},
        )
        for text, (intent, _, _) in POSTS.items()
    ]
    proposals = workspace.get(kinds.DRAFTER, "facts").draft(cases)
    found = [each.details.get("cause") or each.draft.fact_ids[0] for each in proposals]
    assert found == [cause or fact for _, fact, cause in POSTS.values()]


@pytest.mark.model
def test_a_default_scan_answers_the_question_and_leaves_the_others_to_a_person(scout):
    facts = [{"id": each["id"], "text": each["text"]} for each in DOSSIER_FACTS]
    scout.configure(relevance="embedding")
    scout.dossier(name="Acme", keywords=["acme", "workers"], facts=facts)
    expected = {
        "Can workers be restarted now and then to free memory?": facts[0]["text"],
        "Acme 0.6 added notebook support by default, but this page doesn't say so.": None,
        "Acme's autofix deleted imports that we needed and broke production. Furious.": None,
    }
    scout.scan(*expected)
    found = {each.post.text: each for each in scout.open().store.latest(Query())}
    assert {text: each.reply for text, each in found.items()} == expected
    assert found[list(expected)[-1]].intent == "problem"


def test_a_problem_that_is_one_of_a_facts_own_questions_gets_the_fact(scout):
    asked = "My acme task runs twice when it has a long countdown. Why?"
    scout.dossier(facts=[{"id": "twice", "text": "Late tasks are resent.", "questions": [asked]}])
    workspace = scout.open()
    case = Case(Post(text=asked), workspace.dossier("acme"), labels={"intent": "problem"})
    [proposal] = workspace.get(kinds.DRAFTER, "facts").draft([case])
    assert proposal.draft.fact_ids == ("twice",)


@pytest.mark.model
def test_a_lone_fact_from_the_docs_does_not_answer_its_neighbours(scout):
    fact = {
        "id": "twice",
        "text": "If a task isn't acknowledged within the visibility timeout, Redis redelivers it.",
        "questions": ["Why does my task run twice when it has a long countdown on Redis?"],
        "passage": "redis.md#caveats@0123456789",
    }
    scout.configure(facts={"matching": "embedding"})
    scout.dossier(facts=[fact])
    alike = "Why is an acme task with a long countdown run twice on Redis?"
    scout.scan(alike, "Does acme support task priorities with Redis?")
    assert [row["text"] for row in scout.rows("list") if row["draft"]] == [alike]


@pytest.mark.model
def test_a_lone_fact_answers_its_own_subject_and_not_its_neighbours(scout):
    scout.configure(relevance="embedding")
    scout.dossier(name="Acme", keywords=["workers"], facts=DOSSIER_FACTS[:1])
    own = "Can workers be restarted now and then to free memory?"
    scout.scan(own, "How much memory do workers use?", "How do I restart workers after a deploy?")
    assert [row["text"] for row in scout.rows("list") if row["draft"]] == [own]
