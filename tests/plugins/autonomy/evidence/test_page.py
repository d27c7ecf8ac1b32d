import shutil

import pytest

from tests.plugins.autonomy.evidence.world import create, read

pytestmark = pytest.mark.browser


def test_the_page_stands_alone_and_fits_a_phone(seeded, out, tmp_path):
    from playwright.sync_api import sync_playwright

    create(seeded, out, "--model-id", "<script>document.title = 1</script>" + "W" * 300)
    address = shutil.copy(out / "bundle.html", tmp_path / "alone.html").as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, requests = browser.new_page(viewport={"width": 320, "height": 640}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert requests == [address]
        assert page.title() == "Scout evidence: the audit failed"
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        shown = page.inner_text("body")
        browser.close()
    assert "PRODUCTION-DERIVED AND REDACTED" in shown
    assert all(finding in shown for finding in read(out, "audit.json")["missing"])
    assert shown.count("stripped, ") == len(read(out, "redactions.json")) - 1  # An audit's ref.
