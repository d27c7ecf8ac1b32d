"""How the time to serve the inbox grows with the store.

Two workspaces hold 10,000 evaluations and `--evaluations`, spread over 90 days. A tenth are
relevant. In both, an operator has graded the best 500 posts and marked half of them done. Each
address below is asked of the two in turn, `--rounds` times, once the search index is built. The
figure is the 95th percentile of the time to answer with the whole page, over all the requests.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

from benchmarks.big_store import multiply
from scout_core import Query, Workspace
from scout_core.testing import Sandbox
from scout_grading.api import Submission, state_manager
from scout_inbox.api import inbox
from scout_store_sql.api import sql_store
from scout_web._app import create_app

SMALL, ORIGINALS, GRADED, DAYS = 10_000, 1_000, 500, 90

REPLY = ["/", "/?intent=question", "/?project=acme", "/?platform=discord", "/?since={today}"]

# `w1` is in nearly every post, `w30` in a tenth, `w900` in a few a thousand, and `n5432` in one.
ADDRESSES = [
    *REPLY,
    "/?view=review",
    "/?view=answer",
    "/?view=misses",
    "/?view=teach",
    "/?view=done",
    "/?view=all",
    "/?view=all&after={deep}",
    "/?view=review&project=acme",
    "/?view=review&status=abstained",
    "/?view=all&status=failed",
    "/?view=review&platform=discord",
    "/?view=all&platform=rare",
    "/?view=review&since={today}",
    "/?view=misses&since={today}",
    "/?view=all&since={last_month}&until={last_week}",
    "/?view=review&project=acme&platform=bluesky&status=surfaced&since={last_week}",
    "/?q=w1",
    "/?q=w30",
    "/?q=w900",
    "/?q=n5432",
    "/?q=nowhere",
    "/?q=w3+w30+-w4",
    '/?q="w1+w2"',
    "/?q=corrosion",
    "/?q=w30&view=review",
    "/?q=w30&view=answer",
    "/?q=w30&view=misses&platform=discord&since={last_week}",
]


def originals() -> list[dict[str, Any]]:
    chance, ranks = random.Random(1), range(1, 5001)
    words, weights = [f"w{rank}" for rank in ranks], [1 / rank for rank in ranks]
    openings = ["Does acme need a server?", "I tried acme.", *["corrosion", ""] * 9]
    posts = [
        {
            "id": str(number),
            "platform": chance.choice(["bluesky", "bluesky", "discord"]) if number else "rare",
            "author": f"author{number}",
            "text": " ".join([chance.choice(openings), *chance.choices(words, weights, k=30)]),
        }
        for number in range(ORIGINALS)
    ]
    for start in range(100, ORIGINALS, 100):  # A question, the team's answer and a follow-up.
        question, answer, follow_up = posts[start : start + 3]
        question["text"] = f"Is acme down? {question['text']}"
        answer |= {"author": "maker", "parent_id": question["id"], "platform": question["platform"]}
        follow_up |= {"parent_id": answer["id"], "platform": question["platform"]}
    return posts


def vary(workspace: Workspace, evaluations: int) -> None:
    """Give each copy a score and a word of its own, and a day in the order of its arrival."""
    db, share = sql_store(workspace).db, evaluations // DAYS + 1
    spread = "id * id * 7919"
    score = f"({spread} - {spread} / 1000003 * 1000003) / 2000006.0"
    score += " + CASE WHEN relevant THEN 0.5 ELSE 0 END"
    with db.transaction():
        for day in range(DAYS):
            found = (workspace.now() - timedelta(days=DAYS - 1 - day)).strftime("%FT%T.000000Z")
            ids = f"id > {day * share} AND id <= {(day + 1) * share}"
            db.run(f"UPDATE candidates SET score = {score}, found_at = '{found}' WHERE {ids}")
        db.run("UPDATE labels SET score = (SELECT score FROM candidates WHERE id = candidate_id)")
        db.run("UPDATE post_revisions SET text = text || ' n' || id")
    db.run("PRAGMA wal_checkpoint(TRUNCATE)" if db.connection.param == "?" else "VACUUM ANALYZE")


def make(root: Path, evaluations: int, store: str) -> None:
    scout = Sandbox(root)
    scout.configure(store=store)
    fact = {"id": "f", "text": "Acme needs no server.", "questions": ["Does acme need a server?"]}
    scout.dossier("acme", facts=[fact], mute=["author7"], team=["maker"])
    scout.scan(*originals())
    multiply(scout, evaluations // ORIGINALS)
    workspace = scout.open()
    vary(workspace, evaluations)
    best = list(workspace.store.latest(Query(limit=GRADED)))
    grades = [Submission(each.id, relevant=each.id % 5 > 0) for each in best]
    state_manager(workspace).save_all(grades, source="web")
    for each in best[::2]:
        inbox(workspace).mark_done([each], "ada")
    scout.close()


def serve(root: Path, store: str, addresses: list[str]) -> tuple[Any, list[str]]:
    """A client of the site, and the addresses to ask it for."""
    scout = Sandbox(root)
    scout.configure(store=store)
    app = create_app(workspace := scout.open())
    start = time.process_time()
    if any("q=" in each for each in addresses):
        app.extensions["scout"].inbox._index.catch_up(seconds=3600)
        print(f"{root.name}: indexed in {time.process_time() - start:.1f} s of CPU", flush=True)
    client, today, deep = app.test_client(), workspace.now().date(), ""
    for _ in range(4):
        deep = client.get(f"/api/inbox?view=all&limit=200&after={deep}").get_json()["next"]
    days = {"today": 0, "last_week": 7, "last_month": 30}
    dates = {name: today - timedelta(days=back) for name, back in days.items()}
    return client, [each.format(deep=deep, **dates) for each in addresses]


def milliseconds(client: Any, address: str, clock: Callable[[], float]) -> float:
    start = clock()
    response = client.get(address)
    if response.status_code != 200:
        raise SystemExit(f"{address} answered {response.status}")
    return (clock() - start) * 1000


def p95(times: list[list[float]]) -> float:
    return statistics.quantiles([each for some in times for each in some], n=20)[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="Keep the workspaces here, and use them again.")
    parser.add_argument(
        "--stores", nargs=2, default=["sqlite:///scout.db"] * 2, help="Two empty stores, by URL."
    )
    parser.add_argument("--reply", action="store_true", help="Ask only for the view `reply`.")
    parser.add_argument("--cpu", action="store_true", help="Use CPU time, on a busy machine.")
    given = parser.parse_args()
    asked = REPLY if given.reply else ADDRESSES
    clock = time.process_time if given.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        sites = []
        for size, store in zip((SMALL, given.evaluations), given.stores, strict=True):
            if not (root := Path(given.keep or folder, str(size))).exists():
                make(root, size, store)
            sites.append(serve(root, store, asked))
        small, large = times = [[list[float]() for _ in asked] for _ in sites]
        for _ in range(given.rounds):
            for place in range(len(asked)):
                for (client, addresses), own in zip(sites, times, strict=True):
                    own[place].append(milliseconds(client, addresses[place], clock))
    print(f"median ms at {SMALL:,} and at {given.evaluations:,}")
    for address, few, many in zip(asked, small, large, strict=True):
        print(f"{statistics.median(few):7.1f} {statistics.median(many):7.1f}  {address}")
    print(f"p95: {p95(small):.1f} ms and {p95(large):.1f} ms")
    print(f"ratio: {p95(large) / p95(small):.2f} (target: at most 2)")


if __name__ == "__main__":
    main()
