from datetime import UTC, datetime

import pytest

from scout_core import parse_time


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T12:00:00Z",
        " 2026-03-14 12:00 ",
        "2026-03-14T14:00:00+02:00",
        "2026/03/14 12:00",
        "14.03.2026 12:00",
        "14/03/2026 12:00",
        "3/14/2026 12:00 PM",
        "Sat, 14 Mar 2026 07:00:00 EST",
        "March 14, 2026 2pm GMT+2",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text) == datetime(2026, 3, 14, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "ambiguous"),
        ("March 2026", "not a whole date"),
        ("2026-03-14 12:00 XYZ", "unknown time zone"),
        ("0001-01-01T00:00:00+05:00", "out of range"),
        ("", "not a date"),
    ],
)
def test_what_is_no_single_moment_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text)


def test_the_caller_can_settle_the_order():
    assert parse_time("03/04/2026", day_first=True).month == 4
    assert parse_time("03/04/2026", day_first=False).month == 3
