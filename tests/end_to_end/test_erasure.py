"""No byte of an erased post is left anywhere in the workspace.

A feature that keeps anything of a post adds itself to `FEATURES`: a generator that may change the
config, yields while the posts are scanned, and then does whatever else makes it store their text.
"""

import json
import re
from contextlib import ExitStack, contextmanager

import pytest

from scout_store_sql.api import sql_store
from tests.plugins.embedding.tiny import tiny_model
from tests.plugins.llm.standin import StandIn
from tests.plugins.source_bluesky.jetstream import Jetstream
from tests.plugins.source_bluesky.records import account, commit, link, profile, record, uri, view
from tests.plugins.source_bluesky.xrpc import Xrpc

# One word each, in lower case, so that neither an index nor an escape can disguise one.
TEXT, EDIT, LINK, AUTHOR, KEY = SENTINELS = ["zqtext", "zqedit", "zqlink", "zqauthor", "zqkey"]
QUESTION = "Does acme need a server?"
FACT = {"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}


def keywords(scout, config):
    yield
    assert any(row["draft"] for row in sentinel_rows(scout))


def vectors(scout, config):
    model = tiny_model(scout.root.parent)
    config |= {"relevance": "embedding", "embedding": {"model": str(model)}}
    yield


def grades(scout, config):
    yield
    rows = "".join(f"{row['id']},true\n" for row in sentinel_rows(scout))
    (file := scout.root.parent / "grades.csv").write_text(f"evaluation_id,relevant\n{rows}")
    scout.run("grade", "import", file)
    scout.scan()  # This one pins a snapshot of the grades.


def model_calls(scout, config):
    class Quoting(StandIn):
        def relevance(self, asked):
            return super().relevance(asked) | {"reason": " ".join(re.findall(r"zq\w+", asked.user))}

    with Quoting() as model:
        config |= {"relevance": "llm", "model": model.settings()}
        yield
        assert any(TEXT in asked.user for asked in model.asked())


def candidates_and_evidence(scout, config):
    yield
    [row] = sentinel_rows(scout)
    grade = {"evaluation_id": row["id"], "relevant": True, "action_judgment": "fail"}
    grade |= {"dimensions": ["wording"], "edited_text": f"{TEXT} needs no server."}
    (file := scout.root.parent / "grades.jsonl").write_text(json.dumps(grade))
    scout.run("grade", "import", file)
    scout.run("paa", "activate", "canonical_promotion")
    assert TEXT in scout.run("canonical", "collect").stdout
    scout.run("canonical", "reject", 1, "--reason", EDIT)
    scout.clock.advance(seconds=1)
    scout.run("phase1", "audit", status=1)


FEATURES = [keywords, vectors, grades, model_calls, candidates_and_evidence]


def delete_on_the_stream(scout, stream):
    stream.delete(KEY, AUTHOR)
    scout.scan()


def remove_the_account(scout, stream):
    stream.emit(account(AUTHOR, "deleted"))
    scout.scan()


def forget(scout, stream):
    [report] = scout.rows("forget", "--author", f"{AUTHOR}.example")
    assert report == {"posts": 1, "digests": [], "backups": []}


def sentinel_rows(scout):
    return [row for row in scout.rows("list", "--all") if AUTHOR in row["author"]]


def found(scout):
    files = {path.name: path.read_bytes() for path in scout.root.rglob("*") if path.is_file()}
    return {(word, name) for word in SENTINELS for name in files if word.encode() in files[name]}


def rows_about(scout, post_key):
    """Tables that have a row for the post and a column of bytes, as a vector's has."""
    connection = sql_store(scout.open()).db.connection
    return [
        table
        for table in connection.get_tables()
        if (columns := {each.name: each.data_type for each in connection.get_columns(table)})
        if "post_key" in columns and "BLOB" in columns.values()
        if connection.execute_sql(f"SELECT 1 FROM {table} WHERE post_key = {post_key}").fetchall()
    ]


@pytest.mark.sqlite
@pytest.mark.parametrize("erase", [delete_on_the_stream, remove_the_account, forget])
@pytest.mark.parametrize("feature", FEATURES)
def test_nothing_is_left_of_an_erased_post(scout, feature, erase):
    with ExitStack() as servers:
        stream = servers.enter_context(Jetstream(scout.clock))
        appview = servers.enter_context(Xrpc())
        appview.profiles.append(profile(AUTHOR))
        appview.add(view(KEY, f"{QUESTION} {TEXT}", AUTHOR))
        config = {"sources": [stream.settings | {"appview_url": appview.url}]}
        scout.dossier("acme", facts=[FACT])
        # As under `watch`, an open connection keeps the write-ahead log from being removed.
        store = scout.open().store

        with contextmanager(feature)(scout, config):
            scout.configure(**config)
            facets = [link(f"https://example.org/{LINK}", 0, 4)]
            stream.post(KEY, f"{QUESTION} {TEXT}", AUTHOR, facets=facets)
            stream.post("reply", "I use acme too", "bob", reply_to=uri(KEY, AUTHOR))
            scout.scan()
            stream.emit(commit(KEY, record(f"{QUESTION} {EDIT}"), AUTHOR, "update"))
            scout.scan()
        [evaluation] = store.evaluations([row["id"] for row in sentinel_rows(scout)])
        assert {word for word, _ in found(scout)} == set(SENTINELS)
        assert rows_about(scout, evaluation.post_key) or feature is not vectors

        erase(scout, stream)
        assert found(scout) == set()
        assert rows_about(scout, evaluation.post_key) == []

        scout.scan()  # The stream replays its last seconds.
        assert found(scout) == set()
        assert [row["text"] for row in scout.rows("list", "--all")] == ["I use acme too"]
