from functools import partial

import pytest
import stamina

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_discord.server import GENERAL, TOKEN, Discord, snowflake, user
from tests.plugins.toolkit.http.polled import PagedSuite, ago, answered, complaint, stored
from tests.plugins.toolkit.http.threaded import ThreadSuite, thread_of


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("DISCORD_BOT_TOKEN", TOKEN)


def context(post):
    return post.parent_id, post.parent_author_id, post.parent_text


def reply_to(message, **fields):
    return {"type": 19, "message_reference": {"message_id": message["id"]}, **fields}


class TestDiscord(PagedSuite, ThreadSuite):
    ids_are_global = True
    rereads_posts = False
    refusals = {401: "DISCORD_BOT_TOKEN", 403: "Read Message History"}  # noqa: RUF012

    @pytest.fixture
    def new_server(self):
        return partial(Discord, ids={})

    def test_a_message(self, scout, service):
        sent = service.publish(
            1,
            "<@5> <@6> acme?",
            ago(scout, hours=1),
            mentions=[{"id": "5", "username": "bob"}],
            embeds=[{"type": "unheard-of", "url": "https://a.example/", "title": "A preview"}],
        )
        scout.scan()
        post = stored(scout)["@bob <@6> acme?"]
        assert post.url == f"https://discord.com/channels/10/20/{sent['id']}"
        assert (post.author, post.author_id) == ("ada", sent["author"]["id"])
        assert post.links == ("https://a.example/",)

    def test_only_what_people_write_is_kept(self, scout, service):
        at = ago(scout, hours=1)
        service.publish(1, "acme bot", at, author=user("helper", bot=True))
        service.publish(2, "acme hook", at, webhook_id="7")
        service.publish(3, "acme pinned", at, type=6)
        service.publish(4, "", at, attachments=[{"id": "8"}])
        counts = scout.scan()
        assert (counts["read"], counts["new"]) == (4, 0)

    def test_a_forward_is_judged_on_the_forwarded_text(self, scout, service):
        forward = {
            "message_reference": {"type": 1, "message_id": "99"},
            "message_snapshots": [{"message": {"content": "acme is great"}}],
        }
        service.publish(1, "", ago(scout, hours=1), **forward)
        assert scout.scan()["relevant"] == 1
        assert context(stored(scout)["acme is great"]) == ("", "", "")

    def test_replies(self, scout, service):
        scout.dossier(team=["maker"])
        at = ago(scout, hours=1)
        asked = service.publish(1, "acme?", at)
        service.publish(
            2, "Yes", at, **reply_to(asked, referenced_message=asked, author=user("maker"))
        )
        service.publish(3, "Not fetched", at, **reply_to(asked))
        service.publish(4, "Deleted", at, **reply_to({"id": "5"}, referenced_message=None))
        scout.scan()
        posts, parent = stored(scout), (asked["id"], asked["author"]["id"], "acme?")
        assert context(posts["Yes"]) == context(posts["Not fetched"]) == parent
        assert context(posts["Deleted"]) == ("5", "", "")
        assert answered(scout) == ["acme?"]

    def test_a_thread_answers_the_message_that_opened_it(self, scout, service):
        scout.dossier(team=["maker"])
        asked = service.publish(1, "acme?", ago(scout, hours=2))
        thread = service.add_thread(asked["id"], GENERAL, "A title")
        service.publish(2, "Yes", ago(scout, hours=1), channel=thread, author=user("maker"))
        service.add_thread("77", "another channel", "Elsewhere")
        service.publish(3, "acme elsewhere", ago(scout, hours=1), channel="77")
        assert scout.scan()["new"] == 2
        reply = stored(scout)["Yes"]
        assert (reply.parent_text, reply.url.split("/")[-2]) == ("A title\n\nacme?", thread)
        assert answered(scout) == ["acme?"]

    def test_in_a_thread_a_message_after_the_teams_answers_it(self, scout, service):
        follower, watched = self.asked(scout, service)
        thread = service.add_thread(watched.post_ids[0], GENERAL, "Down")
        service.publish(2, "Upgrade", scout.clock.now, channel=thread, author=user("maker"))
        [answer] = follower.poll(watched)
        service.publish(3, "No luck", scout.clock.now, channel=thread)
        [follow_up] = follower.poll(thread_of(answer, team=[answer]))
        assert (answer.parent_id, follow_up.parent_text) == (thread, "Upgrade")
        assert answer.thread_id == follow_up.thread_id == watched.id

    def test_a_channel_whose_last_message_is_deleted_is_no_fault(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        service.messages[GENERAL].clear()
        assert scout.scan()["read"] == 0

    def test_a_forum_is_read_with_its_titles_and_its_archive(self, scout, service):
        forum = service.add_channel("30", 15)
        scout.configure(sources=[{**service.settings, "channels": [forum]}])
        threads = []
        for days in (1, 2, 3, 4, 5, 40):
            at = ago(scout, days=days)
            threads.append(service.add_thread(snowflake(days, at), forum, f"acme {days}", at))
            service.publish(days, "Help", at, channel=threads[-1])
        scout.scan()
        assert sorted(stored(scout)) == [f"acme {days}\n\nHelp" for days in range(1, 6)]

        service.add_thread(threads[-1], forum, "acme 40")
        service.publish(41, "Any news?", ago(scout, seconds=1), channel=threads[-1])
        assert scout.scan()["read"] == 1
        assert stored(scout)["Any news?"].parent_text == "acme 40\n\nHelp"
        service.requests.clear()
        scout.scan()
        assert not any(map(service.is_page, service.requests))

    def test_each_channel_keeps_its_own_place(self, scout, service):
        service.publish(1, "acme late", ago(scout, days=3), channel=service.add_channel("21"))
        service.publish(2, "acme added", ago(scout, days=2), channel=service.add_channel("22"))
        service.publish(3, "acme prompt", ago(scout, hours=1))
        service.forbidden.add("21")
        scout.configure(sources=[{**service.settings, "channels": ["21", GENERAL]}])
        assert "channel 21: Discord" in complaint(scout)
        assert list(stored(scout)) == ["acme prompt"]

        service.forbidden.clear()
        link = "https://discord.com/channels/10/22"
        scout.configure(sources=[{**service.settings, "channels": [21, GENERAL, link]}])
        assert scout.scan()["new"] == 2

    @pytest.mark.parametrize(
        ("missing", "hint"),
        [("has_intent", "Message Content intent"), ("has_history", "Read Message History")],
    )
    def test_a_silent_refusal_gets_a_hint_and_loses_nothing(self, scout, service, missing, hint):
        service.publish(1, "acme", ago(scout, hours=1))
        setattr(service, missing, False)
        assert hint in complaint(scout)
        setattr(service, missing, True)
        assert scout.scan()["new"] == 1

    def test_an_empty_message_is_no_fault_where_the_intent_is_on(self, scout, service):
        service.publish(1, "", ago(scout, hours=1))
        assert scout.scan()["read"] == 1

    def test_a_429_and_a_spent_bucket_are_waited_out(self, scout, service):
        spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "0.2"}
        service.script += [
            Response({"retry_after": 0.3, "global": False}, 429),
            Response(service.channels[GENERAL], headers=spent),
        ]
        with stamina.set_testing(False):
            scout.scan()
        first, second, third, *_ = (request.at for request in service.requests)
        assert second - first >= 0.3
        assert third - second >= 0.2

    def test_the_token_is_asked_for_and_never_kept(self, scout, service, monkeypatch):
        service.script.append(Response({"message": f"Bad token {TOKEN}"}, 401))
        assert TOKEN not in complaint(scout)
        assert not any(TOKEN.encode() in file.read_bytes() for file in scout.root.glob("scout.db*"))
        monkeypatch.delenv("DISCORD_BOT_TOKEN")
        assert "DISCORD_BOT_TOKEN is not set" in complaint(scout)

    @pytest.mark.parametrize("channels", [[], ["#general"], ["../users/@me"]])
    def test_channels_are_ids(self, scout, service, channels):
        scout.configure(sources=[{**service.settings, "channels": channels}])
        assert "channels" in scout.run("scan", status=2).stderr


def test_nothing_may_be_fitted_to_discord(scout):
    platform = scout.open().platform("discord")
    assert platform.length_limit == 2000
    assert "forbids training" in platform.learning_restriction
