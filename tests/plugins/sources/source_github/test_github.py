import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from functools import partial

import pytest

from scout_core import ConfigError, Query
from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_github.server import TOKEN, Discussions, GitHub
from tests.plugins.toolkit.http.polled import (
    PagedSuite,
    ServedSuite,
    SweptSuite,
    ago,
    complaint,
    stored,
)
from tests.plugins.toolkit.http.threaded import DeletingSuite, Follower


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)


def configure(scout, service, **settings):
    scout.configure(sources=[{**service.settings, **settings}])


class TestSearch(SweptSuite, DeletingSuite):
    server = GitHub
    refusals = dict.fromkeys([401, 403], "token_env")
    added_with = ("exclude_repos=https://github.com/Us/Acme.git",)

    @pytest.mark.slow
    def test_more_hits_than_a_search_reaches(self, scout, service):
        for number in range(1, 1151):
            service.publish(number, f"acme {number}", ago(scout, minutes=1 + number // 130))
        assert len({post.id for post in Follower(scout).poll()}) == 1150

    def test_what_is_left_out(self, scout, service):
        at = ago(scout, hours=1)
        service.private.add("them/secret")
        service.publish(1, "acme public", at, body="It\r\nbreaks", author=None)
        service.publish(2, "acme pull", at, kind="pull")
        service.publish(3, "acme private", at, repo="them/secret")
        service.publish(4, "acme ours", at, repo="us/acme")
        service.publish(5, "acme friends", at, repo="friends/app")
        service.publish(6, "acme bump", at, author="bumper[bot]")
        service.publish(7, "acme long ago", ago(scout, days=400))
        service.reply(8, "Closing as stale", at, to=7)
        left_out = ["https://github.com/Us/Acme/issues", "friends"]
        configure(scout, service, token_env="GITHUB_TOKEN", exclude_repos=left_out)
        scout.scan()
        assert sorted(stored(scout)) == ["acme public\n\nIt\nbreaks", "acme pull"]
        assert stored(scout)["acme pull"].url == "https://github.com/them/app/pull/2"
        configure(scout, service, name="issues", pull_requests=False)
        assert "acme pull" not in [post.text for post in Follower(scout).poll()]

    def test_a_token_is_never_used_unasked(self, scout, service):
        scout.scan()
        assert [request.headers["Authorization"] for request in service.requests] == [None]

    def test_a_thread_that_has_become_private_is_not_followed(self, scout, service):
        configure(scout, service, token_env="GITHUB_TOKEN")
        follower, question = self.asked(scout, service)
        service.private.add("them/app")
        service.reply(2, "Secret", scout.clock.now, to=1)
        assert follower.poll(question) == []

    def test_a_keyword_in_a_comment_waits_for_requests_and_is_not_lost(self, scout, service):
        service.headers = {"X-RateLimit-Remaining": "30"}
        for number in (1, 2):
            service.publish(number, f"Slow {number}", ago(scout, days=400))
            service.reply(number + 10, "acme, long ago", ago(scout, days=300), to=number)
            service.reply(number + 20, f"Try acme {number}", ago(scout, hours=1), to=number)
        assert [scout.scan()["new"] for _ in range(3)] == [1, 1, 0]
        assert stored(scout)["Try acme 2"].parent_text == "Slow 2"
        assert all(each.backfill for each in scout.open().store.latest(Query()))

    @pytest.mark.parametrize(("status", "times", "later"), [(451, 1, 0), (502, 4, 1)])
    def test_comments_are_asked_for_again_only_if_that_may_help(
        self, scout, service, status, times, later
    ):
        service.publish(1, "Slow", ago(scout, hours=2))
        service.reply(2, "Try acme", ago(scout, hours=1), to=1)
        service.script += [None, *[Response({}, status)] * times]
        assert str(status) in complaint(scout)
        assert scout.scan()["new"] == later

    @pytest.mark.parametrize(
        ("headers", "wait"),
        [({"Retry-After": "900"}, "900 s"), ({"X-RateLimit-Remaining": "0"}, "3,")],
    )
    def test_a_403_may_be_a_throttle(self, scout, service, headers, wait):
        headers["X-RateLimit-Reset"] = str(int(time.time()) + 3600)
        service.script.append(Response({"message": "API rate limit exceeded"}, 403, headers))
        assert f"a wait of {wait}" in complaint(scout)
        assert "left alone until" in complaint(scout)
        assert len(service.requests) == 1

    def test_a_short_throttle_is_waited_out(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        service.script.append(
            Response({"message": "You have exceeded a secondary rate limit"}, 403)
        )
        assert scout.scan()["new"] == 1

    def test_the_cursor_never_passes_a_search_that_timed_out(self, scout, service):
        service.publish(1, "acme left out", ago(scout, days=3))
        service.publish(2, "acme", ago(scout, hours=1))
        partial = {"total_count": 1, "incomplete_results": True, "items": [service.issues[2]]}
        service.script += [Response(partial)] * 3
        assert "timing out" in complaint(scout)
        assert scout.scan()["new"] == 2

    @pytest.mark.parametrize("repo", ["acme", "a b/c", "a/.."])
    def test_a_name_that_is_no_repository_is_refused(self, scout, service, repo):
        configure(scout, service, repos=[repo])
        with pytest.raises(ConfigError, match="OWNER/NAME"):
            scout.open().config  # noqa: B018


@pytest.mark.slow
class TestRepository(PagedSuite, DeletingSuite):
    server = staticmethod(partial(GitHub, search=False, repos=["them/app"]))
    refusals = dict.fromkeys([401, 403], "token_env")
    parts = 2

    def test_everything_new_is_read_with_its_parent(self, scout, service):
        scout.dossier(team=["maker"])
        service.publish(1, "Old", ago(scout, days=400))
        service.reply(2, "Still so", ago(scout, hours=4), to=1)
        service.publish(3, "Crash", ago(scout, hours=3))
        service.reply(4, "Upgrade", ago(scout, hours=2), to=3, author="maker")
        service.reply(5, "No luck", ago(scout, hours=1), to=3)
        scout.scan()
        parents = {text: post.parent_text for text, post in stored(scout).items()}
        assert parents.items() >= {"Still so": "Old", "Crash": "", "No luck": "Upgrade"}.items()


class TestDiscussions(ServedSuite, DeletingSuite):
    server = Discussions

    def test_comments_and_replies_are_searched_too(self, scout, service):
        service.publish(1, "Which one?", ago(scout, hours=3))
        service.reply(2, "Try acme", ago(scout, hours=2), to=1, author="bob")
        service.reply(3, "acme broke", ago(scout, hours=1), to=2)
        service.reply(4, "acme spoilt", ago(scout, hours=1), to=1)
        service.spoil(4)
        assert scout.scan(status=3)["skipped"] == 1
        parents = {text: post.parent_text for text, post in stored(scout).items()}
        assert parents == {"Try acme": "Which one?", "acme broke": "Try acme"}

    @pytest.mark.slow
    def test_more_hits_than_a_search_reaches(self, scout, service):
        for number in range(1, 1051):
            service.publish(number, f"acme {number}", ago(scout, minutes=number * 9))
        assert len({post.id for post in Follower(scout).poll()}) == 1050

    @pytest.mark.slow
    def test_a_scan_that_is_killed_between_pages_is_finished_by_the_next(self, scout, service):
        """It takes more hits than a search reaches for any to be stored before the last page."""
        scout.clock.now = datetime.now(UTC)
        for number in range(1, 1011):
            minutes = 1 + number if number <= 40 else 6000 + number
            service.publish(number, f"acme {number}", ago(scout, minutes=minutes))
        respond, paging = service.respond, threading.Event()

        def hang_on_a_third_page(request):
            if request.path == "/graphql" and request.json["variables"].get("after") == "50":
                paging.set()
                return service.hang(request)
            return respond(request)

        service.respond = hang_on_a_third_page
        command = [sys.executable, "-m", "scout_core", "-C", scout.root, "scan"]
        with subprocess.Popen(command) as scan:
            try:
                assert paging.wait(120)
            finally:
                scan.kill()
        service.respond = respond
        assert scout.scan()["new"] == 1010 - 40
        assert len(stored(scout)) == 1010

    @pytest.mark.parametrize(
        ("kind", "said"), [("RATE_LIMITED", "limit on GraphQL"), ("FORBIDDEN", "query: No")]
    )
    def test_an_error_in_a_200_is_an_error(self, scout, service, kind, said):
        service.graphql = lambda _: {"errors": [{"type": kind, "message": "No"}]}
        assert said in complaint(scout)
