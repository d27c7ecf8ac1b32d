import csv
from collections import Counter

import pytest

from scout_core import Component, Judgment, Profile, kinds
from scout_core.testing import Plugin
from scout_grading.api import Rate, Submission, figures, queue, state_manager
from tests.plugins.feedback.grading.world import ACCEPT, give, ids, populate, post, tone


class ByNumber:
    """A post's text is its score."""

    def judge(self, cases):
        return [Judgment(score := float(case.post.text), score >= 0.5) for case in cases]


def scored(scout, count):
    profile = Profile(
        property="relevance",
        target="input",
        technique="deterministic",
        evaluation_basis="invariant:number",
        epistemic_status="proxy",
        version="1",
        authority="blocking",
    )
    judge = Component(kinds.JUDGE, "number", "1", lambda _: ByNumber(), profile=profile)
    scout.plugins.append(Plugin(judge))
    scout.without = ["scout-digest"]
    scout.configure(relevance="number")
    scout.dossier()
    scout.scan(*(post(str(number), str(number / count)) for number in range(count)))
    return scout.open()


def test_the_queue_mixes_the_best_the_closest_and_a_random_tenth(scout):
    workspace = scored(scout, 200)
    give(scout, *({"post_id": str(number), "relevant": False} for number in range(30)))
    items = queue(workspace, 20)
    assert Counter(item.reason for item in items) == {"best": 12, "uncertain": 6, "random": 2}
    by_reason = {
        r: [int(i.evaluation.post.id) for i in items if i.reason == r]
        for r in ("best", "uncertain")
    }
    assert by_reason["best"] == list(range(199, 187, -1))
    assert by_reason["uncertain"] == [99, 100, 98, 101, 97, 102]

    scout.run("grade", "--limit", 10, input="y\n" * 99)
    assert [each["drawn"] for each in scout.rows("grade", "list")].count(True) == 1
    rest = queue(workspace, 999)
    assert len({item.evaluation.id for item in rest}) == 160


def test_a_new_project_is_asked_about_either_side_of_its_cut(scout):
    workspace = scored(scout, 200)
    items = queue(workspace, 10)
    assert Counter(item.reason for item in items) == {"best": 1, "uncertain": 8, "random": 1}
    asked = sorted(int(item.evaluation.post.id) for item in items if item.reason == "uncertain")
    assert {99, 100} < set(asked)
    assert 65 < asked[0] < 90
    assert 110 < asked[-1] < 135


def test_the_cut_is_unsure_again_once_grades_often_overturn_it(scout):
    workspace = scored(scout, 200)
    give(scout, *({"post_id": str(number), "relevant": number >= 33} for number in range(40)))
    assert Counter(item.reason for item in queue(workspace, 10))["uncertain"] == 8


def test_the_random_sample_is_unbiased_where_the_graded_posts_are_not(scout):
    """Only scores from 0.75 are right, so true precision is 0.5, and close calls come first."""
    workspace = scored(scout, 2000)
    writer = state_manager(workspace)
    for _ in range(9):
        given = [
            Submission(item.evaluation.id, relevant=item.evaluation.score >= 0.75, drawn=item.drawn)
            for item in queue(workspace, 100)
        ]
        writer.save_all(given, source="cli")
    [project] = figures(workspace)
    low, high = project.random_sample.precision.interval
    assert low < 0.5 < high
    assert not low < project.overall.precision.value < high
    # The drawn posts alone would not do: close calls were graded before a draw could reach them.
    grades = scout.rows("grade", "list")
    drawn = [
        g for g in grades if g["drawn"] and (g["relevant"] or g["relevance_judgment"] != "correct")
    ]
    assert Rate.of(each["relevant"] for each in drawn).value > project.random_sample.precision.value


def test_wilsons_interval():
    assert Rate(8, 10).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_stats_show_precision_in_the_week_of_each_judgment(scout):
    populate(scout)
    scout.clock.advance(days=7)
    scout.scan(post("late", "acme again"))
    give(
        scout,
        {"post_id": "drafted", **ACCEPT},
        {"post_id": "abstained", "relevant": False},
        {"post_id": "dropped", "relevant": True},
        {"post_id": "late", "relevant": True},
    )
    # Judged again with the answer known, and graded again: that earns Scout no credit.
    scout.scan(post("abstained", "Had lunch."))
    give(scout, {"post_id": "abstained", "relevant": False})
    [project] = scout.rows("stats")[0]["projects"]
    weeks = [
        (each["start"], each["graded"], each["precision"]["value"]) for each in project["periods"]
    ]
    assert weeks == [("2026-02-23", 3, 0.5), ("2026-03-02", 1, 1.0)]
    assert (project["drafts_accepted"]["of"], project["random_sample"]["graded"]) == (1, 0)
    assert "0.67 [0.21, 0.94] of 3" in scout.run("stats").stdout


def test_an_export_has_the_eligible_grades_and_compare_reads_it(scout):
    populate(scout, post("=1+1", "acme sums"), post("dropped", "Same id.", platform="chat"))
    give(
        scout,
        {"post_id": "drafted", **tone()},
        {"post_id": "abstained", "relevant": False},
        {"post_id": "=1+1", "relevant": False},
        {"post_id": "dropped", "platform": "forum", "relevant": True},
        {"post_id": "dropped", "platform": "chat", "relevant": False},
    )
    scout.run("grade", "exclude", ids(scout)["abstained"], "--reason", "A slip.")
    [wrote] = scout.rows("grade", "export")
    assert (wrote["grades"], wrote["test"]) == (4, 2)
    assert "--replace" in scout.run("grade", "export", status=1).stderr

    scout.run("grade", "export", "--test", "all", "--replace")
    with (scout.root / "evaluation-set/acme/labels.csv").open() as file:
        labels = {row["post_id"]: row["relevant"] for row in csv.DictReader(file)}
    assert list(labels.values()) == ["true", "false", "true", "false"]
    assert all(id[0].isalnum() for id in labels)
    compared = scout.run("compare", scout.root / "evaluation-set", "--evaluator", "keywords")
    assert "0.500" in compared.stdout
