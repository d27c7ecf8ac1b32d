"""A workspace made by any release opens whole, on either store, and its work goes on."""

import json
import shutil
from datetime import datetime

import pytest

from scout_core import StoreError
from tests.plugins.autonomy.paa.world import FAIL, INBOUND, at, grade, paa
from tests.promises.released_workspace import ASKING, RELEASED, SOURCES, scan, shown
from tests.stores import dump, sql

ARCHIVES = sorted(RELEASED.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.stem)
def release(request, scout, store_url):
    """Unpacks a release's workspace into the sandbox, and gives what it held."""
    shutil.unpack_archive(request.param, scout.root)
    contents = json.loads(request.param.with_suffix(".json").read_text())
    scout.clock.now = datetime.fromisoformat(contents["now"])
    if not store_url.startswith("sqlite"):
        scout.run("store", "copy", "--to", store_url)
        scout.configure(store=store_url, sources=SOURCES)
    return contents


def narrowed(new, old):
    """`new`, without the keys that were added after `old` was written."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: narrowed(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def test_a_release_is_kept():
    assert "0.1.0" in [archive.stem for archive in ARCHIVES]


def test_it_shows_all_that_it_did(scout, release):
    for line, then in release["shown"].items():
        assert then, line
        assert narrowed(shown(scout, line), then) == then, line
    rows = {table: len(rows) for table, rows in dump(scout).items()}
    assert [table for table, then in release["rows"].items() if rows.get(table, 0) < then] == []
    for table in ("evaluations", "grade_revisions", "feedback_snapshots", "autonomy_events"):
        with pytest.raises(StoreError, match="append-only"):
            sql(scout, f"DELETE FROM {table}")


def test_the_store_still_has_its_evidence(scout, release):
    def files():
        return {path: path.read_bytes() for path in (scout.root / "evidence").rglob("*.json")}

    kept = files()
    shutil.rmtree(scout.root / "evidence")
    scout.run("paa", "restore")
    assert files() == kept != {}


def test_its_work_goes_on(scout, release):
    assert scout.scan()["new"] == 0
    assert scout.scan({"author": "gone.example", "text": ASKING})["new"] == 0
    [id] = scan(scout, f"{ASKING} Years later.")
    assert id > release["rows"]["evaluations"]
    assert at(scout) == "hotl"
    grade(scout, [id], FAIL)
    assert paa(scout, "show", INBOUND)["latest_position_event"]["to_position"] == "hitl"
