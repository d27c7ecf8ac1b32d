"""Other programs' exports, with their own names for things."""

import json
from datetime import UTC, datetime

import pytest

from scout_api import Scout

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
TEXT = "Is acme fast?"
TWEETS = (
    "Tweet ID,Username,Text,Date,Tweet URL,Like Count\n"
    f"7,ada,{TEXT},2026-03-01 12:00,https://x.example/7,3\n"
)
ROW = {"id": 7, "author": "ada", "created_utc": 1772366400.0}
EXPORTS = {
    "tweets in a table": TWEETS,
    "a title above the header": f"Title,A\nID;By;Body;Date;Time\n7;ada;{TEXT};1.3.2026;12:00",
    "a cell that says text": f"id,type,from,body,ts\n7,text,ada,{TEXT},1772366400",
    "body": {**ROW, "body": TEXT, "post_id": 1},
    "content, under data": {"message": "ok", "data": [{**ROW, "content": TEXT}]},
    "a title alone": {**ROW, "title": TEXT, "selftext": "[removed]"},
    "a title with a blank body": {**ROW, "title": TEXT, "selftext": ""},
    "a title with no body": {**ROW, "title": TEXT},
    "a date as X shows it": f'id,by,body,date\n7,ada,{TEXT},"12:00 PM · Mar 1, 2026"',
    "a status beside the rows": {"data": [{**ROW, "body": TEXT}], "result": {"message": "ok"}},
    "a message with other data": {**ROW, "message": TEXT, "data": {"likes": 1}},
    "any one list": {"count": 1, "found": [{**ROW, "full_text": TEXT}]},
    "GitHub": [
        {"id": 7, "user": {"login": "ada"}, "body": TEXT, "createdAt": "2026-03-01T12:00:00Z"}
    ],
    "Telegram": {
        "name": "Chat",
        "messages": [
            {
                "id": 7,
                "from": "ada",
                "date": "2026-03-01T12:00:00",
                "text": ["Is ", {"type": "bold", "text": "acme"}, " fast?"],
            }
        ],
    },
    "X's API": {
        "data": [{"id": "7", "author_id": "1", "text": TEXT, "created_at": "2026-03-01T12:00Z"}],
        "includes": {"users": [{"id": "1", "username": "ada"}]},
    },
    "one long line": {"data": [{**ROW, "body": TEXT, "padding": "a" * 2_100_000}]},
}


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("may_match", [None, lambda text: "acme" in text], ids=["all", "sifted"])
def test_every_export_gives_the_same_post(read, export, may_match):
    content = EXPORTS[export]
    found = read(content if isinstance(content, str) else json.dumps(content), may_match=may_match)
    assert not found.skipped
    assert [(p.id, p.author, p.text, p.created_at) for p in found.posts] == [
        ("7", "ada", TEXT, NOON)
    ]


def comment(text):
    return {"snippet": {"textOriginal": text, "authorDisplayName": "ada"}}


@pytest.mark.parametrize(
    "export",
    [
        {"posts": [{"title": "a"}], "comments": [{"body": "b"}]},
        {"post": {"body": "a"}, "comments": [{"body": "b"}]},
        {"questions": [{"body": "a"}], "users": [{"summary": "c"}], "answers": [{"body": "b"}]},
        {"orderedItems": [{"type": "Create", "object": {"content": text}} for text in "ab"]},
        {"snippet": {"topLevelComment": comment("a")}, "replies": {"comments": [comment("b")]}},
    ],
)
def test_posts_are_read_from_every_key_that_holds_some(read, export):
    found = read(json.dumps(export))
    assert (found.texts, found.skipped) == (["a", "b"], [])


@pytest.mark.parametrize("rows", ["post_id,comment\n1,a\n1,b", "post_id,body,id\n1,a,\n1,b,NA"])
def test_comments_do_not_take_the_id_of_their_thread(read, rows):
    assert len({post.id for post in read(rows).posts}) == 2


