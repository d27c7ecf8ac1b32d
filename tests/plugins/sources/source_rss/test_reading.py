"""What is read from feeds as real sites write them."""

import json
from datetime import UTC, datetime

import pytest
from attrs import evolve

from scout_http.api import Reply
from scout_source_rss._dates import first_date
from scout_source_rss._entries import short_hash
from scout_source_rss._parsing import parse_feed
from tests.loopback import no_waiting  # noqa: F401
from tests.plugins.sources.source_rss.server import Site
from tests.plugins.toolkit.http.polled import stored

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
TOOT = """<guid>https://social.example/@noisy/1</guid><link>https://social.example/@noisy/1</link>
<description>&lt;p&gt;Is acme fast?&lt;/p&gt;</description>
<media:content url="https://social.example/a.png"><media:rating>nonadult</media:rating>
  <media:description type="plain">A chart</media:description></media:content>
<media:content><media:description>A cat</media:description></media:content>
<media:content><media:description/></media:content><category>databases</category>"""
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "Site",
    "authors": [{"name": "ada"}],
    "items": [
        {"id": 1, "title": "Acme", "content_html": "<p>Is <b>it</b> fast?</p>", "tags": ["db"]},
        {"id": "2", "content_text": "acme List<int>", "author": {"name": "bob"}, "url": "/2"},
        {"id": "3", "summary": "acme", "date_published": "2026-03-01T13:00:00+01:00", "tags": 1},
    ],
}


def rss(*items):
    items = "".join(f"<item>{item}</item>" for item in items)
    media = 'xmlns:media="http://search.yahoo.com/mrss/"'
    return f'<?xml version="1.0"?><rss version="2.0" {media}><channel>{items}</channel></rss>'


def entries(feed, content_type="application/rss+xml"):
    content = feed.encode(errors="surrogateescape") if isinstance(feed, str) else feed
    headers = {"content-type": content_type}
    return parse_feed(Reply(200, headers, content, "https://a.example/")).entries


@pytest.fixture
def site(scout):
    with Site() as site:
        scout.dossier()
        scout.configure(sources=[site.settings])
        yield site


def test_a_toot_has_its_text_its_captions_and_its_author(scout, site):
    site.serve(rss(TOOT))
    scout.dossier(mute=["noisy"])
    assert scout.scan()["relevant"] == 0
    post = stored(scout)["Is acme fast?\n\nA chart\n\nA cat"]
    assert (post.author, post.author_id) == ("noisy", "noisy@social.example")


@pytest.mark.parametrize(
    ("link", "author_id"),
    [
        ("https://a.example/@ada@b.example/1", "ada@b.example"),
        ("https://a.example/users/ada/statuses/1", "ada@a.example"),
        ("https://bsky.app/profile/ada.example/post/3k", "ada.example@bsky.app"),
        ("https://a.example/users/ada/settings", ""),
    ],
)
def test_an_author_in_a_link(link, author_id):
    assert entries(rss(f"<link>{link}</link>"))[0].author_and_id[1] == author_id


@pytest.mark.parametrize(
    ("description", "text"),
    [
        ("<dl><dt>Tool</dt><dd>acme</dd></dl>", "Tool\nacme"),
        ("<dt>Tool</dt>\n<dd>acme</dd>next", "Tool\nacme\nnext"),
        ("<figure><figcaption>a</figcaption></figure><section>b</section>", "a\n\nb"),
        ("<details><summary>a</summary>b</details><template><b>c</b>d</template>", "a\nb"),
        ("Use List<int> or Map<K, V>, if a<b &amp; c", "Use List<int> or Map<K, V>, if a<b & c"),
        ("a<br>b", "a\nb"),
        ("template <typename T = int> fails", "template <typename T = int> fails"),
        ('<img src="a.png">Q&A', "Q&A"),
    ],
)
def test_a_description_reads_as_it_would_be_shown(description, text):
    assert entries(rss(f"<description><![CDATA[{description}]]></description>"))[0].text == text


