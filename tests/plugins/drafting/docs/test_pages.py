"""Passages in the web UI."""

from tests.plugins.drafting.docs.support import (
    RESTART,
    RESTARTING,
    URL,
    WORKERS,
    passages,
    with_docs,
)
from tests.plugins.surfaces.web.helpers import Parsed, Site

HOSTILE = "<img src=x onerror=alert(1)> [a](javascript:alert(1))"


def test_a_card_has_its_passages_as_text(scout):
    with_docs(scout).write("docs/notes.txt", f"{HOSTILE}\n=====\nFree memory: {HOSTILE}")
    scout.scan(RESTART)
    page = Parsed(Site(scout).get("/", view="all").text)
    assert RESTARTING in page.words
    assert f"Free memory: {HOSTILE}" in page.words
    assert f"{URL}guide/workers/#restarting-workers" in page.values("href")
    assert page.values("onerror") == []


def test_a_projects_page_names_a_changed_passage_until_it_is_confirmed(scout):
    id = passages(with_docs(scout), RESTART)[0]["id"]
    with_docs(scout, facts=[{"id": "restart", "text": RESTARTING, "passage": id}])
    site = Site(scout)
    assert "docs: 4 passages in 2 pages" in site.read("/projects/acme")
    scout.write("docs/guide/workers.md", WORKERS.replace("is restarted", "is never restarted"))
    told = site.read("/projects/acme")
    assert "has changed, and no longer says it" in told
    assert "A worker is never restarted" in told
    site.post("/docs/acme/confirm", 303, data={"fact": "restart"})
    assert "has changed" not in site.read("/projects/acme")
