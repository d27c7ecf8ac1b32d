import subprocess
import threading

import pytest

from scout_core import Component, Post, ScoutError, hookimpl
from scout_core.testing import FakeSource, Plugin
from scout_notify import NOTIFIER
from tests.loopback import Response
from tests.plugins.operations.live.running import BRISK, Ticks, listed, until, watching
from tests.plugins.surfaces.notify.support import (
    TOKEN,
    command,
    files_with,
    health,
    kill_a_scan,
    set_up,
    tick,
)


def digest(scout):
    return (scout.root / "digests" / "latest.html").read_text()


@pytest.mark.parametrize("status", [301, 404, 429, 503])
def test_a_retry_keeps_its_id_and_its_posts(scout, receiver, status):
    set_up(scout)
    receiver.script.append(Response(status=status, headers={"Location": "/elsewhere"}))
    scout.scan("acme 1")
    assert (health(scout)["condition"], health(scout)["waiting"]) == ("failing", 1)
    scout.scan("acme 2")
    assert receiver.told == [["acme 1"], ["acme 1"], ["acme 2"]]
    assert receiver.ids[0] == receiver.ids[1] != receiver.ids[2]
    assert (health(scout)["condition"], health(scout)["waiting"]) == ("ok", 0)


@pytest.mark.slow
def test_pauses_double_up_to_an_hour(scout, receiver):
    set_up(scout)
    receiver.respond = lambda request: Response(status=502)
    scout.scan("acme")
    for attempts, pause in enumerate([30, 60, 120, 240, 480, 960, 1920, 3600, 3600], 1):
        tick(scout, seconds=pause - 1)
        assert len(receiver.requests) == attempts
        tick(scout, seconds=1)
        assert len(receiver.requests) == attempts + 1


def test_a_wait_that_the_service_asks_for_binds_even_a_scan(scout, receiver):
    set_up(scout)
    receiver.script.append(Response(status=429, headers={"Retry-After": "600"}))
    scout.scan("acme")
    scout.clock.advance(seconds=599)
    scout.scan()
    assert len(receiver.requests) == 1
    tick(scout, seconds=1)
    assert health(scout)["condition"] == "ok"


def test_a_notifier_that_is_gone_stops_until_a_test_passes_and_loses_nothing(scout, receiver):
    set_up(scout)
    receiver.script.append(Response(status=410))
    scout.scan("acme 1")
    scout.clock.advance(days=3)
    scout.scan("acme 2")
    assert len(receiver.requests) == 1
    assert "has stopped, with 2 posts waiting" in scout.run("notify", "send", status=1).stdout
    scout.run("notify", "test")
    assert "The notifier" not in digest(scout)
    scout.run("notify", "send")
    assert receiver.told[2:] == [["acme 1"], ["acme 2"]]


def test_a_message_refused_for_its_content_goes_as_a_count(scout, receiver):
    set_up(scout)
    receiver.script.append(Response(status=413))
    scout.scan("acme 1", "acme 2")
    counts_only = {"total": 2, "posts": [], "notices": [], "links": {}}
    assert receiver.requests[1].json["data"] == counts_only
    assert health(scout)["waiting"] == 0


@pytest.mark.slow
def test_a_failure_shows_in_doctor_and_the_digest_until_it_is_over(scout, receiver):
    set_up(scout)
    receiver.script.append(Response(status=503))
    scout.scan("acme")
    [check] = [c for c in scout.rows("doctor", status=1) if c["subject"] == "notifier webhook"]
    assert "answered 503" in check["message"]
    assert "The notifier webhook is failing, with 1 post waiting" in digest(scout)
    tick(scout, minutes=1)
    assert "The notifier" not in digest(scout)
    scout.run("doctor")


def test_a_notifier_that_crashes_or_lacks_its_secret_stops_no_other(scout, receiver, monkeypatch):
    scout.plugins.append(Plugin(Component(NOTIFIER, "buggy", "1", lambda *_: {}[TOKEN])))
    monkeypatch.delenv("SLACK_WEBHOOK_URL")
    set_up(scout, config={"notifiers": ["buggy", "slack", "webhook"]})
    scout.scan("acme")
    buggy, slack, webhook = scout.rows("notify", "list")
    assert "crashed with KeyError" in buggy["last_error"]
    assert "SLACK_WEBHOOK_URL is not set" in slack["last_error"]
    assert [each["waiting"] for each in (buggy, slack, webhook)] == [1, 1, 0]
    assert [row["sent"] for row in scout.rows("notify", "test", status=1)] == [False, False, True]
    assert files_with(scout, TOKEN) == []


