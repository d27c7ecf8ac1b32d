import json
from contextlib import ExitStack
from datetime import timedelta

import pytest

from scout_core import Query
from scout_core.testing import SourceSuite
from tests.loopback import Response
from tests.plugins.sources.source_bluesky.jetstream import Jetstream
from tests.plugins.sources.source_bluesky.records import (
    account,
    commit,
    did,
    link,
    profile,
    uri,
    view,
)
from tests.plugins.sources.source_bluesky.xrpc import Xrpc
from tests.plugins.toolkit.http.threaded import Follower, thread_of

both_versions = pytest.mark.parametrize("stream", [1, 2], indirect=True, ids=["v1", "v2"])


@pytest.fixture
def stream(scout, request):
    scout.without = ["scout-digest"]
    with Jetstream(scout.clock, getattr(request, "param", 2)) as server:
        scout.dossier("acme", team=["@Grace.example"])
        scout.configure(sources=[server.settings])
        yield server


@pytest.fixture
def appview(scout, stream):
    with Xrpc() as server:
        server.profiles += [profile("ada"), profile("grace"), profile("robot", ["bot"])]
        scout.configure(sources=[stream.settings | {"appview_url": server.url}])
        yield server


def texts(scout):
    return sorted(row["text"] for row in scout.rows("list", "--all"))


def state(scout):
    workspace = scout.open()
    return workspace.store.source_state(workspace.config.sources[0].name)


def backlog(scout, stream, count):
    """Posts ten seconds apart, the last of them ten seconds ago."""
    for number in range(count):
        at = scout.clock.now - timedelta(seconds=10 * (count - number))
        stream.post(number, f"acme {number:02}", at=at)
    return [f"acme {number:02}" for number in range(count)]


class TestConformance(SourceSuite):
    ids_are_global = True

    @pytest.fixture(params=[1, 2], ids=["v1", "v2"])
    def new_service(self, scout, request):
        scout.without = ["scout-digest"]
        with ExitStack() as servers:
            yield lambda: servers.enter_context(Jetstream(scout.clock, request.param))


@both_versions
def test_only_hits_are_stored_each_with_its_permalink(scout, stream):
    stream.post("3k", "Trying acme today")
    stream.post("3l", "Nothing to do with it")
    stream.emit(commit("3m", {"subject": "acme"}, collection="app.bsky.feed.like"))
    counts = scout.scan()
    [row] = scout.rows("list", "--all")
    assert (counts["read"], counts["new"]) == (2, 1)
    assert (row["platform"], row["post_id"], row["author"]) == ("bluesky", uri("3k"), did("ada"))
    assert row["url"] == "https://bsky.app/profile/did:plc:ada/post/3k"


def test_a_shortened_link_matches_through_its_facet_whatever_its_range(scout, stream):
    address = "https://example.org/tools/acme"
    stream.post(1, "see example.org/to...", facets=[link(address, 4, 21)])
    stream.post(2, "café", facets=[link(address, 4, 9000), link(address, -3, "x"), None])
    stream.post(3, "acme", facets=7, embed={"$type": "app.bsky.embed.hologram", "record": 3})
    assert scout.scan()["relevant"] == 3
    assert texts(scout) == ["acme", "café", "see example.org/to..."]


@both_versions
def test_replayed_events_are_stored_once_and_bring_no_deleted_post_back(scout, stream):
    stream.post(1, "acme stays")
    stream.post(2, "acme goes")
    assert scout.scan()["new"] == 2
    stream.delete(2)
    for _ in range(2):
        scout.clock.advance(seconds=1)
        stream.post(2, "acme goes")
        assert scout.scan()["new"] == 0
    assert texts(scout) == ["acme stays"]


@pytest.mark.parametrize("mishap", ["silence", "drop", "too slow"])
def test_a_connection_that_stalls_or_ends_is_resumed_from_the_cursor(scout, stream, mishap):
    scout.configure(sources=[stream.settings | {"silence_seconds": 1}])
    expected = backlog(scout, stream, 12)
    stream.mishaps.append((5, mishap))
    assert scout.scan()["new"] == 12
    assert texts(scout) == expected
    assert stream.handshakes[1][1]["cursor"] == ["5"]


