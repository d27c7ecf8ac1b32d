import pytest

from tests.plugins.surfaces.web.helpers import Site, fill


@pytest.fixture(autouse=True)
def _named_operator(monkeypatch):
    monkeypatch.setenv("SCOUT_GRADER", "olive")


@pytest.fixture
def ids(scout):
    return fill(scout)


@pytest.fixture
def site(scout, ids):
    return Site(scout)
