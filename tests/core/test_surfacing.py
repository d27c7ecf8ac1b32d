"""The surfacing transaction, and judging a post again."""

import pytest

from scout_core import Failed, Judgment, Oversight, Scan, ScoutError, hookimpl
from tests.core.stubs import statuses, stubbed


class Overseer:
    def __init__(self, *answers):
        self.answers = list(answers)

    @hookimpl(tryfirst=True)
    def scout_oversight(self):
        return self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]


def judge_again(scout):
    scan = Scan(scout.open(), purpose="rescore")
    scan.begin()
    scan.assess([1], again=True)
    [row] = scout.rows("list", "--all")
    return row["id"], row["status"], row["score"]


@pytest.mark.parametrize(
    ("answers", "status", "drafted"),
    [
        ([Oversight.APPROVAL], "pending", ["a"]),
        ([Oversight.NO_DRAFTS], "abstained", []),
        ([None, Oversight.APPROVAL], "pending", ["a"]),
        ([None, Oversight.NO_DRAFTS], "abstained", ["a"]),
    ],
)
def test_oversight_is_binding_inside_the_transaction(scout, answers, status, drafted):
    _, drafter = stubbed(scout)
    scout.plugins.append(Overseer(*answers))
    assert scout.scan("a")["surfaced"] == 0
    assert (statuses(scout), drafter.seen) == ({"a": status}, drafted)


def test_an_error_after_recording_undoes_the_record(scout):
    class Saboteur:
        @hookimpl
        def scout_recorded(self):
            raise ScoutError("the outbox is broken")

    stubbed(scout)
    scout.plugins.append(Saboteur())
    scout.run("scan", "--from", "-", input='{"text": "a"}', status=1)
    assert statuses(scout) == {}
    scout.plugins.pop()
    assert scout.scan()["surfaced"] == 1


def test_a_post_that_another_scan_settles_meanwhile_surfaces_once(scout):
    judge, _ = stubbed(scout)
    answer = judge.answer

    def race(case):
        judge.answer = answer
        rival = Scan(scout.open())
        rival.begin()
        rival.assess()
        return answer(case)

    judge.answer = race
    assert scout.scan("a")["surfaced"] == 0
    assert [row["id"] for row in scout.rows("list")] == [1]


def test_judging_again_appends_only_a_changed_outcome(scout):
    judge, _ = stubbed(scout)
    scout.scan("a")
    judge.answer = lambda case: Judgment(0.7, True)
    assert judge_again(scout) == (1, "surfaced", 0.7)
    judge.answer = lambda case: Failed()
    assert judge_again(scout) == (1, "surfaced", 0.7)
    judge.answer = lambda case: Judgment(0.2, False)
    assert judge_again(scout) == (2, "not_relevant", 0.2)


def test_an_edited_dossier_affects_only_new_posts(scout):
    scout.dossier()
    scout.scan("widget")
    scout.dossier(keywords=["widget"])
    scout.scan("widget", "another widget")
    assert [row["text"] for row in scout.rows("list")] == ["another widget"]
    first, second = scout.open().store.evaluations([1, 2])
    assert first.dossier.revision != second.dossier.revision
