import threading
from contextlib import contextmanager

import pytest

from scout_core import (
    Batch,
    Component,
    Deletion,
    Judgment,
    Post,
    Postponed,
    Profile,
    ScoutError,
    SourceError,
    hookimpl,
    kinds,
    log,
)
from scout_core.testing import FakeSource, Plugin
from scout_live._backoff import pause_after
from scout_store_sql.api import sql_store, tables
from tests.plugins.operations.live.running import BRISK, Ticks, listed, until, watching

PROFILE = Profile(
    property="relevance",
    target="input",
    technique="test",
    evaluation_basis="rubric:test",
    epistemic_status="proxy",
    version="1",
    authority="advisory",
)
OFTEN = {"plugin": "fake", "interval_seconds": 0.05}

pytestmark = pytest.mark.thorough


class Judge(Plugin):
    """Finds everything relevant, once it has given the answers in its `script`."""

    def __init__(self, *script):
        super().__init__(Component(kinds.JUDGE, "test", "1", lambda _: self, profile=PROFILE))
        self.script, self.seen = list(script), []

    def judge(self, cases):
        self.seen += (case.post.text for case in cases)
        answer = self.script.pop(0) if self.script else Judgment(relevant=True, score=0.9)
        if isinstance(answer, Exception):
            raise answer
        return [answer] * len(cases)


@pytest.fixture
def source(scout):
    source = FakeSource(Post(text="acme one", id="1"))
    scout.plugins.append(source)
    scout.dossier("acme")
    scout.configure(sources=[OFTEN], watch=BRISK)
    return source


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    return caplog


def digest(scout):
    path = scout.root / "digests/latest.md"
    return path.read_text() if path.exists() else ""


def scans(workspace):
    return sql_store(workspace).db.count(tables.Scans.select())


def test_posts_reach_the_digest_and_leave_it_when_deleted(scout, source):
    with watching(scout):
        until(lambda: " one" in digest(scout))
        source.script.append(Post(text="acme zebra", id="2"))
        until(lambda: "zebra" in digest(scout))
        source.script.append(Batch(deletions=(Deletion("file", "2"),)))
        until(lambda: "zebra" not in digest(scout))


def test_an_idle_watch_ticks_and_begins_no_scan(scout, source):
    class Broken:
        @hookimpl
        def scout_tick(self):
            raise RuntimeError

    scout.plugins += [Broken(), ticks := Ticks(), Broken()]
    with watching(scout) as workspace:
        until(lambda: listed(workspace))
        before = scans(workspace)
        ticks.wait(2)
        assert scans(workspace) == before


def test_each_source_keeps_its_own_pace_and_none_holds_back_another(scout, source):
    release = threading.Event()

    class Hanging(FakeSource):
        def fetch(self, request):
            release.wait()
            return iter(())

    slow, dead = FakeSource(name="slow"), FakeSource(SourceError("It is down."), name="dead")
    scout.plugins += [slow, dead, Hanging(name="hanging")]
    scout.configure(sources=["hanging", OFTEN | {"plugin": "dead"}, "slow", OFTEN], watch=BRISK)
    with watching(scout) as workspace:
        until(lambda: len(source.requests) > 30)
        assert listed(workspace) == ["acme one"]
        assert len(slow.requests) == 1
        assert 1 < len(dead.requests) < len(source.requests) / 2
        until(lambda: "It is down" in digest(scout))
        dead.script[0] = Post(text="acme two")
        until(lambda: "It is down" not in digest(scout))
        release.set()


def test_a_noisy_sources_backlog_does_not_delay_anothers_post(scout, source):
    noise = FakeSource(Batch(tuple(Post(text=f"noise {n}") for n in range(400))), name="noisy")
    scout.plugins += [noise, judge := Judge(ScoutError("Not yet."), ScoutError("Not yet."))]
    for sources in (["noisy"], ["noisy", "fake"]):
        scout.configure(sources=sources, relevance="test", watch=BRISK)
        scout.run("scan", status=1)
    judge.seen.clear()
    with watching(scout) as workspace:
        until(lambda: len(judge.seen) == 401)
    assert judge.seen.index("acme one") == 1
    assert len(listed(workspace)) == 401


@pytest.mark.parametrize(
    "trouble",
    [RuntimeError("crash"), ScoutError("The model is down."), Postponed("No budget is left.")],
    ids=["failed", "refused", "postponed"],
)
def test_work_that_could_not_be_done_is_tried_again(scout, source, trouble):
    scout.plugins.append(judge := Judge(trouble, trouble))
    scout.configure(sources=[OFTEN], relevance="test", watch=BRISK)
    with watching(scout) as workspace:
        until(lambda: listed(workspace))
    assert len(judge.seen) == 3


def test_postponed_work_waits_its_turn_while_new_posts_go_on(scout, source):
    scout.plugins += [judge := Judge(Postponed("Later.")), ticks := Ticks()]
    scout.configure(sources=[OFTEN], relevance="test", watch=BRISK | {"retry_seconds": 600})
    with watching(scout) as workspace:
        until(lambda: judge.seen)
        source.script.append(Post(text="acme two"))
        until(lambda: listed(workspace))
        ticks.wait(1)
    assert judge.seen == ["acme one", "acme two"]


def test_edits_are_picked_up_and_a_broken_one_keeps_the_last_good(scout, source, logged):
    with watching(scout) as workspace:
        until(lambda: listed(workspace))
        scout.write("dossiers/acme.yaml", "project: acme\nkeywrds: [zebra]\n")
        until(lambda: "keywrds: unknown key" in logged.text)
        source.script.append(Post(text="acme two"))
        until(lambda: " two" in digest(scout))

        scout.dossier("acme", keywords=["zebra"])
        until(lambda: source.requests[-1].dossiers[0].keywords[0].text == "zebra")
        source.script.append(Post(text="a zebra"))
        until(lambda: "a zebra" in listed(workspace))


def test_a_source_that_is_added_is_read_and_other_keys_ask_for_a_restart(scout, source, logged):
    scout.plugins.append(FakeSource(Post(text="acme two"), name="second"))
    with watching(scout) as workspace:
        until(lambda: listed(workspace))
        scout.configure(sources=[OFTEN, "second"], watch=BRISK, retention_days=5)
        until(lambda: len(listed(workspace)) == 2)
    assert "restart the watch to apply retention_days" in logged.text


def test_retention_runs_though_no_post_arrives(scout, source):
    with watching(scout) as workspace:
        until(lambda: listed(workspace))
        scout.clock.advance(days=91)
        until(lambda: not listed(workspace))


def test_a_plugin_can_take_over_the_work_and_keep_a_service_open(scout, source):
    offered, events = [], []

    class Distributed:
        @hookimpl
        @contextmanager
        def scout_watching(self, watch):
            watch.assess = lambda scan, ids: offered.append((scan.id, ids))
            yield events.append("opened")
            events.append("closed")

    scout.plugins.append(Distributed())
    with watching(scout) as workspace:
        until(lambda: offered)
        assert (events, listed(workspace)) == (["opened"], [])
    assert events == ["opened", "closed"]


def test_it_refuses_to_start_with_nothing_to_watch(scout):
    assert "source add" in scout.run("watch", status=2).stderr
    scout.plugins.append(FakeSource())
    scout.configure(sources=["fake"])
    assert "project add" in scout.run("watch", status=2).stderr


def test_pauses_double_up_to_a_limit():
    assert [pause_after(n, 2) for n in (0, 1, 2, 3, 10**6)] == [2, 2, 4, 8, 64]
    assert (pause_after(9, 300), pause_after(9, 86_400)) == (3600, 86_400)
