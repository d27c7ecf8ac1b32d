import pytest

from tests.plugins.judging.embedding.tiny import tiny_model


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return str(tiny_model(tmp_path_factory.mktemp("model")))
