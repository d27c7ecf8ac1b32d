"""Runs a small HTTP server for the commands that have none of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from socket import AF_INET, AF_INET6
from threading import Thread

import click

from scout_core import ScoutError, Workspace, log

from ._monitor import Monitor

_HOST, _PORT = "metrics_host", "metrics_port"


def add_options(command: click.Command) -> None:
    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        context.meta[f"{__name__}.{option.name}"] = value

    command.params += [
        click.Option(
            ["--metrics-port", _PORT],
            type=click.IntRange(0, 65535),
            metavar="N",
            help="Serve /metrics and /health on this port. 0 picks a free one.",
            callback=keep,
            expose_value=False,
        ),
        click.Option(
            ["--metrics-host", _HOST],
            default="127.0.0.1",
            metavar="ADDRESS",
            show_default=True,
            help="The address to serve them on. They ask for no token.",
            callback=keep,
            expose_value=False,
        ),
    ]


@contextmanager
def serving(workspace: Workspace) -> Iterator[None]:
    """Serve for as long as this is open, if the command line asked for it."""
    given = context.meta if (context := click.get_current_context(silent=True)) else {}
    if (port := given.get(f"{__name__}.{_PORT}")) is None:
        yield
        return
    host = given[f"{__name__}.{_HOST}"]
    try:
        server = _Server(host, port, Monitor(workspace))
    except OSError as error:
        raise ScoutError(
            f"cannot serve metrics on {host}, port {port}: {error.strerror}. "
            "Choose another --metrics-port or --metrics-host."
        ) from error
    with server:
        Thread(target=server.serve_forever, name="metrics", daemon=True).start()
        log.info("Serving /metrics and /health on %s, port %d.", host, server.server_port)
        try:
            yield
        finally:
            server.shutdown()


class _Server(HTTPServer):
    """Serves from a single thread, because each thread would hold a connection to the store."""

    def __init__(self, host: str, port: int, monitor: Monitor) -> None:
        self.address_family = AF_INET6 if ":" in host else AF_INET
        self.routes = {"/metrics": monitor.metrics, "/health": monitor.health}
        super().__init__((host, port), _Handler)

    def handle_error(self, *_: object) -> None:
        log.debug("a request for metrics failed", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 2

    def do_GET(self) -> None:
        if not (answer := self.server.routes.get(self.path.partition("?")[0])):
            self.send_error(HTTPStatus.NOT_FOUND, "Ask for /metrics or /health")
            return
        status, content_type, body = answer()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        log.debug(format, *args)
