"""Dates as feeds write them. feedparser alone takes most named zones for UTC, and PM for AM."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from scout_core import parse_time

# Where a name has several meanings, this is the commonest. RFC 822's own are in `parse_time`.
_OFFSETS = {
    "+0000": "UT WET", "+0100": "BST CET MET MEZ WAT WEST", "+0200": "CEST EET MEST MESZ SAST",
    "+0300": "EAT EEST MSK", "+0500": "PKT", "+0530": "IST", "+0700": "ICT WIB",
    "+0800": "AWST HKT PHT SGT", "+0900": "JST KST", "+0930": "ACST", "+1000": "AEST",
    "+1030": "ACDT", "+1100": "AEDT", "+1200": "NZST", "+1300": "NZDT", "-0300": "ADT ART BRT",
    "-0400": "AST", "-0500": "ET", "-0600": "CT", "-0700": "MT", "-0800": "AKDT PT",
    "-0900": "AKST", "-1000": "HST",
}  # fmt: skip
_ZONES = {name: offset for offset, names in _OFFSETS.items() for name in names.split()}

# How the months begin in the languages that servers most often leak into their feeds.
_MONTHS = {
    "Jan": "jan jän ene gen янв ιαν", "Feb": "feb fév fev фев φεβ",
    "Mar": "mar mär mrz mrt maa мар μάρ μαρ", "Apr": "apr avr abr апр απρ",
    "May": "may mai mag mei maj мая май μάι μαΐ μαϊ μαι", "Jun": "jun juin giu июн ιούν ιουν",
    "Jul": "jul juil lug июл ιούλ ιουλ", "Aug": "aug aoû ago авг αύγ αυγ", "Sep": "sep set сен σεπ",
    "Oct": "oct okt ott out окт οκτ", "Nov": "nov ноя νοέ νοε", "Dec": "dec dez déc dic дек δεκ",
}  # fmt: skip
_WEEKDAY = re.compile(r"^[^\W\d]+[^\d]*?(?=\d\d?\.? (?:de )?[^\W\d]+\.? (?:de )?\d\d)")
_MONTH = re.compile(r"^(\d\d?)\.? (?:de )?([^\W\d]+)\.? (?:de )?")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日일]")
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")


def first_date(*written: str | None) -> datetime | None:
    """The first that is a real date. Year 1 and the Unix epoch are how programs write none."""
    for text in filter(None, written):
        with suppress(ValueError, OverflowError):
            if (moment := _read(" ".join(text[:100].split()))).year > 1970:
                return moment
    return None


def _read(text: str) -> datetime:
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if re.search(r"[a-z] -?000\d ", text):
        raise ValueError("dateutil would take year 1 for 2001")
    text = _WEEKDAY.sub("", text)  # The weekday adds nothing, and may be in any language.
    text = _MONTH.sub(lambda found: f"{found[1]} {_in_english(found[2])} ", text)
    text = _YEAR_FIRST.sub(r"\1-\2-\3 ", text)
    text = re.sub(r" ?\(.*\)$|\[.*\]$", "", text)  # JavaScript and Java add the zone's name.
    text = re.sub(r"(:\d\d ?[+-]\d\d:?\d\d) ?[A-Z]+$", r"\1", text)  # So does Go.
    text = re.sub(r"(:\d\d):60", r"\1:59", text).replace(" - ", " ")
    text = re.sub(r"\b[A-Z]{2,4}\b", lambda name: _ZONES.get(name[0], name[0]), text)
    # PHP writes a place, such as Europe/Berlin, where the offset should be.
    if place := re.search(r"(?<=[ T:]\d\d:\d\d) ([A-Z][a-z]+/[\w/-]+)$", text):
        with suppress(LookupError, OSError):
            local = parse_time(text[: place.start()]).replace(tzinfo=ZoneInfo(place[1]))
            return local.astimezone(UTC)
    try:
        return parse_time(text)
    except ValueError:
        return parse_time(re.sub(r" [A-Z][\w/]+$", "", text))  # An unknown zone is taken for UTC.


def _in_english(month: str) -> str:
    known = (name for name, ways in _MONTHS.items() if month.lower().startswith((*ways.split(),)))
    return next(known, month)
