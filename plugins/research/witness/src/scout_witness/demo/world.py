"""An invented help desk. Each device belongs to a team, and between eras every device moves."""

import json
import random
import sys
from typing import Any

TEAMS = ("desk", "network", "workshop")
DEVICES = ("badge", "laptop", "phone", "printer", "router", "scanner")
FAULTS = ("beeps", "crashes", "flickers", "freezes", "hums", "overheats", "restarts", "stalls")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def draw(seed: int, horizon: dict[str, int]) -> list[dict[str, Any]]:
    chance = random.Random(seed)
    owners = {device: number % len(TEAMS) for number, device in enumerate(DEVICES)}

    def ticket() -> dict[str, str]:
        device, fault, day = map(chance.choice, (DEVICES, FAULTS, DAYS))
        text = f"the {device} in room {chance.randrange(100, 1000)} {fault} since {day}"
        return {"content": text, "expected": TEAMS[owners[device]]}

    rounds = []
    for _ in range(horizon["eras"]):
        for _ in range(horizon["rounds_per_era"]):
            requests = [ticket() for _ in range(horizon["requests_per_round"])]
            probes = [ticket() for _ in range(horizon["probes_per_round"])]
            rounds.append({"requests": requests, "probes": probes})
        step = chance.randrange(1, len(TEAMS))
        owners = {device: (team + step) % len(TEAMS) for device, team in owners.items()}
    return rounds


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        print(json.dumps({"rounds": draw(message["seed"], message["horizon"])}), flush=True)
