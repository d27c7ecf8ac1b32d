from pathlib import Path

import pytest

from scout_core import Post
from scout_core.testing import FakeSource
from scout_store_sql.api import sql_store


def post(text, author, platform="forum", **more):
    return {"text": text, "author": author, "platform": platform, **more}


def texts(scout):
    return sorted(row["text"] for row in scout.rows("list", "--all"))


@pytest.fixture(autouse=True)
def project(scout):
    scout.dossier("acme")


def test_it_lists_just_the_old_digests_that_hold_the_author(scout):
    question = "Is <this> *really* the question_of the day?"
    for row in [
        post("acme by her", "ada_l", author_id="7"),
        post("acme in Canada", "bob"),
        post("acme reply", "bob", parent_text=question, parent_id="1", parent_author_id="7"),
        post("acme, renamed", "countess", author_id="7"),
    ]:
        scout.clock.advance(days=1)
        scout.scan(row)
    backup = sql_store(scout.open()).db.back_up()
    [report] = scout.rows("forget", "--author", "@Ada_L")
    assert report["posts"] == 2
    assert [Path(path).name for path in report["digests"]] == [
        "2026-03-02.html", "2026-03-02.md", "2026-03-04.html", "2026-03-04.md",
    ]  # fmt: skip
    assert report["backups"] == [str(backup)]
    assert texts(scout) == ["acme in Canada", "acme reply"]


@pytest.mark.parametrize("other", ["ada-builds.example", "not_ada", "ada.example", "adam"])
def test_a_longer_handle_is_somebody_else(scout, other):
    scout.scan(post("acme by another", other))
    assert scout.rows("forget", "--author", "ada", "--dry-run")[0]["digests"] == []
    assert scout.rows("forget", "--author", other, "--dry-run")[0]["digests"]


def test_a_dry_run_erases_nothing_and_a_platform_narrows_it(scout):
    rows = [post("acme here", "ada"), post("acme there", "ada", "chat")]
    scout.scan(*rows)
    rehearsal = scout.run("forget", "--author", "ada", "--dry-run").stdout
    assert "Would erase 2 posts" in rehearsal
    assert "Delete them" not in rehearsal
    assert "Erased 1 post by" in scout.run("forget", "--author", "ada", "--platform", "Chat").stdout
    assert scout.scan(*rows)["new"] == 0
    assert texts(scout) == ["acme here"]


def test_an_unknown_author_is_said_to_be_unknown(scout):
    scout.scan(post("acme", "ada"))
    assert "No stored post is by eve" in scout.run("forget", "--author", "eve").stdout
    scout.run("forget", "--author", " @", status=2)
    assert texts(scout) == ["acme"]


def test_retention_takes_only_old_live_posts_that_nothing_refers_to(scout):
    scout.plugins.append(source := FakeSource(Post(text="acme old"), Post(text="acme kept")))
    scout.configure(sources=["fake"], retention_days=10)
    scout.scan()
    scout.scan("acme from a file")
    store = sql_store(scout.open())
    [kept] = [row["id"] for row in scout.rows("list") if row["text"] == "acme kept"]
    store.keep([store.evaluations([kept])[0].post_key])
    scout.clock.advance(days=9)
    source.script.append(Post(text="acme recent"))
    assert "Pruned" not in scout.run("scan").stdout
    scout.clock.advance(days=2)
    assert "Pruned 1 post stored more than 10 days ago." in scout.run("scan").stdout
    assert texts(scout) == ["acme from a file", "acme kept", "acme recent"]


def test_the_digest_is_written_again_without_the_live_plugin(scout):
    scout.without.append("scout-live")
    scout.scan(post("acme zebra", "ada"))
    latest = scout.root / "digests/latest.md"
    assert "zebra" in latest.read_text()
    scout.run("forget", "--author", "ada")
    assert "zebra" not in latest.read_text()
