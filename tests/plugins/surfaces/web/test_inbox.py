import random
from datetime import timedelta
from itertools import product

import pytest

from scout_core import Query
from scout_inbox import _listing, _matching
from tests.plugins.surfaces.web.helpers import (
    FACT,
    QUESTION,
    Parsed,
    Site,
    ids_of,
    post,
    write_dossier,
)


def test_a_card_has_the_post_its_parent_the_matched_words_and_the_draft(site):
    html = site.get("/").text
    assert "Does <mark>acme</mark> need" in html
    assert "https://example.com/1" in Parsed(html).values("href")
    for shown in ("Which database do you use?", FACT, "Fact no-server", "Copy", "Done", "Mute"):
        assert shown in Parsed(html).words


def test_a_post_moves_through_the_views(site, ids):
    def views():
        return [site.listed(view=view) for view in ("review", "answer", "done", "misses")]

    assert views() == [["first", "second", "undrafted"], [], [], ["dropped"]]
    site.act(ids["first"], "grade", relevant=True)
    site.act(ids["second"], "grade", relevant=False)
    missed = site.act(ids["dropped"], "grade", relevant=True)
    assert missed["grade"]["relevance_judgment"] == "false_negative"
    assert views() == [["undrafted"], ["first", "dropped"], [], []]
    assert site.get("/counts").json.items() >= {"review": "1", "answer": "2", "reply": "1"}.items()
    site.act(ids["first"], "done")
    site.act(ids["dropped"], "undo", expected_revision=1)
    assert views() == [["undrafted"], [], ["first"], ["dropped"]]
    assert sorted(site.listed(view="teach")) == ["dropped", "undrafted"]
    site.act(ids["first"], "done", done=False)
    assert site.listed(view="answer") == ["first"]


def test_marks_follow_a_post_that_is_judged_again(scout, site, ids):
    site.act(ids["first"], "done")
    site.act(ids["second"], "grade", relevant=True)
    scout.scan(post("first", "acme, edited"), post("second", "acme, too", platform="discord"))
    assert (site.listed(view="done"), site.listed(view="answer")) == (["first"], ["second"])
    assert "by olive" in scout.run("why", ids_of(scout)["first"]).stdout


def test_an_archived_project_is_left_out(scout, site):
    (scout.root / "dossiers/acme.yaml").unlink()
    assert site.listed(view="all") == []
    assert site.get("/", 302).location == "/setup"
    assert "no project yet" in site.read("/projects")


def test_a_broken_dossier_is_named_and_grading_goes_on(scout, site, ids):
    scout.write("dossiers/acme.yaml", "project: [")
    assert "acme.yaml" in site.read("/")
    site.act(ids["first"], "grade", relevant=True)
    assert site.listed() == ["second", "undrafted"]


def test_empty_views_say_what_to_do(scout):
    write_dossier(scout)
    site = Site(scout)
    for view, advice in {
        "review": "No source",
        "answer": "grade them",
        "done": "Mark a post",
    }.items():
        assert advice in site.read("/", view=view)
    assert "clear the search" in site.read("/", q="nothing")


BAD_QUERIES = [
        {"view": "other"}, {"status": "other"}, {"since": "soon"}, {"until": "9999-12-31"},
        {"limit": 0}, {"limit": "many"}, {"after": "x"}, {"after": "1_nan_1"}, {"q": "x" * 501},
        {"after": f"1_1_{2**70}"}, {"project": "\0"}, {"projet": "acme"},
    ]  # fmt: skip


def test_a_bad_address_is_explained(site):
    for query in BAD_QUERIES:
        assert "the address" in site.get("/api/inbox", 422, **query).json["error"]


def test_days_are_those_of_the_digests_time_zone(scout, ids):
    scout.configure(digest={"timezone": "Pacific/Auckland"})  # Noon in UTC is tomorrow there.
    site = Site(scout)
    for q in ("", "acme"):
        assert len(site.listed(q=q, view="review", since="2026-03-02", until="2026-03-02")) == 3
        assert site.listed(q=q, until="2026-03-01") == []


@pytest.mark.parametrize("few", [pytest.param(0, marks=pytest.mark.slow), 1000])
def test_every_way_of_finding_a_page_agrees_with_a_plain_filter(scout, monkeypatch, few):
    monkeypatch.setattr(_listing, "_FEW", few)
    monkeypatch.setattr(_matching, "_PROPOSED_AT_ONCE", 7)
    chance, first_day = random.Random(few), scout.clock().date()
    write_dossier(scout)
    write_dossier(scout, "zeta")
    for day in range(3):
        texts = (chance.choice([QUESTION, "acme", "zeta", "other"]) + " word" for _ in range(8))
        platforms = chance.choices(["bluesky", "discord"], k=8)
        scout.scan(*(post(f"{day}-{n}", t, platform=platforms[n]) for n, t in enumerate(texts)))
        scout.clock.advance(days=1)
    site, everything = Site(scout), Query(relevant_only=False)
    store = site.workspace.store
    store.refresh_scores(
        {e.candidate_id: chance.randrange(5) / 4 for e in store.latest(everything)}
    )
    stored = sorted(store.latest(everything), key=lambda each: not each.relevant)
    day = first_day + timedelta(days=1)
    filters = {
        ("view", "review"): lambda each: each.relevant,
        ("view", "misses"): lambda each: not each.relevant,
        ("project", "zeta"): lambda each: each.project == "zeta",
        ("platform", "discord"): lambda each: each.post.platform == "discord",
        ("status", "abstained"): lambda each: each.status == "abstained",
        ("since", day): lambda each: each.evaluated_at.date() >= day,
        ("until", day): lambda each: each.evaluated_at.date() <= day,
    }
    mixes = [[], *([each] for each in filters), list(filters)[2:4], list(filters)[3:]]
    for mix, q in product(mixes, ["", "word"]):
        found, page = [], {"next": ""}
        while page["next"] is not None:
            query = {"view": "all", "q": q, "limit": 13, "after": page["next"], **dict(mix)}
            page = site.get("/api/inbox", **query).json
            found += page["items"]
        wanted = [each for each in stored if all(filters[key](each) for key in mix)]
        assert [(row["relevant"], row["score"]) for row in found] == [
            (each.relevant, each.score) for each in wanted
        ]
        assert {row["id"] for row in found} == {str(each.id) for each in wanted}
