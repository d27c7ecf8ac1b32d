from statistics import mean

import pytest

from benchmarks.senses import f1, kept_by, read, scanned

pytestmark = pytest.mark.model

# These posts are invented, and model-labelled.
TASK_QUEUE = [
    "I have celery running on my localhost and the worker never picks up a task",
    "Celery beat fires my periodic job twice after a deploy",
    "Should I use Redis or RabbitMQ as the broker for Celery?",
    "Celery 5.4 is out",
]
VEGETABLE = [
    "Celery is one of the most versatile vegetables there is",
    "Dice the onion, carrot and celery, and sweat them in butter",
    "My celery seedlings keep bolting in the heat",
]


def test_a_few_hits_are_judged_well_from_one_line(scout):
    scout.configure(relevance="embedding")
    scout.dossier("celery", description="Celery, the distributed task queue for Python")
    scout.scan(*TASK_QUEUE, *VEGETABLE)
    rows = {row["text"]: row for row in scout.rows("list", "--all")}
    assert all(rows[text]["relevant"] for text in TASK_QUEUE)
    assert not any(rows[text]["relevant"] for text in VEGETABLE[:2])
    assert "seems to be about cooking" in scout.run("why", rows[VEGETABLE[1]]["id"]).stdout


@pytest.mark.data
def test_mentions_reach_their_target(data):
    figures = []
    for project in sorted((data / "mentions").iterdir()):
        posts, _, truth = read(project)
        with scanned(project, posts) as scout:
            figures.append(f1(kept_by(scout), truth))
    assert mean(figures) >= 0.88
    assert min(figures) >= 0.75


@pytest.mark.data
@pytest.mark.parametrize(
    ("name", "f1", "average_precision", "at_50", "at_200"),
    [("crisislex", 0.855, 0.91, 0.855, 0.865), ("stackoverflow", 0.89, 0.915, 0.895, 0.90)],
)
def test_labelled_sets_reach_their_targets(scout, data, name, f1, average_precision, at_50, at_200):
    [found] = scout.rows("compare", data / name, "--evaluator", "embedding", "--grades", 200)
    curve = {point["grades"]: point for point in found["evaluators"][0]["curve"]}
    assert curve[0]["f1"] >= f1
    assert curve[0]["average_precision"] >= average_precision
    assert curve[25]["f1"] >= curve[0]["f1"] - 0.02
    assert curve[50]["f1"] >= at_50
    assert curve[200]["f1"] >= at_200
