"""Parses dates and times, however people write them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, date, datetime

# The zone names of RFC 822, in hours.
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def parse_time(text: str, *, day_first: bool | None = None) -> datetime:
    """Read a date or time as UTC, which is also assumed where it names no zone.

    Raises `ValueError` if it is no date, or if it could be two and `day_first` does not say.
    """
    text = text.strip()
    try:
        moment = _parse(text, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError(f"{text[:40]!r} is out of range for a date") from None


def parse_day(text: str) -> date:
    """Return the day as it was written, ignoring any time zone."""
    parse_time(text)
    return _parse(text.strip(), None).date()


def _parse(text: str, day_first: bool | None) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if re.match(r"\d{4}\D", text):
        day_first = False
    elif re.match(r"\d\d?\.\d\d?\.", text) and day_first is None:
        day_first = True  # No country writes the month first with dots.
    # Two defaults that differ in every field show whether the text left one out.
    reading = _read(text, bool(day_first), datetime(2000, 1, 1))
    if reading != _read(text, bool(day_first), datetime(2004, 3, 3)):
        raise ValueError(f"{text!r} is not a whole date; write it as YYYY-MM-DD")
    if day_first is None and reading != (other := _read(text, True, datetime(2000, 1, 1))):
        raise ValueError(
            f"{text!r} is ambiguous: it could be {reading:%d %B %Y} or {other:%d %B %Y}; "
            "write it as YYYY-MM-DD"
        )
    return reading


def _read(text: str, day_first: bool, default: datetime) -> datetime:
    from dateutil import parser

    zones = {name: hours * 3600 for name, hours in _ZONES.items()}
    # dateutil reads `GMT+2` the POSIX way, as two hours behind.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-]\d)", "", text[:100])
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            return parser.parse(plain, default=default, dayfirst=day_first, tzinfos=zones)
    except parser.UnknownTimezoneWarning:
        raise ValueError(f"{text!r} names an unknown time zone; give an offset") from None
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD") from None
