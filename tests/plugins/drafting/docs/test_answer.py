"""`scout answer`, and the passages that go with a post that has no draft."""

import json

import pytest

from scout_docs.api import answer
from tests.plugins.drafting.docs.support import RESTART, RESTARTING, URL, passages, with_docs
from tests.stores import stored_bytes


@pytest.fixture
def scout(scout):
    return with_docs(scout)


def from_the_docs(scout, text):
    [id] = [row["id"] for row in scout.rows("list", "--all") if row["text"] == text]
    [told] = scout.rows("why", id)
    return [each for each in told["sections"] if each["title"].startswith("From the docs")]


def test_the_best_passage_comes_first_with_its_file_and_anchor(scout):
    first = passages(scout, RESTART)[0]
    assert first["source"] == "guide/workers.md"
    assert first["url"] == f"{URL}guide/workers/#restarting-workers"
    assert first["text"].startswith(RESTARTING)
    assert passages(scout, "How do I restore?")[0]["url"] == f"{URL}backups.html#restoring"
    assert "1. Restarting workers" in scout.run("answer", "acme", RESTART).stdout


def test_a_question_that_shares_only_the_name_gets_nothing(scout):
    scout.write("docs/about.md", "Acme is made by Acme.")
    [row] = scout.rows("answer", "acme", "Is acme vegan?")
    assert (row["confident"], row["passages"]) == (False, [])


def test_a_file_gets_a_row_for_each_post_and_none_is_stored(scout):
    posts = [{"id": "a", "text": RESTART}, {"id": "b"}, {"id": "c", "text": "Restore SENTINEL?"}]
    file = scout.write("asked.jsonl", "".join(json.dumps(post) + "\n" for post in posts))
    rows = scout.rows("answer", "acme", "--from", file, status=3)
    found = [(row["post_id"], row["passages"][0]["source"]) for row in rows]
    assert found == [("a", "guide/workers.md"), ("c", "backups.rst")]
    assert b"SENTINEL" not in stored_bytes(scout)


def test_python_gets_the_same_rows_and_nothing_is_printed(scout, capsys):
    [found] = answer(scout.open(), "acme", [RESTART])
    assert capsys.readouterr().out == ""
    assert [found.row()] == scout.rows("answer", "acme", RESTART)


@pytest.mark.parametrize("name", ["CHANGELOG.md", "2014-news.md"])
def test_release_notes_give_way_to_the_manual(scout, name):
    scout.write(f"docs/{name}", "# Restoring\nCopy the snapshot to restore it.")
    found = passages(scout, "Restore a snapshot?")
    assert [each["source"] for each in found] == ["backups.rst", name]


def test_the_keyword_judge_uses_no_model(scout):
    scout.configure(embedding={"model": "missing"})
    assert passages(scout, RESTART)
    scout.without = ["scout-embedding", "scout-learning"]
    scout.configure()
    assert passages(scout, RESTART)


@pytest.mark.parametrize(
    ("docs", "arguments", "message"),
    [
        ([], [RESTART], "names no docs"),
        (["nowhere"], [RESTART], "nowhere does not exist"),
        (["dossiers"], [RESTART], "no page of Markdown"),
        (["docs"], [" "], "give either a question"),
        (["docs"], ["x" * 100_001], "a post may have 100,000"),
        ([{"url": "ftp://acme.example"}], [RESTART], "not an http(s) address"),
    ],
)
def test_a_mistake_is_named(scout, docs, arguments, message):
    scout.dossier(docs=docs)
    assert message in scout.run("answer", "acme", *arguments, status=2).stderr


def test_why_shows_the_same_passages_and_no_draft_holds_one(scout):
    assert scout.scan(RESTART)["surfaced"] == 0
    [section] = from_the_docs(scout, RESTART)
    shown = [text.split("\n")[1] for _, text in section["lines"]]
    assert shown == [each["url"] for each in passages(scout, RESTART)]


def test_a_draft_that_quotes_a_passage_is_blocked(scout):
    id = passages(scout, RESTART)[0]["id"]
    segments = [{"type": "declarative", "fact_id": id, "text": RESTARTING}]
    file = scout.write("draft.json", json.dumps({"posture": "answer", "segments": segments}))
    [row] = scout.rows("gate", "--project", "acme", "--platform", "x", "--draft", file, status=1)
    assert "fact_ids" in row["reason_codes"]


def test_no_passage_goes_with_a_draft_a_known_gap_or_a_dropped_post(scout):
    drafted, gap, dropped = RESTART, "Does acme restore a snapshot?", "Restart my workers?"
    fact = {"id": "restart", "text": RESTARTING, "questions": [RESTART]}
    with_docs(scout, facts=[fact], known_gaps=[{"id": "restore", "question": gap}])
    assert scout.scan(drafted, gap, dropped)["surfaced"] == 1
    assert [from_the_docs(scout, text) for text in (drafted, gap, dropped)] == [[], [], []]


@pytest.mark.parametrize("format", ["md", "html"])
def test_the_digest_shows_the_same_passages_as_text(scout, format):
    scout.write("docs/notes.txt", "<script>\n=====\nFree memory: <script>alert(1)</script>")
    scout.scan(RESTART)
    digest = (scout.root / f"digests/latest.{format}").read_text()
    places = [digest.index(each["url"]) for each in passages(scout, RESTART)]
    assert places == sorted(places)
    assert RESTARTING in digest
    assert "alert(1)" in digest
    assert "<script>" not in digest


def test_praise_gets_no_passage(scout):
    scout.scan(praise := "I love acme, restarting workers is wonderful. Thank you!")
    assert from_the_docs(scout, praise) == []


def test_a_reply_to_the_team_gets_a_passage_only_if_it_likely_answers(scout):
    with_docs(scout, team=["ada"])
    vague, plain = "I still get the same error.", "How do I restore a snapshot of the database?"
    scout.scan(
        {"id": "1", "author": "bo", "text": "acme crashes on my Raspberry Pi."},
        {"id": "2", "author": "ada", "text": "Could you upgrade?", "parent_id": "1"},
        {"id": "3", "author": "bo", "text": vague, "parent_id": "2"},
        {"id": "4", "author": "cy", "text": plain, "parent_id": "2"},
    )
    assert len(scout.rows("list", "--label", "reply_to=team")) == 2
    assert passages(scout, vague)
    assert from_the_docs(scout, vague) == []
    assert from_the_docs(scout, plain)
