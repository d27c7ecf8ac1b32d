import pytest

from scout_core import Component, Judgment, Post, kinds
from scout_core.testing import FakeSource, Plugin
from scout_paa.api import INBOUND, approve_draft, decline_draft
from tests.loopback import Response
from tests.plugins.surfaces.notify.support import QUESTION, files_with, health, set_up

LIVE = {"sources": [{"plugin": "fake"}]}


def test_a_scan_tells_of_its_relevant_posts_in_one_message(scout, receiver):
    set_up(scout)
    file = scout.write("in.csv", f"text\nacme is out\nthe weather\n{QUESTION}\n")
    assert "Notified webhook of 2 posts." in scout.run("scan", "--from", file).stdout
    assert receiver.told == [[QUESTION, "acme is out"]]
    assert "webhook sent 2026-03-01 12:00 UTC" in " ".join(scout.run("why", 1).stdout.split())


def test_a_post_is_told_once_for_each_project_however_it_is_edited(scout, receiver):
    set_up(scout)
    scout.dossier("bolt")
    for text in ["nothing yet", "acme", "acme", QUESTION, "nothing again", "acme and bolt"]:
        scout.scan({"id": "1", "text": text})
    told = [[(p["project"], p["text"]) for p in r.json["data"]["posts"]] for r in receiver.requests]
    assert told == [[("acme", "acme")], [("bolt", "acme and bolt")]]


@pytest.mark.slow
def test_a_large_import_is_one_message_with_its_best_posts_and_a_count(scout, receiver):
    set_up(scout)
    scout.scan(*(f"acme {n}" for n in range(600)), QUESTION)
    [request] = receiver.requests
    assert request.json["data"]["total"] == 601
    assert (len(receiver.told[0]), receiver.told[0][0]) == (100, QUESTION)
    assert health(scout)["waiting"] == 0


def test_look_backs_tell_nothing(scout, receiver):
    source = FakeSource(Post(text="acme, long ago"), Post(text="bolt, long ago"))
    scout.plugins.append(source)
    set_up(scout, config=LIVE)
    assert scout.scan()["relevant"] == 1
    scout.dossier("bolt")
    assert scout.scan()["relevant"] == 1
    assert receiver.told == []
    source.script.append(Post(text="acme today"))
    scout.scan()
    assert receiver.told == [["acme today"]]


def test_a_rescore_tells_nothing(scout, receiver):
    set_up(scout)
    scout.scan("an embedded database")
    scout.dossier("acme", keywords=["embedded database"])
    scout.run("rescore")
    assert len(scout.rows("list")) == 1
    scout.run("notify", "send")
    assert receiver.told == []


def test_a_new_notifier_is_not_told_of_the_past(scout, receiver):
    scout.dossier("acme")
    scout.scan("acme before")
    set_up(scout)
    scout.scan("acme before", "acme after")
    assert receiver.told == [["acme after"]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {QUESTION, "acme", "bolt"}),
        ({"projects": ["bolt"]}, {"bolt"}),
        ({"drafts_only": True}, {QUESTION}),
        ({"intent": ["question"]}, {QUESTION}),
        ({"labels": {"intent": ["question"]}}, {QUESTION}),
    ],
)
def test_filters(scout, receiver, settings, expected):
    set_up(scout, **settings)
    scout.dossier("bolt")
    scout.scan(QUESTION, "acme", "bolt")
    assert set(*receiver.told) == expected


def test_a_post_below_the_minimum_score_is_not_told(scout, receiver):
    class Literal:
        def judge(self, cases):
            return [Judgment(float(case.post.text), True) for case in cases]

    profile = scout.open().find(kinds.JUDGE, "keywords").profile
    judge = Component(kinds.JUDGE, "literal", "1", lambda _: Literal(), profile=profile)
    scout.plugins.append(Plugin(judge))
    set_up(scout, config={"relevance": "literal"}, min_score=0.7)
    scout.scan("0.69", "0.7", "0.9")
    assert receiver.told == [["0.9", "0.7"]]


def test_a_pending_draft_is_told_only_once_it_is_approved(scout, receiver):
    set_up(scout)
    scout.run("paa", "activate", INBOUND)
    scout.scan(*({"text": QUESTION, "author": name, "platform": "bluesky"} for name in "abc"))
    approved, declined, _ = scout.rows("list", "--status", "pending")
    scout.run("notify", "send")
    assert receiver.told == []
    for _ in range(2):
        approve_draft(scout.open(), approved["id"], actor="ada")
        decline_draft(scout.open(), declined["id"], actor="ada")
        scout.run("notify", "send")
    [request] = receiver.requests
    [post] = request.json["data"]["posts"]
    assert (post["id"], post["status"]) == (approved["id"], "surfaced")


def test_a_waiting_post_is_told_as_it_now_stands(scout, receiver):
    set_up(scout, daily_at="8")
    scout.dossier("bolt")
    scout.scan({"id": "1", "text": "acme"}, {"id": "2", "text": "acme too"}, "bolt")
    (scout.root / "dossiers" / "bolt.yaml").unlink()
    scout.scan({"id": "1", "text": "acme, edited"}, {"id": "2", "text": "never mind"})
    scout.clock.advance(days=1)
    scout.run("notify", "send")
    assert receiver.told == [["acme, edited"]]
    assert health(scout)["waiting"] == 0


def test_an_erased_post_is_never_sent_and_no_error_goes_on_quoting_it(scout, receiver):
    set_up(scout)
    receiver.script.append(Response("cannot parse zqtext", 500))
    scout.scan({"text": "acme zqtext", "author": "ada"}, "acme stays")
    (scout.root / "posts.jsonl").unlink()
    assert "zqtext" in health(scout)["last_error"]
    scout.run("forget", "--author", "ada")
    assert "zqtext" not in health(scout)["last_error"]
    assert files_with(scout, "zqtext") == []
    scout.run("notify", "send")
    assert receiver.told[1:] == [["acme stays"]]
