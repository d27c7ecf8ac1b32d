"""A file as people really save it gives the same posts as a clean one."""

import json
from datetime import UTC, datetime

import pytest

from scout_core import Post
from scout_source_file.api import BadRow, Row, read_rows
from tests.plugins.sources.source_file import reading

POSTS = [
    Post(
        id="1",
        author="zoë",
        text="Größe, “naïve” café",
        created_at=datetime(2026, 3, 1, tzinfo=UTC),
    ),
    Post(id="2", author="bob", text='two\n"lines"', created_at=datetime(2026, 3, 14, tzinfo=UTC)),
]
ROWS = [
    {"id": p.id, "author": p.author, "text": p.text, "created_at": p.created_at.isoformat()}
    for p in POSTS
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
TABLE = (
    'id|author|text|created_at\n1|zoë|"Größe, “naïve” café"|2026-03-01\n'
    '2|bob|"two\n""lines"""|2026-03-14\n'
)
CSV = TABLE.replace("|", ",")

FORMS = {
    "lines": LINES,
    "lines, BOM and CRLF": ("\n" + LINES.replace("\n", "\r\n \r\n")).encode("utf-8-sig"),
    "lines, UTF-16": LINES.encode("utf-16"),
    "lines, joined files": b"".join(line.encode("utf-8-sig") for line in LINES.splitlines(True)),
    "lines, with commas": LINES.replace("}\n", "},\n"),
    "lines, other keys": LINES.replace("created_at", "createdAt").replace('"text"', '"Text"'),
    "lines, numeric ids": LINES.replace('"1"', "1").replace('"2"', "2.0"),
    "lines, NaN": LINES.replace("{", '{"url": NaN, '),
    "array": json.dumps(ROWS),
    "array, indented": json.dumps(ROWS, indent=2),
    "array, an item a line": "[\n" + LINES.replace("}\n", "},\n") + "]",
    "arrays, a page a line": "\n".join(json.dumps([row]) for row in ROWS),
    "objects, indented": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "csv": CSV,
    "csv, BOM and CRLF": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "csv, CR": CSV.replace("\n", "\r"),
    "csv, Windows code page": CSV.encode("cp1252"),
    "csv, semicolons": "sep=;\n" + TABLE.replace("|", ";"),
    "csv, spaces": TABLE.replace("|", ", "),
    "csv, title": "[Export] of posts\nAuthor,Ada\n,,,\n" + CSV + ",,,\n\n",
    "csv, column names": CSV.replace("id,author,text,created_at", "ID, Author ,TEXT,Created At"),
    "csv, header twice": CSV.replace("\n2,", "\n\ufeffid,author,text,created_at\n2,"),
    "csv, dressed ids": CSV.replace("\n1,", '\n="1",').replace("\n2,", "\n2.0,"),
    "csv, day first": CSV.replace("2026-03-01", "01/03/2026").replace("2026-03-14", "14/03/2026"),
    "csv, month first": CSV.replace("2026-03-01", "3/1/26").replace("2026-03-14", "3/14/26"),
    "tsv, UTF-16": TABLE.replace("|", "\t").encode("utf-16"),
}


@pytest.mark.parametrize("name", ["posts.csv", "posts.json"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_posts_whatever_its_name(read, form, name):
    found = read(FORMS[form], name)
    assert (found.posts, found.skipped) == (POSTS, [])


@pytest.mark.parametrize(
    "written",
    [
        1772366400, 1772366400.0, "1772366400000", 1772366400000000, 1772366400000000000,
        "46082.5", "20260301120000", "1.3.2026 12:00", "March 1, 2026 12:00 PM",
        "Sun Mar 01 12:00:00 +0000 2026", "2026-03-01T17:30:00+05:30", "2026/03/01 12:00",
    ],
)  # fmt: skip
def test_spellings_of_a_time(read, written):
    [post] = read(json.dumps({"text": "a", "created_at": written})).posts
    assert post.created_at == datetime(2026, 3, 1, 12, tzinfo=UTC)


def test_an_ambiguous_date_needs_the_setting(scout, read, caplog):
    content = "text,created_at\na,03/04/2026\n"
    assert read(content).posts[0].created_at is None
    assert "line 2: created_at '03/04/2026' is ambiguous" in caplog.text
    assert "files.day_first" in caplog.text
    scout.configure(files={"day_first": True})
    [post] = reading.read(scout.open(), content).posts
    assert post.created_at.month == 4


def test_a_column_that_has_both_orders_settles_nothing(read):
    found = read("text,created_at\na,13/01/2026\nb,02/03/2026\nc,01/13/2026\n")
    assert [bool(post.created_at) for post in found.posts] == [True, False, True]


def test_quotes_and_commas_are_text_where_nothing_is_quoted(read):
    assert read('id\ttext\n1\t"So" she said\n').texts == ['"So" she said']
    assert read('text\nwell, yes\n"no, not"\n"So" she said').texts == [
        "well, yes",
        "no, not",
        '"So" she said',
    ]


def test_a_cell_that_holds_json_leaves_the_file_a_table(read):
    assert read('id,text\n1,"see\n{}\nhere"\n').texts == ["see\n{}\nhere"]


@pytest.mark.parametrize("content", ["", "\n\n", "[]", "id,text\n", "\ufeff"])
def test_a_file_with_no_rows(read, content):
    assert read(content) == reading.Read([], [], 0)


def test_rows_of_any_table(scout):
    path = scout.write("labels.csv", "Labels\nPost ID;Relevant;Note\n7.0;WAHR;\n8;no;a;b\n9;?;x\n")
    good, bad, odd = read_rows(path, ["post_id", "relevant"])
    assert good == Row(3, {"post_id": "7.0", "relevant": "WAHR"})
    assert (good.identifier("post_id"), good.flag("relevant"), good.flag("x")) == ("7", True, None)
    assert isinstance(bad, BadRow)
    assert bad.line == 4
    with pytest.raises(ValueError, match="relevant must be true or false"):
        odd.flag("relevant")
