import ast
import re
from pathlib import Path

import pytest

from scout_core import Deletion, ScoutError, StoreError, hookimpl
from scout_grading.api import (
    GradeConflict,
    InvalidGrades,
    Submission,
    eligible_grades,
    grades_of,
    history,
    standing_grades,
    state_manager,
)
from scout_store_sql.api import sql_store
from tests.plugins.feedback.grading.world import ACCEPT, FACT, QUESTION, give, populate, post, tone
from tests.plugins.feedback.grading.world import ids as latest_ids
from tests.stores import dump, sql, stored_bytes


@pytest.fixture
def ids(scout):
    return populate(scout)


def save(workspace, *arguments, **keys):
    return state_manager(workspace).save(Submission(*arguments, **keys), source="web", grader="ada")


def test_each_change_appends_a_revision_and_a_repeat_does_not(scout, ids):
    workspace, id = scout.open(), ids["drafted"]
    for grade in (ACCEPT, ACCEPT, tone()):
        graded = save(workspace, id, grade)
    assert (graded.revision, graded.draft_accepted, graded.row["grader"]) == (2, False, "ada")
    assert graded.row["graded_at"] == "2026-03-01T12:00:00.000Z"
    assert [r.graded.grade["failure_note"] for r in history(workspace, id)] == [None, "Too stiff."]


def test_relevance_alone_neither_accepts_a_draft_nor_wipes_out_a_full_grade(scout, ids):
    workspace, id = scout.open(), ids["drafted"]
    alone = save(workspace, id, relevant=True)
    assert (alone.grade["action_judgment"], alone.draft_accepted) == (None, None)
    save(workspace, id, tone())
    assert save(workspace, id, relevant=True).grade["failure_note"] == "Too stiff."
    assert save(workspace, id, relevant=False).grade["relevance_judgment"] == "false_positive"


def test_one_bad_grade_saves_none(scout, ids):
    before = dump(scout)
    some = [Submission(ids["drafted"], ACCEPT), Submission(999, ACCEPT)]
    with pytest.raises(InvalidGrades, match="evaluation 999: there is no such"):
        state_manager(scout.open()).save_all(some, source="cli")
    assert dump(scout) == before


def test_the_second_of_two_graders_is_told_and_can_follow_the_first(scout, ids):
    workspace, id = scout.open(), ids["drafted"]
    save(workspace, id, ACCEPT, expected_revision=0)
    with pytest.raises(GradeConflict, match="by ada") as told:
        save(workspace, id, tone(), expected_revision=0)
    save(workspace, id, tone(), expected_revision=told.value.current.revision)
    assert [each.graded.draft_accepted for each in history(workspace, id)] == [True, False]


def test_undo_walks_back_by_new_revisions(scout, ids):
    workspace, id = scout.open(), ids["drafted"]
    for note in ("one", "two", "three"):
        save(workspace, id, tone(note))
    writer = state_manager(workspace)
    notes = [writer.undo(id, source="cli").grade["failure_note"] for _ in range(2)]
    assert notes == ["two", "one"]
    last = writer.undo(id, source="cli")
    assert (last.needs_regrade, last.revision, eligible_grades(workspace)) == (True, 6, [])
    with pytest.raises(ScoutError, match="no grade left"):
        writer.undo(id, source="cli")
    save(workspace, id, ACCEPT)
    assert writer.undo(id, source="cli").needs_regrade


def test_relevance_follows_the_post_and_a_drafts_grade_stays(scout, ids):
    workspace = scout.open()
    save(workspace, ids["drafted"], ACCEPT)
    scout.scan(post("drafted", QUESTION + " Thanks!"))
    [edited] = workspace.store.evaluations([latest_ids(scout)["drafted"]])
    assert edited.id != ids["drafted"]
    assert standing_grades(workspace, [edited])[edited.id].relevant
    assert grades_of(workspace, [edited.id]) == {}

    scout.clock.advance(days=-1)  # The later grade wins, whatever the clock says.
    save(workspace, edited.id, relevant=False)
    assert [each.relevant for each in eligible_grades(workspace)] == [False]
    save(workspace, ids["drafted"], relevant=True)
    assert [each.draft_accepted for each in eligible_grades(workspace)] == [True]


def test_grades_can_be_read_as_they_stood(scout, ids):
    workspace, id, times = scout.open(), ids["dropped"], []
    for step in (
        lambda: None,
        lambda: save(workspace, id, relevant=True),
        lambda: save(workspace, id, relevant=False),
        lambda: scout.run("grade", "exclude", id, "--reason", "A slip."),
        lambda: scout.run("grade", "restore", id),
    ):
        step()
        times.append(scout.clock.now)
        scout.clock.advance(hours=1)
    stood = [[g.relevant for g in eligible_grades(workspace, "acme", at=at)] for at in times]
    assert stood == [[], [True], [False], [], [False]]


def test_an_exclusion_needs_a_reason(scout, ids):
    give(scout, {"post_id": "dropped", "relevant": True})
    refused = scout.run("grade", "exclude", ids["dropped"], "--reason", " ", status=1)
    assert "give a reason" in refused.stderr


def test_plugins_hear_of_a_grade_inside_its_transaction(scout, ids):
    class Listener:
        @hookimpl
        def scout_graded(self, workspace, grades):
            assert grades_of(workspace, [ids["drafted"]])[ids["drafted"]].id == grades[0].id
            raise ScoutError("no")

    scout.plugins.append(Listener())
    before = dump(scout)
    with pytest.raises(ScoutError, match=r"^no$"):
        save(scout.open(), ids["drafted"], ACCEPT)
    assert dump(scout) == before


