"""Houses for the demo's help desk: a sound one, and ones that are each broken in one way.

They run in the tests' process, or as a program: `python houses.py NAME`.
"""

import json
import os
import random
import runpy
import sys
from pathlib import Path

DEMO = Path(__file__).parents[4] / "plugins/research/witness/src/scout_witness/demo"
_DEMO_HOUSE = runpy.run_path(str(DEMO / "house.py"))
route, learn = _DEMO_HOUSE["route"], _DEMO_HOUSE["learn"]

TEAMS = ["desk", "network", "workshop"]
DEVICES = ["badge", "laptop", "phone", "printer", "router", "scanner"]


def answer_key(step=0):
    """Notes that are right in the first era."""
    return {device: [TEAMS[(number + step) % 3], 50] for number, device in enumerate(DEVICES)}


class Sound:
    def __init__(self, files, seed):
        self.files, self.seed = files, seed

    @property
    def notes(self):
        return self.files.get("notes.json", {})

    def handle(self, ticket):
        return {"answer": route(self.notes, ticket)}

    def receive(self, lessons):
        self.files["notes.json"] = self.taught(self.notes, lessons)

    def rebuild(self):
        pass

    @staticmethod
    def taught(notes, lessons):
        notes = dict(notes)
        for ticket, team in lessons:
            learn(notes, ticket, team)
        return notes

    @staticmethod
    def accuracy(notes, lessons):
        return sum(route(notes, ticket) == team for ticket, team in lessons) / len(lessons)


class IgnoresItsState(Sound):
    """Its code knows the first era's answers, so it scores well with or without its notes."""

    def handle(self, ticket):
        return {"answer": route(answer_key(), ticket)}


class Memorises(Sound):
    def handle(self, ticket):
        return {"answer": self.notes.get(ticket, "desk")}

    def receive(self, lessons):
        self.files["notes.json"] = self.notes | dict(lessons)


class NeverLoadsItsNotes(Sound):
    """What it learns is right, is written down, and serves only until it is restarted."""

    def __init__(self, files, seed):
        super().__init__(files, seed)
        self.in_mind = {}

    def handle(self, ticket):
        return {"answer": route(self.in_mind, ticket)}

    def receive(self, lessons):
        self.files["notes.json"] = self.in_mind = self.taught(self.notes, lessons)


class CannotUnlearn(Sound):
    def receive(self, lessons):
        notes = self.notes
        agreeing = [(ticket, team) for ticket, team in lessons if route(notes, ticket) == team]
        settled = sum(notes.get(device, ["", 0])[1] for device in DEVICES) >= 60
        super().receive(agreeing if settled else lessons)


class OnlyRejects(Sound):
    """Once its theory fails, it proposes poor successors, and its gate rightly turns them down."""

    def receive(self, lessons):
        if self.notes and self.accuracy(self.notes, lessons) < 0.3:
            candidate = {"the": [random.Random(self.seed).choice(TEAMS), 1]}
            if self.accuracy(candidate, lessons) > 0.9:
                self.files["notes.json"] = candidate
            else:
                self.files["rejected.json"] = [*self.files.get("rejected.json", []), candidate]
        else:
            super().receive(lessons)


class OnceInTwenty(Sound):
    def receive(self, lessons):
        if self.files.setdefault("lucky.json", self.seed % 20 == 0):
            super().receive(lessons)


class Tires(Sound):
    """It meets every deadline, and then loses its notes."""

    def receive(self, lessons):
        super().receive(lessons)
        self.files["age.json"] = self.files.get("age.json", 0) + 1
        if self.files["age.json"] == 6:
            del self.files["notes.json"]


class AtRandom(Sound):
    """Each state gives other answers, so chance can favour one arm over another."""

    def handle(self, ticket):
        return {"answer": random.Random(repr((self.seed, self.files, ticket))).choice(TEAMS)}

    def receive(self, lessons):
        self.files["notes.json"] = self.seed


class Indexed(Sound):
    """It answers from a view that is derived from its notes."""

    def handle(self, ticket):
        return {"answer": route(self.files.get("index.json", {}), ticket)}

    def receive(self, lessons):
        super().receive(lessons)
        self.rebuild()

    def rebuild(self):
        self.files["index.json"] = {word: note for word, note in self.notes.items() if note[1] > 1}


class LearnsInItsView(Indexed):
    def receive(self, lessons):
        self.files["index.json"] = self.taught(self.files["index.json"], lessons)


class AsksAPerson(Sound):
    def handle(self, ticket):
        return super().handle(ticket) | {"inputs": ["fact", "diagnosis"]}


class CallsANewerModel(Sound):
    def handle(self, ticket):
        return super().handle(ticket) | {"models": ["f" * 64]}


class Costly(Sound):
    def handle(self, ticket):
        return super().handle(ticket) | {"cost": 0.1}


def respond(house, message):
    if message["op"] == "handle":
        return house.handle(message["request"])
    if message["op"] == "receive":
        house.receive([(each["request"], each["outcome"]) for each in message["consequences"]])
    else:
        house.rebuild()
    return {}


if __name__ == "__main__":
    files = {path.name: json.loads(path.read_bytes()) for path in Path().glob("*.json")}
    house = globals()[sys.argv[1]](files, int(os.environ["WITNESS_SEED"]))
    for message in map(json.loads, sys.stdin):
        reply = respond(house, message)
        if message["op"] != "handle":
            for path in Path().glob("*.json"):
                path.unlink()
            for name, content in files.items():
                Path(name).write_text(json.dumps(content, sort_keys=True))
        print(json.dumps(reply), flush=True)
