"""No byte of an erased post is left in the workspace, nor in any row of either store.

A feature that keeps anything of a post adds itself to `FEATURES`: a generator that may change the
config, yields while the posts are scanned, and then does whatever else makes it store their text.
It yields again while they are erased, and may then check what it shows.
"""

import json
import re
from contextlib import ExitStack, closing

import pytest

from scout_core import Query
from scout_grading.api import save_model_grade
from scout_store_sql import SCHEMA
from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.feedback.grading.world import give
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.models.llm.standin import StandIn
from tests.plugins.sources.source_bluesky.jetstream import Jetstream
from tests.plugins.sources.source_bluesky.records import (
    account,
    commit,
    link,
    profile,
    record,
    uri,
    view,
)
from tests.plugins.sources.source_bluesky.xrpc import Xrpc
from tests.plugins.surfaces.notify.support import Receiver
from tests.plugins.surfaces.web.helpers import Site
from tests.stores import dump, sql

# One word each, in lower case, so that neither an index nor an escape can disguise one.
TEXT, EDIT, LINK, AUTHOR, KEY = SENTINELS = ["zqtext", "zqedit", "zqlink", "zqauthor", "zqkey"]
QUESTION = "Does acme need a server?"
REPLY = "I use acme too"
FACT = {"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}


def keywords(scout, config):
    yield
    assert sentinel_row(scout)["draft"]
    assert {"post_revisions", "posts", "latest.html", "latest.md"} <= places(scout)
    yield


def vectors(scout, config):
    model = tiny_model(scout.root.parent)
    config |= {"relevance": "embedding", "embedding": {"model": str(model)}}
    yield
    [evaluation] = scout.open().store.evaluations([sentinel_row(scout)["id"]])
    query = "SELECT 1 FROM post_vectors WHERE post_key = ?", evaluation.post_key
    assert sql(scout, *query)
    assert sql(scout, "SELECT 1 FROM sense_profiles")
    yield
    assert not sql(scout, *query)


def grades(scout, config):
    yield
    correct(scout)
    scout.run("grade", "exclude", id := sentinel_row(scout)["id"], "--reason", EDIT)
    scout.run("grade", "restore", id)
    scout.scan()  # This one pins a snapshot of the grades.
    assert {"grades", "grade_texts", "grade_usage_overrides", "feedback_texts"} <= places(scout)
    yield


class Quoting(StandIn):
    def relevance(self, asked):
        return super().relevance(asked) | {"reason": " ".join(re.findall(r"zq\w+", asked.user))}

    def critic(self, asked):
        return super().critic(asked) | {"reason": asked.user}


def model_calls(scout, config):
    with Quoting() as model:
        config |= {"relevance": "llm", "drafter": "llm", "model": model.settings()}
        yield
        assert {"model_answers", "evaluation_notes"} <= places(scout)
        yield


def replays(scout, config):
    with Quoting() as model:
        config |= {"model": model.settings(), "feedback": {"prompt_enabled": True}}
        yield
        correct(scout)
        scout.run("feedback", "replay", "--evaluator", "llm")
        assert any(EDIT in asked.user for asked in model.asked())
        yield
        assert "zq" not in scout.run("feedback", "report", "--format", "json").stdout


def alerts(scout, config):
    with pytest.MonkeyPatch.context() as patch, Receiver(patch) as receiver:
        receiver.respond = lambda _: Response(f"cannot parse {TEXT}", 500)
        config |= {"notifiers": ["webhook"]}
        yield
        assert "notify_states" in places(scout)
        receiver.respond = lambda _: "ok"
        receiver.requests.clear()
        yield
        scout.run("notify", "send")
        assert receiver.told == [[REPLY]]


def themes(scout, config):
    yield
    scout.scan({"id": "echo", "text": QUESTION, "author": "bo"})
    [theme] = scout.rows("trends", "--days", 3650)[0]["themes"]
    assert sentinel_row(scout)["id"] in theme["evaluation_ids"]
    yield
    assert scout.rows("trends", "--days", 3650)[0]["themes"] == []
    scout.run("forget", "--author", "bo")


def searches(scout, config):
    yield
    site, id = Site(scout), sentinel_row(scout)["id"]
    assert site.listed(q=EDIT) == site.listed(q=AUTHOR) == [uri(KEY, AUTHOR)]
    site.act(id, "done")
    yield
    for view_ in ("review", "all", "done"):
        assert site.listed(q=EDIT, view=view_) == site.listed(q=AUTHOR, view=view_) == []


def done_marks(scout, config):
    yield
    scout.run("done", sentinel_row(scout)["id"])
    assert sql(scout, "SELECT 1 FROM done_marks")
    yield
    assert not sql(scout, "SELECT 1 FROM done_marks")


def passages(scout, config):
    scout.write("docs/servers.md", "# Servers\nAcme does not need a server.")
    scout.dossier("acme", docs=["docs"])
    config |= {"relevance": "embedding", "embedding": {"model": str(tiny_model(scout.root.parent))}}
    yield
    assert "From the docs" in scout.run("why", sentinel_row(scout)["id"]).stdout
    scout.run("answer", "acme", f"{QUESTION} {TEXT}")
    yield


def fits(scout, config):
    config |= {"relevance": "embedding", "embedding": {"model": str(tiny_model(scout.root.parent))}}
    yield
    correct(scout)
    scout.scan({"id": "other", "text": "An acme anvil fell.", "author": "bo"})
    [other] = (row for row in scout.rows("list", "--all") if row["author"] == "bo")
    give(scout, {"evaluation_id": other["id"], "relevant": False})
    scout.run("rescore")
    assert "learner_fits" in places(scout)
    yield
    scout.run("forget", "--author", "bo")


def model_grades(scout, config):
    yield
    save_model_grade(scout.open(), sentinel_row(scout)["id"], True, model="agent", note=EDIT)
    assert "model_grades" in places(scout)
    yield


def threads(scout, config):
    yield
    assert "thread_posts" in places(scout)
    yield


def rivals(scout, config):
    scout.dossier("acme", rivals=["server"])
    yield
    assert sql(scout, "SELECT 1 FROM rival_mentions")
    yield


def approvals(scout, config):
    scout.run("paa", "activate", "inbound_reply_surfacing")
    yield
    row = sentinel_row(scout)
    assert row["status"] == "pending"
    scout.run("review", "approve", row["id"])
    yield
    assert "zq" not in scout.run("paa", "export").stdout


def parent_assessments(scout, config):
    yield
    [reply] = (row for row in scout.rows("list", "--all") if row["text"] == REPLY)
    give(scout, {"evaluation_id": reply["id"], "relevant": True})
    without = ["--without-parent-relevance", "relevant", "--without-parent-posture", "abstain"]
    by = ["--assessor", "ada", "--explanation", f"Its parent says {TEXT}."]
    scout.run("phase1", "parent-change", reply["id"], *without, *by)
    assert "parent_explanations" in places(scout)
    yield


def candidates_and_evidence(scout, config):
    yield
    correct(scout)
    scout.run("paa", "activate", "canonical_promotion")
    assert TEXT in scout.run("canonical", "collect").stdout
    scout.run("canonical", "reject", 1, "--reason", EDIT)
    scout.clock.advance(seconds=1)
    scout.run("phase1", "audit", status=1)
    assert "canonical_texts" in places(scout)
    yield


def job_reports(scout, config):
    """The row that a worker leaves for a scan that was killed before it could read it."""
    yield
    postponed = json.dumps([[f"The model cannot read {TEXT}.", True]])
    columns = '(feeder, counts, "left", postponed, reported_at)'
    values = "SELECT 'a', '{}', '[]', ?, MAX(stored_at) FROM posts"
    sql(scout, f"INSERT INTO job_reports {columns} {values}", postponed)
    yield


def rival_mentions(scout, config):
    scout.dossier(facts=[FACT], rivals=["server"])
    yield
    assert sql(scout, "SELECT 1 FROM rival_mentions")
    yield


FEATURES = {
    keywords: "store-sql",
    vectors: "embedding",
    grades: "grading",
    model_calls: "llm",
    replays: "replay",
    alerts: "notify",
    themes: "trends",
    searches: "web",
    done_marks: "inbox",
    passages: "docs",
    fits: "learning",
    model_grades: "grading",
    threads: "store-sql",
    rivals: "rivals",
    approvals: "paa",
    parent_assessments: "phase1",
    candidates_and_evidence: "canonical",
    job_reports: "workers",
    rival_mentions: "rivals",
}


def delete_on_the_stream(scout, stream):
    stream.delete(KEY, AUTHOR)
    scout.scan()


def remove_the_account(scout, stream):
    stream.emit(account(AUTHOR, "deleted"))
    scout.scan()


def forget(scout, stream):
    [report] = scout.rows("forget", "--author", f"{AUTHOR}.example")
    assert report == {"posts": 1, "digests": [], "backups": []}


def sentinel_row(scout):
    [row] = (row for row in scout.rows("list", "--all") if AUTHOR in row["author"])
    return row


def correct(scout):
    """Grade the draft, in words that quote the post."""
    grade = {"evaluation_id": sentinel_row(scout)["id"], "relevant": True}
    grade |= {"action_judgment": "fail", "dimensions": ["wording"], "failure_note": EDIT}
    grade |= {"edited_text": f"{TEXT} needs no server."}
    (file := scout.root.parent / "grades.jsonl").write_text(json.dumps(grade))
    scout.run("grade", "import", file)


def found(scout):
    """Each sentinel that is left, with the file or table that holds it."""
    files = {path.name: path.read_bytes() for path in scout.root.rglob("*") if path.is_file()}
    held = files | {table: repr(rows).encode() for table, rows in dump(scout).items()}
    return {(word, place) for word in SENTINELS for place in held if word.encode() in held[place]}


def places(scout):
    return {place for _, place in found(scout)}


def test_every_plugin_that_has_tables_or_erases_is_here(scout):
    workspace = scout.open()
    erasing = {each.function.__module__ for each in workspace.hooks.scout_erase.get_hookimpls()}
    storing = {
        component.factory.partition(".")[0]
        for component, _ in workspace.registry.offers()
        if component.kind == SCHEMA
    }
    assert erasing | storing == {f"scout_{name}".replace("-", "_") for name in FEATURES.values()}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("feature", "erase"),
    [(each, delete_on_the_stream) for each in FEATURES]
    + [(keywords, remove_the_account), (keywords, forget), (grades, forget)],
)
def test_nothing_is_left_of_an_erased_post(scout, feature, erase):
    with ExitStack() as servers:
        stream = servers.enter_context(Jetstream(scout.clock))
        appview = servers.enter_context(Xrpc())
        appview.profiles.append(profile(AUTHOR))
        appview.add(view(KEY, f"{QUESTION} {TEXT}", AUTHOR))
        config = {"sources": [stream.settings | {"appview_url": appview.url}]}
        scout.dossier("acme", facts=[FACT])
        # As under `watch`, an open connection keeps the write-ahead log from being removed.
        scout.open().store.count(Query())

        steps = servers.enter_context(closing(feature(scout, config)))
        next(steps)
        scout.configure(**config)
        scout.scan()  # What a first look-back finds is never sent to a notifier.
        scout.clock.advance(seconds=1)
        facets = [link(f"https://example.org/{LINK}", 0, 4)]
        stream.post(KEY, f"{QUESTION} {TEXT}", AUTHOR, facets=facets)
        stream.post("reply", REPLY, "bob", reply_to=uri(KEY, AUTHOR))
        scout.scan()
        stream.emit(commit(KEY, record(f"{QUESTION} {EDIT}"), AUTHOR, "update"))
        scout.scan()
        next(steps)
        assert {word for word, _ in found(scout)} == set(SENTINELS)

        erase(scout, stream)
        assert found(scout) == set()
        next(steps, None)

        scout.scan()  # The stream replays its last seconds.
        assert found(scout) == set()
        assert [row["text"] for row in scout.rows("list", "--all")] == [REPLY]
