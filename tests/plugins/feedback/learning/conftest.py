from tests.plugins.judging.embedding.conftest import model  # noqa: F401
