import json
import random
from statistics import fmean, stdev

import pytest

from scout_core.testing import Sandbox
from scout_replay._runs import distance
from scout_replay._summary import interval_of_mean
from scout_replay.api import Variant, replay, summary
from tests.plugins.feedback.grading.world import FACT, FAIL, give, populate
from tests.plugins.research.replay.history import Student, grade, replayed, scan

pytestmark = pytest.mark.slow


def fill(scout):
    """Keywords keep every anvil. The student keeps only the first day's."""
    scout.plugins = [Student()]
    drafted = populate(scout)["drafted"]
    edit = {"dimensions": ["wording"], "edited_text": f"{FACT} Try it."}
    give(scout, {"evaluation_id": drafted, **FAIL, **edit})
    for day in range(4):
        anvils = {f"a{day}{n}": f"acme {day} {n} anvil" for n in range(3)}
        scan(scout, **anvils, **{f"d{day}": f"acme {day} database"})
        grade(scout, **dict.fromkeys(anvils, False), **{f"d{day}": True})


def test_the_report_gives_both_sides_and_an_interval(scout):
    fill(scout)
    found = replayed(scout, "--evaluator", "student")
    relevance = found["runs"][0]["relevance"]
    precision = relevance["metrics"]["precision"]
    assert (precision["baseline"], precision["candidate"]) == (round(5 / 17, 6), 5 / 8)
    assert 0 < precision["ci_lower"] < precision["delta"] < precision["ci_upper"]
    assert (len(relevance["fixed"]), relevance["broken"]) == (9, [])
    assert found["correction_coverage"] == {"cases": 17, "corrected": 1}
    [variant] = found["segments"][0]["variants"]
    assert (variant["mean_delta"], variant["interval_available"]) == (0, False)

    out = scout.root / "report.json"
    scout.run("feedback", "report", "--format", "json", "--out", out)
    assert json.loads(out.read_text()) == found
    text = scout.run("feedback", "report").stdout
    assert "| Precision         | 0.294    | 0.625     | +0.331 [" in text
    assert "Now right: 9" in text


def test_the_same_history_gives_the_same_summary(scout, tmp_path):
    summaries = []
    for each in (scout, other := Sandbox(tmp_path / "other")):
        fill(each)
        run = replay(each.open(), Variant(name="student", evaluator="student"))
        summaries.append(summary(each.open(), [run.id]))
    other.close()
    assert summaries[0] == summaries[1]


def test_replays_of_different_grades_are_not_ranked_together(scout):
    populate(scout)
    grade(scout, drafted=True, dropped=False)
    replayed(scout)
    replayed(scout)
    [both] = scout.rows("feedback", "report", "--experiment-run-id", 1, "--experiment-run-id", 2)
    assert len({run["variant_name"] for run in both["runs"]}) == 2
    grade(scout, dropped=True)
    replayed(scout)
    assert "differ in their posts" in scout.run("feedback", "report", 2, 3, status=1).stderr


def test_a_name_stays_text(scout):
    populate(scout)
    grade(scout, drafted=True)
    text = scout.run("feedback", "replay", "--name", "<b>|\n# x\x1b[2J").stdout
    assert r"## Relevance: \<b\>\| \# x\x1b\[2J" in text


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (["replay", "--evaluator", "nope"], 2, "no judge named 'nope'"),
        (["replay", "--project", "acne"], 2, "no project is named 'acne'"),
        (["replay", "--prompt", "new.md"], 2, "write PHASE=FILE"),
        (["replay", "--since", "2030-01-01"], 1, "no post judged in that time"),
        (["report", "--experiment-run-id", "7"], 1, "there is no replay 7"),
    ],
)
def test_mistakes_are_named(scout, line, status, message):
    populate(scout)
    grade(scout, drafted=True)
    assert message in scout.run("feedback", *line, status=status).stderr


def test_distance_is_the_share_of_characters_to_edit():
    assert distance("kitten", "sitting") == pytest.approx(3 / 7)
    assert distance("a  b\n", "a b") == 0
    assert distance("", "Anything.") == 1


def test_the_interval_agrees_with_the_normal_one_on_a_large_sample():
    deltas = [random.Random(seed).gauss(-0.1, 0.2) for seed in range(400)]
    mean, margin = fmean(deltas), 1.96 * stdev(deltas) / 20
    assert interval_of_mean(deltas, 1) == pytest.approx((mean - margin, mean + margin), abs=0.001)
