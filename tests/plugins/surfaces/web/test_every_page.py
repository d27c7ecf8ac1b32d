"""Every kind of page, of every installed plugin, over the demo's workspace in a troubled state."""

import os
import re
import shlex
from html import unescape
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from scout_core import SourceError, hookimpl
from scout_core.testing import FakeSource
from scout_paa import api as paa
from tests.browser import press
from tests.plugins.surfaces.web.helpers import Parsed, Site, add_operators, serving

pytestmark = pytest.mark.sqlite

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
UNLINKED = ["/setup/projects/pantrydb", "/setup/projects/pantrydb/scan"]
LOOKS = {"desktop-light": 1280, "phone-dark": 360, "desktop-dark": 1280, "phone-light": 360}


@pytest.fixture
def pages(scout, demo):
    """The HTML at one address of each route, found by following links."""
    scout.plugins.append(FakeSource(SourceError("it is down. Try `scout doctor --help`.")))
    scout.configure(sources=[{"plugin": "fake"}], notifiers=[{"plugin": "slack"}])
    paa.activate(scout.open(), paa.INBOUND)
    scout.scan(status=3)
    site = Site(scout)
    for place, row in enumerate(site.get("/api/inbox", view="all", limit=12).json["items"][4:]):
        site.act(row["id"], "grade", relevant=bool(place % 4), drawn=True)
    routes = site.client.application.url_map.bind("localhost")
    found, seen, waiting = {}, set(), ["/", *UNLINKED]
    while waiting:
        parts = urlsplit(address := waiting.pop(0).partition("#")[0])
        query = parse_qs(parts.query)
        endpoint, arguments = routes.match(parts.path)
        kind = (endpoint, arguments.get("key"), "plugin" in query, *query.get("view", []))
        if kind not in seen and not endpoint.endswith("static"):
            seen.add(kind)
            found[address] = site.get(address).text
            waiting += (a for a in Parsed(found[address]).values("href") if a.startswith("/"))
    assert len(found) > 20
    return found


class BriefWatch:
    @hookimpl(optionalhook=True)
    def scout_watching(self, watch):
        watch.stop.set()


@pytest.mark.slow
def test_every_command_on_a_page_runs_as_typed_and_no_backtick_shows(scout, pages):
    codes = {unescape(c) for html in pages.values() for c in re.findall("<code>(.*?)</code>", html)}
    commands = [shlex.split(each) for each in sorted(codes) if each.startswith("scout ")]
    assert commands
    scout.plugins.append(BriefWatch())
    for command in commands:
        assert command[:3] == ["scout", "-C", str(scout.root)]
        scout.run(*command[3:])
    for address, html in pages.items():
        own_words = re.sub(r"(?s)<(blockquote|textarea|pre)\b.*?</\1>", "", html)
        assert (address, re.findall("`.{0,40}", Parsed(own_words).words)) == (address, [])


FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  const grave = violations.filter((each) => ["serious", "critical"].includes(each.impact));
  const cut = [...document.querySelectorAll("html, .top nav, .views, .byline h2, .panel")].filter(
    (each) => each.scrollWidth > each.clientWidth + 1,
  );
  return [
    ...grave.map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`),
    ...cut.map((each) => `cut off: ${each.outerHTML.slice(0, 100)}`),
  ];
}"""


@pytest.mark.browser
@pytest.mark.timeout(1800)  # It runs axe about seventy times.
def test_axe_finds_nothing_serious_and_nothing_is_cut_off(scout, pages, tab, monkeypatch):
    """With SCOUT_SCREENSHOTS naming a folder, it tries all four looks and saves their pictures."""
    if not AXE.exists():
        pytest.fail("run `npm install --prefix tests`")
    folder, faults = os.environ.get("SCOUT_SCREENSHOTS"), {}

    def check(page, name):
        page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
        for look, width in list(LOOKS.items())[: 4 if folder else 2]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=look.partition("-")[2])
            for fault in page.evaluate(FAULTS):
                faults.setdefault(fault, f"{name}, {look}")
            if folder:
                file = f"{look}{re.sub(r'\W+', '-', name)}.png"
                page.screenshot(path=Path(folder, file), full_page=True)

    page = tab("/projects")
    page.route("**/*after=*", lambda route: None)  # Two cards show what twenty would.
    for address in pages:
        is_inbox = urlsplit(address).path == "/"
        page.goto(address + ("&" if "?" in address else "?") + "limit=2" if is_inbox else address)
        check(page, address)
    for key in "?fe":
        page.goto("/?status=surfaced&limit=1")
        press(page, "j", key)
        page.get_by_role("dialog").wait_for()
        check(page, f"/dialog {ord(key)}")
    add_operators(scout, monkeypatch)
    with serving(scout) as guarded:
        check(tab(at=guarded), "/login")
    assert faults == {}
    page.goto("/projects")
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    check(page, "/planted")
    assert [each.partition(":")[0] for each in faults] == ["button-name"]