@pytest.mark.parametrize("content_type", ["text/xml", "application/xml; charset=utf-8"])
@pytest.mark.parametrize(
    "flaw", ["\udcf0\udc9f", "caf\udce9", "a & b", "\x0b", "<b>", "</p>", "]]>", "<!--"]
)
def test_a_flaw_changes_no_sound_entry(flaw, content_type):
    sound = [
        "<title>Größe &amp;amp; List&lt;int&gt;</title><link>https://a.example/?a&amp;copy=1</link>",
        "<title>It’s</title><description><![CDATA[<p>a &lt; b</p><item>c</item>]]></description>",
        TOOT,
    ]
    flawed = f"<guid>x</guid><description>{flaw}</description>"
    found = entries(rss(sound[0], flawed, *sound[1:]), content_type)
    assert [each for each in found if each.guid != "x"] == entries(rss(*sound))
    assert found[0].text.startswith("Größe")


def test_a_bare_ampersand_stays_as_it_was_written():
    [entry] = entries(rss("<title>Q&A &amp; R&D</title><link>https://a.example/?a=1&b=2</link>"))
    assert (entry.text, entry.link) == ("Q&A & R&D", "https://a.example/?a=1&b=2")


def test_half_a_character_in_another_encoding():
    feed = rss("<title>日本語</title>", "<title>?</title>").encode("shift_jis")
    found = entries(feed.replace(b">?<", b">\x93 <"), "text/xml; charset=shift_jis")
    assert found[0].text == "日本語"


def test_a_feed_that_is_cut_off_is_reported_and_no_half_entry_is_kept(scout, site):
    whole = rss(*(f"<guid>{n}</guid><title>acme number {n}</title>" for n in (1, 2)))
    site.serve(whole[: whole.index("number 2")])
    assert "cut off" in scout.run("scan", status=3).stderr
    assert list(stored(scout)) == ["acme number 1"]
    site.serve(whole)
    assert scout.scan()["new"] == 1


def news(poll, number, day=1):
    link = f"https://news.example/{poll}-{number}"
    return (
        f"<guid>{link}</guid><link>{link}</link><title>acme {number}</title>"
        f"<pubDate>{day} Mar 2026 12:00 GMT</pubDate>"
    )


def test_an_entry_whose_guid_and_link_change_is_one_post(scout, site):
    for poll, numbers in enumerate([range(5), range(5), range(1, 6), range(6)]):
        site.serve(rss(*(news(poll, number) for number in numbers)))
        assert "unread" not in scout.run("scan").stderr
    assert len(scout.rows("list")) == 6
    site.serve(rss(news(9, 0, day=8)))
    assert scout.scan()["new"] == 1


def test_what_the_first_release_polled_does_not_come_back(scout, site):
    feed, toot = short_hash(site.settings["url"]), "https://social.example/@noisy/1"
    old = {toot: "A chart of acme", "nameless": "Toolacme", "https://news.example/0-1": "acme 1"}
    scout.scan(*({"platform": "rss", "id": f"{feed}:{n}", "text": text} for n, text in old.items()))
    seen = {short_hash(text): short_hash(name) for name, text in old.items()}
    mark = {"feed": feed, "conditions": {}, "repeated": [], "seen": seen}
    with scout.open() as workspace:
        state = workspace.store.source_state(workspace.config.sources[0].name)
        cursor = json.dumps({"marks": {"feed": mark}, "established": True})
        workspace.store.save_source_state(evolve(state, cursor=cursor))
    terms = "<description>&lt;dt>Tool&lt;/dt>&lt;dd>acme&lt;/dd></description>"
    for poll, new in [(1, 1), (2, 0)]:
        site.serve(rss(TOOT, terms, news(poll, 1), news(poll, 2)))
        assert scout.scan()["new"] == new


