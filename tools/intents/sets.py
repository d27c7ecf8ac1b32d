"""The posts that intents are fitted on: two public sets, and examples that a model wrote.

`examples/INTENT.txt` has one example a line. `{it}` stands for the project, `{rival}` for another
product and `\\n` for a new line. The examples are model-written and model-labelled.
"""

import csv
import json
from pathlib import Path
from random import Random
from typing import NamedTuple

from scout_intents import INTENTS

_EXAMPLES = Path(__file__).with_name("examples")
_NAMES = """Quillo Zenbase Marlin Tarn Fernway Okto Pylon Juniper Driftly Kestrel Nimbus Vexel Brio
    Loomis Sable Tiko Harbor Wren Corvo Plinth Mango Axle Yarrow Glint Notion Redis Figma Vim Docker
    Slack Spotify Webpack Flask Jira Postgres Firefox Obsidian Terraform Heroku Svelte"""
# A post with two parts has the intent of the second of these, in whichever order they come.
_OUTRANKED = {
    "question": ["mention", "praise", "question"],
    "problem": ["mention", "praise", "problem"],
    "request": ["mention", "praise"],
    "praise": ["mention", "praise"],
    "leaving": ["mention", "problem"],
    "mention": ["mention"],
}
_PAIRS_AN_INTENT = 100
# Most reviews are `other`. Left at full weight, they would drown the requests.
_REVIEW_WEIGHTS = {"other": 0.5, "problem": 1.0, "request": 1.3}


class Example(NamedTuple):
    text: str
    intents: tuple[str, ...]
    """Its intent is one of these."""
    weight: float = 1.0
    names: tuple[str, ...] = ()


def labelled(folder, split):
    """A public set's posts, each with its label."""
    lines = (folder / "posts.jsonl").read_text(encoding="utf-8").splitlines()
    texts = {post["id"]: post["text"] for post in map(json.loads, lines)}
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    return [(texts[row["post_id"]], row["intent"]) for row in rows]


def training_sets(folder):
    """By name. Only `split=grade` of the public sets is used."""
    rest = tuple(intent for intent in INTENTS if intent not in _REVIEW_WEIGHTS)
    return {
        "issues": [Example(text, (label,)) for text, label in labelled(folder / "issues", "grade")],
        "reviews": [
            Example(text, rest if label == "other" else (label,), _REVIEW_WEIGHTS[label])
            for text, label in labelled(folder / "reviews", "grade")
        ],
        "examples": written(),
    }


def written():
    """Each example twice, with the project's name known and unknown, and some joined in pairs."""
    lines = {
        intent: (_EXAMPLES / f"{intent}.txt").read_text(encoding="utf-8").splitlines()
        for intent in INTENTS
    }
    examples = []
    for intent in INTENTS:
        for line in lines[intent]:
            random = Random(line)
            examples += [_filled(line, intent, random, named) for named in (True, False)]
        random = Random(intent)
        for _ in range(_PAIRS_AN_INTENT):
            other = random.choice(lines[random.choice(_OUTRANKED[intent])])
            first, second = random.sample([random.choice(lines[intent]), other], 2)
            first += "" if first[-1] in ".?!" else "."
            pair = first + random.choice([" ", " ", "\n\n"]) + second
            examples.append(_filled(pair, intent, random, random.random() < 0.7))
    return examples


def _filled(line, intent, random, named):
    it, rival = random.sample(_NAMES.split(), 2)
    text = line.replace("\\n", "\n").replace("{it}", it).replace("{rival}", rival)
    return Example(text, (intent,), 0.7, (it,) if named else ())
