import os
import shutil

import pytest

from tests.plugins.web.desk import Site, fill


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
def tab(browser):
    """Opens an address in a new tab. Any complaint on its console fails the test, but for the
    browser's own note of a status that the test names as `expected`."""
    from playwright.sync_api import expect

    expect.set_options(timeout=15_000)
    complaints, contexts = [], []

    def open_tab(address, expected=None, **options):
        def note(message):
            if message.type in ("error", "warning") and f"of {expected} " not in message.text:
                complaints.append(message.text)

        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(browser.new_context(permissions=permissions, **options))
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert complaints == []
