from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import example, given
from hypothesis import strategies as st

from scout_notify._schedule import State
from tests.loopback import Response
from tests.plugins.surfaces.notify.support import set_up, tick


def test_a_digest_goes_at_its_hour_in_the_operators_zone(scout, receiver):
    set_up(scout, config={"digest": {"timezone": "Asia/Tokyo"}}, daily_at="08:30")
    scout.scan("acme 1")  # At 21:00 in Tokyo.
    tick(scout, hours=11, minutes=29)
    scout.scan("acme 2")
    assert receiver.told == []
    tick(scout, minutes=1)
    scout.scan("acme 3")
    assert receiver.told == [["acme 1", "acme 2"]]
    assert receiver.requests[0].json["type"] == "scout.daily"


def test_digests_missed_during_sleep_go_as_one(scout, receiver):
    set_up(scout, daily_at="8")
    scout.scan("acme 1")
    tick(scout, days=5)
    scout.scan("acme 2")
    tick(scout, hours=19)
    assert receiver.told == [["acme 1"]]
    tick(scout, hours=1)
    assert receiver.told == [["acme 1"], ["acme 2"]]


def test_a_day_with_nothing_new_sends_nothing_then_or_later(scout, receiver):
    set_up(scout, daily_at="8")
    scout.scan("the weather")
    tick(scout, days=1)
    scout.scan("acme")
    assert receiver.told == []


def test_a_digest_that_failed_does_not_wait_for_the_next_day(scout, receiver):
    set_up(scout, daily_at="8")
    scout.scan("acme 1")
    receiver.script.append(Response(status=503))
    tick(scout, hours=20)
    scout.scan("acme 2")
    assert receiver.told == [["acme 1"], ["acme 1"]]
    assert len(set(receiver.ids)) == 1


@given(st.times().map(lambda t: time(t.hour, t.minute)), st.sampled_from([(3, 27), (10, 23)]))
@example(time(2, 30), (3, 27))
@example(time(2, 30), (10, 23))
def test_each_day_has_one_digest_when_the_clocks_change(hour, day):
    zone, start = ZoneInfo("Europe/Paris"), datetime(2026, *day, tzinfo=UTC)
    state, sent = State("daily", gathered_at=start), []
    for now in (start + timedelta(minutes=20 * step) for step in range(360)):
        if state.hour_has_come(hour, zone, now):
            sent.append(now - state.gathered_at)
            state = State("daily", gathered_at=now)
    assert len(sent) >= 4
    assert all(timedelta(hours=23) <= gap <= timedelta(hours=25) for gap in sent[1:])
