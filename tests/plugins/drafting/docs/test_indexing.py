"""Only what has changed is read, and what cannot be read is named."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from scout_docs import _folder, _indexing
from scout_embedding._encoder import Encoder
from tests.plugins.drafting.docs.support import RESTART, WORKERS, passages, with_docs
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.stores import stored_bytes


@pytest.fixture
def scout(scout):
    return with_docs(scout)


@pytest.fixture
def embedded(scout, tmp_path, monkeypatch):
    """Configures a real, tiny model, and gives the passages' texts that it is asked to embed."""
    (folder := tmp_path / "model").mkdir()
    scout.configure(relevance="embedding", embedding={"model": str(tiny_model(folder))})
    texts, tokens = [], Encoder.tokens

    def noting(encoder, text):
        texts.extend([text] if text.startswith(("Workers", "Backups", "Page")) else [])
        return tokens(encoder, text)

    monkeypatch.setattr(Encoder, "tokens", noting)
    return texts


def summary(scout):
    return scout.run("scan", "--from", scout.write("a.jsonl", '{"text": "acme"}')).stdout


def test_a_scan_reads_only_the_pages_that_changed(scout):
    assert "Docs: read 2 new or changed pages." in summary(scout)
    scout.write("docs/guide/workers.md", WORKERS)
    assert "Docs:" not in summary(scout)
    scout.write("docs/guide/workers.md", WORKERS.replace("standard error", "the zeppelin"))
    assert "Docs: read 1 new or changed page." in summary(scout)
    assert passages(scout, "zeppelin")[0]["heading"] == "Logging"
    (scout.root / "docs/guide/workers.md").unlink()
    assert passages(scout, "zeppelin") == []


def test_two_jobs_at_once_read_each_page_once(scout, monkeypatch):
    fetched, fetch, both = [], _folder.Folder.fetch, threading.Barrier(2)

    def slowly(folder, page, stamp):
        fetched.append(page.source)
        with suppress(threading.BrokenBarrierError):
            both.wait(1)  # The other job has this long to get as far.
        return fetch(folder, page, stamp)

    monkeypatch.setattr(_folder.Folder, "fetch", slowly)
    workspaces = [scout.open(), scout.open()]
    for each in workspaces:
        assert each.store
    with ThreadPoolExecutor() as pool:
        read = pool.map(lambda each: _indexing.refresh(each, each.dossier("acme")), workspaces)
    assert (sorted(read), fetched) == ([0, 2], ["backups.rst", "guide/workers.md"])


def test_each_excerpt_is_embedded_once(scout, embedded):
    before = passages(scout, RESTART)
    assert len(embedded) == 4
    scout.write("docs/guide/workers.md", WORKERS + "\n## Zeppelins\nThey fly.")
    scout.run("docs", "read")
    assert embedded[4:] == ["Workers Zeppelins They fly."]
    scout.write("docs/guide/workers.md", WORKERS)
    assert passages(scout, RESTART) == before
    assert len(embedded) == 5


def test_pages_that_were_read_without_a_model_are_embedded_once_there_is_one(scout, embedded):
    file = scout.write("a.jsonl", '{"text": "acme workers?"}')
    scout.run("scan", "--from", file, "--evaluator", "keywords")
    assert "From the docs" in scout.run("why", 1).stdout
    assert embedded == []
    scout.run("docs", "read")
    assert len(embedded) == 4


def test_reading_resumes_where_it_was_stopped(scout, embedded, monkeypatch):
    for number in range(40):
        scout.write(f"docs/{number:02}.md", f"Page {number}.")
    fetch = _folder.Folder.fetch

    def interrupted(folder, page, stamp):
        if page.source == "35.md":
            raise KeyboardInterrupt
        return fetch(folder, page, stamp)

    with monkeypatch.context() as patch:
        patch.setattr(_folder.Folder, "fetch", interrupted)
        scout.run("docs", "read", status=1)
    assert len(embedded) == 32
    assert scout.rows("docs", "read")[0]["pages"] == 42
    assert len(embedded) == len(set(embedded)) == 44


def test_what_cannot_be_read_is_skipped_and_named(scout):
    secret, docs = scout.write("private/secret.md", "SENTINEL workers"), scout.root / "docs"
    scout.write("docs/picture.md", b"\x89PNG\r\n\x1a\n\0\0SENTINEL")
    scout.write("docs/logo.png", b"SENTINEL")
    scout.write("docs/huge.md", "SENTINEL " * 120_000)
    scout.write("docs/.git/notes.md", "SENTINEL")
    (docs / "out.md").symlink_to(secret)
    (docs / "away").symlink_to(secret.parent)
    (docs / "loop").symlink_to(docs)
    os.mkfifo(docs / "pipe.md")
    result = scout.run("answer", "acme", RESTART)
    assert "Restarting workers" in result.stdout
    assert "logo.png" in result.stderr
    [status] = scout.rows("docs", "read")
    assert status["skipped"] == {
        "away": "it is a link out of the folder",
        "huge.md": "it is over the limit of 1 MB a page",
        "out.md": "it is a link out of the folder",
        "picture.md": "it is binary",
        "pipe.md": "it is not a file that can be opened",
    }
    for named in (result.stderr, scout.run("project", "check").stdout):
        assert [source for source in status["skipped"] if source not in named] == []
    assert b"SENTINEL" not in stored_bytes(scout)


def test_a_folder_with_too_many_pages_is_refused(scout, monkeypatch):
    monkeypatch.setattr(_folder, "MAX_PAGES", 1)
    assert "Name a smaller folder" in scout.run("answer", "acme", RESTART, status=2).stderr


def test_a_missing_folder_fails_the_check_but_not_a_scan(scout):
    scout.dossier(docs=["../nowhere"])
    assert scout.scan(RESTART)["relevant"] == 1
    assert "nowhere does not exist" in scout.run("project", "check", status=2).stderr


def test_a_single_file_is_published_at_its_url(scout):
    scout.dossier(docs=[{"path": "docs/guide/workers.md", "url": "https://acme.example/w"}])
    first = passages(scout, RESTART)[0]
    assert first["source"] == "workers.md"
    assert first["url"] == "https://acme.example/w#restarting-workers"


def test_docs_that_no_dossier_names_are_dropped(scout):
    scout.scan(RESTART)
    scout.dossier()
    scout.scan("acme")
    with_docs(scout)
    assert "not read yet" in scout.run("project", "check").stdout
