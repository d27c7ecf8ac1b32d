"""Parameters that many commands share."""

import getpass
import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import click

from .._reading.times import parse_time
from .._workspace import Workspace

pass_workspace = click.make_pass_decorator(Workspace)

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def operator_name() -> str | None:
    """The name to record for what this process does: SCOUT_GRADER, or else the login."""
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return os.environ.get("SCOUT_GRADER") or getpass.getuser()
    return None


def parse_moment(text: str, now: datetime) -> datetime:
    """Raises `ValueError` or `OverflowError` unless it is a date, a time or an age."""
    if age := re.fullmatch(r"(\d+) ?([mhdw])", text.strip().lower()):
        return now - timedelta(**{_UNITS[age[2]]: int(age[1])})
    return parse_time(text)


class Moment(click.ParamType[datetime]):
    """A date or time, or an age such as `36h` or `7d`."""

    name = "time"

    def convert(
        self, value: str | datetime, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime:
        if isinstance(value, datetime):
            return value
        try:
            return parse_moment(value, ctx.obj.now() if ctx else datetime.now(UTC))
        except (ValueError, OverflowError) as error:
            self.fail(f"{error}, or give an age such as 36h or 7d", param, ctx)
