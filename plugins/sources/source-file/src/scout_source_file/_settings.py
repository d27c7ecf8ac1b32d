"""The keys of scout.yaml for files, and `scan --column`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click
from attrs import field, frozen

from scout_core import SourceSettings

from ._names import NAMES

_CHOICES = ("text", *NAMES, "links")


def _check_columns(_: object, __: object, columns: Mapping[str, str]) -> None:
    for name, column in columns.items():
        if name not in _CHOICES:
            raise ValueError(f"{name!r} is not a field; choose from {', '.join(_CHOICES)}")
        if not column.strip():
            raise ValueError(f"name a column for {name}, as in {name}=NAME")


@frozen(kw_only=True)
class FileSettings:
    """The `files` section of scout.yaml."""

    day_first: bool | None = None
    """Whether 03/04/2026 is in April, for files in which no other date shows it."""


@frozen(kw_only=True)
class ChosenColumns(FileSettings):
    """That section, for a scan that was given `--column`."""

    columns: dict[str, str] = field(validator=_check_columns)


@frozen(kw_only=True)
class Settings(SourceSettings):
    columns: dict[str, str] = field(
        factory=dict,
        validator=_check_columns,
        hash=False,
        metadata={"help": "The column for each field. Write it in scout.yaml, as {text: Body}."},
    )


def add_column_option(command: click.Command) -> None:
    if (scan := command.callback) is None:
        return

    def callback(columns: Sequence[str], **options: Any) -> Any:
        if columns:
            workspace = click.get_current_context().obj
            pairs = (each.partition("=") for each in columns)
            given = {name.strip().lower(): column for name, _, column in pairs}
            day_first = workspace.section(FileSettings).day_first
            try:
                workspace.override(files=ChosenColumns(day_first=day_first, columns=given))
            except ValueError as error:
                raise click.BadParameter(str(error), param_hint="--column") from error
        return scan(**options)

    help = "Read a field from this column of the file, as in text=Body. Repeat for more."
    option = click.Option(["--column", "columns"], metavar="FIELD=NAME", multiple=True, help=help)
    command.params.append(option)
    command.callback = callback
