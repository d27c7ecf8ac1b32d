"""A site with one feed, which answers conditional requests."""

from email.utils import format_datetime
from html import escape
from zlib import crc32

from tests.loopback import Loopback, Response

MODIFIED = "Sun, 01 Mar 2026 12:00:00 GMT"


class Site(Loopback):
    def __init__(self):
        super().__init__()
        self.items = {}
        self.settings = {"plugin": "rss", "url": f"{self.url}/feed.xml"}

    def publish(self, number, text, at, **elements):
        self.items[number] = {"guid": str(number), "pubDate": format_datetime(at), **elements}
        self.edit(number, text)

    def edit(self, number, text):
        self.items[number]["description"] = f"<p>{escape(text)}</p>"

    def spoil(self, number):
        self.edit(number, "long " * 30_000)

    def serve(self, document, content_type="application/xml"):
        self.respond = lambda _: Response(document, headers={"Content-Type": content_type})

    def respond(self, request):
        items = "".join(
            "<item>"
            + "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in item.items() if text)
            + "</item>"
            for item in reversed(self.items.values())
        )
        feed = f'<rss version="2.0"><channel><title>Site</title>{items}</channel></rss>'.encode()
        headers = {"ETag": f'W/"{crc32(feed)}"', "Last-Modified": MODIFIED}
        if request.headers["If-None-Match"] == headers["ETag"]:
            return Response(b"", 304)
        return Response(feed, headers={**headers, "Content-Type": "application/rss+xml"})
