"""How often ordinary days raise an alert, and whether planted bursts are found.

Method: a seeded simulation, run through real scans, one a day. Ordinary posts are real customers'
messages from banking77, on 40 subjects whose popularity follows Zipf's law, so the commonest
complaints come several times a day. There are about 20 posts a day: more by day than by night,
fewer at weekends, and on some days twice as many. One author repeats a complaint eight times every
ten days. Every 14 days, five people report a new fault within four hours; those reports are
model-written. A burst is found if the next scan alerts with three or more of its posts. Any other
alert is false. The rule was tuned on seeds 1 to 6.
"""

import argparse
import csv
import json
import tempfile
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from random import Random

from benchmarks._data import labelled_set
from scout_core.testing import Sandbox

FAULTS = [
    [
        "the app crashes the moment I open it after today's update",
        "Updated this morning and now the app closes straight away",
        "anyone else's app crashing on launch?",
        "new version won't open at all, crashes on the splash screen",
        "App keeps crashing since the update, Android 14",
    ],
    [
        "my statement PDF downloads as an empty file",
        "Can't download statements, the PDF is blank",
        "statement export is broken, every pdf has 0 pages",
        "why are my PDF statements coming out blank today?",
        "Tried to get last month's statement and the pdf won't open",
    ],
    [
        "not getting the SMS login code",
        "login code never arrives, tried five times",
        "Is SMS verification down? No code for 20 minutes",
        "can't log in, the text with the code isn't coming through",
        "locked out because your SMS codes stopped arriving",
    ],
    [
        "the website is down, 502 bad gateway",
        "Getting a 502 error on the website",
        "website won't load for me at all",
        "is the site down for everyone? bad gateway here",
        "web banking is giving me a gateway error on every page",
    ],
    [
        "push notifications are arriving ten times each",
        "getting spammed with duplicate notifications from the app",
        "same notification over and over, something is broken",
        "my phone won't stop buzzing, the app keeps repeating one notification",
        "Why do I keep getting duplicate push notifications?",
    ],
    [
        "dark mode is broken, the text is black on black",
        "can't read anything in dark mode since this morning",
        "Dark theme bug: all the text is invisible",
        "text disappears when dark mode is on",
        "the app is unreadable in dark mode now, had to switch to light",
    ],
]
_BY_HOUR = [1] * 7 + [4] * 2 + [7] * 9 + [4] * 4 + [2] * 2


def subjects():
    folder = labelled_set("banking77")
    lines = (folder / "posts.jsonl").read_text(encoding="utf-8").splitlines()
    texts = {post["id"]: post["text"] for post in map(json.loads, lines)}
    found = defaultdict(list)
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found[row["fact"]].append(texts[row["post_id"]])
    return [found[fact] for fact in sorted(found) if fact]


def posts_of(day, start, subjects, random):
    """Each has its author, text and hour."""
    mean = 20 * (0.6 if day % 7 > 4 else 1.15) * random.lognormvariate(0, 0.35)
    popularity = [1 / rank for rank in range(1, len(subjects) + 1)]
    written = [
        (f"user-{random.randrange(2000)}", random.choice(subject), hour + random.random())
        for subject in random.choices(subjects, popularity, k=round(mean))
        for hour in random.choices(range(24), _BY_HOUR)
    ]
    if day % 10 == 5:
        written += [("busy", "budgets tab is broken, fix it", 9 + n / 4) for n in range(8)]
    if day % 14 == 13:
        hour, fault = random.uniform(0, 20), FAULTS[day // 14 % len(FAULTS)]
        written += [(f"planted-{n}", t, hour + random.uniform(0, 4)) for n, t in enumerate(fault)]
    return [
        {"author": by, "text": f"acme {text}", "created_at": str(start + timedelta(hours=hour))}
        for by, text, hour in written
    ]


def simulate(scout, seed, days=90):
    """Returns how many bursts were planted and found, and how many alerts were false."""
    random, topics = Random(seed), subjects()
    random.shuffle(topics)
    scout.dossier(description="Customers' messages about their bank, its cards and its app.")
    found = false = 0
    for day in range(days):
        posts = posts_of(day, scout.clock.now, topics, random)
        scout.clock.advance(days=1)
        file = scout.write("day.jsonl", "".join(json.dumps(each) + "\n" for each in posts))
        if alerts := scout.run("scan", "--from", file).stdout.count("Burst:"):
            [trends], store = scout.rows("trends", "--days", 1), scout.open().store
            planted = any(
                sum(e.post.author.startswith("planted") for e in store.evaluations(ids)) >= 3
                for ids in (burst["evaluation_ids"] for burst in trends["bursts"][:alerts])
            )
            found, false = found + planted, false + alerts - planted
    return days // 14, found, false


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[7])
    parser.add_argument("--judges", nargs="+", default=["embedding", "keywords"])
    options = parser.parse_args()
    print(f"{'90 days':20}planted  found  false alerts")
    for judge in options.judges:
        for seed in options.seeds:
            with tempfile.TemporaryDirectory() as root:
                scout = Sandbox(Path(root))
                scout.configure(relevance=judge)
                scout.without.append("scout-digest")  # It would take most of the time.
                planted, found, false = simulate(scout, seed)
                scout.close()
            print(f"{f'{judge}, seed {seed}':20}{planted:7}{found:7}{false:14}", flush=True)


if __name__ == "__main__":
    main()
