"""A column of dates. Whether 03/04 is in March is settled by the column's other rows."""

import pickle
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from tempfile import SpooledTemporaryFile

from scout_core import SourceError, parse_time

from ._rows import Row

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2\d\d")
_YEAR_FIRST = re.compile(r"\d{4}-\d\d-")
_NUMBER = re.compile(r"\d{1,19}([.,]\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{6})?")
_YEAR_ONE = re.compile(r"0001\b(?<![\d.:,]0001)")  # dateutil reads it as 2001.
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def read_time(text: str, day_first: bool | None) -> datetime:
    """Any spelling that `parse_time` knows, a Unix time, or a spreadsheet's count of days."""
    moment = _read(text.strip().replace(" · ", " "), day_first)  # X shows a dot between the parts.
    if not 1900 <= moment.year < 9999 or _YEAR_ONE.search(text):
        raise ValueError(f"{text[:40]!r} is not a real date")
    return moment


def _read(text: str, day_first: bool | None) -> datetime:
    if compact := _COMPACT.fullmatch(text):
        return parse_time(f"{compact[1]}T{compact[2] or '00'}")
    if not _NUMBER.fullmatch(text):
        return parse_time(text, day_first=day_first if depends_on_order(text) else None)
    number = float(text.replace(",", "."))
    if 30_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= (seconds := number / per_second) < 1e10:  # From 1973 to 2286.
            return _UNIX_EPOCH + timedelta(seconds=seconds)
    raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD")


def depends_on_order(written: object) -> bool:
    if not isinstance(written, str) or _YEAR_FIRST.match(written):
        return False
    return bool(_DAY_AND_MONTH.search(written[:100]))


class DateOrder:
    """Gathers what a column shows about the order of day and month."""

    def __init__(self) -> None:
        self._orders: set[bool] = set()

    def note(self, written: object) -> None:
        if found := isinstance(written, str) and _DAY_AND_MONTH.search(written[:100]):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                self._orders.add(first > 12)

    def settled[T](self, items: Iterable[T]) -> Iterator[tuple[T, bool | None]]:
        """Each item, and whether the day is first: None if no row shows it, or rows disagree.

        From the first date that could need it, items wait in a temporary file for the column's end.
        """
        held, failure = 0, None
        with SpooledTemporaryFile(4_000_000) as spool:
            try:
                for item in items:
                    written = item.values.get("created_at") if isinstance(item, Row) else None
                    if held or depends_on_order(written):
                        self.note(written)
                        pickle.dump(item, spool)
                        held += 1
                    else:
                        yield item, None
            except SourceError as error:
                failure = error
            day_first = self._orders.pop() if len(self._orders) == 1 else None
            spool.seek(0)
            for _ in range(held):
                yield pickle.load(spool), day_first
        if failure:
            raise failure
