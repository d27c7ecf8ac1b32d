"""How sources reach the store."""

from scout_core import Batch, Deletion, Post, SourceError, hookimpl
from scout_core.testing import FakeSource


def watching(scout, *sources, **settings):
    scout.plugins += sources
    names = [source.scout_components()[0].name for source in sources]
    scout.configure(sources=[{"plugin": name, **settings} for name in names])
    scout.dossier()


def texts(scout):
    return sorted(row["text"] for row in scout.rows("list", "--all"))


def test_a_failed_source_keeps_its_posts_and_holds_back_no_other(scout):
    broken = FakeSource(Post(text="a"), SourceError("it is down"), name="broken")
    watching(scout, broken, FakeSource(Post(text="b")))
    assert "source broken: it is down" in scout.run("scan", status=3).stderr
    assert texts(scout) == ["a", "b"]
    assert scout.open().store.source_state("broken").last_error == "it is down"

    broken.script[1] = Post(text="c")
    assert scout.scan()["read"] == 1
    assert scout.open().store.source_state("broken").last_error == ""


def test_a_batch_and_its_cursor_commit_together(scout):
    post = Post(text="a", id="1")
    source = FakeSource(Batch((post, Post(text="b")), deletions=(Deletion("file", "1"),)))

    class Saboteur:
        @hookimpl
        def scout_erase(self):
            raise RuntimeError

    watching(scout, source)
    scout.plugins.append(Saboteur())
    scout.scan(status=3)
    assert (texts(scout), scout.open().store.source_state("fake").cursor) == ([], None)
    scout.plugins.pop()
    scout.scan()
    assert texts(scout) == ["b"]


def test_prefilter_misses_are_never_stored(scout):
    watching(scout, FakeSource(Post(text="acme"), Post(text="aardvark")), prefilter=True)
    counts = scout.scan()
    assert (counts["read"], counts["new"]) == (2, 1)
    assert b"aardvark" not in b"".join(path.read_bytes() for path in scout.root.glob("scout.db*"))


def test_a_source_serves_only_its_projects(scout):
    watching(scout, FakeSource(Post(text="acme beta")), projects=["beta"])
    assert "no dossier for 'beta'" in scout.run("scan", status=2).stderr
    scout.dossier("beta")
    scout.scan()
    assert [row["project"] for row in scout.rows("list")] == ["beta"]


def test_a_new_keyword_gets_one_look_back_which_is_no_news(scout):
    source = FakeSource(Post(text="widget"), Post(text="acme"))
    watching(scout, source, prefilter=True)
    scout.scan()
    source.script.append(Post(text="acme again"))
    scout.dossier(keywords=["acme", "widget"])
    scout.scan()
    scout.scan()
    assert [request.cursor for request in source.requests] == [None, "2", None, "3"]
    backfill = {each.post.text: each.backfill for each in scout.open().store.evaluations([1, 2, 3])}
    assert backfill == {"acme": True, "acme again": False, "widget": True}


def test_a_reply_from_the_team_marks_its_parent_answered(scout):
    reply = Post(text="Glad to help", author="ada", parent_id="1")
    watching(scout, FakeSource(Post(text="acme?", id="1"), reply), prefilter=True)
    scout.dossier(team=["ada"])
    scout.scan()
    assert [row["answered"] for row in scout.rows("list")] == [True]


def test_skipped_items_are_named_and_the_rest_kept(scout):
    watching(scout, FakeSource(Batch((Post(text="a"),), skipped=("item 7: no text",))))
    assert "skipped item 7: no text" in scout.run("scan", status=3).stderr
    assert texts(scout) == ["a"]


def test_a_source_that_never_finishes_its_first_run_still_brings_news(scout):
    source = FakeSource(Post(text="acme old", created_at=scout.clock()), SourceError("in part"))
    watching(scout, source)
    scout.scan(status=3)
    scout.clock.advance(hours=1)
    source.script.insert(1, Post(text="acme new", created_at=scout.clock()))
    scout.scan(status=3)
    assert [each.backfill for each in scout.open().store.evaluations([1, 2])] == [True, False]
