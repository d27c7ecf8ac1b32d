"""Real workers, each in a process of its own and with none of the scan's files."""

import json
import os
import re
import signal
from urllib.request import urlopen

import pytest

from tests.loopback import Loopback
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.operations.live.running import BRISK, until
from tests.plugins.research.calibrate.test_calibrate import labelled
from tests.processes import FACTS, QUESTION, Process, final_rows, stocked
from tests.stores import dump, sql

pytestmark = pytest.mark.postgres

ASKING = f"acme: {QUESTION}"


def statuses(scout):
    return sorted(row["status"] for row in scout.rows("list", "--all"))


def test_workers_reach_what_one_scan_would(tmp_path, new_postgres_url, hire):
    alone = stocked(tmp_path / "alone", new_postgres_url(), 300, 300)
    shared = stocked(tmp_path / "shared", url := new_postgres_url(), 300, 300)
    workers = hire(url, 2)
    assert shared.rows("scan", "--distributed") == alone.rows("scan")
    assert final_rows(shared) == final_rows(alone)
    assert "It needs no server" in (shared.root / "digests/latest.md").read_text()
    assert dump(shared)["job_reports"] == dump(shared)["procrastinate_jobs"] == []
    assert "2 workers running, 0 jobs" in shared.run("doctor").stdout
    for worker in workers:
        worker.terminate()
        worker.finish()
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_a_follow_up_is_found_whichever_job_it_is_in(
    scout, configure, postgres_url, hire, distribute
):
    configure(workers={"job_size": 1})
    scout.dossier(team=["pia"])
    hire(postgres_url, 2)
    distribute(
        {"id": "f", "text": "No luck", "parent_id": "a"},
        {"id": "a", "text": "Upgrade", "parent_id": "q", "author": "pia"},
        {"id": "q", "text": ASKING},
    )
    assert [row["post_id"] for row in scout.rows("list", "--view", "reply")] == ["f"]


def test_the_scans_rate_cap_holds_whatever_a_workers_own_file_says(
    scout, configure, postgres_url, hire, distribute, tmp_path
):
    configure(author_rate={"weekly_cap": 3}, workers={"job_size": 1})
    (root := tmp_path / "stale").mkdir()
    (root / "scout.yaml").write_text("Author rate: {weekly_cap: 9}\nrequired_gates: [nothing]")
    hire(postgres_url, 3, root=root)
    distribute(*({"author": "ada", "text": f"{ASKING} {n}"} for n in range(20)))
    assert statuses(scout) == ["gate_blocked"] * 17 + ["surfaced"] * 3


def test_a_budget_holds_across_workers_and_goes_to_the_most_promising(
    scout, configure, postgres_url, hire, distribute, model
):
    budget, sizes = {"scan": {"calls": 6}}, {"job_size": 2}
    configure(relevance="llm", model=model.settings(), budget=budget, workers=sizes)
    hire(postgres_url, 2)
    result = distribute(*(f"lunch {n}" for n in range(30)), *(f"acme {n}" for n in range(10)))
    counts = json.loads(result.stdout)
    assert len(model.requests) == counts["model_calls"] == counts["relevant"] == 6
    assert counts["postponed"] == 34
    assert "budget.scan.calls: 6" in result.stderr


def test_prompts_dossier_edits_and_the_evaluator_reach_a_running_worker(
    scout, configure, postgres_url, hire, distribute, model
):
    configure(model=model.settings(), sources=[{"plugin": "rss", "url": "http://127.0.0.1/s3cret"}])
    hire(postgres_url)
    for word in ("first", "second"):
        scout.write("prompts/acme/relevance.md", f"The {word} prompt.")
        scout.dossier("acme", description=f"The {word} description.")
        distribute(f"acme {word}", options=["--evaluator", "llm"])
        assert f"The {word} prompt." in model.asked()[-1].system
        assert f"The {word} description." in model.asked()[-1].system
    assert not re.search("s3cret|postgresql", repr(dump(scout)["job_terms"]))


