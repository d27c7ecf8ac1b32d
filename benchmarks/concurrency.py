"""Throughput of the `llm` judge at `concurrency: 16`, against one call at a time.

Each side is a whole `scout scan` of the same distinct posts, in a new process and a fresh
workspace, timed by the wall clock from start to exit. The model is a stand-in server on loopback
that takes 200 ms to answer. A budget is in force, so that its bookkeeping is measured too.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from scout_core.testing import Sandbox
from tests.plugins.models.llm.standin import StandIn

LATENCY = 0.2
TARGET = 10


class Slow(StandIn):
    def respond(self, request):
        time.sleep(LATENCY)
        return super().respond(request)


def posts_a_second(count, concurrency):
    with TemporaryDirectory() as folder, Slow() as server:
        scout = Sandbox(Path(folder))
        model = server.settings(concurrency=concurrency)
        scout.configure(relevance="llm", model=model, budget={"day": {"tokens": 10**9}})
        scout.dossier("acme")
        texts = (f"post {n} about {'lunch' if n % 10 else 'acme'}" for n in range(count))
        posts = scout.write("posts.jsonl", "".join(json.dumps({"text": t}) + "\n" for t in texts))
        command = [sys.executable, "-m", "scout_core", "-C", folder, "scan", "--from", posts]
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        seconds = time.perf_counter() - started
        assert len(server.requests) == count
    return count / seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=640)
    count = parser.parse_args().posts
    one, many = (posts_a_second(count, concurrency) for concurrency in (1, 16))
    print(f"concurrency 1:  {one:5.1f} posts/s (baseline, {count} posts)")
    print(f"concurrency 16: {many:5.1f} posts/s, {many / one:.1f}x (target: at least {TARGET}x)")


if __name__ == "__main__":
    main()
