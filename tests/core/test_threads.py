"""Conversations, from a file to the view `reply`."""

import random
from datetime import timedelta
from itertools import permutations

import pytest

from scout_core import Arrival, Batch, Deletion, Post, Row, Search
from scout_core.testing import FakeSource
from scout_inbox.api import inbox
from tests.plugins.operations.live.running import BRISK, until, watching
from tests.stores import sql, stored_bytes

QUESTION = {"id": "q", "author": "ada", "text": "How do I back up acme?"}
ANSWER = {"id": "a", "author": "maker", "text": "Copy the file.", "parent_id": "q"}
FOLLOW_UP = {
    "id": "f",
    "author": "ada",
    "text": "That did not work, I still get the same error",
    "parent_id": "a",
}
PROBLEM = {"id": "p", "author": "bob", "text": "acme crashes with an error on start"}


@pytest.fixture(autouse=True)
def team(scout):
    scout.dossier(team=["@Maker"], exclude=["hiring"])


def listed(scout, view="reply", *options):
    return [row["post_id"] for row in scout.rows("list", "--view", view, *options)]


def row_of(scout, post_id):
    return next(row for row in scout.rows("list", "--all") if row["post_id"] == post_id)


def thread(scout, post_id):
    return [row["post_id"] for row in scout.rows("thread", row_of(scout, post_id)["id"])]


def test_an_answer_clears_a_post_and_a_later_reply_brings_its_thread_back(scout):
    scout.scan(QUESTION, PROBLEM, "I love acme, it is great!")
    assert listed(scout) == ["p", "q"]
    scout.run("grade", "import", scout.write("grades.csv", "post_id,relevant\nq,true\n"))
    scout.scan(ANSWER)
    assert (listed(scout), listed(scout, "answer")) == (["p"], [])
    assert "q" in set(listed(scout, "relevant")) - set(listed(scout, "open"))
    scout.scan(FOLLOW_UP)
    assert listed(scout) == listed(scout, "reply", "--since", "1d") == ["f", "p"]
    assert listed(scout, "reply", "--search", "error -start") == ["f"]
    scout.scan({**ANSWER, "id": "a2", "parent_id": "f"})
    scout.scan(
        {**FOLLOW_UP, "id": "t", "parent_id": "a2", "text": "Thanks, I love it! Great work."}
    )
    assert listed(scout) == ["p"]
    assert row_of(scout, "t")["relevant"]
    assert "maker · team\n    Copy the file." in scout.run("thread", 1).stdout


def test_thanks_do_not_hide_that_an_answer_failed(scout):
    scout.scan(QUESTION, ANSWER, {**FOLLOW_UP, "text": "Awesome, thanks! Sadly no luck."})
    assert listed(scout) == ["f"]


def test_an_answer_covers_all_that_its_addressee_has_written(scout):
    again = {**FOLLOW_UP, "id": "f2", "text": "And now it crashes too"}
    other = {**PROBLEM, "parent_id": "q"}
    scout.scan(QUESTION, ANSWER, FOLLOW_UP, other, again, {**ANSWER, "id": "a2", "parent_id": "f2"})
    assert listed(scout, "open") == ["p"]


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_what_the_asker_adds_after_an_answer_brings_the_thread_back(scout, options):
    scout.scan(QUESTION, ANSWER)
    rows = "id,author,text,parent_id\nf,ada,It is still broken,q\nx,bob,It is broken here,q\n"
    scout.run("scan", "--from", scout.write("p.csv", rows), *options)
    assert listed(scout, "open") == ["f"]


@pytest.mark.parametrize("order", ["qxaf", "faxq", "afqx", "xfqa"])
def test_the_prefilter_keeps_a_conversation_that_is_spread_over_a_file(scout, monkeypatch, order):
    monkeypatch.setattr("scout_source_file._source._BATCH_ITEMS", 1)
    rows = {
        "q": "q,ada,Is acme down?,",
        "x": "x,bob,Me too,q",
        "a": "a,maker,Upgrade,x",
        "f": "f,bob,It is still broken,a",
    }
    lines = ["id,author,text,parent_id", "y,cy,Lunch?,q", *map(rows.get, order)]
    scout.run("scan", "--prefilter", "--from", scout.write("p.csv", "\n".join(lines)))
    assert listed(scout) == ["f"]
    assert thread(scout, "f") == list("qxaf")


