"""Declarations for the demo's world, with houses and requests that need no process of their own."""

import json
import runpy
from pathlib import Path

import attrs
import yaml

from scout_core import Component, hookimpl
from scout_witness import HOUSE, REQUESTS
from scout_witness._chain import Head, extend_chain, read_chain
from scout_witness.api import File, Reply, Request, Round
from tests.plugins.research.witness import houses
from tests.plugins.research.witness.houses import DEMO

OBLIGATIONS = ["holding", "initial_acquisition", "successor_acquisition", "continuation"]
SMALL = {"requests": {"histories": 2}, "horizon": {"requests_per_round": 8, "probes_per_round": 4}}
_draw = runpy.run_path(str(DEMO / "world.py"))["draw"]


class Inline:
    def __init__(self, _, setting):
        self.kind = getattr(houses, setting.declaration.house.options["kind"])

    def machinery(self):
        return {}

    models = machinery

    def restore(self, state, seed):
        self.house = self.kind({name: json.loads(f.content) for name, f in state.items()}, seed)

    def handle(self, request):
        return self.ask(op="handle", request=request)

    def receive(self, consequences):
        return self.ask(op="receive", consequences=list(map(attrs.asdict, consequences)))

    def rebuild(self):
        return self.ask(op="rebuild")

    def ask(self, **message):
        return Reply(**houses.respond(self.house, message))

    def save(self):
        files = self.house.files.items()
        return {name: File(json.dumps(content, sort_keys=True).encode()) for name, content in files}

    def close(self):
        pass


class HelpDesk:
    def __init__(self, _, setting):
        self.horizon = attrs.asdict(setting.declaration.horizon)

    def pins(self):
        return {}

    def draw(self, seed):
        return [
            Round(*(tuple(Request(**each) for each in part) for part in round.values()))
            for round in _draw(seed, self.horizon)
        ]

    def close(self):
        pass


def merged(base, changes):
    """Keys are laid over the base's, but for `options`. None removes a key."""
    both = {
        key: merged(base[key], value)
        if isinstance(value, dict) and key in base and key != "options"
        else value
        for key, value in changes.items()
    }
    return {key: value for key, value in (base | both).items() if value is not None}


class Lab:
    def __init__(self, scout):
        self.scout, self.root = scout, scout.root
        scout.plugins.append(self)

    @hookimpl
    def scout_components(self):
        return [Component(HOUSE, "inline", "1", Inline), Component(REQUESTS, "desk", "1", HelpDesk)]

    def write(self, kind="Sound", /, *, small=False, program=False, **changes):
        plugged = {"plugin": "inline", "options": {"kind": kind}}
        if program:
            command = ["$PYTHON", "-S", houses.__file__, kind]
            plugged = {"plugin": "command", "options": {"command": command}}
        content = yaml.safe_load((DEMO / "declaration.yaml").read_text())
        own = {"house": plugged, "requests": {"plugin": "desk", "options": None}}
        for layer in (own, {"state": {"mutable": ["*.json"]}}, SMALL if small else {}, changes):
            content = merged(content, layer)
        self.scout.write("replacement/notes.json", (DEMO / "replacement/notes.json").read_bytes())
        return self.scout.write("declaration.yaml", yaml.safe_dump(content))

    def declare(self, *kind, **changes):
        [declared] = self.scout.rows("witness", "declare", self.write(*kind, **changes))
        return declared["sha256"]

    def run(self, *arguments):
        [report] = self.scout.rows("witness", "run", *arguments)
        return report

    def trial(self, *kind, **changes):
        self.declare(*kind, **changes)
        return self.run()

    def refusal(self, *arguments, status=1):
        message = self.scout.run("witness", *arguments, status=status).stderr
        assert "unexpected" not in message
        return message

    def path(self, name="ledger.jsonl", run=1):
        return self.root / f"witness/runs/{run}" / name

    def entries(self):
        return [entry for entry, _ in read_chain(self.path())]


def rechain(path: Path, entries):
    """Write a ledger whose hashes are all in order, as a careful forger would."""
    extend_chain(path, Head(), entries)


def statuses(report):
    return [report["obligations"][name]["status"] for name in OBLIGATIONS]


def finding(report, obligation, name):
    [found] = [f for f in report["obligations"][obligation]["findings"] if name in f["name"]]
    return found
