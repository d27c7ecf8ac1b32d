"""What a replay lets its candidate know, and what it leaves alone."""

import pytest

from scout_core import Deletion
from scout_replay.api import Scope, Variant, replay
from tests.plugins.feedback.grading.world import every_row
from tests.plugins.research.replay.history import Student, grade, replayed, scan


@pytest.fixture
def student(scout):
    scout.without = ["scout-digest"]
    scout.plugins = [Student()]
    scout.dossier()
    return scout.plugins[0]


def run(scout, **scope):
    return replay(scout.open(), Variant(name="student", evaluator="student"), Scope(**scope))


def test_each_post_meets_the_grades_as_they_stood_at_its_time(scout, student):
    scan(scout, a="acme anvil", b="acme database")
    grade(scout, a=False)
    scan(scout, c="acme new anvil")
    grade(scout, a=True, b=True)
    scan(scout, d="acme old anvil")
    grade(scout, c=False, d=False)

    pairs = run(scout).pairs

    assert student.knew == {"a": {}, "b": {}, "c": {"a": False}, "d": {"a": True, "b": True}}
    assert student.could_read == {"a": 0, "b": 0, "c": 1, "d": 2}
    assert [each.grades_known for each in pairs] == [0, 0, 1, 2]
    assert [each.relevant for each in pairs] == [True, True, False, False]
    assert [each.candidate.relevant for each in pairs] == [True, True, False, True]


def test_a_clock_that_runs_backwards_leaks_no_later_grade(scout, student):
    scan(scout, a="acme anvil")
    scan(scout, b="acme new anvil")
    scout.clock.advance(days=-30)
    grade(scout, b=False)
    grade(scout, a=False)
    run(scout)
    assert student.knew == {"a": {}, "b": {}}


def test_an_undone_grade_is_known_only_while_it_stood(scout, student):
    first = scan(scout, a="acme anvil")["a"]
    grade(scout, a=False)
    scan(scout, b="acme rocket")
    scout.run("grade", "undo", first)
    scan(scout, c="acme magnet")
    grade(scout, a=True)
    scan(scout, d="acme skates")
    grade(scout, b=True, c=True, d=True)
    run(scout)
    assert student.knew == {"a": {}, "b": {"a": False}, "c": {}, "d": {"a": True}}


def test_excluded_and_erased_grades_are_neither_scored_nor_learnt_from(scout, student):
    ids = scan(scout, a="acme anvil", b="acme rocket", c="acme database")
    grade(scout, a=False, b=False, c=True)
    scan(scout, d="acme skates")
    grade(scout, d=True)
    scout.run("grade", "exclude", ids["a"], "--reason", "A slip.")
    scout.open().erase(Deletion("forum", "b"))

    assert run(scout).exclusions == {"manual_exclude": 1, "post_erased": 1}
    assert student.knew == {"c": {}, "d": {"c": True}}


def test_a_lookback_is_measured_from_the_time_of_the_post(scout, student):
    scout.plugins = [student := Student(lookback_days=10)]
    scan(scout, a="acme anvil")
    grade(scout, a=False)
    scan(scout, b="acme rocket")
    scout.clock.advance(days=20)
    scan(scout, c="acme magnet")
    grade(scout, b=True, c=True)
    scout.clock.advance(days=400)
    run(scout)
    assert student.knew == {"a": {}, "b": {"a": False}, "c": {}}


def test_a_narrower_scope_still_learns_from_what_came_before(scout, student):
    scan(scout, a="acme anvil")
    grade(scout, a=False)
    since = scout.clock()
    last = scan(scout, b="acme new anvil")["b"]
    grade(scout, b=False)
    for scope in ({"limit": 1}, {"since": since}):
        assert [each.evaluation_id for each in run(scout, **scope).pairs] == [last]
        assert student.knew == {"b": {"a": False}}


def test_a_post_is_replayed_once_and_scored_by_the_last_word_on_it(scout, student):
    first = scan(scout, a="acme anvil")["a"]
    grade(scout, a=True)
    scan(scout, a="an anvil, edited")
    grade(scout, a=False)
    scan(scout, b="acme rocket")
    grade(scout, b=True)

    found = run(scout)

    assert (found.pairs[0].evaluation_id, found.pairs[0].relevant) == (first, False)
    assert found.exclusions == {"later_evaluation": 1}
    assert student.knew == {"a": {}, "b": {"a": False}}


def test_a_post_meets_the_dossier_of_its_time_unless_asked_otherwise(scout, student):
    scan(scout, a="acme anvil")
    scout.dossier(exclude=["anvil"], version="2")
    scan(scout, b="acme database")
    grade(scout, a=False, b=True)
    run(scout)
    assert {id: each.version for id, each in student.dossiers.items()} == {"a": "1", "b": "2"}
    assert replayed(scout)["runs"][0]["relevance"]["fixed"] == []
    assert replayed(scout, "--todays-dossiers")["runs"][0]["relevance"]["fixed"] == [1]


def test_projects_that_share_a_post_keep_their_own_grades(scout, student):
    scout.dossier("bolt")
    scan(scout, a="acme bolt anvil")
    for project, relevant in (("acme", "true"), ("bolt", "false")):
        file = scout.write("grades.csv", f"post_id,relevant\na,{relevant}\n")
        scout.run("grade", "import", file, "--project", project)
    found = {each.project: each.relevant for each in run(scout).pairs}
    assert found == {"acme": True, "bolt": False}
    assert [each.project for each in run(scout, project="bolt").pairs] == ["bolt"]


def test_a_replay_writes_nothing_but_its_own_record(scout, student):
    scout.without = []
    scan(scout, a="acme anvil zzsentinel")
    grade(scout, a=False)

    def files():
        paths = (path for path in scout.root.rglob("*") if "scout.db" not in path.name)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    rows, before = every_row(scout), files()
    replayed(scout, "--evaluator", "student")
    changed = rows ^ every_row(scout)
    assert {table for table, _ in changed} == {"replay_runs", "replay_cases"}
    assert "zzsentinel" not in repr(changed)
    assert files() == before
