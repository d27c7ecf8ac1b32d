import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scout_core import Deletion
from scout_inbox import _index
from tests.plugins.surfaces.web.helpers import Site, post, write_dossier
from tests.stores import stored_bytes

TEXTS = {
    "rust": "Rust at the Café, near the sea",
    "trust": "I trust the sea near here",
    "cpp": "C++ AND templates",
    "c": "plain C",
    "han": "我用Rust写的数据库",
}


def test_it_finds_words_as_keywords_are_found(scout):
    write_dossier(scout)
    linked = post("link", "see this", links=["https://docs.example/wombat"])
    scout.scan(*(post(id, text) for id, text in TEXTS.items()), linked)
    site = Site(scout)
    for query, wanted in {
        "RUST": "rust han",
        "cafe": "rust",
        "sea near": "rust trust",
        '"sea near"': "trust",
        "“sea near”": "trust",
        "sea -rust": "trust",
        "templ*": "cpp",
        "c++": "cpp",
        "plain c": "c",
        "AND": "cpp",
        "数据": "han",
        "wombat": "link",
        "by-trust": "trust",
        "-rust": "trust cpp c link",
        _index._tag("acme"): "",
    }.items():
        assert (query, site.listed(q=query)) == (query, wanted.split())
    assert "<mark>Café</mark>, <mark>near</mark>" in site.get("/", q="cafe nea*").text


def test_nothing_typed_is_an_error(site):
    @settings(max_examples=20)
    @given(st.text('"*-(){}:^+ a\0é', max_size=8))
    @example("NEAR(a b) OR")
    @example("* -*")
    @example("\u0301 \u200b \u3164 _")
    def search(query):
        site.get("/", q=query)

    search()


def test_it_follows_new_edited_and_erased_posts(scout, site):
    assert site.listed(q="wombat") == []
    scout.scan(post("new", "acme wombat"))
    assert site.listed(q="wombat") == ["new"]
    scout.scan(post("new", "acme numbat"))
    assert (site.listed(q="wombat"), site.listed(q="numbat")) == ([], ["new"])
    site.workspace.erase(Deletion(platform="bluesky", post_id="new"))
    assert site.listed(q="numbat") == []
    assert b"numbat" not in stored_bytes(scout)


def test_it_searches_within_a_view(site, ids):
    site.act(ids["second"], "grade", relevant=True)
    found = {view: site.listed(q="server", view=view) for view in ("review", "answer", "misses")}
    assert found == {"review": ["first"], "answer": ["second"], "misses": ["dropped"]}


def test_a_rescore_reorders_it(scout, site):
    assert site.listed(q="acme") == ["first", "second", "undrafted"]
    store = site.workspace.store
    scan_id = store.begin_scan(list(site.workspace.dossiers().values()), "rescore", scout.clock())
    store.refresh_scores({1: 0.6, 2: 0.7, 3: 0.8})
    store.finish_scan(scan_id, {}, scout.clock())
    assert site.listed(q="acme") == ["undrafted", "second", "first"]


def test_a_common_word_is_read_to_the_end(scout):
    write_dossier(scout)
    scout.scan(*(post(str(number), "common") for number in range(250)))
    site = Site(scout)
    page = site.get("/api/inbox", q="common", limit=200).json
    assert site.listed(q="common", limit=200, after=page["next"]) == list(map(str, range(200, 250)))


@pytest.mark.usefixtures("ids")
def test_an_index_that_is_behind_says_so(scout, monkeypatch):
    monkeypatch.setattr(_index, "_BATCH", 1)
    monkeypatch.setattr("scout_inbox._inbox._SECONDS_FOR_THE_INDEX", 0)
    assert "still being built" in Site(scout).read("/", q="acme")
