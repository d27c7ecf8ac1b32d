from functools import partial

import pytest

from tests.plugins.sources.source_file import reading


@pytest.fixture
def read(scout):
    return partial(reading.read, scout.open())
