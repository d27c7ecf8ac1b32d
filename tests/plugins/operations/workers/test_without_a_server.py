import pytest
from hypothesis import given
from hypothesis import strategies as st

from scout_workers._feeder import job_size


@pytest.mark.sqlite
@pytest.mark.parametrize("line", ["worker", "scan --distributed", "watch --distributed"])
def test_sqlite_is_refused_with_the_way_to_move(scout, line):
    scout.dossier()
    assert "store copy --to postgresql://" in scout.run(*line.split(), status=2).stderr


@given(st.integers(0, 10**7), st.integers(0, 1000), st.booleans())
def test_a_large_backlog_has_a_job_for_every_worker(backlog, workers, ranked):
    size = job_size(backlog, workers, ranked=ranked)
    assert size > 0
    assert backlog < 16 * workers or backlog / size >= workers
