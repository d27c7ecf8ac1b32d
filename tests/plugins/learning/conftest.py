from tests.plugins.embedding.conftest import model  # noqa: F401
