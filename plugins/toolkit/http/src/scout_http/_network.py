"""The proxies and the certificate authorities that every connection of Scout's uses."""

import os
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from threading import Lock
from urllib.parse import urlsplit
from urllib.request import getproxies

import certifi
import httpx
from socksio import SOCKSError

from scout_core import ConfigError

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
# The variables to try for each scheme, such as HTTPS_PROXY for `https`.
_VARIABLES = {
    "http": ("http", "all"),
    "https": ("https", "all"),
    "ws": ("ws", "https", "http", "all", "socks"),
    "wss": ("wss", "https", "all", "socks"),
}
_UNLIMITED = httpx.Limits(max_connections=None, max_keepalive_connections=None)


def tls_context() -> ssl.SSLContext:
    """Trusts what SSL_CERT_FILE and SSL_CERT_DIR name, or else the system's list and certifi's."""
    file, folder = _trust_variables()
    try:
        context = ssl.create_default_context(cafile=file, capath=folder)
    except OSError as error:
        raise ConfigError(f"SSL_CERT_FILE: {file} is not a file of PEM certificates") from error
    if not (file or folder):
        context.load_verify_locations(certifi.where())
    return context


def proxy_for(url: str) -> str | None:
    """The proxy that the environment names for an HTTP or websocket address."""
    address, proxies = urlsplit(url), getproxies()
    kind = next((each for each in _VARIABLES.get(address.scheme, ()) if proxies.get(each)), None)
    exempt = proxies.get("no", "").lower().replace(",", " ").split()
    port = address.port or (443 if address.scheme in ("https", "wss") else 80)
    if kind is None or any(_covers(each, address.hostname or "", port) for each in exempt):
        return None
    scheme, _, rest = proxies[kind].rpartition("://")
    if scheme == "socks" or (kind == "socks" and scheme == "http"):  # As desktops write it.
        scheme = "socks5h"
    proxy = f"{scheme or 'http'}://{rest}"
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in _PROXY_SCHEMES and parts.hostname and parts.port != 0:
            return proxy
    # The value is not repeated, since it may hold a password.
    raise ConfigError(f"{kind.upper()}_PROXY must be like http://HOST:PORT or socks5://HOST:PORT")


def _covers(entry: str, host: str, port: int) -> bool:
    """An entry of NO_PROXY is `*`, a range of addresses, or a domain with an optional port."""
    entry = entry.rpartition("://")[2].removesuffix(f":{port}")
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.replace("[", "").replace("]", ""), strict=False)
    return entry == "*" or f".{host}".endswith(f".{entry.lstrip('*.')}")


def _trust_variables() -> tuple[str | None, str | None]:
    return os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None


@cache
def _http_context(_: object) -> ssl.SSLContext:
    """Loading certificates is slow. Other protocols cannot share this, since httpx sets ALPN."""
    return tls_context()


class Router(httpx.BaseTransport):
    """Sends each request by its proxy. httpx's own reading of NO_PROXY knows no ranges."""

    def __init__(self) -> None:
        self._transports: dict[str | None, httpx.HTTPTransport] = {}
        self._lock = Lock()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = proxy_for(str(request.url))
        with self._lock:
            if url not in self._transports:
                context = _http_context(_trust_variables())
                to_proxy = context if url and url.startswith("https:") else None
                proxy = httpx.Proxy(url, ssl_context=to_proxy) if url else None
                self._transports[url] = httpx.HTTPTransport(context, limits=_UNLIMITED, proxy=proxy)
        try:
            return self._transports[url].handle_request(request)
        except SOCKSError as error:  # httpx lets this one through.
            raise httpx.ProxyError(f"the proxy does not speak SOCKS5 ({error})") from error

    def close(self) -> None:
        for transport in list(self._transports.values()):
            transport.close()
