import pytest

from tests.plugins.research.witness.lab import Lab


@pytest.fixture
def lab(scout):
    return Lab(scout)
