"""A small workspace with one evaluation of each kind, and shortcuts for grading it."""

import json
from contextlib import closing

from scout_core import Component, Platform, hookimpl, kinds, read_yaml
from scout_core.testing import Plugin
from scout_grading.api import Learner
from scout_store_sql import DATABASE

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


def store_url(scout):
    return read_yaml(scout.root / "scout.yaml").get("store", "sqlite:///scout.db")


def _connected(scout):
    url = store_url(scout)
    return closing(scout.open().build(DATABASE, url.partition("://")[0], url))


def sql(scout, statement, *values):
    """Go behind Scout's back, on either store."""
    with _connected(scout) as db, db.errors():
        cursor = db.connection.execute_sql(statement.replace("?", db.connection.param), values)
        return cursor.fetchall() if cursor.description else []


def dump(scout):
    """Every row of every table, as a line that starts with the table's name."""
    with _connected(scout) as db:
        return sorted(
            f"{table} {row}"
            for table in db.connection.get_tables()
            for row in db.connection.execute_sql(f'SELECT * FROM "{table}"').fetchall()
        )
