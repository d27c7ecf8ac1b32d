"""Workers that die, jobs that cannot be done, and a server that restarts."""

import json
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.plugins.operations.live.running import until
from tests.processes import Process, final_rows, stocked
from tests.stores import sql

pytestmark = [pytest.mark.postgres, pytest.mark.slow]

IMPATIENT = {"dead_after_seconds": 3, "job_size": 10}


class Held:
    """Has the model keep its 20th answer, and all after it, until `release` is set."""

    def __init__(self, model):
        self.reached, self.release = threading.Event(), threading.Event()
        answer = model.relevance

        def relevance(asked):
            if len(model.requests) >= 20:
                self.reached.set()
                self.release.wait(120)
            return answer(asked)

        model.requests.clear()
        model.relevance = relevance


def outcomes(scout):
    """A call that a kill cut short is made again, so calls and their ids differ."""
    sizes, cursors, rows = final_rows(scout)
    sizes.pop("model_calls"), sizes.pop("model_spending")
    return sizes, cursors, [re.sub(r"details=\{[^{}]*call[^{}]*\}", "", row) for row in rows]


@pytest.fixture
def pair(tmp_path, new_postgres_url, model):
    """Gives what a calm scan reaches, a workspace with the same posts, and a hold on the model."""

    def make(url):
        keys = {"relevance": "llm", "model": model.settings(), "workers": IMPATIENT}
        # Which of an author's drafts meets the cap depends on which worker finishes first.
        keys |= {"author_rate": {"weekly_cap": 2}, "facts": {"matching": "words"}}
        calm = stocked(tmp_path / "calm", new_postgres_url(), 60, 60, **keys)
        calm.scan()
        return outcomes(calm), stocked(tmp_path / "shaken", url, 60, 60, **keys), Held(model)

    return make


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_dead_workers_job_is_taken_over(pair, postgres_url, hire, blow):
    expected, scout, held = pair(postgres_url)
    [first] = hire(postgres_url)
    with Process(scout.root, "scan", "--distributed") as scan:
        assert held.reached.wait(120)
        until(lambda: not sql(scout, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))
        first.send_signal(blow)
        held.release.set()
        hire(postgres_url)
        scan.finish()
        assert "goes to another" in scan.log
    if blow == signal.SIGSTOP:  # It wakes, and finishes a job that another has done.
        first.send_signal(signal.SIGCONT)
        first.terminate()
        first.finish()
    assert outcomes(scout) == expected


def test_a_worker_that_is_asked_to_stop_finishes_its_job(pair, postgres_url, hire):
    _, scout, held = pair(postgres_url)
    [worker] = hire(postgres_url)
    with Process(scout.root, "scan", "--distributed"):
        assert held.reached.wait(120)
        worker.terminate()
        held.release.set()
        worker.finish()
    assert (
        sql(scout, "SELECT id FROM procrastinate_jobs WHERE status <> 'todo' OR attempts > 0") == []
    )
    assert sql(scout, "SELECT count(*) >= 20 FROM evaluations") == [(True,)]


def test_the_scan_and_its_workers_outlive_a_restart_of_the_server(pair, own_postgres, hire):
    expected, scout, held = pair(own_postgres.url)
    workers = hire(own_postgres.url, 2)
    with Process(scout.root, "scan", "--distributed") as scan:
        assert held.reached.wait(120)
        own_postgres.control("stop", "--mode", "immediate")
        held.release.set()
        until(lambda: "trying again" in scan.log and any("failed" in w.log for w in workers))
        own_postgres.control("start")
        scan.finish()
    assert outcomes(scout) == expected
    for worker in workers:
        worker.terminate()
        worker.finish()


def test_a_killed_scan_is_finished_by_two_at_once(pair, postgres_url, hire, model):
    expected, scout, held = pair(postgres_url)
    hire(postgres_url, 2)
    with Process(scout.root, "scan", "--distributed"):
        assert held.reached.wait(120)
    held.release.set()
    with (
        Process(scout.root, "scan", "--distributed") as one,
        Process(scout.root, "scan", "--distributed") as other,
    ):
        one.finish(), other.finish()
    assert outcomes(scout) == expected


def test_a_job_that_always_fails_is_set_aside_without_its_neighbours(
    scout, configure, postgres_url, hire, distribute
):
    [worker] = hire(postgres_url)
    result = distribute("acme one", "acme buggy", "acme two", status=3)
    assert (json.loads(result.stdout)["failed"], len(scout.rows("list"))) == (1, 2)
    [failed] = scout.rows("list", "--status", "failed")
    assert (failed["text"], failed["reason_codes"]) == ("acme buggy", ["job_failed"])
    assert "ValueError('a bug')" in scout.run("why", failed["id"]).stdout
    assert "Set a post aside" in worker.log
    assert scout.scan("acme buggy")["relevant"] == 1


@pytest.mark.parametrize(
    ("full", "told"),
    [(["evaluations"], "Free some space"), (["evaluations", "job_reports"], "Their logs say why")],
)
def test_a_server_with_no_room_is_not_blamed_on_the_posts(
    scout, configure, postgres_url, hire, distribute, full, told
):
    [worker] = hire(postgres_url)
    refusal = "RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"
    sql(scout, f"CREATE FUNCTION no_room() {refusal}")
    for table in full:
        sql(scout, f"CREATE TRIGGER no_room BEFORE INSERT ON {table} EXECUTE FUNCTION no_room()")
    assert told in distribute("acme one", "acme two", status=1).stderr
    assert "Free some space" in worker.log
    sql(scout, "DROP FUNCTION no_room CASCADE")
    assert json.loads(distribute("acme one").stdout)["relevant"] == 2
    assert sql(scout, "SELECT count(*) FROM evaluations") == [(2,)]


def test_a_post_that_kills_workers_is_set_aside_for_good(
    scout, configure, postgres_url, hire, distribute
):
    configure(workers=IMPATIENT)
    workers = hire(postgres_url)
    with ThreadPoolExecutor(1) as pool:
        scan = pool.submit(distribute, "acme one", "acme fatal", status=3)
        while until(lambda: scan.done() or workers[-1].poll()) is not True:
            workers.extend(hire(postgres_url))
    assert json.loads(scan.result().stdout)["failed"] == 1
    assert [row["text"] for row in scout.rows("list")] == ["acme one"]
    [failed] = scout.rows("list", "--status", "failed")
    assert "died" in scout.run("why", failed["id"]).stdout
    assert json.loads(distribute("acme fatal").stdout)["failed"] == 0
    scout.run("rescore")
    assert len(scout.rows("list")) == 2
