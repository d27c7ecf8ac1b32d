"""How fast Scout reads Jetstream, how soon a post is listed, and whether memory stays flat.

Method: a server on loopback sends seeded v2 events that were encoded beforehand, so it is never the
bottleneck. All are about posts, as on a filtered stream: 5% are deletes, 1% have a keyword, and the
rest are misses, some with links or parents. No AppView is asked. Each client is a new process.

- Rate: `scout scan` with the keyword evaluator, from its handshake to its exit, so judging the hits
  and writing the digest count. The baseline, timed alike, is a bare websocket `json.loads` loop.
- Memory: the resident size of `scout watch` after each tenth of the events.
- Latency: `scout watch` at 500 events a second, once a first post has loaded the evaluator. It runs
  from sending a post to the exit of the first `scout list` to show it; these run back to back.
"""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase

import psutil
from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol

from tests.plugins.sources.source_bluesky.records import account, commit, frame, link, record, uri

BLOCK = 500
MARK = b"########"
BARE_LOOP = """
import json, sys
from websockets.sync.client import connect
with connect(sys.argv[1], compression=None, close_timeout=0.2) as socket:
    while "account" not in json.loads(socket.recv())["payload"]:
        pass
"""


def encoded(event, at):
    text = json.dumps(frame(event, at, version=2), ensure_ascii=False, separators=(",", ":"))
    return Frame(Opcode.TEXT, text.encode()).serialize(mask=False)


def block():
    """Events whose keys hold `MARK`, to be replaced by a number. Every hundredth is a hit."""
    chance, at = random.Random(1), datetime.now(UTC) - timedelta(minutes=1)
    words = ["".join(chance.choices(ascii_lowercase, k=chance.randint(2, 8))) for _ in range(5000)]
    events = []
    for number in range(BLOCK):
        key, by = f"{MARK.decode()}-{number}", "".join(chance.choices(ascii_lowercase, k=24))
        text = " ".join(chance.choices(words, k=chance.randint(8, 40)))
        text += chance.choice([" café", " 🎉", *[""] * 8]) + " acmedb" * (number % 100 == 0)
        more = {"langs": ["en"], "reply_to": uri("parent", by) if chance.random() < 0.4 else None}
        if chance.random() < 0.2:
            more["facets"] = [link(f"https://example.org/{key}", 0, 5)]
        if number % 20 == 7:
            events.append(commit(key, by=by, operation="delete"))
        else:
            events.append(commit(key, record(f"{text} {key}", at, **more), by))
    return [encoded(event, at) for event in events]


def numbered(events, number):
    return events.replace(MARK, b"%08d" % number)


@contextmanager
def connected(command_for):
    """Start a client, given the server's address, and yield it with its connection."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        url = f"ws://127.0.0.1:{server.getsockname()[1]}/xrpc"
        client = psutil.Popen(command_for(url), stdout=subprocess.DEVNULL)
        try:
            with server.accept()[0] as connection:
                protocol = ServerProtocol()
                while not (requests := protocol.events_received()):
                    protocol.receive_data(connection.recv(4096))
                protocol.send_response(protocol.accept(requests[0]))
                connection.sendall(b"".join(protocol.data_to_send()))
                yield client, connection
        finally:
            if client.is_running():
                client.terminate()
                client.wait()


class Scout:
    def __init__(self, folder, evaluator="keywords"):
        self.root, self.evaluator = Path(tempfile.mkdtemp(dir=folder)), evaluator
        (self.root / "dossiers").mkdir()
        (self.root / "dossiers/acmedb.yaml").write_text("project: acmedb\nkeywords: [acmedb]\n")
        self.command = [sys.executable, "-m", "scout_core", "-C", self.root]

    def running(self, verb):
        def command_for(url):
            config = {"relevance": self.evaluator, "sources": [{"plugin": "bluesky", "url": url}]}
            (self.root / "scout.yaml").write_text(json.dumps(config))
            return [*self.command, verb]

        return command_for

    def listed(self):
        lines = subprocess.check_output([*self.command, "list", "--all", "--json"]).splitlines()
        return {json.loads(line)["post_id"].rpartition("/")[2] for line in lines}


def rate(command_for, blocks, cpu):
    events = b"".join(block())
    with connected(command_for) as (client, connection):
        started, spent = time.perf_counter(), sum(client.cpu_times()[:2])
        for number in range(blocks):
            connection.sendall(numbered(events, number))
        connection.sendall(encoded(account("last"), datetime.now(UTC)))
        _, status, usage = os.wait4(client.pid, 0)
    assert status == 0
    seconds = usage.ru_utime + usage.ru_stime - spent if cpu else time.perf_counter() - started
    return blocks * BLOCK / seconds


def memory(scout, blocks):
    events, sizes = b"".join(block()), []
    with connected(scout.running("watch")) as (client, connection):
        for number in range(1, blocks + 1):
            connection.sendall(numbered(events, number))
            if number % (blocks // 10) == 0:
                while len(scout.listed()) < number * BLOCK // 100:
                    connection.sendall(encoded(account("idle"), datetime(2020, 1, 1, tzinfo=UTC)))
                sizes.append(client.memory_info().rss / 1e6)
    return sizes


def latencies(scout, seconds):
    events, sent, seen = block(), {}, {}

    def send(connection, blocks):
        started = time.perf_counter()
        for index, (number, place) in enumerate((n, p) for n in blocks for p in range(BLOCK)):
            time.sleep(max(0, started + index / 500 - time.perf_counter()))
            if number and place % 100 == 0:
                sent[f"{number:08}-{place}"] = time.perf_counter()
            connection.sendall(numbered(events[place], number))

    with connected(scout.running("watch")) as (_, connection), ThreadPoolExecutor(1) as pool:
        while not scout.listed():
            send(connection, [0])
        sending = pool.submit(send, connection, range(1, seconds + 1))
        while not sending.done() or sent.keys() - seen.keys():
            seen = dict.fromkeys(scout.listed(), time.perf_counter()) | seen
        sending.result()
    return [seen[key] - sent[key] for key in sent]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="1 is 500,000 events, and 60 s")
    parser.add_argument("--evaluator", default="embedding", help="for the latency")
    parser.add_argument("--cpu", action="store_true", help="rates by CPU time, on a busy machine")
    parser.add_argument("--only", choices=["rate", "memory", "latency"])
    options = parser.parse_args()
    blocks = max(1, round(100 * options.scale)) * 10
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "rate"):
            bare = rate(lambda url: [sys.executable, "-c", BARE_LOOP, url], blocks, options.cpu)
            ours = rate((scout := Scout(folder)).running("scan"), blocks, options.cpu)
            assert len(scout.listed()) == blocks * BLOCK // 100
            print(
                f"rate: {ours:,.0f} events/s, against {bare:,.0f} for the bare loop: "
                f"{ours / bare:.2f}x (must reach 0.33x, aim 0.6x)"
            )
        if options.only in (None, "memory"):
            sizes = memory(Scout(folder), blocks)
            print(
                f"memory over {blocks * BLOCK:,} events, in MB: "
                f"{' '.join(f'{size:.0f}' for size in sizes)}; "
                f"the last is {sizes[-1] / sizes[1]:.2f}x the second (must be flat)"
            )
        if options.only in (None, "latency"):
            times = latencies(Scout(folder, options.evaluator), max(4, round(60 * options.scale)))
            print(
                f"latency of {len(times)} posts: median {statistics.median(times):.2f} s, "
                f"p95 {statistics.quantiles(times, n=20)[-1]:.2f} s (must be under 2 s)"
            )


if __name__ == "__main__":
    main()
