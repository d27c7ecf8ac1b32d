"""A workspace whose drafts are governed, and shortcuts for moving its position."""

import json
from datetime import timedelta
from itertools import count

import yaml

from scout_core import Arrival, Component, Draft, Post, Proposal, Segment, hookimpl, kinds
from scout_core.testing import Plugin
from scout_paa import api
from scout_paa.api import INBOUND

QUESTION = "Is there an acme database I can use without running a server?"
FACT = "Acme runs inside your process, with no server."
ACCEPT = {"relevance_judgment": "correct", "action_judgment": "accept"}
FAIL = ACCEPT | {"action_judgment": "fail", "dimensions": ["tone"], "failure_note": "Too stiff."}

_numbers = count()


class Auditor:
    """Stands in for the plugin that makes a report. It finds missing what it is told to."""

    def __init__(self):
        self.missing = []

    @hookimpl(optionalhook=True)
    def scout_paa_check_decision(self):
        return self.missing


class Writer(Plugin):
    """A drafter whose model and prompt can be changed, and which can act while it drafts."""

    def __init__(self, scout):
        learnt = ("grades_sha256",)
        super().__init__(
            Component(kinds.DRAFTER, "writer", "1", lambda _: self, learnt_pins=learnt)
        )
        self.pins = {"model": "small", "prompt": "one", "grades_sha256": "a"}
        self.meanwhile = lambda: None
        scout.plugins.append(self)
        scout.configure(drafter="writer")

    def draft(self, cases):
        self.meanwhile()
        draft = Draft("answer", (Segment("declarative", FACT, "no-server"),))
        return [Proposal(draft, pins=self.pins) for _ in cases]


def prepare(scout, *projects):
    """Returns the stand-in auditor. tests/end_to_end/test_autonomy.py has the real one."""
    scout.without = ["scout-phase1", "scout-digest"]
    scout.plugins.append(auditor := Auditor())
    for project in projects or ["acme"]:
        question = QUESTION.replace("acme", project)
        scout.dossier(project, facts=[{"id": "no-server", "text": FACT, "questions": [question]}])
    scout.open().create()
    return auditor


def paa(scout, *arguments, status=0):
    """What a `scout paa` command prints: its JSON, or else its error."""
    result = scout.run("paa", *arguments, status=status)
    return result.stderr if status else json.loads(result.stdout)


def refused(scout, *arguments):
    """The error of a `scout paa` command that must fail, and leave history as it was."""
    before = history(scout)
    error = paa(scout, *arguments, status=1)
    assert f"paa {arguments[0]} error: " in error
    assert history(scout) == before
    return error


def history(scout):
    return api.events(scout.open())


def at(scout, *options):
    return paa(scout, "show", INBOUND, *options)["current_position"]


def artifact(workspace, scope=None, task=INBOUND, /, **changes):
    """An eligible decision artifact, made now."""
    declaration, now = api.declarations(workspace)[task], workspace.now()
    promotion = declaration.content["promotion"]
    reference, sha256 = api.keep_evidence(workspace, b'{"a": "record"}')
    start, end = (f"{each:%Y-%m-%dT%H:%M:%SZ}" for each in (now - timedelta(days=14), now))
    document = {
        "artifact_schema": "paa-decision-artifact/0.1.0-draft",
        "artifact_id": "an-audit",
        "task": task,
        "declaration_version": declaration.version,
        "scope": scope,
        "decision": decision(),
        "policy": {"id": promotion["report"], "version": "1"},
        "window": {**promotion["window"], "observed_from": start, "observed_to": end},
        "population": {"limit": 1, "total_qualifying": 1, "snapshot_at": end},
        "included_evidence": [{"evidence_ref": reference, "evidence_sha256": sha256}],
        "excluded_evidence": [],
        "generated_at": end,
        "source_references": ["evaluations:1"],
    }
    return json.dumps(document | changes).encode()


def decision(**changes):
    positions = {"from_position": "hitl", "to_position": "hotl"}
    return {"kind": "promotion", **positions, "outcome": "eligible", **changes}


def proposal(scout, evidence=b'{"looks": "fine"}', task=INBOUND, to="hotl"):
    """The arguments with which Ada proposes a motion."""
    file = scout.write("offered.json", evidence)
    return "propose", task, "--to", to, "--evidence", file, "--actor", "ada"


def approval(motion, actor="grace"):
    return "approve", motion["motion_id"], "--reason", "Read it.", "--actor", actor


def promote(scout, scope=None, approver="grace"):
    scout.clock.advance(seconds=1)
    workspace = scout.open()
    evidence = artifact(workspace, scope)
    motion = api.propose(workspace, INBOUND, "hotl", evidence, scope=scope, actor="ada")
    return api.approve(workspace, motion.motion_id, reason="Earned.", actor=approver)


def declaration_file(scout, version=1):
    return scout.root / f"contracts/paa/{INBOUND}.v{version}.yaml"


def edit(file, **changes):
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | changes))


def question(project="acme", **keys):
    """A new post, by a new author, that gets a draft."""
    id, text = f"p{next(_numbers)}", QUESTION.replace("acme", project)
    return {"platform": "forum", "id": id, "author": f"by-{id}", "text": text, **keys}


def judge_one(scan):
    """Give a scan that is under way one more such post, as `watch` does. Returns its evaluation."""
    store = scan.workspace.store
    store.add_posts([Arrival(Post(**question()), ["acme"], "test")], scan.workspace.now())
    scan.assess(ids := scan.waiting())
    [evaluation] = store.evaluations([each.evaluation_id for each in store.candidates(ids)])
    return evaluation


def ask(scout, project="acme", **keys):
    """Scan one such post, and return its row."""
    scout.scan(post := question(project, **keys))
    [row] = (row for row in scout.rows("list") if row["post_id"] == post["id"])
    return row


def statuses(scout):
    return {row["id"]: row["status"] for row in scout.rows("list")}


def grade(scout, ids, verdict):
    lines = "".join(json.dumps({"evaluation_id": id, **verdict}) + "\n" for id in ids)
    return scout.run("grade", "import", scout.write("grades.jsonl", lines))
