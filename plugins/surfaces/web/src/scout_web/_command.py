"""`scout web`."""

import errno
import logging
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from attrs import evolve
from waitress.server import create_server

from scout_core import ConfigError, Workspace, log, pass_workspace, say

from ._address import address_of, remember_address
from ._app import MAX_REQUEST_BYTES, create_app
from ._settings import WebSettings, host_name, is_loopback

_THREADS = 8


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), help="0 takes a free one. [default: 8765]")
@click.option("--host", help="Any address but loopback needs operators. [default: 127.0.0.1]")
@click.option("--open", "launch", is_flag=True, help="Open it in a browser.")
@pass_workspace
def web(workspace: Workspace, port: int | None, host: str | None, launch: bool) -> None:
    """Serve the inbox, where you review and grade posts, until Ctrl-C."""
    settings = workspace.section(WebSettings)
    settings = evolve(
        settings, host=host or settings.host, port=settings.port if port is None else port
    )
    with listening(workspace, settings) as (server, address):
        if not is_loopback(host_name(settings.host)):
            log.warning("tokens cross the network unencrypted unless a proxy adds TLS")
        remember_address(workspace, address)
        say(f"Scout is at {address}\nPress ? there for the keys, and Ctrl-C here to stop.")
        if launch:
            webbrowser.open(address)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        server.run()


@contextmanager
def listening(workspace: Workspace, settings: WebSettings) -> Iterator[tuple[Any, str]]:
    """A server that is bound and ready to `run`, and its address."""
    app = create_app(workspace, settings)
    listener = _bind(host_name(settings.host), settings.port)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no news.
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        ident="Scout",
        max_request_body_size=2 * MAX_REQUEST_BYTES,
        clear_untrusted_proxy_headers=False,  # They are never trusted, but they show a proxy.
        outbuf_overflow=2**30,  # Beyond this, posts would pass through a temporary file.
    )
    stop = threading.Event()
    indexer = threading.Thread(target=app.extensions["scout"].inbox.keep_indexed, args=[stop])
    indexer.start()
    try:
        yield server, address_of(*listener.getsockname()[:2])
    finally:
        stop.set()
        indexer.join()
        server.close()


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        reason = "it is in use. Is Scout running already?" if taken else f"{error.strerror}."
        raise ConfigError(
            f"cannot listen on {host}, port {port}: {reason} Choose another with --port or --host."
        ) from error
