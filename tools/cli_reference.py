"""Writes docs/reference/cli.md from every `--help`. A test fails when the page is out of date."""

from collections.abc import Iterator
from pathlib import Path

import click

from scout_core import Workspace
from scout_core._cli.shell import Shell
from scout_core._registry import Registry

PAGE = Path(__file__).resolve().parent.parent / "docs/reference/cli.md"

INTRODUCTION = """\
# Commands

<!-- Written by tools/cli_reference.py. Change a command's help, and run that. -->

`scout [-C DIR] COMMAND` works on one workspace. Paths on the command line are relative to where you
stand, not to DIR. With `--json`, standard output holds only JSON: one object, or one a line for a
listing. Progress and warnings go to standard error.

| Exit status | Meaning |
|---|---|
| 0 | done |
| 1 | refused, or failed |
| 2 | wrong usage or configuration |
| 3 | finished, but a source failed, rows were skipped or posts could not be judged |

`scan --json` has `read`, `new`, `skipped`, `relevant`, `surfaced`, `failed` and `model_calls`, and
whatever else plugins counted. A row of `list --json` has `id` (the evaluation), `project`,
`platform`, `post_id`, `author`, `text`, `url`, `created_at`, `score` (0 to 1), `relevant`,
`status`, `draft` (text or null), `facts` (the ids cited), `reason_codes`, `keywords`, `edited` and
`answered`.
"""


def commands() -> Iterator[click.Context]:
    """A context for `scout`, and for each command under it."""
    shell = Shell(Registry())
    return _walk(click.Context(shell, info_name="scout", obj=Workspace(Path()), terminal_width=96))


def _walk(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield from _walk(click.Context(command, context, name))


def render() -> str:
    sections = [
        f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in commands()
    ]
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