def test_a_short_gap_is_not_an_hours_replay(scout, stream):
    backlog(scout, stream, 50)
    scout.scan()
    scout.clock.advance(seconds=13)
    stream.post("new", "acme new")
    assert scout.scan()["read"] == 1


@pytest.mark.parametrize("first_seq", [1000, -1000], ids=["ahead", "behind"])
def test_a_sequence_number_from_another_instance_loses_nothing(scout, stream, first_seq):
    stream.first_seq = 5000
    backlog(scout, stream, 50)
    scout.scan()
    scout.clock.advance(seconds=13)
    stream.post("new", "acme new")
    stream.first_seq += first_seq
    counts = scout.scan()
    assert (counts["read"], counts["new"]) == (1, 1)


def test_a_replay_that_is_cut_off_moves_no_cursor_back(scout, stream):
    backlog(scout, stream, 50)
    scout.scan()
    before = json.loads(state(scout).cursor)["time"]
    scout.clock.advance(seconds=13)
    stream.first_seq = 5000
    stream.mishaps.append((5, "drop"))
    scout.scan(status=3)
    assert json.loads(state(scout).cursor)["time"] == before


def test_a_resynced_accounts_old_posts_send_no_alert(scout, stream):
    scout.scan()
    scout.clock.advance(seconds=1)
    stream.post(1, "acme in 2023", createdAt="2023-05-01T00:00:00Z")
    stream.post(2, "acme today")
    scout.scan()
    backfill = {each.post.text: each.backfill for each in scout.open().store.latest(Query())}
    assert backfill == {"acme in 2023": True, "acme today": False}


def test_a_first_event_is_waited_for_longer(scout, stream, monkeypatch):
    monkeypatch.setattr("scout_source_bluesky._stream._CATCH_UP_SILENCE_SECONDS", 0.05)
    stream.delay = 0.5
    stream.post(1, "acme")
    assert scout.scan()["new"] == 1


def test_a_keyword_counts_in_a_link_card_and_in_alt_text(scout, stream):
    stream.post(1, "Look", embed={"external": {"title": "A tool", "description": "acme is out"}})
    stream.post(2, "See", embed={"media": {"images": [{"alt": "acme's chart"}]}})
    scout.scan()
    assert texts(scout) == ["Look\n\nA tool\nacme is out", "See\n\nacme's chart"]


def test_every_reply_in_a_followed_thread_is_delivered(scout, stream):
    stream.post(1, "Is acme down?")
    stream.post(2, "Upgrade", "grace", reply_to=uri(1))
    follower = Follower(scout)
    question, answer = follower.poll()
    scout.clock.advance(days=1)
    stream.post(3, "No luck", reply_to=answer.id, root=question.id)
    stream.post(4, "Elsewhere", reply_to=uri(99))
    [follow_up] = follower.poll(thread_of(question, team=[answer]))
    assert (follow_up.parent_id, follow_up.thread_id) == (answer.id, question.id)


@pytest.mark.parametrize("scans_between", [False, True])
def test_a_follow_up_leads_the_list_and_is_stored_once(scout, stream, scans_between):
    scout.dossier(team=[uri(2, "grace").split("/")[2]])
    stream.post(1, "Is acme down?")
    for number, text, author, parent in [
        (2, "Upgrade", "grace", uri(1)),
        (3, "No luck", "ada", uri(2, "grace")),
    ]:
        if scans_between:
            scout.scan()
        scout.clock.advance(seconds=1)
        stream.post(number, text, author, reply_to=parent, root=uri(1))
    scout.scan()
    scout.scan()
    assert [row["text"] for row in scout.rows("list", "--view", "reply")] == ["No luck"]
    assert len(scout.rows("list", "--all")) == 3


def test_a_scan_ends_on_a_server_with_nothing_to_say(scout, stream):
    scout.configure(sources=[stream.settings | {"silence_seconds": 0.1}])
    stream.idle = True
    assert scout.scan()["read"] == 0


def test_a_server_that_only_drops_connections_is_a_failure(scout, stream):
    stream.mishaps.append((0, "too slow"))
    assert "ConsumerTooSlow" in scout.run("scan", status=3).stderr


