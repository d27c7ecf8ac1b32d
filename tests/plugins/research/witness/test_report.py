import json
import re
import shutil
from html import unescape

import cmarkgfm
import pytest

HOSTILE = "<script>alert(1)</script> | **b** [a](https://a.example) \x1b[2J\n# x"


def test_the_page_has_a_curve_for_each_arm_and_history(lab):
    report = lab.trial(small=True, label="replay")
    lab.scout.run("witness", "report", "-o", path := lab.root / "run.html")
    page = path.read_text(encoding="utf-8")
    assert set(re.findall(r'class="arm (\w+)', page)) == report["curves"].keys()
    assert (len(report["curves"]), page.count('class="history"')) == (7, 2)
    for text in (page, lab.scout.run("witness", "report").stdout):
        for words in ("recorded beforehand", "for nothing larger", report["ledger_sha256"]):
            assert words in text


def test_declared_text_stays_text(lab):
    lab.trial(small=True, name=HOSTILE, scope=HOSTILE)
    lab.run("--pause-after", 1)
    lab.scout.run("witness", "abandon", "--reason", HOSTILE)
    markdown = lab.scout.run("witness", "report").stdout
    html = lab.scout.run("witness", "report", "--format", "html").stdout
    for page in (cmarkgfm.github_flavored_markdown_to_html(markdown), html):
        assert not re.search('<script|<a href="http|<strong>b|\x1b|omitted', page)
        assert unescape(page).count("<script>alert(1)</script> | **b** [a](https:") >= 4


def test_a_run_is_a_motions_evidence(lab):
    lab.trial(small=True)
    lab.scout.run("init")
    lab.scout.run("witness", "report", "--output", path := lab.root / "witness.json")
    motion = ["inbound_reply_surfacing", "--to", "hotl", "--evidence", path, "--actor", "ada"]
    proposed = json.loads(lab.scout.run("paa", "propose", *motion).stdout)
    lab.scout.run("witness", "verify", "--report", lab.root / proposed["evidence_ref"])


@pytest.mark.browser
def test_the_page_fits_a_phone_and_loads_nothing(lab):
    from playwright.sync_api import sync_playwright

    lab.trial(small=True, scope="W" * 999)
    lab.scout.run("witness", "report", "-o", path := lab.root / "run.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": 320, "height": 640}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.locator(".arm.house path").bounding_box()["width"] > 400
