import pytest

from scout_digest.api import digest_of
from scout_http.api import Client
from scout_notify.api import footnote
from tests.loopback import no_waiting  # noqa: F401
from tests.plugins.sources.source_stackexchange.server import StackExchange, error
from tests.plugins.surfaces.web.helpers import Site
from tests.plugins.toolkit.http.polled import SweptSuite, ago, complaint, stored
from tests.plugins.toolkit.http.threaded import DeletingSuite, Follower, thread_of

QUESTION = "Does acme run without a server?"
CREDIT = "By Zoë (https://stackoverflow.com/users/4) on Stack Overflow, under CC BY-SA."


class TestStackExchange(SweptSuite, DeletingSuite):
    server = StackExchange
    ids_are_global = True
    look_back_days = 30
    refusals = dict.fromkeys([401, 403], "needs no login")
    added_with = ("site=https://stackoverflow.com/questions",)

    def test_a_question_is_read_as_a_browser_shows_it(self, scout, service):
        at = ago(scout, hours=1)
        service.publish(1, "List<int>?", at, body="<p>In <code>acme</code> &amp; co</p>")
        service.publish(2, "Only tagged", at, tags=["acme"], author="gone")
        scout.scan()
        authors = {text: post.author_id for text, post in stored(scout).items()}
        assert authors == {
            "List<int>?\n\nIn acme & co": "stackoverflow.com/users/1",
            "Only tagged": "gone",
        }

    def test_many_threads_share_their_requests(self, scout, service):
        for number in range(1, 21):
            service.publish(number, f"acme {number}", ago(scout, hours=2))
            service.reply(number + 100, f"Answer {number}", ago(scout, hours=1), to=number)
        follower = Follower(scout)
        threads = [thread_of(post) for post in follower.poll()]
        service.requests.clear()
        assert len(follower.poll(*threads)) == 40
        assert len(service.requests) == 4

    def test_a_short_backoff_is_waited_before_anything_else(self, scout, service, monkeypatch):
        pauses = []
        monkeypatch.setattr(Client, "pause", lambda _, s: pauses.append((s, len(service.requests))))
        scout.dossier(keywords=["acme", "zeta"])
        service.wrapper["backoff"] = 10
        scout.scan()
        assert pauses == [(10, 1), (10, 2)]

    @pytest.mark.parametrize("wrapper", [{"backoff": 3600}, {"quota_remaining": 0}])
    def test_a_long_wait_keeps_the_page_and_outlasts_the_scan(self, scout, service, wrapper):
        service.publish(1, "acme", ago(scout, hours=1))
        service.wrapper |= wrapper
        scout.dossier(keywords=["acme", "zeta"])
        assert scout.scan(status=3)["new"] == 1
        scout.clock.advance(minutes=59)
        assert "left alone until" in complaint(scout)
        assert len(service.requests) == 1

    def test_a_throttle_is_a_400(self, scout, service):
        said = "too many requests from this IP, more requests available in 78310 seconds"
        service.script.append(error(502, "throttle_violation", said))
        assert "a wait of 78,310 s. An API key raises" in complaint(scout)
        assert "left alone until" in complaint(scout)

    def test_a_wrong_site_is_named_and_the_key_is_not(self, scout, service, monkeypatch):
        monkeypatch.setenv("SE_KEY", "sentinel((")
        scout.configure(sources=[{**service.settings, "site": "nope", "key_env": "SE_KEY"}])
        said = complaint(scout)
        assert "No site found for name `nope`. Check `site`" in said
        assert service.requests[0].query["key"] == "sentinel(("
        assert "sentinel" not in said


@pytest.mark.parametrize(
    ("given", "site"),
    [
        ("Stack Overflow", "stackoverflow"),
        ("https://unix.stackexchange.com/questions/1", "unix"),
        ("ru.stackoverflow.com", "ru.stackoverflow"),
        ("mathoverflow.net", "mathoverflow.net"),
    ],
)
def test_a_site_is_named_in_any_way(scout, given, site):
    scout.configure(sources=[{"plugin": "stackexchange", "site": given}])
    assert scout.open().config.sources[0].site == site


def test_a_sites_address_is_not_taken_for_the_apis(scout):
    said = scout.run("source", "add", "stackexchange", "https://serverfault.com", status=2).stderr
    assert "give site=serverfault.com" in said


def test_the_credit_and_the_warning_go_wherever_the_post_and_its_draft_do(scout):
    scout.dossier(facts=[{"id": "f", "text": "It needs no server.", "questions": [QUESTION]}])
    with StackExchange() as service:
        service.publish(1, QUESTION, ago(scout, hours=1), author="Zoë")
        scout.configure(sources=[service.settings])
        assert scout.scan()["surfaced"] == 1
    [row] = scout.rows("list")
    [project] = digest_of(scout.open(), [scout.open().evaluation(row["id"])], period="").projects
    commands = [
        f"why {row['id']}",
        f"grade {row['id']}",
        "digest",
        "digest --format html",
        "export",
    ]
    shown = {each: scout.run(*each.split(), input="q\n").stdout for each in commands}
    shown["list --json"] = f"{row['attribution']} {row['reply_warning']}"
    shown["a card"] = Site(scout).read("/")
    shown["a notifier"] = footnote(project, project.entries[0])
    for where, text in shown.items():
        words = " ".join(text.replace("\\", "").split())
        assert CREDIT in words, where
        assert "ban generated answers" in words, where
    assert CREDIT in scout.run("list").stdout
