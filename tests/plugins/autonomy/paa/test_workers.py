import json
from datetime import UTC, datetime

import pytest

from scout_paa.api import INBOUND, activate
from tests.plugins.autonomy.paa.world import declaration_file, prepare, promote, question, statuses
from tests.processes import Process


@pytest.mark.postgres
def test_a_worker_with_no_disk_in_common_follows_every_change(scout, postgres_url, tmp_path):
    scout.clock.now = datetime.now(UTC)
    scout.configure(store=postgres_url)
    prepare(scout)

    def distribute():
        file = scout.write("posts.jsonl", json.dumps(question()))
        scout.run("scan", "--distributed", "--from", file)
        return max(statuses(scout).items())[1]

    with Process(tmp_path, "worker", "--store", postgres_url):
        activate(scout.open(), INBOUND)
        assert distribute() == "pending"
        promote(scout)
        assert distribute() == "surfaced"
        intact = (file := declaration_file(scout, 2)).read_text()
        file.write_text(intact + "  {")
        assert distribute() == "pending"
        file.write_text(intact)
        assert distribute() == "surfaced"
        scout.run("paa", "demote", INBOUND, "--reason", "A doubt.")
        assert distribute() == "pending"
