"""What only a server can show."""

import pytest

from scout_grade_corpus import _commands
from scout_grading.api import read_grades
from tests.plugins.feedback.grade_corpus.corpus import audit
from tests.plugins.feedback.grading.world import ACCEPT, give, populate
from tests.stores import sql

pytestmark = pytest.mark.postgres


def test_an_audit_reads_one_moment_and_cannot_write(scout, postgres_url, monkeypatch):
    scout.configure(store=postgres_url)
    populate(scout)
    give(scout, {"post_id": "drafted", **ACCEPT})
    settings = []

    def read_while_another_writes(db):
        sql(scout, "UPDATE grades SET action_judgment = 'maybe'")
        for name in ("transaction_isolation", "transaction_read_only"):
            settings.extend(db.connection.execute_sql(f"SHOW {name}").fetchone())
        return read_grades(db)

    with monkeypatch.context() as patch:
        patch.setattr(_commands, "read_grades", read_while_another_writes)
        assert audit(scout)["affected_total"] == 0
    assert settings == ["repeatable read", "on"]
    assert audit(scout)["affected_total"] == 1


@pytest.mark.parametrize(("mode", "status"), [("ro", 0), ("rw", 2)])
def test_a_mode_is_optional_but_never_says_write(scout, postgres_url, mode, status):
    scout.configure(store=postgres_url)
    populate(scout)
    scout.run("grade-corpus", "audit", "--db-uri", f"{postgres_url}&mode={mode}", status=status)
    assert (scout.root / "grade-reports/audit.json").exists() == (status == 0)


def test_no_report_holds_the_password(scout, postgres_url):
    scout.configure(store=f"{postgres_url}&password=zebra")
    populate(scout)
    audit(scout)
    assert not any("zebra" in file.read_text() for file in scout.root.glob("audit.*"))