def test_a_watch_finds_a_follow_up(scout):
    scout.plugins.append(FakeSource(*(Post(**each) for each in (QUESTION, ANSWER, FOLLOW_UP))))
    scout.configure(sources=[{"plugin": "fake", "prefilter": True}], watch=BRISK)
    with watching(scout) as workspace:
        until(lambda: [row.post_id for row in workspace.reader.find(Search(view="reply"))] == ["f"])


@pytest.mark.parametrize("posts", list(permutations([QUESTION, ANSWER, FOLLOW_UP])))
def test_the_order_of_arrival_does_not_matter(scout, posts):
    for post in posts:
        scout.scan(post)
    assert listed(scout) == ["f"]
    assert thread(scout, "a") == ["q", "a", "f"]
    assert {row["thread_id"] for row in scout.rows("list", "--all")} == {"q"}


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_one_scan_judges_a_follow_up_once(scout, options):
    file = scout.write(
        "posts.csv",
        "id,author,text,parent_id\nf,ada,It is still broken,a\na,maker,Upgrade,q\n"
        "q,ada,Is acme down?,\nx,bob,Me too,q\ny,maker,Hello,\nz,bob,Is it broken?,y\n",
    )
    scout.run("scan", "--from", file, *options)
    assert listed(scout) == ["f"]
    ids = sorted(row["id"] for row in scout.rows("list", "--all"))
    assert ids == list(range(1, 4 if options else 7))
    scout.run("rescore")
    assert listed(scout) == ["f"]


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_a_thread_with_no_parents_goes_by_order(scout, options):
    rows = "q,ada,Is acme down?,7\na,maker,Upgrade,7\nf,ada,It is still broken,7\n"
    scout.run("scan", "--from", scout.write("p.csv", f"id,author,text,Thread ID\n{rows}"), *options)
    assert listed(scout, "open") == ["f"]
    assert row_of(scout, "f")["thread_id"] == "7"


def test_the_dossiers_own_rules_outrank_a_follow_up(scout):
    scout.scan(QUESTION, ANSWER, {**FOLLOW_UP, "text": "Are you hiring?"})
    assert (listed(scout), scout.scan(QUESTION).get("judged", 0)) == ([], 0)


def test_rescore_finds_the_conversations_of_a_team_that_was_named_later(scout):
    scout.dossier()
    scout.scan(QUESTION, ANSWER, FOLLOW_UP)
    scout.dossier(team=["maker"])
    scout.run("rescore")
    assert listed(scout, "open") == ["f"]


def test_an_empty_view_says_when_posts_only_lack_their_intents(scout):
    scout.scan("I love acme, it is great!")
    assert "rescore" not in scout.run("list", "--view", "reply").stdout
    sql(scout, "DELETE FROM labels")
    assert "rescore" in scout.run("list", "--view", "reply").stdout


def test_a_deleted_reply_is_not_recalled_with_its_thread(scout):
    batches = [Batch((Post(**FOLLOW_UP),)), Batch(deletions=(Deletion("file", "f"),))]
    source = FakeSource(*batches, Batch((Post(**QUESTION), Post(**ANSWER))))
    scout.plugins.append(source)
    scout.configure(sources=[{"plugin": "fake", "prefilter": True}])
    source.live = False
    scout.run("scan")
    assert sorted(listed(scout, "all")) == ["a", "q"]


def test_a_cycle_of_parents_is_one_thread(scout):
    scout.scan({**QUESTION, "parent_id": "f"}, ANSWER, {**PROBLEM, "parent_id": "p"})
    scout.scan(FOLLOW_UP)
    assert listed(scout) == ["f", "p"]
    assert (sorted(thread(scout, "q")), thread(scout, "p")) == (["a", "f", "q"], ["p"])


