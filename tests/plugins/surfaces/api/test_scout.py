import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from scout_api import Scout
from scout_core import ConfigError, ScoutError

PAGE = next(Path(__file__).parents[4].glob("docs/**/python.md"))


@pytest.fixture
def api(scout):
    scout.dossier()
    with Scout(str(scout.root)) as opened:
        yield opened


def test_the_documented_example_grades_and_prints_nothing(scout):
    scout.dossier()
    example = re.search(r"(?s)```python\n(.*?)```", PAGE.read_text(encoding="utf-8"))[1]
    program = example.replace('"my-scout"', repr(str(scout.root)))
    program += "    scout.scan([{'id': 'has no text'}])\n"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"", b"")
    assert [row["graded_relevant"] for row in scout.rows("list")] == [True]


def test_rows_are_those_of_list(scout, api):
    when = datetime(2026, 3, 1, tzinfo=UTC)
    result = api.scan([{"id": 1, "text": "acme", "created_at": when}, "acme too", "Lunch", 5])
    assert (result.new, result["relevant"], result.skipped, result.problems) == (3, 2, 1, [])
    rows = api.find(view="all")
    assert list(map(dict, rows)) == scout.rows("list", "--all")
    assert (rows[0].post_id, rows[0].created_at) == ("1", "2026-03-01T00:00:00Z")
    assert [row.text for row in api.find("too", since="1h", limit=5)] == ["acme too"]
    assert [row.text for row in api.find(status="not_relevant")] == ["Lunch"]


def test_it_scans_a_path_or_the_sources(scout):
    scout.dossier()
    file = scout.write("in.jsonl", json.dumps({"text": "acme"}))
    scout.configure(sources=[{"plugin": "file", "url": "gone.jsonl", "name": "lost"}])
    with Scout(scout.root) as api:
        assert (api.scan(str(file)).new, api.scan(file).new) == (1, 0)
        [problem] = api.scan().problems
        assert problem.startswith("source lost: ")
        with pytest.raises(ScoutError, match=r"nowhere\.csv"):
            api.scan("nowhere.csv")


def test_grades_and_marks_reach_the_commands(scout, api):
    api.scan(["acme one", "acme two"])
    first, second = api.find()
    assert api.grade(first.id, relevant=False, grader="ada").graded_relevant is False
    assert api.done(second.id).done
    assert api.find(view="review") == scout.rows("list", "--view", "review") == []
    assert scout.rows("grade", "list")[0]["grader"] == "ada"
    assert "Done" in [section.title for section in api.why(second.id)]


def test_ids_and_flags_may_come_from_a_data_frame(api):
    api.scan(["acme one"])
    assert api.grade(np.int64(1), np.False_).graded_relevant is False
    assert api.done(np.int64(1)).done


@pytest.mark.parametrize("relevant", ["no", "False", float("nan")])
def test_a_grade_that_is_only_truthy_is_refused(api, relevant):
    api.scan(["about nothing"])
    with pytest.raises(ConfigError, match="True or False"):
        api.grade(1, relevant)
    assert api.get(1).graded_relevant is None


def test_a_table_is_not_taken_for_its_column_names(api):
    class Frame(list):
        columns = ("id", "text")

    with pytest.raises(ConfigError, match="records"):
        api.scan(Frame(Frame.columns))


def test_an_age_and_undecodable_bytes_can_be_searched_for(api):
    api.scan(["acme one"])
    assert len(api.find("acme", since=timedelta(days=1))) == 1
    assert api.find("caf\udce9", platform="\udce9") == []


@pytest.mark.parametrize(
    "asked",
    [{"view": "new"}, {"status": "good"}, {"project": "acne"}, {"since": "soon"}, {"limit": -1}],
)
def test_a_misspelt_filter_is_an_error(api, asked):
    with pytest.raises(ConfigError, match=next(iter(asked))):
        api.find(**asked)


def test_a_folder_that_is_no_workspace_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="scout init"):
        Scout(tmp_path)
