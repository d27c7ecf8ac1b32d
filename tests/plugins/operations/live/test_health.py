import pytest

from scout_core import Batch, Post, SourceError
from scout_core.testing import FakeSource


@pytest.fixture
def source(scout):
    source = FakeSource(Post(text="acme zebra", created_at=scout.clock.now))
    scout.plugins.append(source)
    scout.dossier("acme")
    scout.configure(sources=["fake"])
    return source


def condition(scout):
    [row] = scout.rows("source", "list")
    return row["condition"]


def test_a_source_records_its_success_lag_and_error(scout, source):
    assert condition(scout) == "new"
    scout.clock.advance(minutes=5)
    scout.scan()
    assert "2026-03-01 12:05 UTC, with a lag of 5 min" in scout.run("source", "list").stdout
    source.script.append(SourceError("Check TOKEN."))
    scout.clock.advance(minutes=5)
    scout.scan(status=3)
    [row] = scout.rows("source", "list")
    assert (row["condition"], row["last_error"], row["lag_seconds"]) == (
        "failing", "Check TOKEN.", 300,
    )  # fmt: skip
    assert row["last_success"] == "2026-03-01T12:05:00Z"


def test_a_source_is_stale_while_unread_and_quiet_once_read(scout, source):
    scout.scan()
    scout.clock.advance(hours=47)
    assert condition(scout) == "ok"
    scout.clock.advance(hours=2)
    assert condition(scout) == "stale"
    scout.scan()
    assert condition(scout) == "quiet"
    assert "fake has gone quiet" in scout.run("digest").stdout
    scout.configure(sources=["fake"], watch={"quiet_hours": 100})
    assert condition(scout) == "ok"


@pytest.mark.parametrize("suffix", ["md", "html"])
def test_trouble_is_at_the_top_of_the_digest(scout, source, suffix):
    source.script += [Batch(gaps=("Tuesday was lost",)), SourceError("<script>Check TOKEN")]
    scout.scan(status=3)
    digest = (scout.root / f"digests/latest.{suffix}").read_text()
    assert digest.index("Check TOKEN") < digest.index("Tuesday was lost") < digest.index("zebra")
    assert "<script>Check" not in digest


def test_a_gap_is_shown_for_a_week(scout, source):
    source.script.append(Batch(gaps=("Tuesday was lost",)))
    scout.scan()
    scout.clock.advance(days=6)
    assert "Tuesday was lost" in scout.run("doctor").stdout
    scout.clock.advance(days=2)
    assert "Tuesday was lost" not in scout.run("doctor").stdout
