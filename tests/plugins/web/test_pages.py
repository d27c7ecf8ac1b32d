import re
from types import ModuleType

import attrs
import pytest
import yaml

from scout_core import Post, SourceError
from scout_core.testing import FakeSource
from scout_web._settings import WebSettings
from tests.plugins.web.desk import FACT, Parsed, Site, fill, ids_of, post, write_dossier
from tests.test_docs import page


def crawl(site):
    """Every page that links lead to, by address. Each must answer."""
    pages, waiting = {}, ["/"]
    while waiting:
        if (address := waiting.pop()) not in pages:
            with site.get(address) as response:
                pages[address] = parsed = Parsed(response.text)
            waiting += (each for each in parsed.values("href", "src") if each.startswith("/"))
    return pages


@pytest.mark.slow
def test_every_link_leads_somewhere_and_nothing_is_loaded_from_another_host(site, ids):
    pages = crawl(site)
    assert {"/overview", "/autonomy/progress", f"/why/{ids['dropped']}/dossier"} <= set(pages)
    loaded = {
        own.get("src") or own.get("href")
        for each in pages.values()
        for tag, own in each.elements
        if tag in ("link", "script", "img")
    }
    assert all(re.fullmatch(r"/static/[\w.]+", each) for each in loaded)


@pytest.mark.slow
def test_pages_whose_plugin_is_absent_are_left_out(scout):
    optional = ["paa", "paa-records", "phase1", "canonical", "llm", "live", "monitor"]
    scout.without = [f"scout-{name}" for name in optional]
    fill(scout)
    pages = crawl(site := Site(scout))
    assert not re.search("Autonomy|Cost|Sources|Unanswered", pages["/overview"].words)
    assert "Unanswered" not in pages["/projects/acme"].words
    for path in ("/autonomy", "/metrics"):
        site.get(path, 404)


def test_the_documented_plugin_adds_a_page(scout, ids):
    code = re.search(r"(?s)```python\n(.*?)```", page("web-api.md"))[1]
    scout.plugins.append(plugin := ModuleType(__name__))
    exec(code, vars(plugin))
    site = Site(scout)
    assert "/hello" in Parsed(site.get("/").text).values("href")
    assert "olive: 1 projects" in site.read("/hello")


def test_every_route_and_setting_is_documented(site):
    rules = site.client.application.url_map.iter_rules()
    routes = {re.sub("<.*>", "ID", each.rule) for each in rules if each.rule.startswith("/api/")}
    assert routes == set(re.findall(r"(?m)^\| `(/api/\S+)`", page("web-api.md")))
    settings = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", page("web.md"))[1])["web"]
    assert set(settings) == set(attrs.fields_dict(WebSettings))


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
    assert "shows no review" in words
    assert re.search("Unanswered questions.*1 author ?I like the acme logo", words)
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


def test_no_keyword_breaks_the_preview(site):
    for typed in ["", "\0", "\u200b", "\u0301", "*", "x" * 5000]:
        response = site.client.get("/projects/acme/keywords", query_string={"keywords": typed})
        assert (typed, response.status_code) in [(typed, 200), (typed, 422)]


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


def test_only_web_addresses_are_links(scout):
    write_dossier(scout)
    urls = ["javascript:alert(1)", " JaVaScRiPt:x", "data:text/html,x", "//x"]
    scout.scan(*(post(str(number), url=url) for number, url in enumerate(urls)))
    links = Parsed(Site(scout).get("/").text).values("href")
    assert "/why/4" in links
    assert [each for each in links if not re.match("/[^/]|/$|#", each)] == []
