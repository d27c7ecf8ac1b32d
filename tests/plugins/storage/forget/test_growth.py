"""With retention on, a store stops growing but for the posts that it keeps."""

import pytest

from benchmarks.growth import simulate
from scout_core import StoreError
from scout_grading.api import snapshot
from tests.plugins.autonomy.phase1.fortnight import Fortnight
from tests.stores import dump, sql


def test_an_unchanged_snapshot_is_stored_once_and_goes_with_its_last_scan(scout):
    fortnight = Fortnight(scout)
    fortnight.scan()
    scout.clock.advance(hours=1)
    fortnight.scan(fortnight.post())
    shared = snapshot(scout.open(), 2)
    assert (shared.id, shared.scan_id, shared.as_of) == (1, 2, scout.clock())
    fortnight.grade().scan()
    scout.run("grade", "undo", 1)
    fortnight.scan()
    assert sql(scout, "SELECT scan_id FROM feedback_snapshots ORDER BY id") == [(1,), (3,), (4,)]

    scout.clock.advance(days=91)
    fortnight.scan()
    assert sql(scout, "SELECT id FROM scans ORDER BY id") == [(2,), (5,)]
    assert sql(scout, "SELECT scan_id FROM feedback_snapshots ORDER BY id") == [(1,), (5,)]
    assert snapshot(scout.open(), 2) == shared
    with pytest.raises(StoreError, match="append-only"):
        sql(scout, "DELETE FROM feedback_snapshots WHERE scan_id = 1")


@pytest.mark.slow
def test_only_the_daily_counts_grow_once_retention_has_begun(scout):
    sizes = [
        {table: len(rows) for table, rows in dump(scout).items()}
        for _ in simulate(scout, days=12, scans_a_day=4, posts_a_scan=2, retention_days=3)
    ]
    growth = {name: sizes[1][name] - then for name, then in sizes[0].items()}
    assert {name: rows for name, rows in growth.items() if rows} == {"pruned_counts": 6 * 2}
