"""Opens a file, and tells from its content how to read it."""

import io
import json
import re
from collections.abc import Buffer, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO, TextIO

import click

from scout_core import SourceError, log

from ._columns import Columns
from ._envelopes import LISTS
from ._json import Sift, json_document, json_lines
from ._lines import Read, as_utf8
from ._rows import BadRow, Record, Row, column_name, row_of
from ._table import HEADER_WITHIN, Rank, find_header, table

_HEAD = 1_000_000
_CODE_PAGES = [f"cp{number}" for number in (874, 932, 949, *range(1250, 1259))]
_ENCODINGS = ["utf-8", "gb18030", *_CODE_PAGES]
_PACKED = (b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x28\xb5\x2f\xfd")
_ASSIGNMENT = re.compile(rb"\A(\xef\xbb\xbf)?window\.[\w.]+ ?= ?")  # X's archive has this.
_ENVELOPE = re.compile(rf'\{{(?!\s*"text").*?"(?:{"|".join(LISTS)})":\s*\[\s*\{{')
_JSON_LINE = re.compile(r'^[ \t]*(\{\s*["}]|\[\s*(\{|\]|\Z))', re.MULTILINE)


def read_rows(path: str | Path, columns: Collection[str]) -> Iterator[Row | BadRow]:
    """Stream the rows of a CSV, JSON Lines or JSON file, or of standard input if `path` is `-`.

    `columns` are the names that matter, by which a table's header is found. Raises `SourceError`
    if the file cannot be read any further.
    """
    return (row_of(line, record, columns) for line, record in read_records(path, columns))


def name_of(path: str | Path) -> str:
    return "standard input" if path == "-" else str(path)


def read_records(
    path: str | Path,
    columns: Collection[str],
    posts: Columns | None = None,
    sift: Sift | None = None,
) -> Iterator[Record]:
    """With `posts`, a table must have a text. `sift` may leave out lines of JSON."""
    name = name_of(path)
    try:
        with click.open_file(path, "rb") as file:
            yield from _records(file, name, columns, posts, sift)
    except OSError as error:
        raise SourceError(f"{name}: {error.strerror}") from error
    except UnicodeError as error:
        raise SourceError(f"{name}: is cut short, or is not text; save it as UTF-8") from error


def _records(
    file: IO[bytes],
    name: str,
    columns: Collection[str],
    posts: Columns | None,
    sift: Sift | None,
) -> Iterator[Record]:
    head = file.read(_HEAD)
    if head.startswith(_PACKED):
        raise SourceError(f"{name}: is a workbook or an archive; save it as CSV, or unpack it")
    is_short = len(head) < _HEAD
    head = _ASSIGNMENT.sub(b"", head)
    rank = posts.rank_header if posts else partial(_count_known, columns)
    encoding: str = json.detect_encoding(head)
    start = _preview(head, encoding).lstrip()
    if not start and is_short:
        return iter(())
    if start.startswith("```"):
        raise SourceError(f"{name}, line 1: remove the Markdown code fence (```) around the data")
    if not _is_json(start, name, columns, rank):
        if encoding == "utf-8" and not head.isascii():
            encoding = _table_encoding(head, name)
        header = find_header(_preview(head, encoding), columns, rank)
        if header is None:
            raise SourceError(
                f"{name}: is not JSON, and none of its first {HEADER_WITHIN} lines is a header "
                f"with {_wanted(columns, posts)}. It starts: {start.splitlines()[0][:200]!r}"
            )
        if twice := [column for column in columns if header.names.count(column) > 1]:
            raise SourceError(f"{name}, line {header.line}: two columns are named {twice[0]}")
        return table(_text(head, file, encoding), name, header)
    if _is_document(start):
        return json_document(_text(head, file, encoding), name)
    if encoding.startswith("utf-8"):  # Decoding a large file would take as long as parsing it.
        return json_lines(_rewound(head, file), sift)
    return json_lines(as_utf8(_text(head, file, encoding)), sift)


def _count_known(columns: Collection[str], cells: list[str]) -> int:
    return len({column_name(cell, columns) for cell in cells}.intersection(columns))


def _wanted(columns: Collection[str], posts: Columns | None) -> str:
    if posts is None:
        return f"a column named {' or '.join(columns)}"
    wanted = [f"a column named {name}" for name in posts.given.values()]
    if "text" not in posts.given:
        wanted.append("a column named text, body or the like; name it with `--column text=NAME`")
    return " and ".join(wanted)


def _is_json(start: str, name: str, columns: Collection[str], rank: Rank) -> bool:
    """The first character nearly always tells. Otherwise line 1 is a title, or is broken."""
    if not start or _JSON_LINE.match(start):
        return True
    likely = name.lower().endswith((".json", ".jsonl", ".ndjson")) or start[0] in "[{"
    found = _JSON_LINE.search(start)
    above = start[: found.start()] if found else start
    return bool(likely or found) and find_header(above, columns, rank) is None


def _is_document(start: str) -> bool:
    """Whether a record may span lines, or share one, as it may not in JSON Lines."""
    lines = re.findall(r"(?m)^(?!//|#).*\S", start)
    first, second, *_ = *lines[:2], "", ""
    if first.startswith("["):
        return not second.startswith("{") or bool(re.match(r"\[\s*(\{|$)", first))
    if _ENVELOPE.match(first) and not _is_whole(first):
        return True
    if not first.startswith("{") or first.endswith(("}", "},")):
        return False
    return first.endswith("[") or second.lstrip().startswith(('"', "}"))


def _is_whole(line: str) -> bool:
    try:
        json.loads(line.removesuffix(","), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _table_encoding(head: bytes, name: str) -> str:
    import chardet  # Slow to import, and JSON does without it.

    found = chardet.detect(head, max_bytes=_HEAD, include_encodings=_ENCODINGS)
    encoding = found["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf"):
        log.warning("%s: read as %s; if letters look wrong, save it as UTF-8", name, encoding)
    return encoding


def _preview(head: bytes, encoding: str) -> str:
    return io.TextIOWrapper(io.BytesIO(head), encoding, "replace").read()


def _text(head: bytes, rest: IO[bytes], encoding: str) -> TextIO:
    whole = io.BufferedReader(_Stream(_rewound(head, rest)), 1 << 16)
    return io.TextIOWrapper(whole, encoding, "surrogateescape")


def _rewound(head: bytes, rest: IO[bytes]) -> Read:
    """Reads a stream with the bytes that were taken from it put back, since a pipe cannot seek."""
    start = io.BytesIO(head)
    return lambda size: start.read(size) or rest.read(size)


class _Stream(io.RawIOBase):
    def __init__(self, read: Read) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        data = self._read(len(view))
        view[: len(data)] = data
        return len(data)
