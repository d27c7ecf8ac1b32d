"""The real command, in a process of its own, on a stream."""

import json
import random
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.plugins.operations.live.running import listed, until
from tests.plugins.sources.source_bluesky.jetstream import Jetstream


@pytest.fixture
def stream(scout):
    with Jetstream() as server:
        scout.dossier("acme")
        scout.configure(sources=[server.settings | {"silence_seconds": 1}])
        yield server


@contextmanager
def process(scout):
    command = [sys.executable, "-m", "scout_core", "-C", scout.root, "watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:
        try:
            yield watch
        finally:
            watch.kill()


def test_it_follows_a_stream_through_silence_and_sigterm_stops_it_cleanly(scout, stream):
    workspace = scout.open()
    stream.mishaps += [(None, None), (0, "silence")]
    with process(scout) as watch:
        until(lambda: len(stream.handshakes) == 2)
        stream.post(1, "acme zebra")
        until(lambda: listed(workspace))
        watch.send_signal(signal.SIGTERM)
        out, err = watch.communicate(timeout=60)
    assert (watch.returncode, err.decode().splitlines()[-1]) == (0, "Stopped.")
    assert sum(json.loads(line)["relevant"] for line in out.splitlines()) == 1
    assert "zebra" in (scout.root / "digests/latest.md").read_text()


@pytest.mark.slow
def test_kill_9_loses_no_post_and_repeats_none(scout, stream):
    chance, workspace, texts = random.Random(1), scout.open(), []

    def publish(count):
        for _ in range(count):
            texts.append(f"acme {len(texts)}")
            stream.post(len(texts), texts[-1])

    for _ in range(5):
        with process(scout):
            goal = len(texts) + chance.randint(1, 60)
            until(lambda goal=goal: publish(2) or len(listed(workspace)) >= goal)
            publish(200)
    with process(scout):
        until(lambda: len(listed(workspace)) >= len(texts))
    evaluations = workspace.store.evaluations(range(1, 2 * len(texts)))
    assert sorted(each.post.text for each in evaluations) == sorted(texts)


def test_it_stops_once_nobody_reads_what_it_prints(scout, stream):
    with process(scout) as watch:
        watch.stdout.close()
        err = watch.stderr.read().decode()
        assert (watch.wait(timeout=60), err.splitlines()[-1]) == (0, "Stopped.")
