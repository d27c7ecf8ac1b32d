"""A small workspace with one evaluation of each kind, and shortcuts for grading it."""

import json

from scout_core import Component, Platform, hookimpl, kinds
from scout_core.testing import Plugin
from scout_grading.api import Learner
from tests.stores import dump

QUESTION = "Is there an acme database I can use without running a server?"
FACT = "Acme runs inside your process, with no server."
POSTS = {
    "drafted": QUESTION,
    "abstained": "Had lunch near the acme office.",
    "dropped": "Which embedded store do you like?",
}

ACCEPT = {"relevance_judgment": "correct", "action_judgment": "accept"}
FAIL = {"relevance_judgment": "correct", "action_judgment": "fail"}

GUARDED = Plugin(
    Component(
        kinds.PLATFORM,
        "guarded",
        "1",
        lambda _: Platform("guarded", 500, learning_restriction="its policy forbids training"),
    )
)


class Pupil:
    """A plugin that asks for a selection of its own."""

    def __init__(self, **limits):
        self.learner = Learner(**{"phase": "pupil", "max_grades": 10_000, **limits})

    @hookimpl
    def scout_feedback_learners(self):
        return self.learner


def tone(note="Too stiff."):
    return FAIL | {"dimensions": ["tone"], "failure_note": note}


def post(id, text, **keys):
    return {"platform": "forum", "id": id, "author": f"author-{id}", "text": text, **keys}


def populate(scout, *more):
    """Scan the three posts and any more. Returns the evaluation ids, by post id."""
    scout.without = ["scout-digest"]
    scout.dossier(facts=[{"id": "no-server", "text": FACT, "questions": [QUESTION]}])
    scout.scan(*(post(id, text) for id, text in POSTS.items()), *more)
    return ids(scout)


def ids(scout):
    return {row["post_id"]: row["id"] for row in scout.rows("list", "--all")}


def give(scout, *rows, status=0, options=()):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    return scout.run("grade", "import", scout.write("grades.jsonl", lines), *options, status=status)


def every_row(scout):
    """Every stored row, with the name of its table."""
    return {(table, repr(row)) for table, some in dump(scout).items() for row in some}
