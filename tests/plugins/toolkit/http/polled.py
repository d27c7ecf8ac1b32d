"""What every polled source must do, beyond the core's conformance suite.

A subclass names its test server in `server`. Besides `Service`, that has `is_page(request)`, true
of the requests that list posts, and `spoil(number)`, which makes one item unreadable.
"""

import subprocess
import sys
import threading
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from importlib.metadata import entry_points

import pytest

from scout_core import Query
from scout_core.testing import SourceSuite
from tests.loopback import Loopback, Response

_NEEDED = ("scout-core", "scout-facts", "scout-keywords", "scout-source-", "scout-store-")
_NOT_NEEDED = [
    name for each in entry_points(group="scout") if not (name := each.dist.name).startswith(_NEEDED)
]


def stored(scout):
    """Each stored post by its text, which must be stored only once."""
    posts = [each.post for each in scout.open().store.latest(Query(relevant_only=False))]
    by_text = {post.text: post for post in posts}
    assert len(by_text) == len(posts)
    return by_text


def answered(scout):
    return [row["text"] for row in scout.rows("list", "--all") if row["answered"]]


def ago(scout, **duration):
    return scout.clock.now - timedelta(**duration)


def complaint(scout):
    """What a scan that a source fails in says."""
    return scout.run("scan", status=3).stderr


class ServedSuite(SourceSuite):
    server: type[Loopback]

    @pytest.fixture(autouse=True)
    def only_what_a_scan_needs(self, scout):
        scout.without += _NOT_NEEDED

    @pytest.fixture
    def new_server(self):
        return self.server

    @pytest.fixture
    def new_service(self, new_server):
        with ExitStack() as running:
            yield lambda: running.enter_context(new_server())


