import subprocess
import sys

import pytest

from scout_core import Post, Scan, SourceSettings
from scout_core.testing import FakeSource, GateSuite
from tests.plugins.drafting.gates.support import KEYS

# Each process takes one of each author's two posts, and waits to surface them until told to.
RACER = """
import sys
from pathlib import Path
from scout_core import Scan, Workspace, kinds

with Workspace(Path(sys.argv[1])) as workspace:
    critic = workspace.get(kinds.CRITIC, "rule_critic")
    critique = critic.critique
    critic.critique = lambda drafts: (print(flush=True), input(), critique(drafts))[-1]
    scan = Scan(workspace)
    scan.begin()
    scan.assess(scan.waiting()[int(sys.argv[2]) :: 2])
"""


class TestConformance(GateSuite):
    name = "author_rate"


@pytest.fixture(autouse=True)
def project(scout):
    scout.dossier("acmedb", **KEYS)


def post(id, author="ada", **more):
    return {
        "id": id,
        "author": author,
        "text": "Can I use AcmeDB without running a server?",
        **more,
    }


def test_an_author_gets_one_draft_a_week(scout):
    assert scout.scan(post("1"), post("2"), post("3", "bo"))["surfaced"] == 2
    [blocked] = scout.rows("list", "--status", "gate_blocked")
    assert (blocked["author"], blocked["reason_codes"]) == ("ada", ["author_rate"])
    scout.clock.advance(days=6, hours=23)
    assert scout.scan(post("4"))["surfaced"] == 0
    scout.clock.advance(hours=1)
    assert scout.scan(post("5"))["surfaced"] == 1


def test_an_edited_post_does_not_count_against_itself(scout):
    scout.scan(post("1"))
    scout.scan(post("1", text="Can I use AcmeDB without running a server? Thanks."))
    assert [(row["status"], row["edited"]) for row in scout.rows("list")] == [("surfaced", True)]


def test_the_cap_is_a_setting(scout):
    scout.configure(author_rate={"weekly_cap": 2})
    assert scout.scan(post("1"), post("2"), post("3"))["surfaced"] == 2
    scout.configure(author_rate={"weekly_cap": 0})
    assert "weekly_cap" in scout.run("project", "check", status=2).stderr


def test_the_cap_holds_under_two_scans_at_once(scout):

    text = post("")["text"]
    posts = [Post(id=str(id), author=f"author-{id // 2}", text=text) for id in range(40)]
    scout.plugins.append(FakeSource(*posts))
    intake = Scan(scout.open(), [SourceSettings(plugin="fake", name="fake")])
    intake.begin()
    intake.fetch()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    line = [sys.executable, "-c", RACER, scout.root]
    with (
        subprocess.Popen([*line, "0"], **pipes) as one,
        subprocess.Popen([*line, "1"], **pipes) as two,
    ):
        for racer in (one, two):
            assert racer.stdout.readline()
        for racer in (one, two):
            racer.stdin.write(b"\n")
            racer.stdin.flush()
    assert (one.returncode, two.returncode) == (0, 0)
    surfaced = [row["author"] for row in scout.rows("list", "--status", "surfaced")]
    assert sorted(surfaced) == sorted({each.author for each in posts})
    assert len(scout.rows("list", "--status", "gate_blocked")) == 20
