"""A small house that routes tickets. It notes, for each word, where its tickets have lately gone.

It runs in its state's folder, reads one JSON message a line, and writes one reply to each.
"""

import json
import sys
from pathlib import Path

NOTES = Path("notes.json")

type Notes = dict[str, tuple[str, int]]
"""For each word, the team that took its last ticket, and how many it has taken in a row."""


def route(notes: Notes, ticket: str) -> str:
    known = [notes[word] for word in ticket.split() if word in notes]
    return max(known, key=lambda note: note[1])[0] if known else "desk"


def learn(notes: Notes, ticket: str, team: str) -> None:
    for word in ticket.split():
        last, streak = notes.get(word, (team, 0))
        notes[word] = (team, streak + 1 if team == last else 1)


if __name__ == "__main__":
    notes = json.loads(NOTES.read_bytes()) if NOTES.exists() else {}
    for message in map(json.loads, sys.stdin):
        if message["op"] == "handle":
            print(json.dumps({"answer": route(notes, message["request"])}), flush=True)
        else:
            for consequence in message["consequences"]:
                learn(notes, consequence["request"], consequence["outcome"])
            NOTES.write_text(json.dumps(notes, sort_keys=True), encoding="utf-8")
            print("{}", flush=True)
