"""Records from CSV and its relatives."""

import csv
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import TextIO

from attrs import frozen

from scout_core import SourceError, log

from ._lines import MAX_LINE, TOO_LONG, UNDECODABLE, has_undecodable, numbered_lines
from ._rows import Record, column_name

HEADER_WITHIN = 50
_ONE_COLUMN = "\x1f"  # A delimiter that splits nothing, so that commas need no quotes.
_UNCLOSED = 'a quote is not closed where its cell ends; inside a cell, write " as ""'

type Rank = Callable[[list[str]], int]
"""How much a line's cells look like the header. It is 0 if they cannot be."""


@frozen
class Header:
    line: int
    delimiter: str
    names: list[str]
    keys: list[str]
    """The names of the columns that matter, and the others as they were written."""
    padded: bool
    """Whether a space follows each delimiter."""

    def is_whole_row(self, line: str) -> bool:
        """Whether the line has a row's delimiters. In prose, a space follows a comma."""
        in_prose = 0 if self.padded else line.count(f"{self.delimiter} ")
        return 0 < len(self.names) - 1 <= line.count(self.delimiter) - in_prose


def find_header(head: str, columns: Collection[str], rank: Rank) -> Header | None:
    """The line, and the way to split it, that ranks highest. What is above is a title."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    best, most = None, 0
    for number, line in enumerate(head.split("\n")[:HEADER_WITHIN], 1):
        for delimiter in [each for each in ",;\t|" if each in line] or [_ONE_COLUMN]:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if (score := rank(cells)) > most:
                names = [column_name(cell, columns) for cell in cells]
                keys = [n if n in columns else c.strip() for n, c in zip(names, cells, strict=True)]
                best, most = Header(number, delimiter, names, keys, f"{delimiter} " in line), score
    return best


class _Feed:
    """Hands lines to the CSV parser, and can take back those that an unclosed quote ran over."""

    def __init__(self, lines: Iterator[tuple[int, str | None]]) -> None:
        self.taken: list[tuple[int, str | None]] = []
        self.returned_up_to = 0
        self._lines = lines
        self._returned: deque[tuple[int, str | None]] = deque()
        self._size = 0

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        number, line = self._returned.popleft() if self._returned else next(self._lines)
        size = self._size if self.taken else 0
        self.taken.append((number, line))
        if line is None or size > MAX_LINE:
            raise csv.Error
        self._size = size + len(line) + 1
        return line + "\n"

    def take_back(self) -> int:
        """Return the last line that is given up. No line goes back twice, so time stays linear."""
        first, *rest = self.taken
        fresh = [each for each in rest if each[0] > self.returned_up_to or each is rest[-1]]
        self._returned.extendleft(reversed(fresh))
        self.returned_up_to = max(self.returned_up_to, self.taken[-1][0])
        return fresh[0][0] - 1 if fresh else first[0]

    @property
    def is_over_limit(self) -> bool:
        return len(self.taken) > 1 and self._size > MAX_LINE

    def pass_over(self, is_row: Callable[[str], bool]) -> int:
        """Drop the lines up to the next row, and return the last one's number, or 0."""
        last = 0
        while each := self._returned.popleft() if self._returned else next(self._lines, None):
            if each[1] is None or is_row(each[1]):
                self._returned.appendleft(each)
                break
            last = each[0]
        return last


def table(file: TextIO, name: str, header: Header) -> Iterator[Record]:
    feed = _Feed(islice(numbered_lines(file), header.line, None))
    parser = csv.reader(
        feed, delimiter=header.delimiter, skipinitialspace=header.padded, strict=True
    )
    while True:
        feed.taken.clear()
        try:
            cells = next(parser, None)
        except csv.Error:
            yield _recover(feed, name, header)
            continue
        if cells is None:
            return
        number, content = feed.taken[0][0], "".join(cells)
        if not content.strip() or _repeats(header, cells):
            continue
        if len(feed.taken) > 1 and all(header.is_whole_row(text or "") for _, text in feed.taken):
            message = "%s, lines %d to %d were read as one row; if they are several, close a quote"
            log.warning(message, name, number, feed.taken[-1][0])
        width = len(header.names)
        if "".join(cells[width:]).strip():
            problem = f"has {len(cells)} cells where the header has {width}"
            yield number, f"{problem}; put quotes around text that holds {header.delimiter!r}"
        elif len(cells) < width and number <= feed.returned_up_to:
            yield number, "seems to be part of the row above, whose quote is not closed"
        else:
            yield number, _record(header, cells)


def _recover(feed: _Feed, name: str, header: Header) -> Record:
    number, line = feed.taken[0]
    if feed.is_over_limit and len(header.names) == 1:  # Nothing tells its lines from rows.
        raise SourceError(f"{name}, line {number}: {_UNCLOSED}. Reading stopped there.")
    last = feed.take_back()
    if line is None:
        return number, TOO_LONG
    # Tab-separated files and plain lists often know no quoting: a quote is just a character.
    cells = line.split(header.delimiter)
    plain = header.delimiter in ("\t", _ONE_COLUMN) and len(cells) == len(header.names)
    if last == number and plain and not any(cell.count('"') % 2 for cell in cells):
        return number, _record(header, cells)
    if len(header.names) > 1:
        last = max(last, feed.pass_over(header.is_whole_row))
    return number, _UNCLOSED + f" (lines up to {last} went with it)" * (last > number)


def _record(header: Header, cells: list[str]) -> dict[str, str] | str:
    if has_undecodable("".join(cells)):
        return UNDECODABLE
    return dict(zip(header.keys, cells, strict=False))


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined end to end have their header more than once."""
    if len(cells) != len(header.names) or len(cells) == 1:
        return False
    pairs = zip(cells, header.names, strict=True)
    return all(column_name(cell, [name]) == name for cell, name in pairs)
