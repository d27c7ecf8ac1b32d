from tests.loopback import no_waiting  # noqa: F401
from tests.plugins.models.llm.standin import server, use  # noqa: F401
