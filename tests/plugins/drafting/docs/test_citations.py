"""A fact that came from a passage is watched for changes to it."""

import pytest

from tests.plugins.drafting.docs.support import (
    RESTART,
    RESTARTING,
    URL,
    WORKERS,
    passages,
    with_docs,
)


@pytest.fixture
def scout(scout):
    first = passages(with_docs(scout), RESTART)[0]
    fact = {"id": "restart", "text": RESTARTING, "passage": first["id"], "resources": ["r"]}
    link = {"id": "r", "label": "Workers", "canonical_url": first["url"]}
    return with_docs(scout, facts=[fact], resources=[link])


def checked(scout, page):
    scout.write("docs/guide/workers.md", page)
    return scout.run("project", "check").stdout


def test_new_markup_or_a_change_elsewhere_is_no_change(scout):
    page = WORKERS.replace("a set number", "a *set*\nnumber").replace("standard error", "a file")
    assert "warning" not in checked(scout, page)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("is restarted", "is never restarted", "has changed, and no longer says it"),
        ("the number.", "the number. This is deprecated.", "has changed, and still says it"),
        ("## Restarting workers", "## Recycling", "has another heading now"),
        (WORKERS, "# Workers\nNone.", "is gone from the docs"),
    ],
    ids=["reworded", "added to", "renamed", "gone"],
)
def test_the_check_names_a_change_until_it_is_confirmed(scout, old, new, said):
    page = WORKERS.replace(old, new)
    place = "guide/workers.md#restarting-workers"
    assert f"the fact 'restart': its passage, {place}, {said}" in checked(scout, page)
    scout.run("docs", "confirm", "acme", "restart")
    assert "warning" not in checked(scout, page)


def test_a_confirmed_facts_link_follows_its_heading(scout):
    checked(scout, WORKERS.replace("## Restarting workers", "## Recycling"))
    scout.run("docs", "confirm", "acme", "restart")
    [link] = scout.open().dossier("acme").resources
    assert link.canonical_url == f"{URL}guide/workers/#recycling"


def test_a_deleted_page_is_noticed_with_no_scan(scout):
    (scout.root / "docs/guide/workers.md").unlink()
    assert "is gone from the docs" in scout.run("project", "check").stdout
