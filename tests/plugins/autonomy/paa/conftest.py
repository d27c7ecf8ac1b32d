import pytest

from scout_paa.api import INBOUND, activate
from tests.plugins.autonomy.paa.world import prepare, promote


@pytest.fixture
def auditor(scout):
    return prepare(scout)


@pytest.fixture
def shadow(scout, auditor):
    return scout


@pytest.fixture
def hitl(shadow):
    activate(shadow.open(), INBOUND)
    return shadow


@pytest.fixture
def hotl(hitl):
    promote(hitl)
    return hitl