@pytest.mark.parametrize("plugin", ["slack", "discord", "webhook"])
def test_no_part_of_an_address_is_shown_or_stored(scout, receiver, plugin, caplog):
    set_up(scout, plugin)
    receiver.respond = lambda request: Response(f"No {receiver.url}{request.path}, {TOKEN}", 500)
    file = scout.write("in.csv", "text\nacme\n")
    said = scout.run("--debug", "scan", "--from", file).output + health(scout)["last_error"]
    said += scout.run("notify", "test", status=1).output + scout.run("doctor", status=1).output
    assert "answered 500" in said
    for part in (TOKEN, receiver.url.removeprefix("http://")):
        assert part not in said + caplog.text
        assert files_with(scout, part) == []


def test_an_alert_is_undone_with_its_evaluation(scout, receiver):
    class Refusing:
        @hookimpl(trylast=True)
        def scout_recorded(self):
            raise ScoutError("the disk is full")

    set_up(scout)
    scout.plugins.append(Refusing())
    scout.run("scan", "--from", scout.write("in.csv", "text\nacme\n"), status=1)
    assert health(scout)["waiting"] == 0
    scout.plugins.clear()
    scout.scan()
    assert receiver.told == [["acme"]]


@pytest.mark.slow
def test_a_process_killed_between_sending_and_recording_loses_nothing(scout, receiver, store_url):
    set_up(scout, config={"store": store_url})
    receiver.script.append(receiver.hang)
    kill_a_scan(scout, when=lambda: receiver.requests)
    scout.scan()
    assert len(receiver.requests) == 1  # For all that this scan knows, the other is still sending.
    tick(scout, minutes=5)
    tick(scout, days=1)
    assert receiver.told == [["acme"], ["acme"]]
    assert len(set(receiver.ids)) == 1


@pytest.mark.slow
def test_of_many_processes_one_sends(scout, receiver, store_url):
    set_up(scout, config={"store": store_url})
    receiver.script.append(Response(status=503))
    scout.scan("acme")
    others_ended = threading.Event()
    receiver.script.append(lambda request: others_ended.wait(120) and "ok")
    processes = [subprocess.Popen(command(scout, "notify", "send")) for _ in range(3)]
    until(lambda: sum(process.poll() is not None for process in processes) >= 2, 120)
    others_ended.set()
    for process in processes:
        process.wait()
    assert len(receiver.requests) == 2
    assert health(scout)["waiting"] == 0


def test_connections_that_race_send_each_post_once(scout, receiver, store_url):
    set_up(scout, config={"store": store_url}, daily_at="8")
    workspaces, start = [scout.open() for _ in range(4)], threading.Barrier(4)

    def race(workspace):
        start.wait()
        workspace.hooks.scout_tick(workspace=workspace)
        workspace.store.close()

    for day in range(5):
        scout.scan(f"acme {day}")
        scout.clock.advance(days=1)
        threads = [threading.Thread(target=race, args=[each]) for each in workspaces]
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
    assert receiver.told == [[f"acme {day}"] for day in range(5)]


def test_a_sender_that_outlived_its_lease_cannot_undo_its_successor(scout, receiver):
    def overtaken(request):
        tick(scout, minutes=6)
        return Response(status=410)

    set_up(scout)
    receiver.script.append(overtaken)
    scout.scan("acme")
    assert (len(receiver.requests), health(scout)["condition"]) == (2, "ok")


@pytest.mark.slow
def test_a_watch_tells_at_once_and_then_gathers_a_burst(scout, receiver):
    source, ticks = FakeSource(), Ticks()
    scout.plugins += [source, ticks]
    set_up(
        scout, config={"sources": [{"plugin": "fake", "interval_seconds": 0.05}], "watch": BRISK}
    )
    scout.scan()
    with watching(scout) as workspace:
        source.script.append(Post(text="acme 1"))
        until(lambda: receiver.requests)
        source.script += [Post(text="acme 2"), Post(text="acme 3")]
        until(lambda: len(listed(workspace)) == 3)
        ticks.wait(2)
        assert len(receiver.requests) == 1
        scout.clock.advance(minutes=1)
        until(lambda: len(receiver.requests) == 2)
    assert receiver.told == [["acme 1"], ["acme 2", "acme 3"]]
