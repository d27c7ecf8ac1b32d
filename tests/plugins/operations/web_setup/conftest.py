import pytest

from tests.plugins.surfaces.web.helpers import Site, fill


@pytest.fixture
def site(scout):
    fill(scout)
    return Site(scout)
