import random

import pytest
from attrs import astuple, evolve
from hypothesis import given
from hypothesis import strategies as st

from scout_compare._metrics import precision_curve
from scout_compare.api import Interval, Metrics, Outcome, measure, paired_bootstrap

outcomes = st.lists(
    st.builds(Outcome, st.booleans(), st.booleans(), st.sampled_from([0, 0.2, 0.5, 1])),
    min_size=1,
    max_size=20,
)


def test_figures_worked_by_hand():
    rows = [(False, False, 0.1), (False, True, 0.4), (True, False, 0.35), (True, True, 0.8)]
    found = measure([Outcome(*row) for row in [*rows, (False, True, 0.0)]])
    assert astuple(found) == pytest.approx((1 / 3, 1 / 2, 2 / 5, (1 + 2 / 3) / 2))


@given(outcomes)
def test_average_precision_is_the_precision_at_each_relevant_posts_own_score(some):
    above = [[o.relevant for o in some if o.score >= each.score] for each in some if each.relevant]
    expected = sum(sum(labels) / len(labels) for labels in above) / max(1, len(above))
    assert measure(some).average_precision == pytest.approx(expected)
    assert sum(precision_curve(some, 1000)) / 1000 == pytest.approx(expected, abs=0.005)


def test_each_project_weighs_the_same():
    right, wrong = Outcome(True, True, 1, "small"), Outcome(True, False, 0, "large")
    assert measure([right, *[wrong] * 9]).recall == 0.5


def test_nothing_to_measure():
    assert measure([]) == Metrics(0, 0, 0, 0)
    assert paired_bootstrap([], [])["f1"] == Interval(0, 0, 0)


def test_the_interval_is_paired_and_as_wide_as_theory_says():
    chance = random.Random(1)
    baseline = [Outcome(True, index < 200, chance.random()) for index in range(400)]
    assert set(paired_bootstrap(baseline, baseline).values()) == {Interval(0, 0, 0)}

    better = [evolve(each, predicted=index < 240) for index, each in enumerate(baseline)]
    margin = 1.96 * (0.1 * 0.9 / 400) ** 0.5
    found = paired_bootstrap(baseline, better)
    expected = (0.1, 0.1 - margin, 0.1 + margin)
    assert astuple(found["recall"]) == pytest.approx(expected, abs=0.004)
    assert found == paired_bootstrap(baseline, better)


def test_different_posts_cannot_be_paired():
    with pytest.raises(ValueError, match="same posts"):
        paired_bootstrap([Outcome(True, True, 1)], [Outcome(False, True, 1)])
