import csv
import io
import json

import pytest

from tests.plugins.surfaces.digest.support import FACT, set_up


@pytest.fixture(autouse=True)
def _workspace(scout):
    set_up(scout)


def table(scout, *options):
    printed = scout.run("export", "--format", "csv", *options).stdout_bytes.decode()
    return list(csv.DictReader(io.StringIO(printed, newline="")))


def test_json_lines_are_the_rows_of_list(scout):
    scout.dossier("zeta")
    scout.scan("acme?", "acme \x1b[2J \u202e é\r\n.", "zeta", "other")
    filters = [[], ["--all"], ["--project", "zeta"], ["--status", "surfaced"], ["--limit", "2"]]
    for options in [*filters, ["--intent", "question"]]:
        printed = scout.run("export", "--format", "jsonl", *options).stdout
        assert list(map(json.loads, printed.splitlines())) == scout.rows("list", *options) != []


def test_csv_has_the_same_columns(scout):
    scout.scan('Is acme, "the" thing,\nlocal? 数据库')
    [row], [listed] = table(scout), scout.rows("list")
    assert list(row) == list(listed)
    assert row["text"] == listed["text"]
    assert (row["draft"], row["facts"], row["relevant"]) == (FACT, "in-process", "true")


def test_formulas_stay_text(scout):
    formulas = ["=1+1", "+1", "-1+1", "@SUM(A1)", "＝1+1"]
    scout.scan(*({"text": each, "author": each, "id": each} for each in formulas), " \t=2", "a\x1b")
    *rows, indented, escaped = table(scout, "--all")
    for row, formula in zip(rows, formulas, strict=True):
        assert row["text"] == row["author"] == row["post_id"] == f"'{formula}"
    assert indented["text"].startswith("'")
    assert escaped["text"] == r"a\x1b"


def test_files_filters_and_mistakes(scout):
    scout.scan("acme")
    scout.run("export", "--output", file := scout.root / "rows.jsonl")
    assert json.loads(file.read_text())["text"] == "acme"
    assert "acme" in scout.run("export", "--project", "acne", "--output", file, status=2).stderr
    assert file.read_text()
    scout.clock.advance(days=2)
    assert scout.run("export", "--since", "1d").stdout.splitlines()[1:] == []