def test_a_later_row_is_read_as_the_first_would_be(read):
    rows = [
        {"text": "a", "likes": 1, "account": None, "subreddit": "db", "url": "/r/db/a"},
        {"text": "b", "likes": 2, "account": {"acct": "ada"}},
        {"text": "c", "likes": 3, "author": "NA", "id": 7},
        {"text": "d", "subreddit": "db", "url": "/r/db/d"},
    ]
    alone = [read(json.dumps(row)).posts[0] for row in rows]
    assert read(json.dumps(rows)).posts == alone


def test_a_thread_from_reddit(read):
    def listing(*rows):
        children = [
            {"kind": "t1", "data": {"subreddit": "db", "subreddit_id": "t5", **r}} for r in rows
        ]
        return {"kind": "Listing", "data": {"children": [*children, {"kind": "more", "data": {}}]}}

    question = {"id": "a", "title": "Q&amp;A", "selftext": "Why?", "permalink": "/r/db/a/"}
    reply = {"id": "c", "body": "No", "author": "[deleted]", "parent_id": "t1_b", "replies": ""}
    answer = {"id": "b", "body": "So", "parent_id": "t3_a", "replies": listing(reply)}
    found = read(json.dumps([listing(question | {"url": "https://a.example"}), listing(answer)]))
    assert (found.texts, found.skipped) == (["Q&A\n\nWhy?", "So", "No"], [])
    first, _, last = found.posts
    assert (first.url, first.links) == ("https://www.reddit.com/r/db/a/", ("https://a.example",))
    assert (last.parent_id, last.author[:9]) == ("b", "anonymous")


