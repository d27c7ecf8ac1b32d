from scout_core import Query
from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_hackernews.server import Algolia
from tests.plugins.toolkit.http.polled import SweptSuite, ago, answered, stored
from tests.plugins.toolkit.http.threaded import ThreadSuite


class TestHackerNews(SweptSuite, ThreadSuite):
    server = Algolia
    ids_are_global = True
    many = 1100
    look_back_days = 30
    refusals = dict.fromkeys([401, 403], "needs no key")

    def test_it_needs_no_settings(self, scout):
        scout.configure(sources=["hackernews"])
        [settings] = scout.open().config.sources
        assert (settings.name, settings.look_back_days) == ("hackernews", 30)

    def test_rivals_are_searched_for_too(self, scout, service):
        scout.without.remove("scout-rivals")
        scout.dossier(rivals=["zenith"])
        service.publish(1, wish := "Is there an alternative to zenith?", ago(scout, hours=1))
        service.publish(2, "I use zenith at work.", ago(scout, hours=1))
        scout.scan()
        assert list(stored(scout)) == [wish]

    def test_entities_are_read_and_tags_are_not(self, scout, service):
        comment = "acme<p>won&#x27;t take List&lt;int&gt;"
        service.publish(7, "", ago(scout, hours=1), comment_text=comment)
        scout.scan()
        post = stored(scout)["acme\n\nwon't take List<int>"]
        assert (post.author, post.url) == ("ada", "https://news.ycombinator.com/item?id=7")

    def test_a_keyword_counts_in_a_link_and_not_in_a_name_or_another_word(self, scout, service):
        at = ago(scout, hours=1)
        service.publish(1, None, at, title="Show HN: Vec<T>", url="https://acme.example/")
        service.publish(2, "", at, comment_text='See <a href="https://a.example/acme">a.ex...</a>')
        service.publish(3, "Hello", at, author="acme")
        service.publish(4, "Acmeist poetry", at)
        scout.scan()
        assert sorted(stored(scout)) == ["See a.ex...", "Show HN: Vec<T>"]

    def test_a_comment_has_its_parent(self, scout, service):
        at, story = ago(scout, hours=1), {"story_id": 1, "story_title": "Ask HN: Which?"}
        service.publish(2, "Is there a <small> one?", at, author="bob", parent_id=1, **story)
        service.publish(3, "acme nested", at, parent_id=2, **story)
        service.publish(4, "acme top", at, parent_id=1, **story)
        service.publish(6, "acme orphan", at, parent_id=5, **story)
        scout.scan()
        contexts = {
            text: (post.parent_id, post.parent_author_id, post.parent_text)
            for text, post in stored(scout).items()
        }
        assert contexts == {
            "acme nested": ("2", "bob", "Is there a <small> one?"),
            "acme top": ("1", "", "Ask HN: Which?"),
            "acme orphan": ("5", "", "Ask HN: Which?"),
        }
        service.requests.clear()
        scout.scan()
        assert len(service.requests) == 1

    def test_parents_are_rationed_and_never_cost_a_post(self, scout, service):
        scout.configure(sources=[{**service.settings, "parent_lookups": 2}])
        for number in range(1, 6):
            service.publish(number, f"acme {number}", ago(scout, hours=1), parent_id=number + 90)
        service.script += [None, Response("", 400), Response("", 400)]
        assert scout.scan()["new"] == 5
        assert len(service.requests) <= 3

    def test_a_thread_too_deep_to_read_costs_no_other_its_parent(self, scout, service):
        for number in (1, 2):
            service.publish(number, f"Parent {number}", ago(scout, hours=9), story_id=9)
            service.reply(number + 10, f"acme {number}", ago(scout, hours=number), to=number)
        deep, respond = Response('{"children": [' * 33 + "]}" * 33), service.respond
        service.respond = lambda asked: deep if asked.path.endswith("/1") else respond(asked)
        scout.scan()
        assert stored(scout)["acme 2"].parent_text == "Parent 2"

    def test_an_index_that_stalls_for_days_and_is_filled_in_loses_nothing(self, scout, service):
        service.publish(99, "acme, indexed first", ago(scout, minutes=1))
        scout.scan()
        for number in range(1, 11):
            service.publish(number, f"acme {number}", ago(scout, hours=number * 4.8))
        assert scout.scan()["new"] == 10

    def test_the_teams_reply_needs_no_keyword(self, scout, service):
        scout.dossier(team=["@maker", "maker.example"])
        service.publish(1, "acme is down?", ago(scout, hours=2))
        service.publish(2, "Fixed", ago(scout, hours=1), author="maker", parent_id=1)
        scout.scan()
        assert (answered(scout), list(stored(scout))) == (
            ["acme is down?"],
            ["acme is down?", "Fixed"],
        )

    def test_a_new_keyword_looks_back_without_alerts(self, scout, service):
        service.publish(1, "zeta earlier", ago(scout, minutes=5))
        service.publish(2, "zeta long ago", ago(scout, days=20))
        service.publish(3, "acme and zeta", ago(scout, days=1))
        assert scout.scan()["new"] == 1
        scout.dossier(weak_keywords=["Zeta"])
        service.publish(4, "acme now", scout.clock.now)
        assert scout.scan()["new"] == 3
        service.publish(5, "zeta now", scout.clock.now)
        assert scout.scan()["new"] == 1
        evaluations = scout.open().store.latest(Query(relevant_only=False))
        news = sorted(each.post.text for each in evaluations if not each.backfill)
        assert news == ["acme now", "zeta now"]

    def test_a_search_that_fails_holds_back_no_other(self, scout, service):
        scout.dossier(keywords=["acme", "zeta"])
        service.publish(1, "acme", ago(scout, days=29, hours=23))
        service.publish(2, "zeta", ago(scout, hours=1))
        service.script.append(Response("", 400))
        assert scout.scan(status=3)["new"] == 1
        scout.clock.advance(days=2)
        assert scout.scan()["new"] == 1