@pytest.mark.slow
def test_a_thread_of_5000_posts_is_one_row(scout):
    posts = [
        {**(ANSWER if n % 3 == 2 else FOLLOW_UP), "id": str(n), "parent_id": str(n - 1)}
        for n in range(1, 5000)
    ]
    scout.scan(*reversed(posts), {**QUESTION, "id": "0"}, PROBLEM)
    [follow_up, problem] = scout.rows("list", "--view", "reply")
    assert (follow_up["thread_id"], problem["post_id"]) == ("0", "p")
    in_order = [row.post_id for row in scout.open().thread(follow_up["id"])]
    assert in_order == [str(n) for n in range(5000)]


def test_threads_are_the_trees_and_pages_agree_with_the_rows(scout):
    chance, roots, posts = random.Random(1), {}, []
    texts = [each["text"] for each in (QUESTION, PROBLEM, FOLLOW_UP)] + ["I love acme!"]
    for id in map(str, range(120)):
        parent = chance.choice(list(roots)) if roots and chance.random() < 0.75 else ""
        roots[id] = roots.get(parent, id)
        author = chance.choice(["maker", "ada", "bob", "cy"])
        text = chance.choice(texts)
        posts.append({"id": id, "parent_id": parent, "author": author, "text": text})
    chance.shuffle(posts)
    for start in range(0, 120, 30):
        scout.scan(*posts[start : start + 30])
    reader = inbox(scout.open())
    rows = list(reader.find(Search(view="all")))
    assert {row.post_id: row.thread_id for row in rows} == roots
    page = reader.page(Search(view="reply"), 2)
    paged = page.rows
    while page.next:
        page = reader.page(Search(view="reply"), 2, page.next)
        paged += page.rows
    assert [row.id for row in paged] == [row.id for row in Row.needing_a_reply(rows)]
    assert reader.count(Search(view="reply")) == len(paged) > 10


@pytest.mark.parametrize("named", [{}, {"thread_id": "sentinel-id"}])
def test_erasure_takes_a_posts_id_from_its_thread(scout, named):
    question = {**QUESTION, "id": "sentinel-id", "author": "eve", **named}
    scout.scan(question, {**ANSWER, "parent_id": "sentinel-id", **named}, FOLLOW_UP)
    scout.run("forget", "--author", "eve")
    scout.scan({**FOLLOW_UP, "id": "g", "parent_id": "f", **named})
    assert thread(scout, "f") == ["a", "f", "g"]
    assert b"sentinel" not in stored_bytes(scout)


def test_a_thread_is_followed_for_a_time_and_goes_with_retention(scout):
    workspace, start = scout.open(), scout.clock.now
    posts = [Post(**each, thread_id="t") for each in (QUESTION, ANSWER)]
    posts.append(Post(text="Not ours", thread_id="other"))
    workspace.store.add_posts([Arrival(post, ["acme"], "feed", live=True) for post in posts], start)
    scout.run("rescore")
    dossiers = list(workspace.dossiers().values())
    [followed] = workspace.store.threads_to_follow(dossiers, start - timedelta(days=1))
    assert (followed.id, followed.team_post_ids, followed.post_ids) == ("t", ("a",), ("q",))
    assert workspace.store.threads_to_follow(dossiers, start) == []
    scout.clock.advance(days=91)
    scout.scan(PROBLEM)
    assert not sql(scout, "SELECT * FROM thread_posts")


def test_the_posts_of_a_store_that_had_no_threads_get_them(scout):
    scout.scan(FOLLOW_UP, QUESTION, ANSWER, PROBLEM)
    sql(scout, "DROP TABLE thread_posts")
    sql(scout, "DELETE FROM schemas WHERE name = 'threads'")
    assert [row_of(scout, id)["thread_id"] for id in "qafp"] == list("qqqp")
