"""A scan of 100 new posts into a store of a million evaluations, against one into an empty store.

Each side is `scout scan --from FILE` with the keyword judge, which is the quickest, and so leaves
the store the largest share of the time. One post in ten is relevant, and is drafted, gated and
put in the digest. Scans run in this process, which leaves out start-up, and take turns between
the two stores. The figure is the median wall time of `--rounds` scans on each.

To measure PostgreSQL: .ci/postgres ./run python -m benchmarks.big_store --postgres
"""

import argparse
import hashlib
import json
import os
import random
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from scout_core.testing import Sandbox
from scout_store_sql.api import sql_store, tables
from tests.stores import empty_schema

TARGET, AIM = 0.67, 0.9
SEED_POSTS = 1000
QUESTION = "Does acme run without a server?"
FACTS = [{"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}]
WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in ("a", "e", "io", "ou") for c in "lmnrst"]

_serials = count()


def sample_posts(number):
    for serial in (next(_serials) for _ in range(number)):
        words = " ".join(random.Random(serial).choices(WORDS, k=25))
        text = words if serial % 10 else f"{QUESTION} {words[:4]}"
        yield {"platform": "bluesky", "id": str(serial), "author": f"u{serial}", "text": text}


def _md5(text):
    return text and hashlib.md5(text.encode()).hexdigest()


def multiply(scout, times):
    """Repeat the store's posts and evaluations in SQL, until it has `times` as many.

    Each copy is a post of its own, by an author of its own, with the original's text and times.
    """
    db = sql_store(scout.open()).db
    if sqlite := db.connection.param == "?":
        db.run("PRAGMA cache_size = -1000000")
        db.connection.register_function(_md5, "md5")
    copied = {
        tables.Posts: ["id"],
        tables.PostRevisions: ["id", "post_key"],
        tables.Candidates: ["id", "post_key", "revision_id", "evaluation_id"],
        tables.Evaluations: ["id", "candidate_id", "post_key", "revision_id"],
        tables.EvaluationNotes: ["evaluation_id"],
        tables.Labels: ["candidate_id"],
        tables.ThreadPosts: ["post_key"],
        tables.Answers: [],
    }
    texts = {name: f"{name} || '-' || n" for name in ("native_id", "author", "author_id")}
    hashes = {"fingerprint": 32, "surfaced_author": 32, "author_key": 16, "author_name_key": 16}
    hashes |= {"thread": 32, "parent_fingerprint": 32}
    texts |= {name: f"substr(md5({name} || n), 1, {size})" for name, size in hashes.items()}
    with db.transaction():
        step = db.last_id(tables.Evaluations)
        for table, ids in copied.items():
            name = table._meta.table_name
            columns = [each for each in table._meta.columns if each != "id" or "id" in ids]
            changed = texts | {id: f"{id} + n * {step}" for id in ids}
            db.run(
                "WITH RECURSIVE copies(n) AS "
                f"(SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {times}) "
                f"INSERT INTO {name} ({', '.join(columns)}) "
                f"SELECT {', '.join(changed.get(each, each) for each in columns)} "
                f"FROM copies CROSS JOIN {name} WHERE n < {times}"
            )
            if "id" in ids:
                db.set_last_id(table, step * times)
    # As the store would stand once its own upkeep had caught up.
    db.run("PRAGMA wal_checkpoint(TRUNCATE)" if sqlite else "VACUUM ANALYZE")
    db.close()


def workspace(root, store, evaluations):
    """A workspace with that many evaluations, made a month before its clock."""
    scout = Sandbox(root)
    scout.configure(store=store)
    scout.dossier("acme", facts=FACTS)
    scout.scan(*sample_posts(SEED_POSTS if evaluations else 1))
    multiply(scout, max(1, evaluations // SEED_POSTS))
    scout.clock.advance(days=30)
    return scout


def scan_seconds(scout):
    posts = scout.write("new.jsonl", "\n".join(map(json.dumps, sample_posts(100))))
    started = time.perf_counter()
    [counts] = scout.rows("scan", "--from", posts)
    seconds = time.perf_counter() - started
    assert (counts["new"], counts["surfaced"]) == (100, 10), counts
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    with TemporaryDirectory() as folder, ExitStack() as schemas:

        def new(name, evaluations):
            store = "sqlite:///scout.db"
            if given.postgres:
                store = schemas.enter_context(empty_schema(os.environ["SCOUT_POSTGRES_URL"]))
            return workspace(Path(folder, name), store, evaluations)

        big = new("big", given.evaluations)
        rounds = [
            (scan_seconds(new(f"empty{number}", 0)), scan_seconds(big))
            for number in range(given.rounds)
        ]
    empty, full = map(median, zip(*rounds, strict=True))
    print(f"into an empty store: {empty * 1000:.0f} ms (baseline)")
    print(f"into {given.evaluations:,} evaluations: {full * 1000:.0f} ms")
    print(f"ratio of rates: {empty / full:.2f}x (target: at least {TARGET}x; aim: {AIM}x)")


if __name__ == "__main__":
    main()
