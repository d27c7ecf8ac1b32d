import threading

import pytest

from scout_core import Check, Post, SourceError, hookimpl
from scout_core.testing import FakeSource


@pytest.fixture
def source(scout):
    source = FakeSource(Post(text="acme zebra", created_at=scout.clock.now))
    scout.plugins.append(source)
    scout.dossier("acme")
    scout.configure(sources=["fake"])
    return source


def findings(scout, *flags, status):
    rows = scout.rows("doctor", *flags, status=status)
    return {(row["subject"], row["outcome"]): row["message"] for row in rows}


def test_doctor_tries_a_source_and_commits_nothing(scout, source):
    assert "1 recent post" in findings(scout, status=0)["source fake", "ok"]
    assert scout.open().store.source_state("fake").last_success is None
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


def test_doctor_works_without_the_live_plugin(scout, source):
    scout.without.append("scout-live")
    assert ("source fake", "ok") in findings(scout, status=0)


def test_a_broken_store_is_reported_once(scout, source):
    scout.configure(sources=["fake"], store="sqlite:///no/dir.db")
    assert [subject for subject, outcome in findings(scout, status=1) if outcome == "error"] == [
        "store"
    ]
