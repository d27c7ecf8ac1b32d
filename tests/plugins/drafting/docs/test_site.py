"""Docs on a site, against a server on loopback."""

import gzip
from datetime import timedelta

import pytest

from scout_docs import _site
from tests.loopback import Loopback, Response, no_waiting  # noqa: F401
from tests.plugins.drafting.docs.support import RESTART, WORKERS, passages

HTML = {"Content-Type": "text/html"}


class Site(Loopback):
    def __init__(self):
        super().__init__()
        self.pages = {}

    def respond(self, request):
        page = self.pages.get(request.path, Response(status=404))
        if isinstance(page, Response):
            return page
        tag = f'"{hash(page)}"'
        if request.headers["If-None-Match"] == tag:
            return Response(status=304)
        return Response(page, headers={"ETag": tag})

    @property
    def asked(self):
        return [each.path for each in self.requests]


@pytest.fixture
def site(scout):
    with Site() as server:
        server.pages = {"/docs/llms.txt": "- [Workers](workers.md)", "/docs/workers.md": WORKERS}
        scout.dossier(docs=[f"{server.url}/docs"])
        yield server


def sitemap(root, tag, urls):
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_a_site_is_read_by_its_llms_txt(scout, site):
    first = passages(scout, RESTART)[0]
    assert first["source"] == "workers.md"
    assert first["url"] == f"{site.url}/docs/workers.md#restarting-workers"


def test_a_sitemap_of_the_whole_host_gives_only_the_docs(scout, site):
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": sitemap("sitemapindex", "sitemap", [f"{site.url}/all.xml"]),
        "/all.xml": sitemap("urlset", "url", [f"{site.url}/docs/w/", f"{site.url}/blog/"]),
        "/docs/w/": Response("<h2 id=r>Restart</h2>Workers restart.", headers=HTML),
    }
    assert [each["url"] for each in passages(scout, RESTART)] == [f"{site.url}/docs/w/#r"]
    assert "/blog/" not in site.asked


def test_a_gzipped_sitemap_is_read_unless_it_is_too_large_or_damaged(scout, site, monkeypatch):
    monkeypatch.setattr(_site, "_MAX_SITEMAP_BYTES", 1000)
    listing = sitemap("urlset", "url", [f"{site.url}/docs/workers.md"]).encode()
    scout.dossier(docs=[f"{site.url}/docs/sitemap.xml.gz"])
    for unreadable in (gzip.compress(b" " * 1000 + listing), b"\x1f\x8b is not gzip"):
        site.pages["/docs/sitemap.xml.gz"] = Response(unreadable)
        assert "lists a page" in scout.run("answer", "acme", RESTART, status=2).stderr
    site.pages["/docs/sitemap.xml.gz"] = Response(gzip.compress(listing))
    assert passages(scout, RESTART)[0]["source"] == "workers.md"


def test_robots_txt_is_obeyed_and_no_other_host_is_asked(scout, site):
    with Site() as other:
        links = ["workers.md", "private/a.md", "away.md", "around.md", "a.pdf", f"{other.url}/a.md"]
        site.pages |= {
            "/robots.txt": "User-agent: *\nDisallow: /*/private/",
            "/docs/llms.txt": "\n".join(f"- [Page]({link})" for link in links),
            "/docs/away.md": Response(status=302, headers={"Location": f"{other.url}/b.md"}),
            "/docs/around.md": Response(status=302, headers={"Location": "private/a.md"}),
            "/docs/a.pdf": Response(b"%PDF", headers={"Content-Type": "application/pdf"}),
        }
        [status] = scout.rows("docs", "read")
    assert status["skipped"] == {
        "a.pdf": "it is not Markdown, reStructuredText, HTML or text",
        "around.md": "robots.txt forbids it",
        "away.md": "it leads to another host",
        "private/a.md": "robots.txt forbids it",
    }
    assert other.asked == []
    assert "/docs/private/a.md" not in site.asked


def test_nothing_is_asked_of_a_site_whose_robots_txt_fails(scout, site):
    site.pages["/robots.txt"] = Response(status=503)
    assert "503" in scout.run("answer", "acme", RESTART, status=2).stderr
    assert set(site.asked) == {"/robots.txt"}


def test_a_site_is_asked_once_a_day_and_only_for_changes(scout, site):
    scout.scan(RESTART)
    site.requests.clear()
    scout.scan("acme")
    assert site.asked == []
    scout.clock.now += timedelta(days=1)
    scout.scan("acme again")
    assert site.requests[-1].headers["If-None-Match"]
    assert passages(scout, RESTART)


@pytest.mark.parametrize(("path", "status"), [("/docs/llms.txt", 3), ("/docs/workers.md", 0)])
def test_a_site_that_fails_keeps_its_passages(scout, site, path, status):
    before = passages(scout, RESTART)
    site.pages[path] = Response(status=500)
    assert "500" in scout.run("docs", "read", status=status).stderr
    assert passages(scout, RESTART, status=status) == before


@pytest.mark.parametrize(("limit", "value"), [("MAX_PAGES", 0), ("MAX_TOTAL_BYTES", 10)])
def test_a_site_over_a_limit_is_refused(scout, site, monkeypatch, limit, value):
    monkeypatch.setattr(_site, limit, value)
    assert "limit" in scout.run("answer", "acme", RESTART, status=2).stderr
    assert "/docs/workers.md" not in site.asked
