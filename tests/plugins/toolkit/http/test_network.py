"""Proxies and certificates. Every connection here is to a server that the test has started."""

import os
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
import trustme
from websockets.sync.server import serve

from scout_core import SourceError
from scout_http.api import Client, proxy_for
from scout_source_bluesky._socket import _connect
from tests.loopback import Loopback, no_waiting  # noqa: F401


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


def relay(source, target):
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


@contextmanager
def socks_proxy(port):
    """A SOCKS5 proxy that joins every client to that loopback port. Yields its URL and clients."""
    clients = []

    class Handler(BaseRequestHandler):
        def handle(self):
            clients.append(self.request.recv(256))
            self.request.sendall(b"\5\0")
            self.request.recv(256)
            with socket.create_connection(("127.0.0.1", port)) as target:
                self.request.sendall(b"\5\0\0\1\x7f\0\0\1\0\1")
                threading.Thread(target=relay, args=[target, self.request], daemon=True).start()
                relay(self.request, target)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"socks5://127.0.0.1:{server.server_address[1]}", clients
        server.shutdown()


def get(url):
    with Client("the site", url, error=SourceError) as client:
        return client.get().data


@pytest.mark.parametrize(("exempt", "proxied"), [("fd00::/8", 1), ("fd00::/8, 127.0.0.0/8", 0)])
def test_http_through_socks(monkeypatch, exempt, proxied):
    with Loopback(lambda _: {"ok": 1}) as site:
        with socks_proxy(int(site.url.rpartition(":")[2])) as (proxy, clients):
            monkeypatch.setenv("ALL_PROXY", proxy)
            monkeypatch.setenv("NO_PROXY", exempt)
            assert get(site.url) == {"ok": 1}
        assert len(clients) == proxied


def test_http_through_an_http_proxy(monkeypatch):
    with Loopback() as site, Loopback(lambda _: {"proxied": 1}) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removeprefix("http://"))
        assert get(site.url) == {"proxied": 1}


@pytest.mark.parametrize(
    ("exempt", "url", "is_direct"),
    [
        ("fd00::/8", "https://[fd00::1]/", True),
        ("[fd00::1]:443", "wss://[fd00::1]/", True),
        ("a.example", "https://www.a.example/", True),
        ("*.a.example", "https://www.a.example/", True),
        ("*", "wss://a.example/", True),
        ("a.example", "https://nota.example/", False),
        ("a.example:8443", "https://a.example/", False),
    ],
)
def test_no_proxy(monkeypatch, exempt, url, is_direct):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert proxy_for(url) == (None if is_direct else "http://proxy.example:3128")


@pytest.mark.parametrize(
    ("name", "value"), [("ALL_PROXY", "ftp://ada:secret@127.0.0.1"), ("SSL_CERT_FILE", "none.pem")]
)
def test_a_bad_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with Loopback() as site, pytest.raises(SourceError, match=name) as raised:
        get(site.url)
    assert "secret" not in str(raised.value)


def test_the_websocket_has_the_same_proxy_and_trust(monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with serve(lambda peer: peer.send("hi"), "127.0.0.1", 0, ssl=context) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        port = server.socket.getsockname()[1]
        with (
            pytest.raises(ssl.SSLCertVerificationError),
            _connect(f"wss://127.0.0.1:{port}", False),
        ):
            pass
        with socks_proxy(port) as (proxy, clients), authority.cert_pem.tempfile() as certificate:
            monkeypatch.setenv("ALL_PROXY", proxy)
            monkeypatch.setenv("SSL_CERT_FILE", certificate)
            with _connect(f"wss://127.0.0.1:{port}", False) as connection:
                assert (connection.recv(), len(clients)) == ("hi", 1)
