"""The real model, on a FAQ that the weights were not fitted to."""

import pytest

from benchmarks.answers import TARGET, answered, figures

pytestmark = [pytest.mark.model, pytest.mark.data]


def test_the_right_page_is_found_and_confidence_means_something(data):
    measured = figures(list(answered(data / "answers/python-faq", {})))
    assert all(each >= least for each, least in zip(measured, TARGET, strict=False)), measured
