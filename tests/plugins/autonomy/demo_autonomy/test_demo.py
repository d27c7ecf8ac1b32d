import re
import shlex

import pytest

from tests.plugins.autonomy.paa.world import at
from tests.plugins.surfaces.web.helpers import Site


@pytest.mark.slow
def test_the_printed_steps_promote_demote_and_verify(scout, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    (scout.root / "scout.yaml").unlink()
    printed = scout.run("demo", "--autonomy").stdout
    assert "made up by a script" in Site(scout).read("/autonomy/progress")
    assert "made up by a script" in (scout.root / "digests/latest.md").read_text()
    positions = []
    for line in re.findall(r"^\d\. .*\n +scout (?:-C \S+ )?(.*)", printed, re.MULTILINE):
        scout.clock.advance(minutes=1)
        result = scout.run(*shlex.split(line), input="d")
        positions.append(at(scout))
    assert positions == ["hotl", "hotl", "hitl", "hitl", "hitl"]
    assert "Its audit passed" in result.stderr


def test_a_folder_in_use_is_left_alone(scout):
    assert "not empty" in scout.run("demo", "--autonomy", status=1).stderr
    assert [path.name for path in scout.root.iterdir()] == ["scout.yaml"]