class PolledSuite(ServedSuite):
    refusals: dict[int, str]
    """What the user is told for a 401 and for a 403."""
    parts = 1
    """How many listings a poll reads."""
    added_with = ()
    """Further arguments for `scout source add`."""

    @pytest.mark.slow
    def test_it_is_added_by_a_command_and_tried_by_the_doctor(self, scout, service):
        scout.without.clear()
        scout.configure()
        settings = dict(service.settings)
        plugin, pairs = settings.pop("plugin"), [f"{k}={v}" for k, v in settings.items()]
        scout.run("source", "add", plugin, *(p.replace("'", "") for p in pairs), *self.added_with)
        service.publish(1, "acme", ago(scout, hours=1))
        assert "It answered, with 1 recent post." in scout.run("doctor").stdout
        assert scout.scan()["new"] == 1

    @pytest.mark.slow
    def test_a_429_is_waited_out(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        service.script.append(Response("", 429, {"Retry-After": "1"}))
        assert scout.scan()["new"] == 1

    @pytest.mark.slow
    def test_a_long_wait_outlasts_the_scan(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        service.script.append(Response("", 429, {"Retry-After": "3600"}))
        assert "a wait of 3,600 s" in complaint(scout)
        scout.clock.advance(minutes=59)
        assert "left alone until" in complaint(scout)
        assert len(service.requests) == 1
        scout.clock.advance(minutes=1)
        assert scout.scan()["new"] == 1

    @pytest.mark.parametrize("status", [401, 403])
    def test_a_refusal_is_explained_and_not_retried(self, scout, service, status):
        service.respond = lambda _: Response({"message": "No"}, status)
        assert self.refusals[status] in complaint(scout)
        assert len(service.requests) == (1 if status == 401 else self.parts)

    @pytest.mark.slow
    def test_passing_trouble_is_retried(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        service.script += [Response("<h1>Bad gateway", 502), service.drop]
        assert scout.scan()["new"] == 1

    @pytest.mark.slow
    def test_a_dead_source_holds_back_no_other(self, scout, service, new_service):
        dead = new_service()
        both = [{**dead.settings, "name": "dead"}, {**service.settings, "name": "well"}]
        scout.configure(sources=both)
        dead.publish(1, "acme late", ago(scout, hours=9))
        service.publish(2, "acme prompt", ago(scout, hours=1))
        dead.script += [Response("", 503)] * 4
        assert "source dead" in complaint(scout)
        assert list(stored(scout)) == ["acme prompt"]
        assert scout.scan()["new"] == 1

    @pytest.mark.slow
    def test_another_kind_of_server_is_named_as_the_trouble(self, scout, service):
        service.respond = lambda _: {"hello": "world"}
        assert "check `url`" in complaint(scout)

    def test_one_bad_item_does_not_lose_its_page(self, scout, service):
        for number in (1, 2, 3):
            service.publish(number, f"acme {number}", ago(scout, minutes=10 - number))
        service.spoil(2)
        assert scout.scan(status=3)["skipped"] == 1
        assert sorted(stored(scout)) == ["acme 1", "acme 3"]
        assert scout.scan()["skipped"] == 0

    @pytest.mark.slow
    def test_a_post_from_the_future_hides_no_other(self, scout, service):
        service.publish(1, "acme from the future", ago(scout, days=-400))
        assert scout.scan()["new"] == 1
        scout.clock.advance(minutes=5)
        service.publish(2, "acme today", ago(scout, minutes=1))
        assert scout.scan()["new"] == 1


class PagedSuite(PolledSuite):
    many = 250
    look_back_days = 7

    def publish_many(self, scout, service):
        texts = [f"acme {number}" for number in range(1, self.many + 1)]
        for number, text in enumerate(texts, 1):
            # Several share each second, so that some straddle the end of a page.
            service.publish(number, text, ago(scout, minutes=(self.many - number) // 7 + 1))
        return set(texts)

    def on_second_page(self, service, answer):
        """Returns the function that puts things right again."""
        respond, pages = service.respond, []

        def intercept(request):
            pages.extend([request] * service.is_page(request))
            return answer(request) if len(pages) > 1 else respond(request)

        service.respond = intercept
        return lambda: setattr(service, "respond", respond)

    @pytest.mark.slow
    def test_a_scan_that_fails_between_pages_is_finished_by_the_next(self, scout, service):
        texts = self.publish_many(scout, service)
        mend = self.on_second_page(service, lambda _: Response("", 500))
        first = scout.scan(status=3)["new"]
        assert 0 < first < self.many
        mend()
        service.publish(self.many + 1, "acme since", scout.clock.now)
        assert scout.scan()["new"] == self.many + 1 - first
        assert stored(scout).keys() == texts | {"acme since"}

    @pytest.mark.slow
    def test_a_scan_that_is_killed_between_pages_is_finished_by_the_next(self, scout, service):
        texts, paging = self.publish_many(scout, service), threading.Event()
        mend = self.on_second_page(service, lambda request: paging.set() or service.hang(request))
        with subprocess.Popen(
            [sys.executable, "-m", "scout_core", "-C", scout.root, "scan"]
        ) as scan:
            try:
                assert paging.wait(120)
            finally:
                scan.kill()
        mend()
        scout.clock.now = datetime.now(UTC)
        assert 0 < scout.scan()["new"] < self.many
        assert stored(scout).keys() == texts

    @pytest.mark.slow
    def test_a_first_run_looks_back_as_far_as_it_says(self, scout, service):
        service.publish(1, "acme too old", ago(scout, days=self.look_back_days, minutes=1))
        service.publish(2, "acme old", ago(scout, days=self.look_back_days, minutes=-1))
        scout.scan()
        assert list(stored(scout)) == ["acme old"]

    @pytest.mark.slow
    def test_a_long_sleep_loses_nothing(self, scout, service):
        scout.scan()
        scout.clock.advance(days=100)
        service.publish(1, "acme meanwhile", ago(scout, days=99))
        assert scout.scan()["new"] == 1


class SweptSuite(PagedSuite):
    """For a source that reads newest first, where posts can turn up behind its cursor."""

    def test_a_post_that_is_indexed_late_is_found(self, scout, service):
        service.publish(2, "acme prompt", ago(scout, minutes=1))
        scout.scan()
        scout.clock.advance(hours=9)
        assert scout.scan()["read"] == 0
        service.publish(1, "acme late", ago(scout, hours=9, minutes=30))
        service.publish(3, "acme stalled", ago(scout, hours=8))
        assert scout.scan()["new"] == 2
