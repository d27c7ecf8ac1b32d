import json
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from tests.plugins.models.llm.standin import StandIn
from tests.plugins.operations.live.running import until
from tests.processes import FACTS, Process


@pytest.fixture
def hire(tmp_path):
    """Starts workers, in an empty folder unless given one, and waits until they are up."""
    with ExitStack() as running:

        def start(url, count=1, *arguments, root=tmp_path / "elsewhere", **options):
            root.mkdir(exist_ok=True)
            line = ["worker", "--store", url, *arguments]
            options = {"module": "tests.plugins.operations.workers.troubled", **options}
            workers = [running.enter_context(Process(root, *line, **options)) for _ in range(count)]
            until(lambda: all("Working for" in w.log or w.poll() is not None for w in workers))
            assert [each.log for each in workers if each.poll() is not None] == []
            return workers

        yield start


@pytest.fixture
def configure(scout, postgres_url):
    """Gives the sandbox a project, the workers' clock and a shared store."""

    def write(**keys):
        scout.configure(**{"store": postgres_url, **keys})

    scout.clock.now = datetime.now(UTC)
    scout.dossier("acme", facts=FACTS)
    write()
    return write


@pytest.fixture
def model():
    with StandIn() as server:
        yield server


@pytest.fixture
def distribute(scout):
    """Runs `scan --distributed` on these texts or rows, and returns the result."""

    def scan(*posts, status=0, options=("--json",)):
        rows = [{"text": post} if isinstance(post, str) else post for post in posts]
        file = scout.write("posts.json", json.dumps(rows))
        return scout.run("scan", "--distributed", "--from", file, *options, status=status)

    return scan