def test_a_worker_judges_with_the_workspaces_calibration(
    scout, configure, postgres_url, hire, distribute, tmp_path
):
    configure(relevance="embedding", embedding={"model": str(tiny_model(tmp_path))})
    scout.run("calibrate", labelled(tmp_path / "set"))
    scout.without = [*scout.without, "scout-calibrate"]  # Its record outlives it.
    scout.scan("acme, judged here")
    hire(postgres_url)
    distribute("acme, judged by a worker")
    here, there = (scout.open().evaluation(id).verdicts[0].pins for id in (1, 2))
    assert there.get("embedding_calibration") == here["embedding_calibration"]


def test_a_position_holds_on_a_worker_that_shares_the_folder_and_on_one_that_does_not(
    scout, configure, postgres_url, hire, distribute
):
    scout.run("init")
    scout.run("paa", "activate", "inbound_reply_surfacing")
    events = dump(scout)["paa_declarations"]
    for number, options in enumerate([{}, {"root": scout.root}]):
        [worker] = hire(postgres_url, **options)
        distribute(f"{ASKING} {number}")
        worker.terminate()
        worker.finish()
    assert statuses(scout) == ["pending"] * 2
    assert dump(scout)["paa_declarations"] == events


def test_what_workers_find_is_notified(configure, postgres_url, hire, distribute, monkeypatch):
    class Receiver(Loopback):
        def respond(self, request):
            return {}

    hire(postgres_url)  # Without the notifier's secret, which only the scan needs.
    with Receiver() as receiver:
        monkeypatch.setenv("SCOUT_WEBHOOK_URL", receiver.url)
        monkeypatch.setenv("SCOUT_WEBHOOK_SECRET", "whsec_" + "c2VjcmV0" * 4)
        configure(notifiers=["webhook"])
        distribute(ASKING)
    [request] = receiver.requests
    assert QUESTION in json.dumps(request.json)


def test_a_worker_that_lacks_a_plugin_does_nothing_and_says_so(
    scout, configure, postgres_url, hire, distribute
):
    hire(postgres_url, env=os.environ | {"WITHOUT": "scout-gates"})
    assert "it lacks evaluator author_rate" in distribute(ASKING, status=1).stderr
    assert statuses(scout) == []
    assert scout.scan(ASKING)["surfaced"] == 1


def test_a_scan_with_no_worker_gives_up_and_loses_nothing(
    scout, configure, postgres_url, hire, distribute
):
    configure(workers={"wait_seconds": 0})
    assert "No worker is running" in distribute(ASKING, status=1).stderr
    assert "0 workers running, 1 job" in scout.run("doctor").stdout
    configure()
    hire(postgres_url)
    distribute(ASKING)
    assert statuses(scout) == ["surfaced"]


def test_a_watch_feeds_workers_and_keeps_the_digest_current(scout, configure, postgres_url, hire):
    feed = scout.write("feed.jsonl", json.dumps({"text": "acme one"}) + "\n")
    source = {"plugin": "file", "url": "feed.jsonl", "interval_seconds": 0.1}
    configure(sources=[source], watch=BRISK)
    digest = scout.root / "digests/latest.md"
    with Process(scout.root, "watch", "--distributed", "--json") as watch:
        until(lambda: "Watching" in watch.log and "No worker is running" in watch.log)
        assert statuses(scout) == []
        [worker] = hire(postgres_url, 1, "--metrics-port", 0)
        until(lambda: digest.exists() and "acme one" in digest.read_text())
        scout.dossier("acme", keywords=["acme", "bolt"], facts=FACTS)
        until(lambda: watch.log.count("Watching") == 2)
        with feed.open("a") as file:
            file.write(json.dumps({"text": "bolt two"}) + "\n")
        until(lambda: "bolt two" in digest.read_text())
        until(
            lambda: not sql(scout, "SELECT FROM procrastinate_jobs UNION SELECT FROM job_reports")
        )
        watch.send_signal(signal.SIGTERM)
        assert sum(json.loads(line)["relevant"] for line in watch.finish().splitlines()) == 2
    port = re.search(r"port (\d+)", worker.log)[1]
    with urlopen(f"http://127.0.0.1:{port}/metrics") as reply:
        assert 'scout_events_total{kind="judged"} 2.0' in reply.read().decode()
