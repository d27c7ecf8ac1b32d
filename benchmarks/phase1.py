"""How `scout phase1 audit` grows with the number of evaluations in its window.

Method: 1,000 posts from a live source are scanned over ten days, and repeated in SQL. Half of
them get a draft, and every draft is graded, which is the audit's heaviest work. Each audit is a
new process, timed from start to exit, and must count them all and find the task eligible. The
baseline is the same audit on a tenth as many. Each figure is the best of `--repeats` runs, and
memory is the most that any of them held.

Run it as a module. For PostgreSQL: .ci/postgres ./run python -m benchmarks.phase1 --postgres
"""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.audit import scout
from benchmarks.big_store import multiply
from scout_core import Query
from scout_core.testing import Sandbox
from scout_store_sql.api import sql_store
from tests.plugins.autonomy.phase1.fortnight import Fortnight
from tests.stores import empty_schema

TARGET, MOST_MB, SEED_POSTS = 12, 300, 1000


def make_workspace(root, store, count):
    sandbox, now = Sandbox(root), datetime.now(UTC)
    world, sandbox.clock.now = Fortnight(sandbox), now - timedelta(days=15)
    world.configure(store=store)
    world.dossier(last_reviewed=str(now.date()))
    world.scan(world.post(text="Before the window."))
    sandbox.clock.advance(days=2)
    for _ in range(10):
        chatter = (world.post(text=f"Chatter {n}.") for n in range(SEED_POSTS // 20))
        world.scan(*chatter, *(world.post() for _ in range(SEED_POSTS // 20)))
        sandbox.clock.advance(days=1)
    multiply(sandbox, count // SEED_POSTS)
    sql = sql_store(sandbox.open())
    for ids in batched(sql.db.column(sql.select(Query())), 5000):
        world.grade(ids)
    sandbox.configure(store=store)
    sandbox.close()


@contextmanager
def workspace(count, postgres):
    with TemporaryDirectory() as name, ExitStack() as schemas:
        root, store = Path(name), "sqlite:///scout.db"
        if postgres:
            store = schemas.enter_context(empty_schema(os.environ["SCOUT_POSTGRES_URL"]))
        with ProcessPoolExecutor(1) as apart:  # A child's peak memory starts at its parent's.
            apart.submit(make_workspace, root, store, count).result()
        yield root


def audit(root):
    """What the run cost, and its report."""
    cost = scout(root, "phase1", "audit", "--json", "--output", "report.json", "--replace")
    return cost, root / "report.json"


def measure(job, count, options):
    with workspace(count, options.postgres) as root:
        costs, reports = zip(*(job(root) for _ in range(options.repeats)), strict=True)
        counts = json.loads(reports[-1].read_text())["counts"]
    assert (counts["live_evaluations"], counts["drafts_graded"]) == (count, count // 2), counts
    seconds, memory = min(cost[options.cpu] for cost in costs), max(cost[2] for cost in costs)
    print(f"{count:>9,} evaluations  {seconds:6.2f} s  {memory:4.0f} MB (target: under {MOST_MB})")
    return seconds


def main(job=audit, method=__doc__):
    parser = argparse.ArgumentParser(description=method)
    parser.add_argument("--evaluations", type=int, default=100_000, help="a multiple of 10,000")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="time CPU, on a busy machine")
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    small, large = (measure(job, options.evaluations // share, options) for share in (10, 1))
    print(
        f"ten times the evaluations: {large / small:.1f} times as long (target: at most {TARGET})"
    )


if __name__ == "__main__":
    main()
