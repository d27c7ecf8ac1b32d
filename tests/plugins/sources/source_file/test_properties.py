"""What holds for every file."""

import csv
import io
import json
from contextlib import suppress
from io import BytesIO
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from scout_core import Dossier, SourceError
from scout_source_file import _lines

texts = st.text(
    st.sampled_from(list('ab ,;\t|"\n{}[]\\=é数😀\u2028')), min_size=1, max_size=12
).filter(str.strip)


@settings(max_examples=60)
@given(
    written=st.lists(texts, max_size=5),
    delimiter=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    indent=st.sampled_from([None, 0, 2]),
)
def test_what_is_written_is_read_back(read, written, delimiter, ending, encoding, indent):
    rows = [{"id": f"p{index}", "text": text} for index, text in enumerate(written)]
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "text"], delimiter=delimiter, lineterminator=ending)
    writer.writeheader()
    writer.writerows(rows)
    objects = ending.join(json.dumps(row, ensure_ascii=False, indent=indent) for row in rows)
    for content in (table.getvalue(), objects, json.dumps(rows, indent=indent)):
        found = read(content.encode(encoding))
        assert (found.texts, found.skipped) == (written, [])


values = st.sampled_from([
    None, True, 7, 1.5, 1.3e18, 10**10, 1772366400, 10**30, "", " ", "a", "hit", "1.3E+18",
    "03/04/2026", "13/04/2026", "2026-03-01T12:00:00Z", "2026-03-01t12:00:00z", "1772366400",
    "2026-02-30T12:00:00Z", "0001-01-01T00:00:00+01:00", "2026-03-01 12:00:00+0530", "a" * 100_001,
    [], ["hit"], ["a"], [1], {}, "\ud83d",
])  # fmt: skip
keys = st.sampled_from(
    [
        "text",
        "Text",
        "id",
        "post_id",
        "author",
        "created_at",
        "Created At",
        "links",
        "parent_id",
        "x",
        "body",
        "Date",
        "tweet_id",
        "in_reply_to_id",
        "",
        '"',
        "other_0",
    ]
)
rows = st.dictionaries(keys, values, max_size=2).map(lambda row: {"text": "miss", **row})


@settings(max_examples=200)
@given(st.lists(rows, min_size=5, max_size=15), st.sampled_from([1, 100, 64_000]))
def test_the_prefilter_hides_no_hit_no_bad_row_and_no_reply(read, rows, block):
    content = "\n".join(map(json.dumps, rows))
    dossiers = [Dossier(project="acme", description="Acme", team=("a",))]
    whole = read(content)
    with patch.object(_lines, "_BLOCK", block):
        sifted = read(content, may_match=lambda text: "hit" in text, dossiers=dossiers)
    assert sifted.skipped == whole.skipped
    assert len(sifted.posts) + sifted.passed_over == len(whole.posts)
    for post in whole.posts:
        if "hit" in (post.text, *post.links) or post.parent_id:
            assert post in sifted.posts


pieces = st.sampled_from(
    [
        b"text",
        b"id",
        b'{"text":"a"}',
        b"\xff\xfe",
        b"\xe9",
        *(bytes([c]) for c in b'\0\n\r",;[]{} '),
    ]
)


@settings(max_examples=150)
@given(st.lists(pieces, max_size=20).map(b"".join))
def test_any_bytes_give_rows_or_a_message(read, content):
    with suppress(SourceError):
        found = read(content)
        assert all(text.strip() for text in found.texts)
        assert all(message.startswith("line ") for message in found.skipped)


names = st.sampled_from([
    "text", "body", "title", "data", "replies", "id", "user", "login", "url", "date", "time",
    "subreddit", "entities", "urls", "includes", "users", "links", "parent_id",
])  # fmt: skip
trees = st.recursive(
    st.sampled_from([None, True, 7, 1e30, "", "a", "NA", "12:00"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=100)
@given(st.lists(st.dictionaries(names, trees, max_size=5), min_size=1, max_size=3))
def test_json_of_any_shape_gives_posts_or_messages(read, records):
    found = read(json.dumps(records))
    assert all(text.strip() for text in found.texts)
    assert all(message.startswith("line 1") for message in found.skipped)


@given(
    st.lists(st.sampled_from([b"a", b"bcd", b"\n", b"\r", b"\r\n"]), max_size=30).map(b"".join),
    st.integers(1, 5),
)
def test_lines_do_not_depend_on_where_a_block_ends(content, block):
    with patch.multiple(_lines, _BLOCK=block, MAX_LINE=6):
        blocks = list(_lines.blocks_of_lines(BytesIO(content).read))
    found = [line and line.rstrip() for lines in blocks for line in lines]
    assert found == [line if len(line) <= 6 else None for line in content.splitlines()]
