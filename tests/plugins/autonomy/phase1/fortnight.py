"""A workspace that watches a live source, on a clock that the test moves."""

import json
from itertools import count

from scout_core import Post
from scout_core.testing import FakeSource
from scout_grading.api import Submission, state_manager
from scout_phase1.api import audit

TASK = "inbound_reply_surfacing"
QUESTION = "Is there a database I can use without running a server?"
FACTS = [
    {"id": "no-server", "text": "It runs with no server.", "questions": [QUESTION]},
    {"id": "licence", "text": "The licence is MIT."},
    {"id": "size", "text": "The library weighs one megabyte."},
]
ACCEPT = {"relevance_judgment": "correct", "action_judgment": "accept"}
FAIL = ACCEPT | {"action_judgment": "fail", "dimensions": ["tone"], "failure_note": "Stiff."}


class Fortnight:
    """The bar is lowered to 10 grades and 50%, unless `settings` says otherwise."""

    def __init__(self, scout, **settings):
        self.scout, self.source, self._numbers = scout, FakeSource(), count()
        scout.plugins.append(self.source)
        scout.without = ["scout-digest"]
        self.settings = {"min_grades": 10, "min_accept_rate": 0.5, "min_days": 3, **settings}
        self.configure()
        self.dossier()

    def configure(self, **keys):
        self.scout.configure(sources=[{"plugin": "fake"}], phase1=self.settings, **keys)

    def dossier(self, project="acme", **keys):
        self.scout.dossier(project, **{"facts": FACTS, "last_reviewed": "2026-03-01", **keys})

    def post(self, project="acme", **keys):
        number = next(self._numbers)
        given = {"platform": "forum", "id": f"p{number}", "author": f"zqauthor{number}", **keys}
        return Post(**{"text": f"{QUESTION} Maybe {project}. zqtext", **given})

    def scan(self, *posts):
        self.source.script += posts
        self.scout.scan()

    def live(self, a_scan=4, project="acme"):
        """Three scans, over 14 days."""
        for days in (5, 5, 4):
            self.scan(*(self.post(project) for _ in range(a_scan)))
            self.scout.clock.advance(days=days)
        return self

    def drafts(self):
        return sorted(row["id"] for row in self.scout.rows("list") if row["draft"])

    def grade(self, ids=None, grade=ACCEPT):
        given = [Submission(id, grade) for id in (self.drafts() if ids is None else ids)]
        state_manager(self.scout.open()).save_all(given, source="cli")
        return self

    def report(self, **options):
        return audit(self.scout.open(), **options)

    def criterion(self, name, **options):
        return next(each for each in self.report(**options).criteria if each.name == name)

    def failed(self, **options):
        return [each.name for each in self.report(**options).criteria if not each.passed]

    def decision(self, *options, status=0):
        path = self.scout.root / "decision.json"
        self.scout.run("phase1", "audit", "--decision", path, "--replace", *options, status=status)
        return path

    def propose(self, path, status=0):
        line = ["paa", "propose", TASK, "--to", "hotl", "--evidence", path, "--actor", "ada"]
        return self.scout.run(*line, status=status)

    def approve(self, proposed, status=0):
        motion = json.loads(proposed.stdout)["motion_id"]
        line = ["paa", "approve", motion, "--reason", "Earned.", "--actor", "bob"]
        return self.scout.run(*line, status=status)
