import stat
import time
from contextlib import ExitStack
from datetime import timedelta

import pytest
import stamina

from scout_core.testing import SourceSuite
from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_bluesky.records import uri, view
from tests.plugins.sources.source_bluesky.xrpc import PASSWORD, Xrpc, error
from tests.plugins.toolkit.http.threaded import ThreadSuite, thread_of

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def password(scout, monkeypatch):
    scout.without = ["scout-digest"]
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", PASSWORD)


@pytest.fixture
def pds(scout):
    with Xrpc() as server:
        scout.dossier("acme")
        scout.configure(sources=[server.settings])
        server.add(view("first", "acme first"))
        yield server


class TestConformance(SourceSuite, ThreadSuite):
    team_member = "maker.example"
    ids_are_global = True

    @pytest.fixture
    def new_service(self):
        with ExitStack() as servers:
            yield lambda: servers.enter_context(Xrpc())

    def test_a_follow_up_is_found_once_the_question_is_deleted(self, scout, service):
        follower, question, answer, _ = self.conversed(scout, service)
        del service.views[question.id]
        service.reply(4, "Still none", scout.clock.now, to=2)
        found = follower.poll(thread_of(question, team=[answer]))
        assert "Still none" in [post.text for post in found]


def test_every_hit_is_read_though_pages_are_short_and_the_cursor_ends_early(scout, pds):
    pds.reach = 150
    for number in range(400):
        pds.publish(number, f"acme {number}", scout.clock.now - timedelta(minutes=number // 3))
    assert scout.scan()["new"] == len(scout.rows("list")) == 401


def test_a_cursor_that_repeats_ends_the_search(scout, pds):
    pds.script += [None, *[{"posts": [view(1, "acme")], "cursor": "again"}] * 5]
    assert scout.scan()["new"] == 1
    assert len(pds.calls("searchPosts")) == 2


def test_a_pass_that_fails_halfway_is_finished_by_the_next(scout, pds):
    for number in range(120):
        pds.publish(number, f"acme {number}", scout.clock.now - timedelta(hours=number))
    pds.script += [None, None, error(400, "InvalidRequest")]
    assert scout.scan(status=3)["new"] == 93
    assert scout.scan()["new"] == 28


def test_a_post_that_is_indexed_late_is_found(scout, pds):
    scout.scan()
    pds.publish(1, "acme, late", scout.clock.now - timedelta(minutes=20))
    scout.clock.advance(minutes=5)
    assert scout.scan()["new"] == 1


def test_odd_posts_do_not_lose_their_page(scout, pds):
    novel = {"$type": "app.bsky.embed.hologram", "depth": 3}
    pds.add(
        view(1, "acme in 3D", embed=novel) | {"embed": novel | {"$type": "hologram#view"}},
        view(2, "acme") | {"record": {"about": "acme"}},
        view(3, "acme beep", "robot", ["bot"]),
    )
    assert scout.scan(status=3)["skipped"] == 1
    assert sorted(row["text"] for row in scout.rows("list")) == ["acme first", "acme in 3D"]


def test_parents_are_fetched_and_the_teams_answers_are_found(scout, pds):
    scout.dossier("acme", team=["grace.example"])
    pds.add(
        view(1, "Which database?", "bob"),
        view(2, "acme, maybe?", reply_to=uri(1, "bob")),
        view(3, "It would do.", "grace", reply_to=uri(2)),
        view(4, "My lunch", "grace"),
    )
    scout.scan()
    rows = {row["text"]: row for row in scout.rows("list", "--all")}
    [reply] = scout.open().store.evaluations([rows["acme, maybe?"]["id"]])
    assert (reply.post.parent_text, reply.post.author) == ("Which database?", "ada.example")
    assert reply.answered
    assert "My lunch" not in rows


def test_each_keyword_is_one_search_and_a_refused_one_stops_no_other(scout, pds):
    scout.dossier("acme", keywords=['from:"x', "Embedded  DB", "acme"], weak_keywords=["ACME"])
    pds.script += [None, None, error(400, "BadQueryString")]
    assert "keyword 'embedded db': Bluesky" in scout.run("scan", status=3).stderr
    queries = [request.query["q"] for request in pds.calls("searchPosts")]
    assert queries == ["acme", '"embedded db"', '"from: x"']


def test_a_new_keyword_gets_the_look_back_and_a_project_without_any_is_no_fault(scout, pds):
    pds.add(view(1, "an old zebra", at=scout.clock.now - timedelta(days=3)))
    scout.scan()
    scout.dossier("wordless", keywords=[], description="Anything at all.")
    scout.scan()
    scout.dossier("acme", keywords=["acme", "zebra"])
    assert scout.scan()["new"] == 1


def test_the_session_is_kept_then_refreshed_and_only_then_replaced(scout, pds):
    def logins_and_refreshes():
        scout.scan()
        return len(pds.calls("createSession")), len(pds.calls("refreshSession"))

    assert logins_and_refreshes() == logins_and_refreshes() == (1, 0)
    pds.access = "expired"
    assert logins_and_refreshes() == logins_and_refreshes() == (1, 1)
    pds.access = pds.refresh = "expired"
    assert logins_and_refreshes() == (2, 2)
    [file] = scout.root.glob(".scout/*.session")
    file.write_text("spoilt")
    assert logins_and_refreshes() == (3, 2)


def test_tokens_are_in_one_private_file_and_the_password_is_nowhere(scout, pds):
    printed = scout.run("--debug", "scan").output
    files = {path: path.read_bytes() for path in scout.root.rglob("*") if path.is_file()}
    [holder] = [path for path, content in files.items() if pds.refresh.encode() in content]
    assert stat.S_IMODE(holder.stat().st_mode) == 0o600
    assert (holder.parent / ".gitignore").read_text() == "*\n"
    assert not any(PASSWORD.encode() in content for content in files.values())
    assert not any(secret in printed for secret in (PASSWORD, pds.access, pds.refresh))


@pytest.mark.parametrize("value", ["wrong-password", ""])
def test_a_bad_password_is_named_and_not_retried(scout, pds, monkeypatch, value):
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", value)
    scout.dossier("acme", keywords=["acme", "zebra"])
    assert "BLUESKY_APP_PASSWORD" in scout.run("scan", status=3).stderr
    assert len(pds.requests) == (1 if value else 0)


def test_403_names_the_permission_and_is_not_retried(scout, pds):
    pds.script += [None, error(403, "Forbidden")]
    assert "me.example lacks permission" in scout.run("scan", status=3).stderr
    assert len(pds.requests) == 2


def test_a_login_reply_of_the_wrong_shape_is_not_quoted(scout, pds):
    pds.script.append({"accessJwt": "hush"})
    printed = scout.run("scan", status=3).stderr
    assert "held no session" in printed
    assert "hush" not in printed


def test_server_errors_and_replies_that_are_not_json_are_retried(scout, pds):
    pds.script += [None, error(502, "Upstream"), Response("<html>"), pds.drop]
    assert scout.scan()["new"] == 1


def test_429_waits_until_the_reset(scout, pds):
    reset, asked = [], []

    def limited(_):
        reset.append(int(time.time()) + 3)
        return error(429, "RateLimitExceeded", {"RateLimit-Reset": str(reset[0])})

    pds.script += [None, limited, lambda _: asked.append(time.time()) or {"posts": []}]
    with stamina.set_testing(False):
        scout.scan()
    assert asked[0] >= reset[0] - 0.01
