"""A Jetstream server on loopback, v1 or v2, that behaves as the project's own documents say."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from websockets import ConnectionClosed
from websockets.protocol import State
from websockets.sync.server import serve

from tests.plugins.sources.source_bluesky.records import account, commit, frame, record

PATHS = {1: "/subscribe", 2: "/xrpc/network.bsky.jetstream.subscribeEvents"}
OUTDATED = {"$type": "network.bsky.jetstream.subscribeEvents#info", "name": "OutdatedCursor"}


class Jetstream:
    """Replays from the cursor and then follows. Like the real one it is never idle, unless told.

    `refusals` answer the next handshakes. `mishaps` end the next connections: each is a number of
    events to send first, and one of "silence", "drop" and "too slow".
    """

    def __init__(self, clock=lambda: datetime.now(UTC), version=1):
        self.clock, self.version = clock, version
        self.events = []
        self.refusals, self.mishaps = deque(), deque()
        self.handshakes = []
        self.window = timedelta(hours=36)
        self.idle = False
        self.first_seq, self.delay = 1, 0
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._server = serve(
            self._serve,
            "127.0.0.1",
            0,
            process_request=self._vet,
            select_subprotocol=lambda _, offered: next(iter(offered), None),
            close_timeout=0.1,
        )
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}{PATHS[version]}"
        self.settings = {"plugin": "bluesky", "url": self.url, "interval_seconds": 0.01}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()

    def emit(self, event, at=None):
        """Add an event, or a string to be sent as it is."""
        with self._changed:
            self.events.append((at or self.clock() - timedelta(milliseconds=1), event))
            self._changed.notify_all()

    def post(self, key, text, by="ada", at=None, **more):
        self.emit(commit(key, record(text, at or self.clock(), **more), by), at)

    def delete(self, key, by="ada"):
        self.emit(commit(key, by=by, operation="delete"))

    def publish(self, number, text, at):
        self.post(number, text, at=at)

    def edit(self, number, text):
        self.emit(commit(number, record(text), operation="update"))

    def _vet(self, connection, request):
        address = urlsplit(request.path)
        connection.query = parse_qs(address.query)
        self.handshakes.append((time.monotonic(), connection.query))
        if self.refusals:
            status, headers = self.refusals.popleft()
            response = connection.respond(status, '{"error": "Refused"}')
            response.headers.update(headers)
            return response
        if address.path != PATHS[self.version]:
            return connection.respond(404, "Not found")
        if self.version == 2 and "wantedCollections" in connection.query:
            return connection.respond(400, '{"error": "InvalidRequest"}')
        if 0 <= (place := int(connection.query["cursor"][0]) - self.first_seq) < len(self.events):
            place = -1 if self.events[place][0] < self.clock() - self.window else place
        if place < 0:
            return connection.respond(400, '{"error": "CursorTooOld"}')
        return None

    def _serve(self, socket):
        limit, mishap = self.mishaps.popleft() if self.mishaps else (None, None)
        with suppress(ConnectionClosed):
            for sent, message in enumerate(self._messages(socket)):
                if sent == limit:
                    break
                socket.send(message if isinstance(message, str) else json.dumps(message))
            if mishap == "silence":
                socket.recv()
            elif mishap == "too slow":
                socket.send(json.dumps({"$type": "error", "error": "ConsumerTooSlow"}))
            elif mishap == "drop":
                socket.close(1011)

    def _messages(self, socket):
        self._closing.wait(self.delay)
        cursor, floor, seq = int(socket.query["cursor"][0]), self.clock() - self.window, 0
        start = datetime.fromtimestamp(cursor / 1e6, UTC)
        if cursor < 10**15:
            start, seq = floor, min(cursor - self.first_seq, len(self.events))
        elif start < floor:
            start = floor
            if self.version == 2:
                yield {"$type": "message", "payload": OUTDATED}
        elif self.version == 2:  # It starts with the segment that has that time.
            start = max(floor, start - timedelta(hours=1))
        wanted = socket.query.get("wantedCollections") or socket.query.get("collections")
        while socket.state is State.OPEN and not self._closing.is_set():
            for at, event in self.events[seq:]:
                seq += 1
                if at < start:
                    continue
                if isinstance(event, str):
                    yield event
                elif "commit" not in event or event["commit"]["collection"] in wanted:
                    yield frame(event, at, self.version, seq - 1 + self.first_seq)
            with self._changed:
                news = self._changed.wait_for(lambda seq=seq: len(self.events) > seq, 0.02)
                if not news and not self.idle:
                    self.emit(account("someone"), self.clock())
