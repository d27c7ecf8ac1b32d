"""A real browser, and the demo's workspace, for the tests of every plugin that has pages."""

import os
import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from scout_core.testing import Sandbox

TO_REVIEW = "/?view=review"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def installed(variable, name):
    return shutil.which(os.environ.get(variable, name)) or pytest.fail(
        f"install {name}, or give its path in {variable}"
    )


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    path = installed("SCOUT_CHROMIUM", "chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as it:
        yield it


@pytest.fixture
def tab(scout, chromium):
    """Opens the site in a new window. A question from the page fails the test, unless the test has
    put an answer in the page's `answers`. So does any complaint on its console, but for the
    browser's own note of the statuses that the test names as `expected`."""
    from playwright.sync_api import expect

    from tests.plugins.surfaces.web.helpers import serving

    expect.set_options(timeout=20_000)
    complaints, opened = [], ExitStack()
    served = cache(lambda: opened.enter_context(serving(scout)))

    def open_tab(path=TO_REVIEW, *, expected=(), beside=None, at=None, **options):
        def note(message):
            excused = any(str(each) in message.text for each in expected)
            if message.type in ("error", "warning") and not excused:
                complaints.append(message.text)

        def answer(dialog):
            if not page.answers:
                complaints.append(f"{dialog.type}: {dialog.message}")
            return dialog.accept() if page.answers and page.answers.pop(0) else dialog.dismiss()

        context = beside.context if beside else None
        if not context:
            context = chromium.new_context(base_url=at or served(), **options)
            opened.enter_context(context).set_default_timeout(30_000)
        page = context.new_page()
        page.answers = []
        page.on("console", note)
        page.on("pageerror", complaints.append)
        page.on("dialog", answer)
        page.goto(path)
        return page

    with opened:
        yield open_tab
    assert complaints == []


@pytest.fixture(scope="session")
def _demo_folder(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("demo") / "workspace")
    shutil.rmtree(sandbox.root)
    sandbox.run("demo", "--offline")
    return sandbox.root


@pytest.fixture
def demo(scout, _demo_folder):
    """Fills the sandbox with what `scout demo --offline` makes."""
    shutil.copytree(_demo_folder, scout.root, dirs_exist_ok=True)


def press(page, *keys):
    """Then wait until all that they asked for is saved."""
    for key in keys:
        page.keyboard.press(key)
    page.locator("[aria-busy=true]").wait_for(state="detached")


def go(page, *keys):
    with page.expect_navigation():
        for key in keys:
            page.keyboard.press(key)


def current(page):
    return page.locator(".card.current")


def toast(page):
    return page.locator("#toast p")


def pasted(page):
    """What is on the clipboard, found as a user would find it."""
    pad = page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))")
    pad.evaluate("pad => (pad.style.cssText = 'position: fixed; top: 0', pad.focus())")
    page.keyboard.press("Control+v")
    return pad.evaluate("pad => (pad.remove(), pad.value)")