@both_versions
def test_a_sleep_longer_than_the_replay_window_is_reported(scout, stream):
    scout.scan()
    scout.clock.advance(hours=30)
    scout.scan()
    assert state(scout).gaps == ()
    scout.clock.advance(hours=48)
    stream.post(1, "acme, after the gap", at=scout.clock.now - stream.window)
    assert "from 2026-03-02 18:00 to 2026-03-03 06:00 UTC were not read" in scout.run("scan").stderr
    assert texts(scout) == ["acme, after the gap"]


def test_a_look_back_beyond_the_window_is_reported(scout, stream):
    scout.configure(sources=[stream.settings | {"look_back_days": 7}])
    assert "posts from 2026-02-22 12:00" in scout.run("scan").stderr


@pytest.mark.parametrize(
    ("status", "left"),
    [("deleted", 1), ("takendown", 1), ("deactivated", 1), ("throttled", 3), (None, 3)],
)
def test_an_account_that_is_removed_takes_its_posts(scout, stream, status, left):
    for key, by in enumerate(["ada", "ada", "bob"]):
        stream.post(key, f"acme {key}", by)
    stream.emit(account("ada", status))
    scout.scan()
    assert len(texts(scout)) == left


def test_bad_events_are_skipped_and_the_rest_are_read(scout, stream):
    for bad in ["{not json", "[1]", "[" * 100_000, commit(1), commit(2, 7)]:
        stream.emit(bad)
    stream.emit('{"$type": "message", "payload": {"$type": "something#new"}}')
    stream.post(3, "acme", createdAt="0000-00-00")
    counts = scout.scan(status=3)
    assert (counts["skipped"], counts["new"]) == (5, 1)


def test_handles_and_parents_are_looked_up_and_bots_are_skipped(scout, stream, appview):
    appview.add(*(view(key, f"Question {key}", "bob") for key in range(30)))
    for key in range(30):
        stream.post(key, f"acme {key}", reply_to=uri(key, "bob"))
    stream.post("orphan", "acme orphan", reply_to=uri("deleted", "bob"))
    stream.post("beep", "acme beep", "robot")
    scout.scan()
    rows = scout.rows("list")
    posts = [each.post for each in scout.open().store.evaluations([row["id"] for row in rows])]
    assert {post.author for post in posts} == {"ada.example"}
    assert {post.text: post.parent_text for post in posts} == {
        "acme orphan": "",
        **{f"acme {key}": f"Question {key}" for key in range(30)},
    }


def test_a_reply_from_the_team_needs_no_keyword_to_mark_its_parent(scout, stream, appview):
    stream.post(1, "acme one?")
    stream.post(2, "acme two?")
    stream.post(3, "Yes, it does.", "grace", reply_to=uri(1))
    stream.post(4, "No idea.", "bob", reply_to=uri(2))
    scout.scan()
    answered = {row["text"]: row["answered"] for row in scout.rows("list", "--all")}
    assert answered == {"acme one?": True, "acme two?": False, "Yes, it does.": False}


def test_a_dead_appview_costs_no_post(scout, stream, appview):
    appview.script.append(Response("Down", 503))
    stream.post(1, "acme", reply_to=uri(0))
    assert "without handles or parents" in scout.run("scan").stderr
    assert [row["author"] for row in scout.rows("list")] == [did("ada")]
    assert len(appview.requests) == 1


def test_another_server_is_never_paired_with_blueskys_appview(scout, stream):
    scout.configure(sources=[stream.settings, "bluesky"])
    local, blueskys = scout.open().config.sources
    assert (local.appview, blueskys.appview) == ("", "https://public.api.bsky.app")


def test_429_waits_as_told_and_503_is_tried_again(scout, stream):
    stream.refusals += [(429, {"Retry-After": "1"}), (503, {})]
    stream.post(1, "acme")
    assert scout.scan()["new"] == 1
    assert stream.handshakes[1][0] - stream.handshakes[0][0] >= 1


@pytest.mark.parametrize(("status", "advice"), [(403, "permission"), (404, "/subscribe for v1")])
def test_a_refusal_is_not_retried(scout, stream, status, advice):
    stream.refusals.append((status, {}))
    assert advice in scout.run("scan", status=3).stderr
    assert len(stream.handshakes) == 1


def test_an_http_address_points_to_search(scout, stream):
    scout.configure(sources=[{"plugin": "bluesky", "url": stream.url.replace("ws", "http", 1)}])
    assert "bluesky-search" in scout.run("scan", status=2).stderr
