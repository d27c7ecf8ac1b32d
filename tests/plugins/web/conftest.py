import os
import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from tests.plugins.web.desk import Site, fill, serving


@pytest.fixture(autouse=True)
def _named_operator(monkeypatch):
    monkeypatch.setenv("SCOUT_GRADER", "olive")


@pytest.fixture
def ids(scout):
    return fill(scout)


@pytest.fixture
def site(scout, ids):
    return Site(scout)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which(os.environ.get("SCOUT_CHROMIUM", "chromium"))):
        pytest.fail("install Chromium, or name it in SCOUT_CHROMIUM")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as it:
        yield it


@pytest.fixture
def tab(scout, browser):
    """Opens the site in a new tab. Any complaint on its console fails the test, but for the
    browser's own note of a status that the test names as `expected`."""
    from playwright.sync_api import expect

    expect.set_options(timeout=15_000)
    complaints, opened = [], ExitStack()
    address = cache(lambda: opened.enter_context(serving(scout)))

    def open_tab(expected=None, **options):
        def note(message):
            if message.type in ("error", "warning") and f"of {expected} " not in message.text:
                complaints.append(message.text)

        permissions = ["clipboard-read", "clipboard-write"]
        context = browser.new_context(base_url=address(), permissions=permissions, **options)
        page = opened.enter_context(context).new_page()
        page.on("console", note)
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto("/")
        return page

    with opened:
        yield open_tab
    assert complaints == []
