"""Autonomy is earned and lost, through the command line alone and with every real plugin."""

import json

import pytest

from scout_core import Post
from scout_core.testing import FakeSource
from tests.plugins.autonomy.paa.world import ACCEPT, FAIL, INBOUND, at, grade, paa, refused
from tests.plugins.autonomy.phase1.fortnight import FACTS, QUESTION
from tests.plugins.surfaces.notify.support import Receiver


@pytest.fixture
def webhook(monkeypatch):
    with Receiver(monkeypatch) as server:
        yield server


@pytest.mark.slow
def test_from_activation_to_promotion_and_back(scout, webhook, store_url):
    scout.plugins.append(source := FakeSource())
    scout.run("init")
    scout.configure(
        store=store_url, sources=[{"plugin": "fake"}], notifiers=[{"plugin": "webhook"}]
    )
    scout.dossier(facts=FACTS, last_reviewed="2026-03-01")
    decision = scout.root / "decision.json"
    audit = "phase1", "audit", "--decision", decision, "--replace"
    propose = "propose", INBOUND, "--to", "hotl", "--evidence", decision, "--actor", "ada"

    def scan(posts):
        for number in range(len(source.script), len(source.script) + posts):
            text = f"{QUESTION} Maybe acme."
            source.script.append(
                Post(platform="forum", id=f"p{number}", author=f"a{number}", text=text)
            )
        counts = scout.scan()
        return counts.get("pending", 0), counts["surfaced"]

    def queue():
        return {row["id"]: row["review"] for row in scout.rows("review", "list")}

    def notified():
        scout.run("notify", "send")
        return [post["id"] for each in webhook.requests for post in each.json["data"]["posts"]]

    # At hitl, nothing surfaces or notifies until it is approved. The audit has its default bar.
    paa(scout, "activate", INBOUND)
    scan(0)
    approved = []
    for day in range(14):
        assert scan(3) == (3, 0)
        assert notified() == approved
        waiting = sorted(queue())
        scout.run("review", "approve", *waiting)
        grade(scout, waiting, ACCEPT)
        approved += waiting
        if day == 12:
            scout.run(*audit, status=1)
            assert '"ineligible"' in refused(scout, *propose)
            forged = decision.read_text().replace('"ineligible"', '"eligible"')
            decision.write_text(forged)
            assert "made again now, phase1_audit is not eligible" in refused(scout, *propose)
        scout.clock.advance(days=1)

    # Fourteen days of grades earn hotl, on a second operator's word.
    scout.run(*audit)
    approve = "approve", paa(scout, *propose)["motion_id"], "--reason", "Read it.", "--actor"
    refused(scout, *approve, "ada")
    paa(scout, *approve, "grace")
    assert at(scout) == "hotl"
    scout.clock.advance(hours=1)
    assert scan(5) == (0, 5)
    assert len(notified()) == 14 * 3 + 5
    assert set(queue().values()) == {"sample"}

    # One bad draft takes it away, and the old evidence cannot bring it back.
    grade(scout, [bad := min(queue())], FAIL)
    event = paa(scout, "show", INBOUND)["latest_position_event"]
    assert (event["to_position"], event["actor"]) == ("hitl", "scout:automatic")
    cause = json.loads((scout.root / event["evidence_ref"]).read_bytes())
    assert f"evaluations:{bad}" in cause["source_rows"]
    assert scan(2) == (2, 0)
    assert list(queue().values()).count("pending") == 2
    assert len(notified()) == 14 * 3 + 5
    assert "before the last demotion" in refused(scout, *propose)
    scout.run(*audit, status=1)
