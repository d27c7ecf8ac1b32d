"""A scriptable HTTP server on loopback, and the base of each service's test server."""

import json
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import stamina


@dataclass
class Request:
    method: str
    path: str
    params: dict[str, list[str]]
    headers: Message
    body: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def query(self):
        """The last value of each parameter."""
        return {name: values[-1] for name, values in self.params.items()}

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """A dict or list is sent as JSON, text or bytes as they are, and an iterator piece by piece."""

    body: dict | list | str | bytes | Iterable[bytes] = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


class Loopback:
    """Use it in `with`. Override `respond`, or pass a function for it.

    What is put in `script` answers the next requests first. An item is a `Response`, a function of
    the request (such as `hang`), or None to let that request through to `respond`.
    """

    def __init__(self, respond=None):
        self.requests = []
        self.script = deque()
        self.closing = threading.Event()
        if respond:
            self.respond = respond
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        """Return a `Response`, or just the body of a 200."""
        return Response({"message": "Not found"}, 404)

    def hang(self, request):
        """Leave the request unanswered, with its connection open."""
        self.closing.wait()
        raise ConnectionAbortedError

    def drop(self, request):
        """Close the connection without an answer."""
        raise ConnectionAbortedError

    def _answer(self, request):
        self.requests.append(request)
        answer = self.respond
        with suppress(IndexError):
            answer = self.script.popleft() or answer
        answer = answer(request) if callable(answer) else answer
        return answer if isinstance(answer, Response) else Response(answer)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        address = urlsplit(self.path)
        params = parse_qs(address.query, keep_blank_values=True)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, address.path, params, self.headers, body)
        self._send(self.server.loopback._answer(request))

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def _send(self, response):
        body, headers = response.body, {}
        if isinstance(body, dict | list):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        elif isinstance(body, str):
            body, headers["Content-Type"] = body.encode(), "text/plain; charset=utf-8"
        if isinstance(body, bytes):
            body, headers["Content-Length"] = [body], str(len(body))
        else:
            headers["Connection"] = "close"
        self.send_response_only(response.status)
        for name, value in {**headers, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in () if self.command == "HEAD" else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_waiting():
    """Import this into a test module, and its retries are made without their waits."""
    with stamina.set_testing(True, attempts=100, cap=True):
        yield
