"""How fast `scout scan --prefilter` reads a large file, and in how much memory.

Method: seeded posts of 8 to 40 made-up words, a fifth of them with an accent or an emoji, and 1%
with a keyword, are written as JSON Lines. Each scan is a new process on an empty workspace, with
the keyword evaluator, timed from start to exit. The baseline is a bare `json.loads` loop over the
same file, timed without its start-up. The scan for 50 projects reads a file whose 1% of hits is
spread over 1,000 keywords. They take turns, so that a drift in the machine's speed falls on all
alike. Each figure is the best of `--repeats` runs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase


def write_posts(path, count, keywords):
    chance = random.Random(1)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(5000)]
    start = datetime(2026, 1, 1, tzinfo=UTC)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            text = chance.choices(words, k=chance.randint(8, 40))
            if chance.random() < 0.2:
                text.append(chance.choice(["café", "it’s", "🎉"]))
            if number % 100 == 0:
                text.insert(3, keywords[number // 100 % len(keywords)])
            post = {
                "platform": "sample",
                "id": f"post-{number}",
                "author": f"author-{number}",
                "text": " ".join(text),
                "created_at": f"{start + timedelta(seconds=number):%Y-%m-%dT%H:%M:%SZ}",
            }
            file.write(json.dumps(post, ensure_ascii=False) + "\n")
    return path


def keywords_of(projects):
    return [[f"product{project}x{index}" for index in range(20)] for project in range(projects)]


def bare_loop(path, cpu):
    clock = time.process_time if cpu else time.perf_counter
    started = clock()
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
    return clock() - started


def scan(path, count, projects, cpu):
    """Seconds, and peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        dossiers = Path(folder, "dossiers")
        dossiers.mkdir()
        for number, keywords in enumerate(keywords_of(projects)):
            dossier = {"project": f"project-{number}", "keywords": keywords}
            (dossiers / f"{number}.yaml").write_text(json.dumps(dossier))
        command = [sys.executable, "-m", "scout_core", "-C", folder, "scan", "--from", path]
        command += ["--prefilter", "--evaluator", "keywords", "--json"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - started
    counts = json.loads(printed or "{}")
    if status or (counts["read"], counts["relevant"]) != (count, (count + 99) // 100):
        raise SystemExit(f"the scan went wrong: {counts}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="1 is a million posts")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="use CPU time, on a busy machine")
    options = parser.parse_args()
    count = round(1_000_000 * options.scale)
    with tempfile.TemporaryDirectory() as folder:

        def job(posts, projects):
            keywords = [keyword for some in keywords_of(projects) for keyword in some]
            path = write_posts(Path(folder, f"{posts}-{projects}.jsonl"), posts, keywords)
            return path, posts, projects

        large, many, small = job(count, 1), job(count, 50), job(count // 10, 1)
        runs = [
            (
                bare_loop(large[0], options.cpu),
                *scan(*large, options.cpu),
                *scan(*many, options.cpu),
                *scan(*small, options.cpu),
            )
            for _ in range(options.repeats)
        ]
    bare, one, memory, fifty, _, _, small_memory = map(min, zip(*runs, strict=True))
    print(f"json.loads   {count / bare:9,.0f} posts/s")
    print(f"1 project    {count / one:9,.0f} posts/s  {bare / one:.2f}x that (must 0.4, aim 0.5)")
    print(
        f"50 projects  {count / fifty:9,.0f} posts/s  {one / fifty:.2f}x that (must 0.7, aim 0.9)"
    )
    print(f"peak memory  {memory:9,.0f} MB for {count:,} posts (under 300)")
    print(f"{'':13}{memory / small_memory:9.2f}x that for {count // 10:,} (at most 1.2)")


if __name__ == "__main__":
    main()
