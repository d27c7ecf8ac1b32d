"""A bad row is named by its line, and costs no other row."""

import gzip
import json

import pytest

from scout_core import SourceError
from tests.plugins.sources.source_file.reading import batches

GOOD = b'{"text": "good"}\n'
BAD_LINES = {
    "not valid JSON": b'{"text": "cut',
    "Expecting property name": b"{",
    "Expecting value": b"Posts of March",
    "expected a JSON object": b"[1, 2]",
    "text is missing or empty (it has likes)": b'{"likes": "a", "text": " "}',
    "text must be text": b'{"text": ["a"]}',
    "author must be text": b'{"text": "a", "author": {"age": 7}}',
    "given twice": b'{"text": "a", "Text": "b"}',
    "links must be": b'{"text": "a", "links": [1]}',
    "was rounded": b'{"text": "a", "id": 1.3e18}',
    "save the file as UTF-8": b'{"text": "caf\xe9"}',
    "too many digits": b'{"text": "a", "id": ' + b"9" * 5000 + b"}",
    "100,000": b'{"text": "' + b"a" * 100_001 + b'"}',
    "2 MB": b'{"text": "' + b"a" * 5_000_000 + b'"}',
    "limit of 2 MB": ('{"text": "a", "x": "' + "é" * 1_000_000 + '"}').encode(),
    "limit of 64": b'{"text": "a", "x": ' + b"[" * 64 + b"]" * 64 + b"}",
    "nested deeper": b'{"a":' * 100_000,
}


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("problem", BAD_LINES)
def test_a_bad_line(read, problem, place):
    found = read(GOOD * place + BAD_LINES[problem] + b"\n" + GOOD, "posts.jsonl")
    assert found.texts == ["good"] * (place + 1)
    [message] = found.skipped
    assert message.startswith(f"line {place + 1}: ")
    assert problem in message


def test_what_is_at_a_limit_is_read(read):
    deep = '{"text": "[[[[", "x": ' + "[" * 63 + "]" * 63 + "}"
    found = read(deep + "\n" + json.dumps({"text": "é" * 100_000}))
    assert [len(text) for text in found.texts] == [4, 100_000]
    assert read("id,text\n1," + "a" * 100_000).texts == ["a" * 100_000]


def test_half_an_emoji_is_kept_as_a_replacement(read):
    assert read(r'{"text": "a\ud83d"}').texts == ["a\N{REPLACEMENT CHARACTER}"]


@pytest.mark.parametrize("third", ["c", '"c, quoted"'])
def test_an_unclosed_quote_swallows_no_row(read, third):
    found = read(f'id,text\n1,"a\n2,b\n3,{third}\n4,"d\n5,e\n')
    assert [post.id for post in found.posts][:2] == ["2", "3"]
    assert found.skipped[0].startswith("line 2: a quote is not closed")
    assert found.skipped[1].startswith("line 5: a quote is not closed")
    assert found.texts[2:] == ["e"]


@pytest.mark.parametrize("lines", [3, 150_000])
def test_the_lines_of_an_unclosed_cell_are_one_fault(read, lines):
    found = read('id,text\n1,"' + "well, some words\n" * lines + "2,b\n")
    assert found.texts == ["b"]
    [message] = found.skipped
    assert f"lines up to {lines + 1} went with it" in message


def test_two_stray_quotes_that_make_valid_csv_are_pointed_out(scout):
    scout.dossier()
    path = scout.write("posts.csv", 'id,text\n1,"a\n2,b\n3,a disk of 5"\n4,"hi\nwell, bye"\n')
    printed = scout.run("scan", "--from", path).stderr
    assert "lines 2 to 4 were read as one row" in printed
    assert "lines 5" not in printed


def test_every_line_is_accounted_for_when_all_of_them_open_a_quote(read):
    found = read("id,text\n" + 'a","b\n' * 5000)
    assert not found.posts
    assert len(found.skipped) == 3
    assert "lines up to 5000 went with it" in found.skipped[1]


def test_bad_rows_of_a_table(read):
    long = "a" * 3_000_000
    found = read(f'id,text\n1,"a\nb"\n2,b,c\n1.3E+18,d\n4,\n5,{long}\n6,"{long[:200_000]}"\n7,e')
    assert found.texts == ["a\nb", "e"]
    expected = ["4: has 3 cells", "5: id 1.3E+18", "6: text is missing", "7: longer", "8: 200,000"]
    assert len(found.skipped) == len(expected)
    for message, start in zip(found.skipped, expected, strict=True):
        assert message.startswith(f"line {start}")


def test_items_of_an_array_are_named_by_line(read):
    found = read('[\n {"text": "a"},\n 7,\n {\n  "id": 1\n },\n {"text": "b"}\n]')
    assert found.texts == ["a", "b"]
    assert [message[:6] for message in found.skipped] == ["line 3", "line 4"]


@pytest.mark.parametrize("ending", ["", ',\n{"text": "cu'])
def test_a_cut_array_keeps_what_came_before(scout, ending):
    path = scout.write("posts.json", '[{"text": "a", "created_at": "13/01/2026"}' + ending)
    found = batches(scout.open(), path)
    assert [post.text for post in next(found).posts] == ["a"]
    with pytest.raises(SourceError, match=r"posts\.json, line \d"):
        next(found)


REFUSED = {
    "a column named text": lambda: "id,words\n1,a\n",
    "two columns are named text": lambda: "text,Text\na,b\n",
    "unpack it": lambda: gzip.compress(GOOD),
    "code fence": lambda: "```csv\ntext\na\n```\n",
    "quote is not closed": lambda: 'text\n"' + "a line of words\n" * 150_000,
    "cut short": lambda: '{"text": "a"}'.encode("utf-16")[:-1],
    "limit of 64": lambda: "[" * 100_000,
    "limit of 50 MB": lambda: b"[" + b" " * 50_000_000 + b"]",
}


@pytest.mark.parametrize("problem", REFUSED)
def test_a_file_that_is_refused_whole(read, problem):
    with pytest.raises(SourceError, match=problem):
        read(REFUSED[problem]())
