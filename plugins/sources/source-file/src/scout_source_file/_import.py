"""One reading of a file: its records become posts, and remarks for the user."""

from collections.abc import Iterable, Iterator
from logging import INFO, WARNING
from typing import Any

from attrs import evolve

from scout_core import Batch, Fetch, SourceError

from ._columns import Columns
from ._dates import DateOrder
from ._envelopes import opened
from ._formats import Formats
from ._names import FIELDS
from ._posts import Item, post_of
from ._prefilter import MISSES_A_BATCH, Prefilter
from ._rows import BadRow, Record, describe, row_of


class Import:
    def __init__(self, name: str, request: Fetch, formats: Formats, columns: Columns) -> None:
        self.columns = columns
        self._name, self._request, self._formats = name, request, formats
        self._order = DateOrder()
        self._prefilter = Prefilter(request, self._order)
        # The prefilter knows nothing of the user's choice of columns.
        self.sift = None if columns.given else self._prefilter.sift
        self._undated, self._first_undated = 0, ""

    def batches(self, records: Iterable[Record], day_first: bool | None) -> Iterator[Batch]:
        """`day_first` holds where the file's own dates do not show the order."""
        for item, shown in self._order.settled(self._filtered(records)):
            if isinstance(item, Item):
                yield self._build(item, day_first if shown is None else shown)
            else:
                yield item

    def remarks(self) -> Iterator[tuple[int, str]]:
        """Each has its level of logging."""
        if summary := self.columns.summary():
            yield INFO, f"{self._name}: {summary}"
        for column in self.columns.unmet:
            yield WARNING, f"{self._name}: no row has a column named {column}"
        if self._undated:
            more = f", as are {self._undated - 1:,} more" if self._undated > 1 else ""
            yield WARNING, f"{self._first_undated}. The post is kept without a date{more}"

    def _filtered(self, records: Iterable[Record]) -> Iterator[Item | Batch]:
        """Rows that may become posts, and batches for everything else."""
        prefilter = self._prefilter
        try:
            for line, record in records:
                if prefilter.misses >= MISSES_A_BATCH:
                    yield prefilter.batch()
                if isinstance(record, str):
                    yield _skip(f"{self._name}, line {line}", record)
                elif self.columns.given or not prefilter.drops(record):
                    yield from self._read(record, line, f"{self._name}, line {line}")
        except SourceError:
            yield prefilter.batch()
            raise
        yield prefilter.batch()

    def _read(self, record: dict[str, Any], line: int, where: str) -> Iterator[Item | Batch]:
        if (batch := self._formats.read(record, self._request)) is not None:
            yield evolve(batch, skipped=_skip(where, *batch.skipped).skipped)
            return
        is_row, inside = opened(record, self.columns)
        if is_row:
            yield from self._item(record, line, where)
        for number, each in enumerate(inside, 1):
            there = f"{where}, item {number}" if len(inside) > 1 else where
            if isinstance(each, dict):
                yield from self._read(each, line, there)
            else:
                yield _skip(there, f"expected a JSON object, in braces, not {describe(each)}")

    def _item(self, record: dict[str, Any], line: int, where: str) -> Iterator[Item | Batch]:
        if isinstance(row := row_of(line, record, FIELDS), BadRow):
            yield _skip(where, row.problem)
            return
        values = self.columns.values(record, row)
        is_plain = values is row.values  # The prefilter has seen it as it is.
        if not is_plain and self._prefilter.drops({k: values[k] for k in FIELDS if k in values}):
            return
        is_same = is_plain or values == row.values or "text" in self.columns.given
        yield Item(line, values, where, None if is_same else row)

    def _build(self, item: Item, day_first: bool | None) -> Batch:
        try:
            post, problem = post_of(item, day_first)
        except ValueError as error:
            return _skip(item.where, str(error))
        if item.literal and not post.created_at and "created_at" in item.literal.values:
            problem = problem or f"created_at is {describe(item.literal.values['created_at'])}"
        if problem:
            self._undated += 1
            self._first_undated = self._first_undated or f"{item.where}: {problem}"
        return Batch((post,))


def _skip(where: str, *problems: str) -> Batch:
    return Batch(skipped=tuple(f"{where}: {problem}" for problem in problems))
