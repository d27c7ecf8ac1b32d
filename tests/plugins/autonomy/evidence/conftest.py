import pytest

from scout_evidence import _redaction
from tests.plugins.autonomy.evidence import world


@pytest.fixture
def seeded(scout):
    return world.seed(scout)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "handed" / "bundle"


@pytest.fixture
def turn_redaction_off(monkeypatch):
    """No setting does this. It shows that a test of redaction can fail."""
    return lambda: monkeypatch.setattr(_redaction, "_filtered", lambda value, *_: value)