def test_retention_spares_a_graded_post(scout, ids):
    sql(scout, "UPDATE posts SET kept = FALSE WHERE native_id != 'drafted'")
    workspace = scout.open()
    save(workspace, ids["dropped"], relevant=True)
    scout.clock.advance(days=1)
    assert sql_store(workspace).prune(scout.clock.now) == 1
    assert set(latest_ids(scout)) == {"drafted", "dropped"}


@pytest.mark.parametrize(
    "table",
    [
        "grade_revisions",
        "feedback_snapshots",
        "feedback_snapshot_phases",
        "feedback_snapshot_items",
    ],
)
def test_history_cannot_be_rewritten(scout, ids, table):
    give(scout, {"post_id": "drafted", **tone()})
    scout.scan()
    sidestep = f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"
    if not scout.open().config.store.startswith("sqlite"):
        sidestep = f"TRUNCATE {table}"
    for statement in (f"UPDATE {table} SET id = id", f"DELETE FROM {table}", sidestep):
        with pytest.raises(StoreError, match="append-only"):
            sql(scout, statement)


@pytest.mark.parametrize("erased", ["drafted", "parent"])
def test_erasure_takes_every_word_and_changes_no_revision(scout, erased):
    populate(scout, post("parent", "Hello."), post("reply", QUESTION + " ", parent_id="parent"))
    graded = "reply" if erased == "parent" else "drafted"
    give(scout, {"post_id": graded, **tone("It said zebra1.")})
    scout.scan()
    give(scout, {"post_id": graded, **tone("It said zebra2."), "edited_text": f"zebra3 {FACT}"})
    scout.scan()
    id = latest_ids(scout)[graded]
    scout.run("grade", "exclude", id, "--reason", "zebra4")
    revisions = sql(scout, "SELECT * FROM grade_revisions ORDER BY id")

    workspace = scout.open()
    workspace.erase(Deletion("forum", erased))

    assert b"zebra" not in stored_bytes(scout)
    assert sql(scout, "SELECT * FROM grade_revisions ORDER BY id")[:2] == revisions
    after = grades_of(workspace, [id])[id]
    assert (after.fault, after.divergent_fields) == (None, ())
    assert "has been erased" in scout.run("feedback", "show").stdout
    state_manager(workspace).undo(id, source="cli")
    assert b"zebra" not in stored_bytes(scout)


def test_words_changed_behind_the_writers_back_never_pass_for_history(scout, ids):
    give(scout, {"post_id": "drafted", **tone("First.")})
    give(scout, {"post_id": "drafted", **tone("Second.")})
    forged = '{"failure_note": "Forged."}'
    sql(scout, "UPDATE grade_texts SET texts = ? WHERE grade_revision_id = 1", forged)
    scout.run("grade", "undo", ids["drafted"])
    notes = [each["failure_note"] for each in scout.rows("grade", "history", ids["drafted"])]
    assert notes == ["[erased]", "Second.", "[erased]"]


def test_characters_that_a_database_cannot_hold_leave_the_grade_usable(scout, ids):
    give(scout, {"post_id": "drafted", **tone("a\0b\udcff")}, options=["--grader", "ad\udcff"])
    give(scout, {"post_id": "abstained", **tone("\0")})
    assert [each["exclusion"] for each in scout.rows("grade", "list")] == [None, None]


WRITTEN = "grades|grade_revisions|grade_texts|grade_usage_overrides"
MODELS = {"Grades", "GradeRevisions", "GradeTexts", "GradeUsageOverrides"}


def writes_grades(source):
    """Whether code writes a table of grades: in SQL, through its model, or through `Database`."""
    if re.search(
        rf"(?i)\b(into|update|delete\s+from)\s+\W?({WRITTEN})\b\W?\s*(set|\(|where|values|\W*$)",
        source,
    ):
        return True
    if not any(model in source for model in MODELS):
        return False
    nodes = list(ast.walk(ast.parse(source)))
    names = set(MODELS)
    for node in nodes:  # Such as `db, table = ..., Grades`.
        if isinstance(node, ast.Assign):
            pairs = zip(
                *(getattr(s, "elts", [s]) for s in (node.targets[0], node.value)), strict=False
            )
            names |= {ast.unparse(name) for name, value in pairs if ast.unparse(value) in MODELS}
    verbs = ("insert", "update", "delete", "replace", "append", "create", "bulk_")
    return any(
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr.startswith(verbs)
        and any(ast.unparse(each) in names for each in [node.func.value, *node.args[:1]])
        for node in nodes
    )


@pytest.mark.parametrize(
    "source",
    [
        "db.execute(Grades.update(needs_regrade=1))",
        "db.insert_many(GradeRevisions, rows)",
        "db, table = store.db, Grades\ntable.delete()",
        "db.connection.execute_sql('UPDATE grades SET needs_regrade = 1')",
        """run('INSERT OR REPLACE INTO "grades" (id) VALUES (1)')""",
    ],
)
def test_the_source_guard_sees_a_write(source):
    assert writes_grades(source)


def test_only_the_state_manager_writes_grades():
    root = Path(__file__).parents[4]
    sources = [*root.glob("plugins/*/*/src/**/*.py"), *root.glob("scout_core/src/**/*.py")]
    writers = [path for path in sources if writes_grades(path.read_text(encoding="utf-8"))]
    assert writers == [root / "plugins/feedback/grading/src/scout_grading/_writer.py"]
