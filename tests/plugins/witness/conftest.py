import pytest

from tests.plugins.witness.lab import Lab


@pytest.fixture
def lab(scout):
    return Lab(scout)
