import json

import pytest

from scout_core import parse_time

ROW_KEYS = {
    "id", "project", "platform", "post_id", "author", "text", "url", "created_at", "score",
    "relevant", "status", "draft", "facts", "reason_codes",
}  # fmt: skip


def test_from_nothing_to_a_list(scout, tmp_path, monkeypatch):
    scout.root = tmp_path / "new folder"
    scout.run("init")
    assert "project add" in scout.run("scan", status=2).stderr
    scout.run("project", "add", "acme", "--description", "Acme: no", "--keyword", "C#")
    assert "ok (1 keyword, 0 facts" in scout.run("project", "check").stdout
    (tmp_path / "posts.jsonl").write_text('{"text": "is C# ok?"}\n{"text": "plain C"}')
    monkeypatch.chdir(tmp_path)
    summary = scout.run("scan", "--from", "posts.jsonl", "--evaluator", "keywords").stdout
    assert "Read 2 posts: 2 new. 1 relevant" in summary
    [row] = scout.rows("list")
    assert row.keys() >= ROW_KEYS
    assert row["text"] == "is C# ok?"


def test_nothing_is_ever_overwritten(scout):
    scout.dossier()
    before = {path: path.read_bytes() for path in scout.root.rglob("*.yaml")}
    scout.run("init")
    scout.run("project", "add", "acme", "--keyword", "other", status=1)
    assert {path: path.read_bytes() for path in before} == before


def test_a_list_for_people_is_cut_and_one_for_programs_is_not(scout):
    scout.dossier()
    scout.scan(*(f"acme {number}" for number in range(25)), "unrelated")
    assert "Showing 20 of 25" in scout.run("list").stdout
    assert len(scout.rows("list")) == 25
    assert len(scout.rows("list", "--all")) == 26
    assert len(scout.rows("list", "--limit", 3)) == 3


def test_a_misspelt_project_is_an_error_and_an_archived_one_is_not(scout):
    dossier = scout.dossier()
    scout.dossier("beta")
    scout.scan("acme")
    dossier.unlink()
    scout.scan()
    assert scout.rows("list") == []
    assert len(scout.rows("list", "--project", "acme")) == 1
    assert "projects: beta" in scout.run("list", "--project", "acne", status=2).stderr


def test_why_names_each_evaluator_and_the_revision(scout):
    scout.dossier()
    scout.scan("acme")
    told = scout.run("why", 1).stdout
    assert "evaluator keywords v" in told
    assert "drafter facts v" in told
    assert scout.open().dossier("acme").revision in told
    assert "no evaluation 2" in scout.run("why", 2, status=1).stderr


@pytest.mark.parametrize("command", [["list"], ["why", 1]])
def test_a_post_is_shown_as_its_characters(scout, command):
    scout.dossier()
    scout.scan({"text": "acme \x1b[2J\x07 \u202e [red]x", "author": "\x1b]0;title\x07"})
    shown = scout.run(*command).stdout
    assert r"acme \x1b[2J\x07 \u202e [red]x" in shown
    assert "\x07" not in shown


@pytest.mark.parametrize(
    ("command", "status", "level", "told"),
    [
        (["scan", "--from", "-"], 3, "warning", "line 2"),
        (["why", 7], 1, "error", "no evaluation 7"),
        (["why", "--no-such-flag"], 2, "error", "--no-such-flag"),
    ],
)
def test_a_json_log_has_one_object_a_line(scout, command, status, level, told):
    scout.dossier()
    posts = '{"text": "acme"}\n{"text": \x1b\n'
    log = scout.run("--log-format", "json", *command, status=status, input=posts).stderr
    lines = [json.loads(line) for line in log.splitlines()]
    assert all(parse_time(line["time"]) for line in lines)
    assert any(line["level"] == level and told in line["message"] for line in lines)
