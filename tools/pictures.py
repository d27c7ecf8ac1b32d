"""Takes the manual's pictures from the demo. It needs Chromium."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from scout_api import Scout

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """Run `scout web`, and yield its address."""
    command = ["scout", "-C", str(folder), "web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = server.stdout or ()
            yield next(url for line in lines for url in re.findall(r"http://[\d.:]+", line))
        finally:
            server.terminate()


def take(page: Page, address: str, name: str, height: int) -> None:
    page.set_viewport_size({"width": 1100, "height": height})
    page.goto(address, wait_until="networkidle")
    if (filters := page.locator(".filters details[open] summary")).count():
        filters.click()
    page.screenshot(path=IMAGES / name)


def take_all(page: Page, folder: Path) -> None:
    demo, empty = folder / "demo", folder / "empty"
    empty.mkdir()
    with served(empty) as site:
        take(page, site, "first-run.png", 630)
    subprocess.run(["scout", "-C", str(demo), "demo"], check=True, stdout=subprocess.DEVNULL)
    take(page, (demo / "digests/latest.html").as_uri(), "digest.png", 980)
    with Scout(demo) as scout:
        [answered_by_the_docs] = scout.find(search="csv")
    with served(demo) as site:
        take(page, f"{site}/?project=pantrydb", "inbox.png", 1128)
        take(page, f"{site}/overview", "overview.png", 620)
        take(page, f"{site}/canonical/add/{answered_by_the_docs.id}", "new-fact.png", 800)


if __name__ == "__main__":
    with (
        TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        take_all(browser.new_page(), Path(scratch))
