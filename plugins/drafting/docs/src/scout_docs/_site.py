"""Docs on a site, as its llms.txt or its sitemap lists them. No other host is ever asked."""

import re
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from lxml import etree  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from protego import Protego

from scout_core import Docs, log
from scout_http.api import Client, Failure, Reply

from ._formats import FORMATS, MAX_PAGE_BYTES, Format, Unreadable
from ._origins import MAX_TOTAL_BYTES, Content, Page, Unavailable

MAX_PAGES = 2_000

_AGENT = "Scout"
_MOST_LISTS = 20
_MOST_REDIRECTS = 5
_MOST_FAILURES_IN_A_ROW = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = tuple(status for status in range(400, 500) if status not in (408, 429))
_LISTS = ("llms.txt", "sitemap.xml")
_GZIP = b"\x1f\x8b"
_MAX_SITEMAP_BYTES = 50 * 2**20
"""This is the limit that sitemaps.org sets, once a sitemap is unpacked."""
_TYPES: dict[str, Format] = {
    "application/xhtml+xml": "html",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/x-rst": "rst",
}


class Site:
    def __init__(self, docs: Docs) -> None:
        url = urldefrag(docs.url).url
        self._list = url if url.endswith((".txt", ".xml", ".xml.gz")) else ""
        names_a_file = self._list or url.endswith((".html", ".htm"))
        self._base = urljoin(url, ".") if names_a_file else url.rstrip("/") + "/"
        self._client = Client("the site", error=_unavailable, attempts=2, follow_redirects=False)
        self._bytes = self._failures = 0

    def close(self) -> None:
        self._client.close()

    def pages(self) -> dict[str, Page]:
        places = [urljoin(self._base, f"{root}{name}") for root in ("", "/") for name in _LISTS]
        for place in [self._list] if self._list else dict.fromkeys([*places, *self._sitemaps()]):
            # A list for the whole host also has pages that are not these docs.
            scope = "/" if place.startswith(self._base) else urlsplit(self._base).path
            urls = (url for url in self._listed(place) if self._is_within(url, scope))
            if found := {page.source: page for page in map(self._page, urls)}:
                if len(found) > MAX_PAGES:
                    raise Unavailable(
                        f"it lists {len(found):,} pages, and the limit is {MAX_PAGES:,}. "
                        "Give the address of a part of it, or a path."
                    )
                return found
        raise Unavailable(
            "no llms.txt or sitemap.xml that robots.txt allows lists a page under that address."
        )

    def fetch(self, page: Page, stamp: str | None) -> Content | None:
        try:
            reply = self._get(page.url, dict([stamp.split(": ", 1)]) if stamp else {})
        except Unavailable as error:
            self._failures += 1
            if self._failures >= _MOST_FAILURES_IN_A_ROW or self._bytes > MAX_TOTAL_BYTES:
                raise
            if stamp is None:
                raise Unreadable(str(error)) from error
            log.warning("%s stays as it was: %s", page.url, error)
            return None
        self._failures = 0
        if reply.status == 304:
            return None
        return Content(reply.content, _format(reply), _stamp(reply))

    def _page(self, url: str) -> Page:
        address = urlsplit(url)
        path = address.path.removeprefix(urlsplit(self._base).path).lstrip("/") or "index.html"
        source = unquote(path) + f"?{address.query}" * bool(address.query)
        return Page(re.sub(r"[^\w./?=&~+-]", "_", source), quote(url, safe="%/:?=&~+@,;"))

    def _is_within(self, url: str, path: str) -> bool:
        address, host = urlsplit(url), urlsplit(self._base).netloc.lower()
        on_host = address.scheme in ("http", "https") and address.netloc.lower() == host
        return on_host and address.path.startswith(path)

    @cached_property
    def _robots(self) -> Protego:
        """As RFC 9309 has it, one that is missing allows all, and one that fails allows nothing."""
        try:
            content = self._get(urljoin(self._base, "/robots.txt"), {}, obey=False).content
        except Unreadable:
            content = b""
        return Protego.parse(content[:MAX_PAGE_BYTES].decode("utf-8-sig", "replace"))

    def _sitemaps(self) -> list[str]:
        return list(self._robots.sitemaps)[:_MOST_LISTS]

    def _listed(self, place: str) -> Iterator[str]:
        """The addresses in an llms.txt, a sitemap, or the sitemaps of an index."""
        waiting = deque([place])
        for _ in range(_MOST_LISTS):
            with suppress(Unreadable):
                reply = self._get(waiting.popleft(), {})
                is_index, links = _links_in(reply)
                for link in links:
                    with suppress(ValueError):  # It is no address.
                        url = urldefrag(urljoin(reply.url, link.strip())).url
                        if is_index:
                            waiting.append(url)
                        else:
                            yield url
            if not waiting:
                return

    def _get(self, url: str, headers: dict[str, str], *, obey: bool = True) -> Reply:
        for _ in range(_MOST_REDIRECTS + 1):
            if not self._is_within(url, ""):
                raise Unreadable("it leads to another host")
            if obey and not self._robots.can_fetch(url, _AGENT):
                raise Unreadable("robots.txt forbids it")
            if self._bytes > MAX_TOTAL_BYTES:
                raise Unavailable(f"it is over the limit of {MAX_TOTAL_BYTES // 1_000_000} MB.")
            if obey:
                self._client.pause(self._robots.crawl_delay(_AGENT) or 0)
            accept = (304, *_REDIRECTS, *_REFUSALS)
            reply = self._client.get(url, headers=headers, expect_json=False, accept=accept)
            self._bytes += len(reply.content)
            if reply.status in _REFUSALS:
                raise Unreadable(f"the site answered {reply.status}")
            if reply.status not in _REDIRECTS:
                return reply
            with suppress(ValueError):
                url = urljoin(url, reply.headers.get("location", ""))
        raise Unreadable("it redirects without end")


def _unavailable(failure: Failure) -> Unavailable:
    return Unavailable(f"{failure}.")


def _links_in(reply: Reply) -> tuple[bool, list[str]]:
    """Whether a list is an index of further lists, and its links."""
    if urlsplit(reply.url).path.endswith(".txt"):
        tokens = MarkdownIt().parse(reply.content[:MAX_PAGE_BYTES].decode("utf-8-sig", "replace"))
        inline = (each for token in tokens for each in token.children or ())
        return False, [str(each.attrs["href"]) for each in inline if each.type == "link_open"]
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(_unpacked(reply.content).lstrip(), parser)
    except (etree.XMLSyntaxError, zlib.error):
        return False, []
    links = [each.text for each in root.iterfind("*/{*}loc") if each.text]
    return etree.QName(root).localname == "sitemapindex", links


def _unpacked(sitemap: bytes) -> bytes:
    """One that unpacks to more than the limit is cut short, and so does not parse."""
    if not sitemap.startswith(_GZIP):
        return sitemap
    return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(sitemap, _MAX_SITEMAP_BYTES)


def _format(reply: Reply) -> Format:
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    by_name = FORMATS.get(PurePosixPath(urlsplit(reply.url).path).suffix.lower())
    if format := _TYPES.get(kind) or by_name or ("text" if kind == "text/plain" else None):
        return format
    raise Unreadable("it is not Markdown, reStructuredText, HTML or text")


def _stamp(reply: Reply) -> str:
    """The header that asks whether the page has changed."""
    for given, asking in (("etag", "If-None-Match"), ("last-modified", "If-Modified-Since")):
        if (value := reply.headers.get(given)) and value.isascii():
            return f"{asking}: {value}"
    return ""
