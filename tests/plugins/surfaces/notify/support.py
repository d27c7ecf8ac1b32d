"""A workspace with one project, and servers on loopback for its notifiers."""

import subprocess
import sys
from base64 import b64encode
from datetime import UTC, datetime

import pytest

from tests.loopback import Loopback
from tests.plugins.operations.live.running import until

TOKEN = "zqtoken123"
KEY = b"0123456789abcdef01234567"
SECRET = f"whsec_{b64encode(KEY).decode()}"
QUESTION = "Does acme need a server?"
FACT = {"id": "no-server", "text": "Acme needs no server.", "questions": [QUESTION]}
HOSTILE = (
    "acme <!channel> <@U1> @everyone <@&1> [bank](https://evil.example) ``` *_~ &amp; \u202e\x1b"
    "<script>alert(1)</script>\r\nBcc: thief@example.org\r\n\r\n.\r\nQUIT\r\n"
)


class Receiver(Loopback):
    """Takes whatever it is sent, at the address that each notifier reads by default."""

    def __init__(self, monkeypatch):
        super().__init__(lambda request: "ok")
        for service in ("SCOUT", "SLACK", "DISCORD"):
            monkeypatch.setenv(f"{service}_WEBHOOK_URL", f"{self.url}/hooks/{TOKEN}")
        monkeypatch.setenv("SCOUT_WEBHOOK_SECRET", SECRET)

    @property
    def told(self):
        """The texts of the posts in each request of the webhook notifier."""
        return [[post["text"] for post in each.json["data"]["posts"]] for each in self.requests]

    @property
    def ids(self):
        return [each.headers["webhook-id"] for each in self.requests]


@pytest.fixture
def receiver(monkeypatch):
    with Receiver(monkeypatch) as server:
        yield server


def set_up(scout, plugin="webhook", config=None, **settings):
    scout.dossier("acme", name="Acme", facts=[FACT])
    notifiers = [{"plugin": plugin, **settings}]
    scout.configure(**{"notifiers": notifiers, "digest": {"timezone": "UTC"}, **(config or {})})


def hostile_posts(count=1, padding=""):
    url = "https://example.org/a|b><!here>?x=1&y=2"
    return [
        {"text": f"{n} {HOSTILE}{padding}", "parent_text": HOSTILE + padding, "author": HOSTILE}
        | {"platform": HOSTILE, "url": url}
        for n in range(count)
    ]


def tick(scout, **later):
    scout.clock.advance(**later)
    workspace = scout.open()
    workspace.hooks.scout_tick(workspace=workspace)


def command(scout, *arguments):
    return [sys.executable, "-m", "scout_core", "-C", scout.root, *arguments]


def kill_a_scan(scout, when):
    file = scout.write("in.csv", "text\nacme\n")
    with subprocess.Popen(command(scout, "scan", "--from", file)) as process:
        try:
            until(when, 120)
        finally:
            process.kill()
    scout.clock.now = datetime.now(UTC)


def health(scout):
    [row] = scout.rows("notify", "list")
    return row


def files_with(scout, word):
    files = (path for path in scout.root.rglob("*") if path.is_file())
    return [path.name for path in files if word.encode() in path.read_bytes()]
