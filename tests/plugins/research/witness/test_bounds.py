from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_witness._bounds import chance_bounds, median_bounds


def test_bounds_on_a_chance_are_clopper_and_pearsons():
    assert chance_bounds(5, 20, 0.025) == pytest.approx((0.0866, 0.4910), abs=1e-4)
    assert chance_bounds(20, 20, 0.01) == pytest.approx((0.01 ** (1 / 20), 1))
    assert chance_bounds(0, 0, 0.01) == (0, 1)


@pytest.mark.slow
def test_the_most_histories_do_not_overflow():
    assert chance_bounds(500, 1000, 0.025) == pytest.approx((0.4685, 0.5315), abs=1e-4)


@settings(max_examples=30)
@given(st.integers(1, 20), st.floats(0.01, 0.99), st.sampled_from([0.01, 0.05]))
def test_a_lower_bound_errs_no_more_often_than_declared(trials, chance, significance):
    erring = sum(
        comb(trials, n) * chance**n * (1 - chance) ** (trials - n)
        for n in range(trials + 1)
        if chance_bounds(n, trials, significance)[0] > chance
    )
    assert erring <= significance + 1e-9


def test_bounds_on_a_median_are_the_sign_tests():
    assert median_bounds([n / 100 for n in range(20, 0, -1)], 0.025) == (0.06, 0.15)
    assert median_bounds([0.5] * 6, 0.01) == (-1, 1)
    assert median_bounds([0.5] * 7, 0.01) == (0.5, 0.5)
