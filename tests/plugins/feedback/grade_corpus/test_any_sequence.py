"""Whatever is done, in whatever order: history only grows, and repair ends converged."""

from contextlib import closing, suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from scout_core import Scan, ScoutError
from scout_core.testing import Sandbox
from scout_grade_corpus import _repairs
from scout_grade_corpus._findings import convergence, corruption
from scout_grading.api import (
    Submission,
    eligible_grades,
    pinned,
    read_grades,
    snapshot,
    state_manager,
)
from scout_store_sql.api import sql_store
from tests.plugins.feedback.grading.world import ACCEPT, Pupil, populate, tone

HISTORY = ["grade_revisions", *(f"feedback_snapshot{end}" for end in ("s", "_phases", "_items"))]
EVALUATIONS = st.integers(1, 3)
GRADES = st.one_of(
    st.builds(dict, relevant=st.booleans()),
    st.builds(dict, grade=st.sampled_from([ACCEPT, tone("one"), tone("two")])),
)
CORRUPTIONS = st.sampled_from(
    [
        "UPDATE grades SET failure_note = 'tampered' WHERE evaluation_id = ?",
        "UPDATE grades SET dimensions = '{' WHERE evaluation_id = ?",
        "UPDATE grades SET schema_version = 2, source = 'web' WHERE evaluation_id = ?",
        "UPDATE grades SET scan_id = 99, post_id = 99 WHERE evaluation_id = ?",
        "UPDATE grades SET evaluation_id = NULL WHERE evaluation_id = ?",
        "UPDATE grades SET needs_regrade = 0 WHERE evaluation_id = ?",
        "DELETE FROM grades WHERE evaluation_id = ?",
        "INSERT INTO grades (evaluation_id, source, graded_at, schema_version) "
        "VALUES (?, 'cli', '2026-03-01T00:00:00.000Z', 3) ON CONFLICT DO NOTHING",
    ]
)


class Corpus(RuleBasedStateMachine):
    def __init__(self, workspace):
        super().__init__()
        self.workspace, self.db = workspace, sql_store(workspace).db
        self.writer = state_manager(workspace)
        self.history = {table: [] for table in HISTORY}
        self.pins = {}
        self.findings = corruption([])

    def rows(self, table):
        return self.db.connection.execute_sql(f"SELECT * FROM {table} ORDER BY id").fetchall()

    def pinned(self, scan_id):
        phases = snapshot(self.workspace, scan_id).phases["acme"]
        return {name: (each, pinned(self.workspace, each)) for name, each in phases.items()}

    @rule(id=EVALUATIONS, given=GRADES)
    def grade(self, id, given):
        graded = self.writer.save(Submission(id, **given), source="web")
        assert graded.exclusion in (None, "manual_exclude")
        assert graded.relevant == given.get("relevant", graded.about.relevant)
        assert graded.id not in self.audited()["affected_grade_ids"]

    @rule(id=EVALUATIONS)
    def undo(self, id):
        with suppress(ScoutError):
            self.writer.undo(id, source="cli")

    @rule(id=EVALUATIONS, mode=st.sampled_from(["auto", "exclude"]))
    def override(self, id, mode):
        with suppress(ScoutError):
            self.writer.override(id, mode, "a reason")
        if mode == "exclude":
            assert id not in [each.about.evaluation_id for each in eligible_grades(self.workspace)]

    @rule(id=EVALUATIONS, statement=CORRUPTIONS)
    def corrupt(self, id, statement):
        self.db.connection.execute_sql(statement.replace("?", str(id)))

    @rule()
    def scan(self):
        scan = Scan(self.workspace)
        scan.begin()
        self.pins[scan.id] = phases = self.pinned(scan.id)
        used = [g for _, items in phases.values() for item, g in items if item.role != "excluded"]
        assert not any(each.exclusion for each in used)

    def audited(self):
        return corruption(read_grades(self.db))

    @rule()
    def audit(self):
        self.findings = self.audited()

    @rule(apply=st.booleans(), afresh=st.booleans())
    def remediate(self, apply, afresh):
        findings = self.audited() if afresh else self.findings
        before, stale = self.rows("grades"), findings != self.audited()
        if stale:
            with pytest.raises(ScoutError, match="stale"):
                _repairs.remediate(self.db, self.writer, findings, {}, apply=apply)
        else:
            _repairs.remediate(self.db, self.writer, findings, {}, apply=apply)
        if stale or not apply:
            assert self.rows("grades") == before
        else:
            assert self.audited()["affected_total"] == 0

    @rule()
    def repair(self):
        grades, findings = self.rows("grades"), convergence(read_grades(self.db))
        _repairs.converge(self.db, self.writer, findings, apply=True)
        assert convergence(read_grades(self.db))["converged_count"] == len(grades)
        assert _repairs.converge(self.db, self.writer, findings, apply=True)["repaired_count"] == 0
        assert self.rows("grades") == grades

    @invariant()
    def history_only_grows(self):
        for table, before in self.history.items():
            self.history[table] = now = self.rows(table)
            assert now[: len(before)] == before

    def teardown(self):
        with closing(self.db):
            self.repair()
            assert {id: self.pinned(id) for id in self.pins} == self.pins


@pytest.mark.parametrize("examples", [5, pytest.param(150, marks=pytest.mark.slow)])
def test_any_sequence(tmp_path, examples):
    folders = (tmp_path / str(number) for number in count())

    def machine():
        scout = Sandbox(next(folders))
        scout.plugins.append(Pupil())
        populate(scout)
        return Corpus(scout.open())

    limits = settings(max_examples=examples, stateful_step_count=30)
    run_state_machine_as_test(machine, settings=limits)
