from datetime import UTC, datetime

import pytest

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_rss.server import MODIFIED, Site
from tests.plugins.toolkit.http.polled import PolledSuite, ago, answered, complaint, stored

ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0">
<entry><id>tag:2</id><title>Re</title><author><name>maker</name></author>
  <updated>2026-03-01T14:00:00+01:00</updated><thr:in-reply-to ref="tag:1"/>
  <link href="javascript:alert(1)"/><content type="text">Use List&lt;int&gt;</content></entry>
<entry><id>tag:1</id><title type="html">Is acme &amp;lt;fast&amp;gt;?</title>
  <author><name>ada</name><email>ada@example.org</email></author>
  <published>2001-03-01T12:00:00Z</published><link href="/q/1"/>
  <summary type="html">&lt;a href="https://b.example/"&gt;This&lt;/a&gt; isn't.</summary></entry>
</feed>"""


class TestFeeds(PolledSuite):
    server = Site
    refusals = {401: "needs a login", 403: "check that the feed is public"}  # noqa: RUF012

    def test_atom(self, scout, service):
        scout.dossier(team=["maker"])
        service.serve(ATOM)
        scout.scan()
        posts = stored(scout)
        question, reply = posts["Is acme <fast>?\n\nThis isn't."], posts["Re\n\nUse List<int>"]
        assert (question.author, question.url) == ("ada", f"{service.url}/q/1")
        assert question.links == ("https://b.example/", question.url)
        assert (reply.url, reply.created_at) == ("", datetime(2026, 3, 1, 13, tzinfo=UTC))
        assert (reply.parent_text, reply.parent_author_id) == (question.text, "ada")
        assert answered(scout) == [question.text]

    @pytest.mark.parametrize("link", ["", "https://a.example/", "https://a.example/{}"])
    @pytest.mark.parametrize("guid", ["same", pytest.param("", marks=pytest.mark.slow)])
    def test_items_that_share_a_guid_are_all_kept_once(self, scout, service, guid, link):
        def publish(number):
            at = scout.clock.now
            service.publish(number, f"acme {number}", at, guid=guid, link=link.format(number))

        publish(1)
        scout.scan()
        publish(2), publish(3)
        assert scout.scan()["new"] == 2
        service.items = dict(reversed(service.items.items()))
        assert scout.scan()["new"] == 0
        service.items.clear()
        publish(4)
        scout.scan()
        assert sorted(stored(scout)) == ["acme 1", "acme 2", "acme 3", "acme 4"]

    def test_a_guid_that_changes_makes_no_new_post(self, scout, service):
        for guid in "ab":
            service.publish(1, "acme", scout.clock.now, guid=guid, link="https://a.example/1")
            scout.scan()
        assert list(stored(scout)) == ["acme"]

    def test_an_unchanged_feed_is_not_sent_again(self, scout, service):
        service.publish(1, "acme", scout.clock.now)
        scout.scan()
        assert scout.scan()["read"] == 0
        asked = service.requests[1].headers
        assert (asked["If-None-Match"][:3], asked["If-Modified-Since"]) == ('W/"', MODIFIED)

    def test_another_feed_under_the_same_name_starts_afresh(self, scout, service):
        service.publish(1, "acme", scout.clock.now)
        scout.scan()
        scout.configure(sources=[{"plugin": "rss", "url": f"{service.url}/other.xml"}])
        scout.scan()
        assert "If-None-Match" not in service.requests[1].headers

    def test_a_feed_that_turned_over_between_polls_says_so(self, scout, service):
        warnings = []
        for first in (0, 4, 20):
            service.items.clear()
            for number in range(first, first + 5):
                service.publish(number, f"acme {number}", ago(scout, hours=1))
            warnings.append("left the feed unread" in scout.run("scan").stderr)
        assert warnings == [False, False, True]

    @pytest.mark.slow
    @pytest.mark.parametrize(
        ("prolog", "encoding", "content_type"),
        [
            ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252", "application/xml"),
            ("", "cp1252", "text/xml; charset=windows-1252"),
            ("", "utf-8", "text/xml"),
            ("\n\n<?xml version='1.0'?>", "utf-8-sig", "text/html"),
            ('<?xml version="1.0" encoding="utf-16"?>', "utf-16", "application/octet-stream"),
        ],
    )
    def test_encodings(self, scout, service, prolog, encoding, content_type):
        feed = f"{prolog}<rss><channel><item><title>acme café’s</title></item></channel></rss>"
        service.serve(feed.encode(encoding), content_type)
        scout.scan()
        assert list(stored(scout)) == ["acme café’s"]

    def test_ill_formed_xml_and_dates_lose_nothing(self, scout, service):
        service.serve(
            "<rss><channel><item><title>acme & co</title><pubDate>soon</pubDate></item>"
            "<item><title>acme&nbsp;too</title></item></channel></rss>"
        )
        assert scout.scan()["new"] == 2

    @pytest.mark.parametrize("text", ["&#55357;&#56832;", "&#99999999999;", "&lt;![ x"])
    def test_broken_markup_in_one_item_loses_no_item(self, scout, service, text):
        items = (f"<item><description>acme {each}</description></item>" for each in (1, text, 2))
        service.serve(f"<rss><channel>{''.join(items)}</channel></rss>")
        assert scout.scan()["new"] == 3

    def test_a_reply_that_names_a_file_is_not_that_file(self, scout, service):
        service.serve(str(scout.write("private.xml", ATOM)))
        assert "not an RSS or Atom feed" in complaint(scout)

    def test_entities_that_expand_without_bound_are_refused(self, scout, service):
        entity = f'<!DOCTYPE rss [\n<!ENTITY a "{"a" * 100_000}">\n]>'
        service.serve(f"{entity}<rss><channel><item><title>{'&a;' * 100_000}</title></item>")
        assert "more than 50 MB" in complaint(scout)

    def test_a_sites_page_points_to_its_feed(self, scout, service):
        link = '<link rel="alternate" type="application/rss+xml" href="/latest.rss?key=zq">'
        service.serve(f"<!DOCTYPE html><html><head>{link}</head><body>Hi</body>", "text/html")
        assert f"names {service.url}/latest.rss as its feed" in complaint(scout)

    def test_a_feed_that_is_gone_is_to_be_removed(self, scout, service):
        service.script.append(Response("", 410))
        assert "remove this source" in complaint(scout)

    @pytest.mark.parametrize("keys", [{}, {"url": "feed.xml"}])
    def test_it_needs_an_address(self, scout, keys):
        scout.dossier()
        scout.configure(sources=[{"plugin": "rss", **keys}])
        assert "url" in scout.run("scan", status=2).stderr
