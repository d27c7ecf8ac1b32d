import re

import pytest

pytestmark = pytest.mark.packaging


def test_the_tutorial_works_as_it_is_written(installed, clone):
    steps = re.findall(r"(?s)```sh\n(.*?)```", (clone / "docs/integrator/plugins.md").read_text())
    _, tested, used, _ = [installed.run("sh", "-ec", step) for step in steps]
    assert "6 passed" in tested
    assert re.search(r"source +my-forum +1 +scout-my-forum", tested)
    assert "A sample post from my-forum" in used
    assert "my-forum" not in installed.run("scout", "plugins", "list")


@pytest.mark.parametrize("template", ["search", "evaluator", "renderer", "store"])
def test_every_other_kind_installs_and_passes_its_tests(installed, template):
    kind = "source" if template == "search" else template
    installed.run("scout", "plugins", "new", "mine", "--kind", template)
    installed.install("./scout-mine")
    assert re.search(rf"{kind} +mine +1 +scout-mine", installed.run("scout", "plugins", "list"))
    assert " passed" in installed.run("pytest", "-q", "scout-mine")