@pytest.mark.parametrize(
    "place", ["<link>https://a.example/acme</link>", "<category>Acme</category>"]
)
def test_a_keyword_in_a_link_or_a_category_is_found(scout, site, place):
    scout.configure(sources=[site.settings | {"prefilter": True}])
    site.serve(rss(f"<title>Is it fast?</title>{place}", "<title>Other</title>"))
    assert scout.scan()["new"] == 1


def test_a_json_feed_gives_the_same_posts_polled_and_saved(scout, site):
    feed = JSON_FEED | {"feed_url": site.settings["url"]}
    site.serve(feed, "application/feed+json")
    scout.scan()
    first, second, third = (
        stored(scout)[t] for t in ("Acme\n\nIs it fast?", "acme List<int>", "acme")
    )
    assert (first.author, first.links) == ("ada", ("#db",))
    assert (second.author, second.url, third.created_at) == ("bob", f"{site.url}/2", NOON)
    saved = scout.write("feed.json", json.dumps(feed, indent=2))
    counts = json.loads(scout.run("scan", "--from", saved, "--json").stdout)
    assert (counts["read"], counts["new"]) == (3, 0)


@pytest.mark.parametrize(
    "written",
    [
        "Sun, 01 Mar 2026 13:00:00 Europe/Berlin", "Sun, 01 Mar 2026 12:00:00 Nowhere/Known",
        "Sun, 01 Mar 2026 12:00:00 GMT", "Sun, 1 Mar 26 07:00 EST", "Sun, 01 Mar 2026 12:00:00 UT",
        "Sun, 01 Mar 2026 13:00:00 CET", "Sun, 01 Mar 2026 21:00:00 JST", "1 Mar 2026 12:00:00 Z",
        "Sun, 01 Mar 2026 17:30:00 +05:30", "Sun, 01 Mar 2026 14:00:00 GMT+2",
        "Sun,01 Mar 2026 20:00:00 +0800", "Mon, 01 Mar 2026 12:00:00 -0000",
        "Sun, 01 Mar 2026 13:00:00 +0100 (CET)", "Sunday, March 1, 2026 - 12:00",
        "March 1st, 2026 1:00 PM CET", "1 Mar 2026 04:00:00 AM PST", "Sun Mar  1 12:00:00 2026",
        "Sun Mar 01 2026 13:00:00 GMT+0100 (Central European Time)", "Sun Mar 01 13:00:00 CET 2026",
        "So, 01 Mär 2026 13:00:00 +0100", "dim., 01 mars 2026 13:00:00 +0100",
        "domingo, 1 de marzo de 2026 12:00", "Вс, 01 мар 2026 15:00:00 +0300", "01.03.2026 12:00",
        "2026-03-01T12:00:00.000Z", "2026-03-01T13:00+0100", "\n 2026-03-01 12:00:00\n",
        "2026-03-01 13:00:00 +0100 CET", "2026-03-01T13:00:00+01:00[Europe/Paris]",
        "2026-03-01 12:00:00 UTC", "20260301T120000Z", "2026/03/01 12:00", "2026年3月1日 12:00",
        "Κυρ, 01 Μάρ 2026 12:00:00 GMT",
        "1772366400", "1772366400000", "Sun, 01 Mar 2026 12:00:00 XYZ",
    ],
)  # fmt: skip
def test_the_ways_to_write_a_date(written):
    assert first_date(written) == NOON


@pytest.mark.parametrize(
    "written",
    [
        "soon", "2 days ago", "2026", "03/04/2026", "0000-00-00 00:00:00", "30 Feb 2026",
        "Mon, 01 Jan 0001 00:00:00 +0000", "Thu, 01 Jan 1970 00:00:00 +0000",
        "Wed, 30 Nov -0001 00:00:00 +0000", "0001-01-01T00:00:00Z",
    ],
)  # fmt: skip
def test_what_is_no_date_gives_way_to_the_next(written):
    dates = f"<pubDate>{written}</pubDate><updated>2026-03-01T12:00:00Z</updated>"
    assert entries(rss(dates))[0].created_at == NOON
