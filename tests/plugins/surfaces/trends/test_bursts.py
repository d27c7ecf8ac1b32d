"""One alert when several people report one problem, and none otherwise."""

from datetime import timedelta

import pytest

from benchmarks.bursts import simulate
from scout_core import Oversight, Post, hookimpl
from scout_core.testing import FakeSource
from tests.core.stubs import FACT, stubbed
from tests.loopback import Response
from tests.plugins.surfaces.notify.support import files_with, health, tick

REPORTS = [
    "acme login is broken, I get an error 500",
    "Can't login to acme, error 500 every time",
    "acme login fails with a 500 error since this morning",
    "is acme login down? getting error 500",
    "Login to acme keeps failing with error 500",
]
OTHERS = ["acme crashes when I print", "Does acme run on a Chromebook?"]


def reports(scout, texts=REPORTS, hours_apart=0.5, **fields):
    def post(n, text):
        written = scout.clock.now - timedelta(hours=n * hours_apart)
        return {"text": text, "author": f"by-{n}-{written:%j}", "created_at": str(written)} | fields

    return [post(*each) for each in enumerate(texts)]


def sent(receiver):
    events = [each.json for each in receiver.requests if each.json["type"] == "scout.burst"]
    return [{post["text"] for post in each["data"]["posts"]} for each in events]


@pytest.fixture
def watching(scout, receiver):
    """A project that has had its first scan. Its notifier is a daily one, and so is quiet."""
    scout.configure(notifiers=[{"plugin": "webhook", "daily_at": "3:00"}])
    scout.dossier(name="Acme")
    scout.scan("acme is out")
    scout.clock.advance(hours=5)


def test_a_burst_is_told_once_with_its_posts(scout, receiver, watching):
    scout.scan(*reports(scout)[:3], *OTHERS)
    assert receiver.requests == []
    scout.scan(*reports(scout))
    assert sent(receiver) == [set(REPORTS)]
    scout.clock.advance(hours=1)
    scout.scan(*reports(scout, [f"{text} too" for text in REPORTS]))
    scout.run("rescore")
    assert len(receiver.requests) == 1
    [burst] = scout.rows("trends")[0]["bursts"]
    assert (burst["posts"], burst["intent"], burst["name"]) == (10, "problem", REPORTS[-1])


def test_the_scan_says_so_without_a_notifier(scout):
    scout.dossier(name="Acme")
    scout.scan("acme is out")
    file = scout.write("in.csv", "text\n" + "".join(f'"{text}"\n' for text in REPORTS))
    assert "5 people report one problem with Acme" in scout.run("scan", "--from", file).stdout


@pytest.mark.parametrize(
    "shape",
    [{"author": "busy"}, {"hours_apart": 4}, {"created_at": "2026-01-01"}],
    ids=["one author", "spread out", "old"],
)
def test_these_are_no_burst(scout, receiver, watching, shape):
    assert scout.scan(*reports(scout, **shape))["relevant"] == 5
    assert sent(receiver) == []


def test_a_first_scan_and_a_new_keyword_raise_none(scout, receiver):
    scout.configure(notifiers=["webhook"])
    scout.dossier()
    scout.scan(*reports(scout))
    scout.scan("acme again")
    scout.dossier(keywords=["acme", "zed"])
    printing = [f"zed crashes when printing page {n}" for n in range(5)]
    assert scout.scan(*reports(scout, printing))["relevant"] == 5
    scout.scan("zed again")
    assert sent(receiver) == []


def test_a_new_sources_look_back_raises_none(scout, receiver, watching):
    posts = (Post(text=text, created_at=scout.clock.now) for text in REPORTS)
    scout.plugins.append(FakeSource(*posts))
    scout.configure(notifiers=["webhook"], sources=["fake"])
    assert scout.scan()["relevant"] == 5
    assert sent(receiver) == []


def test_an_everyday_complaint_needs_more_than_its_usual_number(scout, receiver, watching):
    history = reports(scout, [f"{REPORTS[n % 5]} ({n})" for n in range(40)], hours_apart=5)
    scout.scan(*history[2:])
    scout.scan(*reports(scout))
    assert sent(receiver) == []
    scout.scan(*reports(scout, [f"{REPORTS[n % 5]} [{n}]" for n in range(15)], hours_apart=0.1))
    assert len(sent(receiver)) == 1


@pytest.mark.parametrize("keys", [{"bursts": False}, {"projects": ["zed"]}, {"intent": "praise"}])
def test_a_notifier_can_do_without(scout, receiver, watching, keys):
    scout.configure(notifiers=[{"plugin": "webhook", **keys}])
    scout.scan(*reports(scout))
    assert sent(receiver) == []
    assert scout.rows("trends")[0]["bursts"]


def test_a_draft_that_awaits_approval_is_not_sent(scout, receiver):
    class Holding:
        @hookimpl
        def scout_oversight(self):
            return Oversight.APPROVAL

    stubbed(scout, notifiers=["webhook"], facts={"matching": "words"})
    scout.plugins.append(Holding())
    scout.scan("acme is out")
    assert scout.scan(*reports(scout))["pending"] == 5
    assert sent(receiver) == [set(REPORTS)]
    assert FACT["text"] not in str(receiver.requests[0].json)


def test_erasure_reaches_themes_and_an_alert_that_waits(scout, receiver, watching):
    posts = reports(scout)
    posts[-1] |= {"id": "x", "text": f"{REPORTS[-1]} zqsentinel"}
    receiver.respond = lambda request: Response("cannot take zqsentinel", 500)
    scout.scan(*posts)
    assert health(scout)["condition"] == "failing"
    assert "zqsentinel" in scout.run("trends").stdout
    assert "zqsentinel" in health(scout)["last_error"]
    scout.run("forget", "--author", posts[-1]["author"])
    assert "zqsentinel" not in scout.run("trends").stdout
    assert files_with(scout, "zqsentinel") == ["posts.jsonl"]
    receiver.respond = lambda request: "ok"
    tick(scout, hours=2)
    assert sent(receiver)[-1] == set(REPORTS[:-1])
    assert len(set(receiver.ids)) == 1


@pytest.mark.data
@pytest.mark.slow
def test_ninety_ordinary_days_raise_at_most_one_false_alert(scout):
    scout.without.append("scout-digest")
    planted, found, false = simulate(scout, seed=7)
    assert false <= 1
    assert found == planted
