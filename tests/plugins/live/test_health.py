import threading

import pytest

from scout_core import Batch, Check, Post, SourceError, hookimpl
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


def findings(scout, *flags, status):
    rows = scout.rows("doctor", *flags, status=status)
    return {(row["subject"], row["outcome"]): row["message"] for row in rows}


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


def test_doctor_tries_a_source_and_commits_nothing(scout, source):
    assert "1 recent post" in findings(scout, status=0)["source fake", "ok"]
    assert condition(scout) == "new"
    assert scout.scan()["new"] == 1


def test_doctor_reports_every_fault_in_one_run(scout, source):
    release = threading.Event()

    class Hanging(FakeSource):
        def fetch(self, request):
            release.wait()
            return iter(())

    class Crashing:
        @hookimpl
        def scout_checks(self):
            raise KeyError("oops")

    class Checking:
        @hookimpl
        def scout_checks(self, workspace):
            yield Check("model", "warning", "Start the server.")

    source.script.append(SourceError("Set TOKEN."))
    scout.plugins += [Hanging(name="hanging"), Crashing(), Checking()]
    scout.configure(sources=["hanging", "fake"], relevance="absent", store="sqlite:///no/dir.db")
    found = findings(scout, "--timeout", 1, status=1)
    release.set()
    assert found["source fake", "error"] == "Set TOKEN."
    assert "Nothing came in 1 s" in found["source hanging", "error"]
    assert "dir.db: unable to open" in found["store", "error"]
    assert "installed:" in found["pipeline", "error"]
    assert found["model", "warning"] == "Start the server."
    assert any("KeyError('oops')" in message for message in found.values())


def test_doctor_names_bad_files_and_broken_plugins(scout, source):
    class Misspelt:
        @hookimpl
        def scout_chekcs(self):
            pass

    scout.plugins.append(Misspelt())
    scout.write("scout.yaml", "sorces: []")
    scout.write("dossiers/acme.yaml", "project: acme")
    found = findings(scout, status=1)
    assert "scout_chekcs" in found["plugins", "error"]
    assert "'sources'" in found["scout.yaml", "error"]
    assert "description or keywords" in found["dossiers", "error"]


def test_doctor_tells_a_new_workspace_what_comes_next(scout):
    found = findings(scout, status=0)
    assert "project add" in found["dossiers", "warning"]
    assert "source add" in found["sources", "warning"]
