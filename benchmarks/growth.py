"""How much the database grows in the second half of a simulated year, with retention on.

    python -m benchmarks.growth [SCANS_A_DAY]

Each scan of the watch reads ten posts that are not kept, and once a day one more post surfaces and
is graded. A second run has only those daily posts, and its growth is subtracted.
"""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from scout_core import Arrival, Post, Scan
from scout_core.testing import Sandbox
from scout_grading.api import Submission, state_manager

QUESTION = "Does acme need a server?"
FACT = {"id": "no-server", "text": "Acme runs with no server.", "questions": [QUESTION]}
NOT_KEPT = ("I like the acme logo, number {}.", "The bus was late again, by {} minutes.")


def simulate(
    scout: Sandbox,
    *,
    days: int,
    scans_a_day: int,
    posts_a_scan: int,
    retention_days: int = 90,
    grades_daily: bool = False,
) -> Iterator[None]:
    """Pause at the middle of the time, and again at its end."""
    scout.without = ["scout-digest"]
    scout.configure(retention_days=retention_days)
    scout.dossier("acme", facts=[FACT])
    workspace, numbers = scout.open(), count()
    for day in range(1, days + 1):
        for turn in range(scans_a_day):
            texts = [NOT_KEPT[place % 2].format(next(numbers)) for place in range(posts_a_scan)]
            is_graded = grades_daily and turn == 0
            names = {f"p{next(numbers)}": text for text in texts + [QUESTION] * is_graded}
            posts = [Post(platform="forum", id=n, author=n, text=text) for n, text in names.items()]
            scan = Scan(workspace, purpose="watch")
            scan.begin()
            arrivals = [Arrival(post, ["acme"], "stream", live=True) for post in posts]
            workspace.store.add_posts(arrivals, workspace.now())
            scan.assess(waiting := scan.waiting())
            scan.finish()
            if is_graded:
                [last] = workspace.store.candidates(waiting[-1:])
                grade = Submission(last.evaluation_id or 0, {"action_judgment": "accept"}, True)
                state_manager(workspace).save(grade, source="cli")
            scout.clock.advance(hours=24 / scans_a_day)
        if day in (days // 2, days):
            yield


def sizes(scans_a_day: int, posts_a_scan: int) -> list[int]:
    """The file's size in bytes, at the middle of the year and at its end."""
    with TemporaryDirectory() as folder, closing(Sandbox(Path(folder))) as scout:
        load = {"scans_a_day": scans_a_day, "posts_a_scan": posts_a_scan}
        return [_size(scout) for _ in simulate(scout, days=364, grades_daily=True, **load)]


def _size(scout: Sandbox) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with closing(sqlite3.connect(scout.root / "scout.db")) as db:
        return int(db.execute(query).fetchone()[0])


def main() -> None:
    middle, end = sizes(int(sys.argv[1]) if sys.argv[1:] else 8, 10)
    kept_middle, kept_end = sizes(1, 0)
    kept = kept_end - kept_middle
    print(f"From {middle:,} to {end:,} bytes, of which {kept:,} are graded and surfaced posts.")
    print(f"Apart from those, it grew by {(end - middle - kept) / middle:.1%}.")


if __name__ == "__main__":
    main()
