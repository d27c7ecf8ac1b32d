"""Parameters that many commands share."""

import re
from datetime import datetime, timedelta

import click

from .._reading.times import parse_time
from .._workspace import Workspace

pass_workspace = click.make_pass_decorator(Workspace)

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")

_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Moment(click.ParamType[datetime]):
    """A date or time, or an age such as `36h` or `7d`."""

    name = "time"

    def convert(
        self, value: str | datetime, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime:
        if isinstance(value, datetime):
            return value
        try:
            if ctx and (age := re.fullmatch(r"(\d+) ?([mhdw])", value.strip().lower())):
                workspace: Workspace = ctx.obj
                return workspace.now() - timedelta(**{_UNITS[age[2]]: int(age[1])})
            return parse_time(value)
        except (ValueError, OverflowError) as error:
            self.fail(f"{error}, or give an age such as 36h or 7d", param, ctx)
