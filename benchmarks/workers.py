"""Throughput of four workers at `concurrency: 4`, against one.

Each side is `scout scan --distributed` of the same distinct posts into a fresh PostgreSQL schema,
timed by the wall clock until its digest is written. The model is a stand-in server on loopback
that takes 200 ms to answer, and a budget is in force. To leave out start-up, the scan runs in this
process, and the workers, each a process of its own, have already done a job.

It also times how long a judgment holds the store's write lock, which bounds what any number of
workers can do.

It starts a throw-away PostgreSQL server, unless SCOUT_POSTGRES_URL names one.
"""

import argparse
import json
import os
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.concurrency import Slow
from scout_core import prepare_scan
from scout_core.testing import Sandbox
from scout_store_sql.api import sql_store
from tests.plugins.models.llm.standin import StandIn
from tests.processes import FACTS, QUESTION, ROOT, Process
from tests.stores import empty_schema

TARGET, AIM = 3.2, 3.8


@contextmanager
def workspace(server, relevance="llm"):
    with TemporaryDirectory() as folder, empty_schema(os.environ["SCOUT_POSTGRES_URL"]) as url:
        scout = Sandbox(Path(folder))
        scout.clock.now = datetime.now(UTC)
        model, budget = server.settings(concurrency=4), {"day": {"tokens": 10**9}}
        scout.configure(store=url, relevance=relevance, model=model, budget=budget)
        scout.dossier("acme", facts=FACTS)
        yield scout
        scout.close()


def posts(scout, name, count):
    texts = (f"{'lunch' if n % 10 else f'acme: {QUESTION}'} {name}{n}" for n in range(count))
    return scout.write("posts.jsonl", "".join(json.dumps({"text": t}) + "\n" for t in texts))


def posts_a_second(count, workers):
    with Slow() as server, workspace(server) as scout, ExitStack() as running:
        fleet = [running.enter_context(Process(scout.root, "worker")) for _ in range(workers)]
        while not all("judgments" in worker.log for worker in fleet):
            assert all(worker.poll() is None for worker in fleet), fleet[0].log
            warming = posts(scout, f"w{len(server.requests)}-", 16 * workers)
            scout.run("scan", "--distributed", "--from", warming)
        file, started = posts(scout, "p", count), time.perf_counter()
        [counts] = scout.rows("scan", "--distributed", "--from", file)
        seconds = time.perf_counter() - started
        assert counts["judged"] == counts["model_calls"] == count
    return count / seconds


def seconds_locked_a_judgment(count, relevance):
    with StandIn() as server, workspace(server, relevance) as scout:
        scan = prepare_scan(scout.open(), [str(posts(scout, "p", count))])
        scan.begin()
        scan.fetch()
        db, held = sql_store(scan.workspace).db, []
        begin = db.begin

        def timed_begin(*, write):
            begin(write=write)
            if write:
                taken = time.perf_counter()
                db.after_commit(lambda: held.append(time.perf_counter() - taken))

        db.begin = timed_begin
        scan.assess()
    return sum(held) / count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1600)
    count = parser.parse_args().posts
    if "SCOUT_POSTGRES_URL" not in os.environ:
        os.environ.setdefault("SCOUT_POSTGRES_FSYNC", "on")  # As a real server has it.
        os.execl(launcher := ROOT / ".ci/postgres", launcher, sys.executable, *sys.orig_argv[1:])
    one, four = (posts_a_second(count, workers) for workers in (1, 4))
    print(f"1 worker:  {one:5.1f} posts/s (baseline, {count} posts)")
    print(f"4 workers: {four:5.1f} posts/s, {four / one:.2f}x (target: {TARGET}x; aim: {AIM}x)")
    for relevance in ("llm", "keywords"):
        locked = seconds_locked_a_judgment(count, relevance)
        print(f"write lock, {relevance} judge: {locked * 1000:.2f} ms a judgment")


if __name__ == "__main__":
    main()
