"""The source, through `scout scan`."""

import json
from itertools import count

import pytest

from scout_core import Batch, Component, Deletion, Post
from scout_core.testing import Plugin, SourceSuite
from scout_source_file import FORMAT
from tests.plugins.sources.source_file.reading import batches


def test_standard_input_with_a_bad_row(scout):
    scout.dossier()
    content = '{"text": "acme"}\noops\n{"text": "other"}\n'
    result = scout.run("scan", "--from", "-", "--prefilter", "--json", input=content, status=3)
    counts = json.loads(result.stdout)
    assert [counts[key] for key in ("read", "new", "skipped")] == [2, 1, 1]
    assert "standard input, line 2: not valid JSON" in result.stderr


def test_each_path_is_relative_to_where_it_was_typed(scout, tmp_path, monkeypatch):
    scout.dossier()
    scout.configure(sources=[{"plugin": "file", "url": "in.csv"}])
    scout.write("in.csv", "text\nacme in the workspace\n")
    (tmp_path / "in.csv").write_text("text\nacme where I stand\n")
    monkeypatch.chdir(tmp_path)
    scout.run("scan")
    assert [row["text"] for row in scout.rows("list")] == ["acme in the workspace"]
    scout.run("scan", "--from", "in.csv")
    assert "acme where I stand" in [row["text"] for row in scout.rows("list")]


def test_a_configured_file_must_be_named_and_present(scout):
    scout.dossier()
    scout.configure(sources=["file"])
    assert "path as `url`" in scout.run("scan", status=2).stderr
    scout.configure(sources=[{"plugin": "file", "url": "gone.csv"}])
    assert "gone.csv: No such file" in scout.run("scan", status=3).stderr


def test_batches_are_bounded(scout):
    many = scout.write("many.jsonl", '{"text": "a"}\n' * 5000)
    assert [len(batch.posts) for batch in batches(scout.open(), many)] == [2000, 2000, 1000]
    long = scout.write("long.jsonl", (json.dumps({"text": "a" * 100_000}) + "\n") * 50)
    assert [len(batch.posts) for batch in batches(scout.open(), long)] == [40, 10]


def test_misses_are_counted_as_they_go_by(scout):
    path = scout.write("misses.jsonl", '{"text": "a", "likes": 1}\n' * 60_000)
    found = batches(scout.open(), path, may_match=lambda _: False)
    first, rest = (batch.passed_over for batch in found)
    assert 50_000 <= first < 55_000
    assert first + rest == 60_000


class Chirps:
    def recognises(self, record):
        return "chirp" in record

    def read(self, record, request):
        if record["chirp"] == "gone":
            return Batch(deletions=(Deletion("chirp", record["key"]),))
        if record["chirp"] == "bad":
            raise ValueError("a bad chirp")
        return Batch((Post(platform="chirp", id=record["key"], text=record["chirp"]),))


def test_a_format_brings_posts_and_deletions_and_is_built_only_when_needed(scout):
    built = []
    component = Component(FORMAT, "chirps", "1", lambda _: built.append(1) or Chirps())
    scout.plugins.append(
        Plugin(component, Component(FORMAT, "broken", "1", "not_installed:Format"))
    )
    scout.dossier()
    scout.scan("plain")
    assert not built
    events = [("acme one", "1"), ("acme two", "2"), ("bad", "3"), ("gone", "1")]
    records = [*({"chirp": text, "key": key} for text, key in events), {"chirp": "no key"}]
    path = scout.write("chirps.jsonl", "\n".join(map(json.dumps, records)))
    printed = scout.run("scan", "--from", path, status=3).stderr
    assert "the format broken failed to load" in printed
    assert "chirps.jsonl, line 3: a bad chirp" in printed
    assert "chirps.jsonl, line 5: not in the shape" in printed
    assert [row["text"] for row in scout.rows("list")] == ["acme two"]


class GrowingFile:
    def __init__(self, path):
        self.settings = {"plugin": "file", "url": str(path)}
        self._path, self._rows = path, {}
        path.touch()

    def publish(self, number, text, at):
        self._rows[number] = {"id": number, "created_at": at.isoformat()}
        self.edit(number, text)

    def edit(self, number, text):
        self._rows[number]["text"] = text
        self._path.write_text("\n".join(map(json.dumps, self._rows.values())))


class TestConformance(SourceSuite):
    ids_are_global = True

    @pytest.fixture
    def new_service(self, tmp_path):
        numbers = count()
        return lambda: GrowingFile(tmp_path / f"{next(numbers)}.jsonl")
