"""What release 0.1.0 made still verifies. It made the bundle here from its kept workspace."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from tests.plugins.autonomy.evidence.world import verify
from tests.promises.released_workspace import RELEASED

pytestmark = pytest.mark.sqlite


@pytest.fixture
def released(scout):
    shutil.unpack_archive(RELEASED / "0.1.0.zip", scout.root)
    scout.clock.now = datetime.fromisoformat(
        json.loads((RELEASED / "0.1.0.json").read_text())["now"]
    )
    scout.write(".scout/evidence.key", "ab" * 32)
    return scout


def test_its_bundle_verifies_even_against_a_store_that_is_not_upgraded(released, out):
    shutil.unpack_archive(Path(__file__).with_name("0.1.0-bundle.zip"), out)
    before = (released.root / "scout.db").read_bytes()
    verify(released, out, "--against-store")
    assert (released.root / "scout.db").read_bytes() == before


def test_its_motions_and_their_evidence_are_valid_and_borne_out(released):
    assert "all valid" in released.run("paa", "validate").stdout
    [listed] = released.rows("paa", "list", "--status", "executed")
    [motion] = listed["motions"]
    artifact = json.loads((released.root / motion["evidence_ref"]).read_bytes())
    workspace = released.open()
    assert workspace.hooks.scout_paa_check_decision(workspace=workspace, artifact=artifact) == [[]]
