import pytest

from scout_core.testing import StoreSuite

pytestmark = pytest.mark.postgres


class TestPostgres(StoreSuite):
    @pytest.fixture
    def url(self, postgres_url):
        return postgres_url
