"""Where a link from outside, such as the digest's, finds the web UI."""

from contextlib import suppress
from pathlib import Path

from scout_core import Workspace

from ._settings import WebSettings, host_name


def address_of(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def remember_address(workspace: Workspace, address: str) -> None:
    """Another process cannot see the `--port` that this one was given."""
    with suppress(OSError):  # The folder may be read-only, and then the settings have to do.
        _note(workspace).parent.mkdir(exist_ok=True)
        _note(workspace).write_text(address, encoding="utf-8")


def public_address(workspace: Workspace) -> str:
    settings = workspace.section(WebSettings)
    if settings.url:
        return settings.url.rstrip("/") + "/"
    with suppress(OSError, ValueError):
        return _note(workspace).read_text(encoding="utf-8")
    return address_of(host_name(settings.host), settings.port)


def _note(workspace: Workspace) -> Path:
    return workspace.root / ".scout/web-address"
