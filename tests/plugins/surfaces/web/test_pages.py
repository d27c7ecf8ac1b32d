import re
from functools import partial
from types import ModuleType
from urllib.parse import parse_qs, urlsplit

import attrs
import pytest
import yaml

from scout_core import Post, SourceError
from scout_core.testing import FakeSource
from scout_editor.api import edit_dossier
from scout_web._preview import with_lists
from scout_web._settings import WebSettings
from tests.plugins.surfaces.web.helpers import FACT, Parsed, Site, fill, ids_of, post, write_dossier
from tests.test_docs import page

NIGHTJAR = "/projects/nightjar/keywords"


def crawl(site):
    """The pages that links lead to, by address: one for each path and set of parameters."""
    pages, seen, waiting = {}, set(), ["/"]
    while waiting:
        parts = urlsplit(address := waiting.pop(0).partition("#")[0])
        if (kind := (parts.path, *sorted(parse_qs(parts.query)))) not in seen:
            seen.add(kind)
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
    assert all(re.fullmatch(r"(/\w+)*/static/[\w.]+", each) for each in loaded)


@pytest.mark.slow
def test_pages_whose_plugin_is_absent_are_left_out(scout):
    optional = ["paa", "paa-records", "phase1", "canonical", "llm", "live", "monitor"]
    optional += ["web-setup", "gaps"]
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
    assert "Unanswered questions" in words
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
    assert "Graded relevant server 3 2 none graded" in words
    assert "Has server, but also CAFE" in words
    assert (scout.root / "dossiers/acme.yaml").read_bytes() == before


@pytest.mark.parametrize("judge", ["keywords", pytest.param("embedding", marks=pytest.mark.model)])
@pytest.mark.sqlite
def test_a_preview_says_what_saving_would_do(scout, demo, judge):
    scout.configure(relevance=judge)
    scout.run("rescore")
    site, moved = Site(scout), 0
    words = [each.text for each in site.workspace.dossier("nightjar").keywords]
    for lists in [{"keywords": [], "weak_keywords": words}, {"weak_keywords": []}]:
        typed = {name: "\n".join(some) for name, some in lists.items()}
        said = re.search(r"Dropped (\d+).*?Gained (\d+)", site.read(NIGHTJAR, **typed)).groups()
        edit_dossier(site.workspace, "nightjar", partial(with_lists, typed=typed))
        [done] = scout.rows("rescore")
        assert tuple(map(int, said)) == (done["no_longer_relevant"], done["now_relevant"])
        moved += done["no_longer_relevant"]
    assert moved


def test_the_overview_takes_no_credit_for_posts_that_were_graded(scout, site, ids):
    assert "too soon to say" in site.read("/overview")
    site.act(ids["first"], "grade", relevant=True, drawn=True)
    site.act(ids["undrafted"], "grade", relevant=False)
    site.act(ids["dropped"], "grade", relevant=True)
    words = site.read("/overview")
    assert "still disagrees with 2 " in words
    assert "had dropped 1 of the 2 posts" in words
    assert "1 of 1 were relevant. The true share is between 21% and 100%" in words
    write_dossier(scout, exclude=["logo"])
    scout.run("rescore")
    words = site.read("/overview")
    assert re.search("too soon to say.*still disagrees with 1 ", words)
    assert re.search("1 hidden An alert would have shown 3 posts.*hid 33%", words)


@pytest.mark.parametrize(
    ("earlier", "later", "verdict"),
    [(7, 1, "It is getting better"), (1, 7, "It has got worse"), (5, 3, "no clear change")],
)
def test_the_overview_compares_first_answers_on_earlier_and_later_draws(
    scout, earlier, later, verdict
):
    write_dossier(scout)
    texts = ["acme logo"] * earlier + ["acme"] * (20 - earlier - later) + ["acme logo"] * later
    scout.scan(*(post(f"p{n}", f"{text} {n}") for n, text in enumerate(texts)))
    site, ids = Site(scout), ids_of(scout)
    for n, text in enumerate(texts):
        if n == 19:
            assert "too soon to say" in site.read("/overview")
        site.act(ids[f"p{n}"], "grade", relevant=text == "acme", drawn=True)
    write_dossier(scout, exclude=["logo"])
    scout.run("rescore")  # Scout now agrees with every grade, which must not count.
    figures = f"wrong about {earlier} of the earlier 10 and {later} of the later 10"
    assert re.search(f"{verdict}.*{figures}", site.read("/overview"))


def test_scout_yaml_is_taken_up_without_a_restart(scout, site):
    feed = "https://ada:hunter2@feeds.example/tag/acme?q=acme&key=hunter2"
    scout.configure(sources=[{"plugin": "rss", "url": feed}])
    assert "https://…@feeds.example/tag/acme?q=acme&key=… has not" in site.read("/overview")
    scout.write("scout.yaml", "sauces: []")
    assert re.search("scout.yaml has a fault.*feeds.example", site.read("/overview"))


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
    words = site.read("/overview")
    for shown in ("judged 5,", "1 Mar 2 1 11 Mar 0 1", "failing fake", "tries again"):
        assert shown in words
    assert "judged 1," in site.read("/overview", days=7)
    site.get("/overview", 400, days=8)


def test_only_web_addresses_are_links(scout):
    write_dossier(scout)
    urls = ["javascript:alert(1)", " JaVaScRiPt:x", "data:text/html,x", "//x"]
    scout.scan(*(post(str(number), url=url) for number, url in enumerate(urls)))
    links = Parsed(Site(scout).get("/").text).values("href")
    assert "/why/4" in links
    assert [each for each in links if not re.match("/[^/]|/$|#", each)] == []


def test_the_digest_links_to_the_latest_evaluation_of_each_post(scout, ids):
    assert f"(http://127.0.0.1:8765/posts/{ids['first']})" in scout.run("digest").stdout
    scout.configure(web={"url": "https://scout.example"})
    links = Parsed(scout.run("digest", "--format", "html").stdout).values("href")
    assert f"https://scout.example/posts/{ids['first']}" in links
    write_dossier(scout, facts=[])
    scout.run("rescore")
    assert (latest := ids_of(scout)["first"]) != ids["first"]
    assert Site(scout).get(f"/posts/{ids['first']}", 302).location == f"/why/{latest}"
