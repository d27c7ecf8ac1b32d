import json

import pytest

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_farcaster.servers import KEY, Neynar, hash_of
from tests.plugins.toolkit.http.polled import SweptSuite, ago, answered, complaint, stored
from tests.plugins.toolkit.http.threaded import ThreadSuite, thread_of


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("NEYNAR_API_KEY", KEY)


class TestNeynar(SweptSuite, ThreadSuite):
    server = Neynar
    ids_are_global = True
    refusals = dict.fromkeys([401, 403], "NEYNAR_API_KEY")

    def test_a_reply_has_its_parent_and_a_quote_what_it_quotes(self, scout, service):
        at = ago(scout, hours=1)
        service.publish(1, "Which one?", at, author="bob")
        service.publish(2, "acme reply", at, parent=1, embeds=[{"url": "https://a.example/"}])
        service.publish(3, "acme quote", at, embeds=[{"unheard_of": 1}, {"cast": service.casts[1]}])
        assert scout.scan()["new"] == 2
        posts = stored(scout)
        for post in posts.values():
            context = (post.parent_id, post.parent_author_id, post.parent_text)
            assert context == (hash_of(1), "3", "Which one?")
        reply = posts["acme reply"]
        assert reply.url == f"https://farcaster.xyz/ada/{hash_of(2)}"
        assert (reply.author, reply.author_id, reply.links) == ("ada", "2", ("https://a.example/",))

    def test_a_keyword_is_never_an_operator(self, scout, service):
        scout.dossier(keywords=["C++", "embedded database", "a|b"])
        service.publish(1, "An embedded database", ago(scout, hours=1))
        service.publish(2, "In C++", ago(scout, hours=1))
        assert scout.scan()["new"] == 2

    def test_channels_are_read_whole_and_a_new_one_looks_back(self, scout, service):
        service.publish(1, "gm", ago(scout, hours=2), channel={"id": "dev"})
        service.publish(2, "gm to you", ago(scout, hours=1), channel={"id": "dev"}, parent=1)
        service.publish(3, "Paint", ago(scout, days=5), channel={"id": "art"})
        service.publish(4, "acme elsewhere", ago(scout, hours=1))
        for channels, new in [(["dev"], 2), (["dev", "/art"], 1)]:
            scout.configure(sources=[{**service.settings, "search": False, "channels": channels}])
            assert scout.scan()["new"] == new

    def test_a_plan_without_search_still_reads_its_channels(self, scout, service):
        scout.configure(sources=[{**service.settings, "channels": ["dev"]}])
        service.publish(1, "gm", ago(scout, hours=1), channel={"id": "dev"})
        service.script += [None, Response({"message": "Payment required"}, 402)]
        assert "`search: false`" in complaint(scout)
        assert list(stored(scout)) == ["gm"]

    def test_bots_are_skipped_and_the_team_is_not(self, scout, service):
        scout.dossier(team=["Maker", "nobody", "maker.bsky.social"])
        service.publish(1, "acme?", ago(scout, hours=2))
        service.publish(2, "Yes", ago(scout, hours=1), author="maker", score=0, parent=1)
        service.publish(3, "acme airdrop", ago(scout, hours=1), author="bob", score=0.02)
        scout.scan()
        assert answered(scout) == ["acme?"]
        assert "acme airdrop" not in stored(scout)

    def test_a_throttled_search_goes_on_from_where_it_was_and_starves_no_other(
        self, scout, service
    ):
        scout.dossier(keywords=["acme", "zeta"])
        for number in range(1, 251):
            service.publish(number, f"acme {number}", ago(scout, minutes=number * 10))
        service.publish(300, "zeta", ago(scout, hours=1))
        for _ in range(3):
            service.script += [None, None, Response("", 429, {"Retry-After": "600"})]
            scout.run("scan", status=3)
            scout.clock.advance(minutes=11)
        assert len(stored(scout)) == 251

    def test_a_follow_up_deep_in_a_thread_is_found(self, scout, service):
        follower, watched = self.asked(scout, service)
        for number in range(2, 9):
            service.reply(
                number,
                f"Reply {number}",
                scout.clock.now,
                to=number - 1,
                author="maker" if number == 7 else "bob",
            )
        [answer] = [post for post in follower.poll(watched) if post.author == "maker"]
        assert "Reply 8" in [post.text for post in follower.poll(thread_of(answer, team=[answer]))]

    def test_an_empty_page_is_not_the_end_and_a_repeated_cursor_is(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        empty = Response({"result": {"casts": [], "next": {"cursor": "0"}}})
        service.script.append(empty)
        assert scout.scan()["new"] == 1
        service.requests.clear()
        service.respond = lambda _: empty
        scout.scan()
        assert len(service.requests) == 2

    @pytest.mark.parametrize(
        "wrap", [lambda casts: {"result": {"casts": casts}}, lambda casts: {"casts": casts}, list]
    )
    def test_a_saved_response_is_imported(self, scout, service, wrap):
        service.publish(1, "acme", scout.clock.now)
        file = scout.write("casts.json", json.dumps(wrap([service.casts[1]])))
        scout.run("scan", "--from", file)
        post = stored(scout)["acme"]
        assert (post.platform, post.id) == ("farcaster", hash_of(1))


@pytest.mark.data
def test_a_captured_feed(scout, data):
    scout.dossier()
    [counts] = scout.rows("scan", "--from", data / "farcaster/neynar-feed.json")
    assert (counts["read"], counts["new"]) == (28, 28)


def test_length_is_in_bytes(scout):
    platform = scout.open().platform("farcaster")
    assert (platform.length_limit, platform.length("é\N{CRAB}")) == (320, 6)
