from datetime import UTC, datetime, timedelta

import pytest

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_mastodon.server import TOKEN, Mastodon
from tests.plugins.toolkit.http.polled import SweptSuite, ago, complaint, stored
from tests.plugins.toolkit.http.threaded import DeletingSuite, thread_of


class TestMastodon(SweptSuite, DeletingSuite):
    server = Mastodon
    ids_are_global = True
    many = 100
    refusals = dict.fromkeys([401, 403], "token_env")
    team_member = "maker@far.example"
    added_with = ("hashtags=#Acme",)

    @pytest.fixture
    def with_token(self, scout, service, monkeypatch):
        monkeypatch.setenv("MASTODON_TOKEN", TOKEN)
        scout.configure(sources=[{**service.settings, "token_env": "MASTODON_TOKEN"}])

    def test_keywords_are_read_as_hashtags(self, scout, service):
        scout.dossier(keywords=["Acme DB", "Node.js", "C++", ".NET", "#zeta"])
        scout.scan()
        tags = sorted(request.path.rpartition("/")[2] for request in service.requests)
        assert tags == ["acmedb", "nodejs", "zeta"]

    def test_a_status_has_its_warning_captions_and_whole_handle(self, scout, service):
        account = {"acct": "bob", "url": "https://near.example/@bob"}
        media = [{"description": "A graph"}, {"description": None}]
        at = ago(scout, hours=1)
        service.publish(
            1, "acme", at, account=account, spoiler_text="Rant", media_attachments=media
        )
        service.publish(2, "acme news", at, author="bot")
        scout.scan()
        authors = {text: post.author for text, post in stored(scout).items()}
        assert authors == {"Rant\n\nacme\n\nA graph": "bob@near.example"}

    def test_a_reply_has_its_parent_or_is_kept_without(self, scout, service):
        service.publish(1, "Which?", ago(scout, hours=3), tags=())
        service.reply(2, "acme", ago(scout, hours=2), to=1, tags=["acme"])
        service.reply(3, "acme too", ago(scout, hours=1), to=1, tags=["acme"])
        service.script += [None, Response({"error": "Record not found"}, 404)]
        scout.scan()
        parents = {text: post.parent_text for text, post in stored(scout).items()}
        assert parents == {"acme": "Which?", "acme too": ""}

    @pytest.mark.usefixtures("with_token")
    def test_a_token_searches_and_reads_nothing_private(self, scout, service):
        follower, question = self.asked(scout, service)
        at = scout.clock.now
        service.publish(2, "acme untagged", at, tags=())
        service.publish(3, "acme whispered", at, visibility="direct")
        service.reply(4, "For followers", at, to=1, visibility="private")
        service.reply(5, "In the open", at, to=4)
        found = {post.text: post.parent_text for post in follower.poll(question)}
        assert found == {"acme untagged": "", "Is acme down?": "", "In the open": ""}

    def test_the_teams_branch_is_read_where_the_context_is_cut_short(self, scout, service):
        follower, question = self.asked(scout, service)
        service.reply(2, "Upgrade", scout.clock.now, to=1, author="maker")
        asked, answer = follower.poll(question)
        for number in range(3, 70):
            service.reply(number, "Me too", scout.clock.now, to=1)
        service.reply(70, "No luck", scout.clock.now, to=2)
        assert follower.poll(thread_of(asked, team=[answer]))[-1].parent_text == "Upgrade"

    def test_a_throttle_names_its_end_as_a_date(self, scout, service):
        reset = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
        service.script.append(Response({"error": "Throttled"}, 429, {"X-RateLimit-Reset": reset}))
        assert "a wait of 7," in complaint(scout)


def test_links_and_mentions_count_as_mastodon_counts_them(scout):
    length = scout.open().platform("mastodon").length
    assert length(f"@ada@far.example https://example.org/{'long' * 40}") == len("@ada ") + 23
