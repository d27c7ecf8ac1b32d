"""What each answer of a judge, drafter, critic or gate does to a post."""

from contextlib import contextmanager

import pytest

from scout_core import (
    Critique,
    Draft,
    Failed,
    Judgment,
    Postponed,
    Proposal,
    ScoutError,
    Segment,
    Violation,
    kinds,
)
from tests.core.stubs import FACT, Stub, statuses, stubbed


def crash(case):
    raise ZeroDivisionError


def test_a_draft_that_passes_surfaces(scout):
    stubbed(scout)
    counts = scout.scan("acme")
    assert [counts[key] for key in ("read", "new", "relevant", "surfaced")] == [1, 1, 1, 1]
    [row] = scout.rows("list")
    assert (row["draft"], row["facts"], row["score"]) == (FACT["text"], ["small"], 0.9)


def test_a_crash_fails_only_its_own_post_and_is_tried_again(scout):
    judge, _ = stubbed(scout)
    judge.answer = lambda case: crash(case) if case.post.text == "b" else Judgment(0.1, False)
    assert scout.scan("a", "b", "c", status=3)["failed"] == 1
    assert statuses(scout) == {"a": "not_relevant", "b": "failed", "c": "not_relevant"}
    judge.answer = lambda case: Judgment(0.9, True)
    assert scout.scan()["surfaced"] == 1


def test_a_judge_prepares_each_batch_while_the_one_before_is_judged(scout):
    judge, _ = stubbed(scout)
    judge.answer = lambda case: Judgment(0.1, False)
    prepared, judged_meanwhile = [], []

    @contextmanager
    def preparing(cases):
        before = len(judge.seen)
        yield
        prepared.append([case.post.text for case in cases])
        judged_meanwhile.append(judge.seen[before:])

    judge.preparing = preparing
    texts = [f"post {number}" for number in range(1100)]
    scout.dossier(exclude=["hiring"])
    scout.scan("hiring", *texts)
    assert len(prepared) > 2
    assert judged_meanwhile == [[], *prepared[:-1]]
    assert [text for batch in prepared for text in batch] == judge.seen == texts


def test_a_failure_is_tried_a_bounded_number_of_times(scout):
    judge, _ = stubbed(scout, max_attempts=2)
    judge.answer = lambda case: Failed(reason="no")
    scout.scan("a", status=3)
    scout.scan(status=3)
    scout.scan()
    assert judge.seen == ["a", "a"]


@pytest.mark.parametrize(("fault", "status"), [(False, 0), (True, 1)])
def test_postponed_work_waits_unrecorded(scout, fault, status):
    _, drafter = stubbed(scout)
    answer, drafter.answer = drafter.answer, lambda case: Postponed(fault, reason="Not now.")
    assert scout.scan("a", status=status)["postponed"] == 1
    assert statuses(scout) == {}
    drafter.answer = answer
    assert scout.scan()["surfaced"] == 1


def test_an_error_for_the_user_stops_the_scan_and_loses_no_post(scout):
    judge, _ = stubbed(scout)

    def refuse(case):
        raise ScoutError("there is no model")

    answer, judge.answer = judge.answer, refuse
    posts = scout.write("in.jsonl", '{"text": "a"}')
    assert "there is no model" in scout.run("scan", "--from", posts, status=1).stderr
    judge.answer = answer
    assert scout.scan()["surfaced"] == 1


@pytest.mark.parametrize("answer", [None, "yes", Judgment(1, True, details={"a": object()})])
def test_an_answer_of_the_wrong_shape_fails_its_post(scout, answer):
    judge, _ = stubbed(scout)
    judge.answer = lambda case: answer if case.post.text == "a" else Judgment(0.1, False)
    scout.scan("a", "b", status=3)
    assert statuses(scout) == {"a": "failed", "b": "not_relevant"}


def test_the_dossier_overrules_any_judge(scout):
    judge, _ = stubbed(scout)
    scout.dossier(exclude=["hiring"], mute=["@Bot"], team=["ada"])
    scout.scan("acme is hiring", {"text": "a", "author": "bot"}, {"text": "b", "author": "ada"})
    codes = [row["reason_codes"] for row in scout.rows("list", "--status", "not_relevant")]
    assert sorted(codes) == [["excluded"], ["muted"], ["team"]]
    assert judge.seen == []


@pytest.mark.parametrize(
    ("answer", "status", "exit_status"),
    [(Proposal(Draft("abstain")), "abstained", 0), (Failed(), "drafting_failed", 3)],
)
def test_a_post_with_no_draft_is_still_listed(scout, answer, status, exit_status):
    _, drafter = stubbed(scout)
    drafter.answer = lambda case: answer
    scout.scan("a", status=exit_status)
    [row] = scout.rows("list")
    assert (row["status"], row["draft"]) == (status, None)


INVENTED = Draft("answer", (Segment("declarative", "Acme is the best.", "small"),))


@pytest.mark.parametrize(
    ("answer", "authority", "status"),
    [
        (Critique("approve"), "advisory", "surfaced"),
        (Critique("reject"), "advisory", "critic_rejected"),
        (Critique("revise", revised=INVENTED), "advisory", "gate_blocked"),
        (Failed(), "advisory", "surfaced"),
        (Failed(), "blocking", "critic_rejected"),
    ],
)
def test_a_critique(scout, answer, authority, status):
    stubbed(scout, critic="critic")
    scout.plugins.append(Stub(kinds.CRITIC, lambda case: answer, "critic", authority))
    scout.scan("a")
    assert statuses(scout) == {"a": status}


@pytest.mark.parametrize(
    ("answer", "authority", "status", "code"),
    [
        (lambda case: [Violation("rude", "Rude.")], "blocking", "gate_blocked", "rude"),
        (lambda case: [Violation("rude", "Rude.")], "advisory", "surfaced", "rude"),
        (crash, "blocking", "gate_blocked", "evaluator_failed"),
    ],
)
def test_every_installed_gate_has_its_say(scout, answer, authority, status, code):
    stubbed(scout)
    scout.plugins.append(Stub(kinds.GATE, answer, "manners", authority))
    scout.scan("a")
    [row] = scout.rows("list")
    assert (row["status"], row["reason_codes"]) == (status, [code])


def test_a_missing_gate_blocks_and_a_missing_critic_is_reported(scout):
    stubbed(scout, critic="absent")
    scout.without.append("scout-gates")
    result = scout.run("scan", "--from", "-", input='{"text": "a"}')
    assert "critic 'absent' is not installed" in result.stderr
    [row] = scout.rows("list")
    assert (row["status"], row["reason_codes"]) == ("gate_blocked", ["evaluator_missing"])


def test_a_missing_judge_names_the_alternatives(scout):
    scout.dossier()
    assert "keywords" in scout.run("scan", "--evaluator", "oracle", status=2).stderr
