"""Fills in forms as a browser would, and serves a feed on loopback."""

import html
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scout_web_setup import BACKGROUND
from tests.plugins.surfaces.web.helpers import Parsed

ONLINE = [
    f"scout-source-{name}"
    for name in (
        "bluesky",
        "discord",
        "farcaster",
        "github",
        "hackernews",
        "mastodon",
        "stackexchange",
    )
]
"""The plugins whose default address is a real service's. A test that scans goes without them."""


def fields_of(page):
    inputs = [own for tag, own in Parsed(page).elements if tag == "input" and "name" in own]
    sent = [
        own for own in inputs if own.get("type") not in ("checkbox", "file") or "checked" in own
    ]
    areas = re.findall(r'(?s)<textarea name="(.*?)".*?>(.*?)</textarea>', page)
    return {own["name"]: own.get("value", "on") for own in sent} | {
        name: html.unescape(text) for name, text in areas
    }


class Form:
    """A form as it was when its page was loaded."""

    def __init__(self, site, address):
        self.site, self.address, self.fields = site, address, fields_of(site.get(address).text)

    def send(self, status=303, action="save", **typed):
        """Returns the words of the answer, which is then the page that holds the form."""
        response = self.site.post(
            self.address, status, data=self.fields | typed | {"action": action}
        )
        self.fields, self.location = fields_of(response.text), response.location
        return Parsed(response.text).words


def started(workspace, **options):
    background = workspace.get(BACKGROUND, "web")
    background.start(**options)
    return background


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def feed(texts):
    """Yields the address of a feed of these texts. The list may change while it is served."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            items = (
                f"<item><guid>{n}</guid><title>{t}</title></item>" for n, t in enumerate(texts)
            )
            body = f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>'.encode()
            self.send_response(200 if self.path == "/feed" else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/feed"
        finally:
            server.shutdown()
