import pytest
import yaml

from benchmarks.senses import FILES, WAYS, shares_kept

pytestmark = pytest.mark.model


@pytest.mark.parametrize("way", WAYS)
def test_rust_the_language_is_told_from_rust_on_a_gate(way):
    right, wrong = shares_kept(yaml.safe_load(FILES[0].read_bytes())[:1], way)
    assert right > 0.75
    assert wrong < 0.5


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
