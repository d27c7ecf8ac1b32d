import re

import pytest
from flask import Blueprint, render_template_string

from scout_core import Post, SourceError, hookimpl
from scout_core.testing import FakeSource
from scout_web import Page
from scout_web.api import current_operator
from tests.plugins.web.desk import FACT, Parsed, Site, fill, ids_of, post, write_dossier


def crawl(site):
    """Every page that links lead to, by address. Each must answer."""
    pages, waiting = {}, ["/"]
    while waiting:
        if (address := waiting.pop()) not in pages:
            with site.get(address) as response:
                pages[address] = page = Parsed(response.text)
            waiting += (each for each in page.values("href", "src") if each.startswith("/"))
    return pages


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_another_host(site, ids):
    pages = crawl(site)
    assert {"/overview", "/autonomy/progress", f"/why/{ids['dropped']}/dossier"} <= set(pages)
    loaded = {
        own.get("src") or own.get("href")
        for page in pages.values()
        for tag, own in page.elements
        if tag in ("link", "script", "img")
    }
    assert all(re.fullmatch(r"/static/[\w.]+", each) for each in loaded)


def test_pages_whose_plugin_is_absent_are_left_out(scout):
    optional = ["paa", "paa-records", "phase1", "canonical", "llm", "live", "monitor"]
    scout.without = [f"scout-{name}" for name in optional]
    fill(scout)
    pages = crawl(site := Site(scout))
    assert not re.search("Autonomy|Cost|Sources|Unanswered", pages["/overview"].words)
    assert "Unanswered" not in pages["/projects/acme"].words
    for path in ("/autonomy", "/metrics"):
        site.get(path, 404)


def test_a_plugin_adds_a_page(scout):
    blueprint = Blueprint("hello", __name__)

    @blueprint.get("/hello")
    def index():
        template = '{% extends "base.html" %}{% block main %}Hello, {{ name }}{% endblock %}'
        return render_template_string(template, name=current_operator())

    class Hello:
        @hookimpl
        def scout_web_pages(self):
            return [Page(blueprint, "Hello")]

    scout.plugins.append(Hello())
    site = Site(scout)
    assert "/hello" in Parsed(site.get("/").text).values("href")
    assert "Hello, olive" in site.read("/hello")


def test_why_shows_each_verdict_the_history_and_things_as_they_were(scout, site, ids):
    site.act(ids["first"], "grade", relevant=True)
    scout.scan(post("later"))
    site.act(ids["first"], "grade", relevant=False, expected_revision=1)
    write_dossier(scout, facts=[])
    words = site.read(f"/why/{ids['first']}")
    for verdict in site.workspace.store.evaluations([ids["first"]])[0].verdicts:
        assert f"{verdict.by.name} v{verdict.by.version}" in words
    assert re.search("2. Grade: not relevant.*olive.*1. Grade: relevant", words)
    assert "It has been edited since" in words
    assert FACT in site.read(f"/why/{ids['first']}/dossier")
    snapshot = site.read(f"/why/{ids_of(scout)['later']}/snapshot")
    assert "relevant revision 1" in snapshot
    assert "revision 2" not in snapshot


def test_a_project_shows_its_dossier_and_what_it_lacks(scout, site):
    words = site.read("/projects/acme")
    assert FACT in words
    assert "Add a description" in words
    write_dossier(scout, description="A database.", facts=[{"id": "bare", "text": "So."}])
    words = site.read("/projects/acme")
    assert "Add a description" not in words
    assert "that these answer: bare" in words
    site.get("/projects/other", 404)


def test_a_keyword_preview_says_what_would_change_and_changes_nothing(scout, site, ids):
    site.act(ids["undrafted"], "grade", relevant=True)
    before = (scout.root / "dossiers/acme.yaml").read_bytes()
    words = site.read("/projects/acme/keywords", keywords="server\r\n\r\n", exclude="CAFE")
    assert "Dropped 2 graded: 1 relevant, 0 not Gained 1 none graded Kept 1" in words
    assert "Has server, but also CAFE" in words
    assert (scout.root / "dossiers/acme.yaml").read_bytes() == before


def test_the_overview_counts_by_day_and_shows_each_sources_health(scout, ids):
    scout.clock.advance(days=10)
    scout.plugins.append(FakeSource(Post(id="new", text="acme"), SourceError("it is down")))
    scout.configure(sources=[{"plugin": "fake"}])
    scout.scan(status=3)
    site = Site(scout)
    site.act(ids["first"], "grade", relevant=True)
    site.act(ids["second"], "grade", relevant=False)
    words = site.read("/overview")
    for shown in ("Judged 5", "1 Mar 2 1 11 Mar 0 1", "1 Mar 50% (1 of 2)", "failing fake"):
        assert shown in words
    assert "Judged 1 " in site.read("/overview", days=7)
    site.get("/overview", 400, days=8)


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JaVaScRiPt:x", "data:text/html,x", "//x"])
def test_only_web_addresses_are_links(scout, url):
    write_dossier(scout)
    scout.scan(post("odd", url=url))
    links = Parsed(Site(scout).get("/why/1").text).values("href")
    assert [each for each in links if not re.match("/[^/]|/$|#", each)] == []