def test_an_archive_from_x(read):
    tweet = {
        "id_str": "7",
        "full_text": "a &amp; b https://t.co/x",
        "created_at": "Sun Mar 01 12:00:00 +0000 2026",
        "entities": {"urls": [{"expanded_url": "https://acme.example"}]},
    }
    [post] = read("window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet}], indent=2)).posts
    assert (post.text, post.created_at) == ("a & b https://t.co/x", NOON)
    assert (post.url, post.links) == ("https://x.com/i/status/7", ("https://acme.example",))


def test_rows_that_the_prefilter_drops_still_show_the_order_of_dates(read):
    [post] = read("Text,Date\nhit,03/04/2026\nmiss,25/04/2026", may_match="hit".__eq__).posts
    assert post.created_at.month == 4


def test_a_bad_row_inside_an_object_is_named(read):
    found = read(json.dumps({"data": [{"body": "a"}, {"likes": 1}, 7]}))
    assert [message[:14] for message in found.skipped] == ["line 1, item 2", "line 1, item 3"]


def scan(scout, content, *options, status=0):
    path = scout.write("posts.csv", content)
    result = scout.run("scan", "--from", path, "--json", *options, status=status)
    return json.loads(result.stdout or "{}").get("new"), result.stderr


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_it_says_which_columns_it_used(scout, options):
    scout.dossier()
    _, said = scan(scout, TWEETS, *options)
    for words in ("Tweet ID as id", "Username as author", "Tweet URL as url", "ignored Like Count"):
        assert words in said
    assert "used" not in scan(scout, "id,text\n1,acme", *options)[1]


def test_neither_a_blank_body_nor_a_list_of_replies_is_called_ignored(scout):
    scout.dossier()
    issue = {"title": "acme", "body": None, "comments": [{"content": "acme too"}], "number": 1}
    assert "; ignored number." in scan(scout, json.dumps(issue))[1]


def test_columns_can_be_chosen(scout):
    scout.dossier()
    content = "Wer,Betreff,Inhalt,text\nada,Hi,acme,x\nbob,No,other,acme\n"
    assert "--column text=NAME" in scan(scout, content.replace("text", "z"), status=1)[1]
    assert "a column named Was" in scan(scout, content, "--column", "text=Was", status=1)[1]
    assert "not a field" in scan(scout, content, "--column", "words=Inhalt", status=2)[1]
    chosen = ["--column", "text=Betreff+Inhalt", "--column", "author=wer", "--prefilter"]
    assert scan(scout, content, *chosen)[0] == 1
    assert [(row["author"], row["text"]) for row in scout.rows("list")] == [("ada", "Hi\n\nacme")]
    scout.configure(sources=[{"plugin": "file", "url": "posts.csv", "columns": {"text": "Inhalt"}}])
    assert scout.scan()["new"] == 2


def test_rows_from_python_have_the_same_names(scout):
    scout.dossier()
    with Scout(scout.root) as api:
        api.scan([{"Tweet ID": 7, "user": {"screen_name": "ada"}, "body": TEXT}])
        assert [(row.post_id, row.author) for row in api.find()] == [("7", "ada")]


@pytest.mark.parametrize(
    "date",
    ["NA", "2 days ago", "0001-01-01T00:00:00Z", "0001-01-01T00:00+01:00", "1 Jan 0001", "0"],
)
def test_a_post_without_a_real_date_is_kept(read, caplog, date):
    [post] = read(f"text,created_at\nacme,{date}").posts
    assert post.created_at is None
    assert "line 2: created_at" in caplog.text


@pytest.mark.parametrize(
    "files",
    [
        ["1,ada,acme a,\n2,bob,acme b,", "1,cy,acme c,\n2,dee,acme d,"],
        ["1,ada,acme a,\n2,bob,acme b,\n1,cy,acme c,\n2,dee,acme d,"],
        ["NA,ada,acme a,\nNULL,bob,acme b,", "NA,ada,acme c,\nNULL,bob,acme d,"],
        [f"1,,acme a,{NOON}\n2,,acme b,{NOON}", "1,,acme c,2026-04-01\n2,,acme d,2026-04-01"],
    ],
)
def test_an_id_that_is_reused_overwrites_nothing(scout, files):
    scout.dossier()
    for new in (4, 0):
        assert sum(scan(scout, f"id,author,text,date\n{rows}")[0] for rows in files) == new
    assert sorted(row["text"][-1] for row in scout.rows("list")) == list("abcd")


@pytest.mark.parametrize("files", [["{0}", "{1}"], ["{0}\n{1}"]], ids=["two files", "joined"])
def test_a_reply_answers_the_post_of_its_own_file(scout, files):
    scout.dossier(team=["maker"])
    parts = "1,ada,acme first,", "1,bob,acme second,\n2,maker,Upgrade,1"
    for rows in files * 2:
        scan(scout, "id,author,text,parent_id\n" + rows.format(*parts))
    answered = [(row["text"], row["answered"]) for row in scout.rows("list")]
    assert sorted(answered) == [("acme first", False), ("acme second", True)]


def test_each_holder_of_an_id_can_edit_its_post(scout):
    scout.dossier()
    for text in ("acme", "acme, edited"):
        for author in ("ada", "bob"):
            scout.scan({"id": "1", "author": author, "text": f"{author}: {text}"})
    rows = [(row["author"], row["text"]) for row in scout.rows("list")]
    assert sorted(rows) == [("ada", "ada: acme, edited"), ("bob", "bob: acme, edited")]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_scouts_own_export_adds_nothing(scout, form):
    scout.dossier()
    texts = ["=1+1", "'=1", "@ada hi", "\tacme", "a\r\nb\rc\x1b", "+a\r\n", "NA"]
    scout.scan(*({"id": f"-{n}", "author": "@ada", "text": text} for n, text in enumerate(texts)))
    exported = scout.run("export", "--all", "--format", form).stdout
    assert scan(scout, exported)[0] == 0


def test_what_the_first_release_imported_does_not_come_back(scout):
    scout.dossier()
    scout.scan({"text": TEXT}, {"text": "erased"})  # It knew only that column.
    erased = next(row for row in scout.rows("list", "--all") if row["text"] == "erased")
    scout.run("forget", "--author", erased["author"])
    assert scan(scout, TWEETS + "8,bob,erased,,,\n9,cy,acme,,,")[0] == 1


def test_settling_the_order_of_a_date_adds_nothing(scout):
    scout.dossier()
    assert scan(scout, "text,date\nacme,03/04/2026")[0] == 1
    scout.configure(files={"day_first": True})
    assert scan(scout, "text,date\nacme,03/04/2026")[0] == 0
