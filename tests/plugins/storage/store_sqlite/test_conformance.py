import pytest

from scout_core.testing import StoreSuite


class TestSqlite(StoreSuite):
    @pytest.fixture
    def url(self):
        return "sqlite:///scout.db"
