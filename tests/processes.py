"""Scout in processes of its own, and what a disturbed run must have in common with a calm one."""

import json
import random
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile

from attrs import asdict

from scout_core.testing import Sandbox
from scout_store_sql.api import sql_store, tables
from tests.stores import dump

ROOT = Path(__file__).parent.parent
QUESTION = "Does it run without a server?"
FACTS = [{"id": "no-server", "text": "It needs no server.", "questions": [QUESTION]}]

# These have a row or more for each scan, finished or not.
_BY_THE_SCAN = ("scans", "feedback_snapshots", "job_", "procrastinate_")


class Process(subprocess.Popen):
    """`scout -C ROOT ...`, which is killed at the end of a `with` if it still runs."""

    def __init__(self, root, *arguments, module="scout_core", prefix=(), **options):
        self._log = TemporaryFile("a+")  # noqa: SIM115
        command = [*prefix, sys.executable, "-m", module, "-C", root, *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": self._log}
        super().__init__(list(map(str, command)), cwd=ROOT, text=True, **pipes, **options)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def finish(self, status=0):
        printed, _ = self.communicate(timeout=300)
        assert self.returncode == status, self.log
        assert "Traceback" not in self.log
        return printed

    def __exit__(self, *error):
        self.kill()
        super().__exit__(*error)
        self._log.close()


def stocked(root, store, posts, authors, **keys):
    """A workspace of two projects, whose source is a file with edits and repeats in it."""
    scout, chance = Sandbox(root), random.Random(0)
    scout.clock.now = datetime.now(UTC)
    scout.configure(store=store, sources=[{"plugin": "file", "url": "feed.jsonl"}], **keys)
    scout.dossier("acme", facts=FACTS)
    scout.dossier("zeta", facts=FACTS)
    texts = [f"acme: {QUESTION}", f"zeta: {QUESTION}", "acme is nice", *["lunch"] * 7]
    rows = [
        {"id": str(n), "author": f"u{n % authors}", "text": f"{chance.choice(texts)} {n}"}
        for n in range(posts)
    ]
    rows += [row | {"text": row["text"] + "!"} for row in rows[::50]] + rows[1::50]
    scout.write("feed.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return scout


def final_rows(scout):
    """Every evaluation and candidate without its ids and times, and the size of each table."""
    store = sql_store(scout.open())
    db, candidates = store.db, tables.Candidates
    evaluations = store.evaluations(db.column(tables.Evaluations.select(tables.Evaluations.id)))
    latest = {row.evaluation_id: row for row in db.rows(candidates.select())}
    described = []
    for each in evaluations:
        view = latest.get(each.id)
        row = each.row() | {
            "id": None,
            "post": asdict(each.post),
            "dossier": each.dossier.revision,
            "verdicts": repr(each.verdicts),
            "view": view and (view.status, view.waiting, view.attempts, view.surfaced_author),
        }
        described.append(repr(row))
    surfaced = Counter((e.post.id, e.project) for e in evaluations if e.status == "surfaced")
    assert set(surfaced.values()) == {1}, "a post surfaced twice, or none did"
    sizes = {
        table: len(rows)
        for table, rows in dump(scout).items()
        if not table.startswith(_BY_THE_SCAN)
    }
    cursors = [row.state["cursor"] for row in db.rows(tables.Sources.select())]
    scout.close()
    return sizes, cursors, sorted(described)
