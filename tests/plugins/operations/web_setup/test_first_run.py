import re
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser import current, press
from tests.plugins.operations.web_setup.helpers import ONLINE, feed, started
from tests.plugins.surfaces.web.helpers import serving

README = """\
# Celery

Celery is a task queue for Python, which runs background jobs on workers.

Celery can retry a failed task by itself.
"""
POSTS = ["How do I retry a failed Celery task on my workers?", "Celery soup with leeks and cream"]


@pytest.mark.browser
@pytest.mark.model
def test_from_an_empty_folder_to_a_graded_post(scout, tab, tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "README.md").write_text(README)
    (project / "package.json").write_text('{"name": "celery"}')
    (project / "large.bin").write_bytes(bytes(5_000_000))  # It is never sent.
    (scout.root / "scout.yaml").unlink()
    scout.without = ONLINE
    (workspace := scout.open()).create()
    started(workspace)
    texts = list(POSTS)
    with feed(texts) as address, serving(scout, workspace=workspace) as site:
        page = tab(at=site)
        screens = {page.url}
        page.on("framenavigated", lambda frame: screens.add(frame.url))
        page.get_by_label("name").fill("Celery")
        page.get_by_label("Or its folder").set_input_files(project)
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_label("Description")).to_have_value(re.compile("a task queue"))
        page.get_by_label("rss").fill(address)
        page.get_by_role("button", name="Start the first scan").click()
        expect(page.get_by_text("The first scan is done")).to_be_visible(timeout=120_000)
        expect(page.locator("#status")).to_contain_text("Read 2 posts")
        page.get_by_role("link", name="Open the inbox").click()
        expect(current(page)).to_contain_text(POSTS[0])
        press(page, "y")
        assert len(scout.rows("grade", "list")) == 1
        assert len(screens) == 4

        texts.append("My Celery workers do not pick up any task. What is wrong?")
        page.get_by_role("button", name="Scan now").click()
        page.get_by_role("link", name="Show the changes").click()
        expect(page.locator("#cards")).to_contain_text("do not pick up")

        page.goto("/projects/celery/edit")
        page.get_by_label("Never relevant with").fill("wrong")
        page.answers.append(False)
        page.get_by_role("link", name="Overview").click(no_wait_after=True)  # It asks, and stays.
        page.get_by_role("button", name="Save").dblclick()
        expect(page.locator("#status")).to_contain_text("1 no longer relevant")
        assert page.answers == []
        page.close()  # It polls for progress, and would find the server gone.


@pytest.mark.slow
def test_the_command_makes_a_workspace_of_an_empty_folder(tmp_path):
    command = [sys.executable, "-m", "scout_core", "web", "--watch", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as web:
        try:
            address = re.search(rb"http://127\.0\.0\.1:\d+/", web.stdout.readline())[0].decode()
            assert httpx.get(address, timeout=60).headers["Location"] == "/setup"
        finally:
            web.terminate()
        assert (web.wait(), web.stderr.read()) == (0, b"")
    assert (tmp_path / ".scout/web-address").read_text() == address


def test_a_folder_with_other_things_in_it_is_left_alone(scout):
    (scout.root / "scout.yaml").rename(scout.root / "notes.txt")
    assert "not a Scout workspace" in scout.run("web", status=2).stderr
    assert [each.name for each in scout.root.iterdir()] == ["notes.txt"]
