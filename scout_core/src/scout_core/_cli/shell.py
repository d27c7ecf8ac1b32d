"""The `scout` command: finds its subcommands in the registry, and turns errors into messages."""

from __future__ import annotations

import atexit
import copy
import errno
import gc
import io
import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import _kinds as kinds
from .._catalog import where_to_get
from .._components import resolve
from .._errors import ConfigError, ScoutError
from .._registry import Registry
from .._terminal import log, start_logging

if TYPE_CHECKING:
    from datetime import datetime

    from .._workspace import Workspace

_ADVICE = {
    errno.EACCES: "Check that you may read it, and that you may write there.",
    errno.ENOSPC: "Free some space, and run this again.",
    errno.EROFS: "Use a folder where you may write.",
}


class Shell(click.Group):
    """Imports a command only to run it: the list in `--help` comes from declared summaries."""

    def __init__(self, registry: Registry, clock: Callable[[], datetime] | None = None) -> None:
        super().__init__("scout", context_settings={"help_option_names": ["-h", "--help"]})
        self.help = "Find the posts that matter to your projects, and draft replies from facts."
        self.epilog = "New here? Try `scout demo`, then `scout init`."
        self._registry = registry
        self._clock = clock
        click.option(
            "-C",
            "directory",
            metavar="DIR",
            type=click.Path(file_okay=False, path_type=Path),
            help="The workspace. [default: the current folder]",
        )(self)
        click.option("--debug", is_flag=True, help="Show tracebacks.")(self)
        click.option(
            "--log-format",
            type=click.Choice(["text", "json"]),
            default="text",
            envvar="SCOUT_LOG_FORMAT",
            show_envvar=True,
            help="With json, each line on standard error is an object.",
        )(self)
        click.version_option(package_name="scout-core", prog_name="scout")(self)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        finally:  # `--help` leaves by an exception, and should still name a broken plugin.
            as_json = ctx.params.get("log_format") == "json"
            start_logging(as_json=as_json, debug=ctx.params.get("debug") is True)
            for failure in self._registry.failures:
                log.warning("%s", failure)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._children("")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        offers = self._registry.offers()
        summaries = {each.name: each.summary for each, _ in offers if each.kind == kinds.COMMAND}
        with formatter.section("Commands"):
            formatter.write_dl([(name, summaries[name]) for name in self._children("")])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self._children(""):
            return self._load(ctx, cmd_name)
        if ctx.resilient_parsing:
            return None
        nearest = get_close_matches(cmd_name, self._children(""), 1)
        advice = f" Did you mean {nearest[0]!r}?" if nearest else " See `scout --help`."
        advice = where_to_get("command", cmd_name) or advice
        raise ConfigError(f"no command named {cmd_name!r} is installed.{advice}")

    def _children(self, parent: str) -> list[str]:
        names = self._registry.names(kinds.COMMAND)
        return [name for name in names if name.rpartition(" ")[0] == parent]

    def _load(self, ctx: click.Context, name: str) -> click.Command:
        try:
            component = self._registry.find(kinds.COMMAND, name, {})
        except ConfigError:  # Only rivals for one name are worth reading the config for.
            component = self._workspace(ctx).find(kinds.COMMAND, name)
        command: click.Command = copy.copy(resolve(component.factory))
        command.params = list(command.params)
        command.short_help = component.summary
        if isinstance(command, click.Group):
            children = {each.split()[-1]: self._load(ctx, each) for each in self._children(name)}
            command.commands = {**command.commands, **children}
        self._registry.hooks.scout_extend_command(name=name, command=command)
        return command

    def _workspace(self, ctx: click.Context) -> Workspace:
        from .._workspace import Workspace

        root = ctx.params.get("directory") or Path()
        return Workspace(root, registry=self._registry, clock=self._clock)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with self._workspace(ctx) as ctx.obj:
                return super().invoke(ctx)
        except click.NoSuchCommand as error:
            group = error.ctx.command_path.split()[1:] if error.ctx else []
            advice = where_to_get("command", " ".join([*group, error.command_name]))
            raise click.UsageError(error.format_message() + advice, error.ctx) from error
        except click.ClickException as error:
            if ctx.params["log_format"] == "text":
                raise
            log.error("%s", error.format_message())
            ctx.exit(error.exit_code)
        except (click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.params["debug"]:
                raise
            if isinstance(error, OSError) and error.errno in _ADVICE:
                where = f"{error.filename}: " if error.filename else ""
                log.error("%s%s. %s", where, error.strerror, _ADVICE[error.errno])
            elif isinstance(error, ScoutError | OSError):
                log.error("%s", error)
            else:
                log.error("unexpected %r. Run `scout --debug ...` to see where.", error)
            ctx.exit(getattr(error, "exit_status", 1))


def main() -> None:
    # A batch is many thousands of short-lived records. By default they set off full collections.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Collecting every module at exit takes a tenth of a short command.
    # Windows gives a pipe or a file a code page in which most posts cannot be written.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    Shell(Registry()).main(prog_name="scout")
