"""What the commands that print a promotion report have in common."""

import shlex
from collections.abc import Callable
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any, cast

import click

from scout_core import ConfigError, Workspace, canonical_json, json_option, log, pass_workspace
from scout_paa import Hooks
from scout_paa.api import position

from ._reports import Report

_FILE = click.Path(dir_okay=False, path_type=Path)


def prints_report(make: Callable[..., Report]) -> Callable[..., None]:
    """Turn a function of the workspace and `scope` into a command's callback, with its options."""

    @click.option("--scope", metavar="S", help="The scope, if the task declares any.")
    @click.option("--format", type=click.Choice(["markdown", "json"]), default="markdown")
    @json_option
    @click.option("--output", metavar="FILE", type=_FILE, help="Write the report here.")
    @click.option("--decision", metavar="FILE", type=_FILE, help="Copy the decision artifact here.")
    @click.option("--replace", is_flag=True, help="Overwrite those files.")
    @pass_workspace
    @wraps(make)
    def command(
        workspace: Workspace,
        /,
        format: str,
        as_json: bool,
        output: Path | None,
        decision: Path | None,
        replace: bool,
        **options: Any,
    ) -> None:
        _check_free([path for path in (output, decision) if path], replace=replace)
        report = make(workspace, **options)
        stored = report.store(workspace.root)
        text = report.canonical_json() if as_json or format == "json" else report.markdown()
        if output:
            output.write_bytes(text.encode())
        else:
            click.echo(text.encode(), nl=False)
        if decision:
            decision.write_bytes(canonical_json(report.decision()).encode())
        log.info("%s", _next_step(workspace, report, decision or stored))
        click.get_current_context().exit(0 if report.eligible else 1)

    return command


def _check_free(paths: list[Path], *, replace: bool) -> None:
    if len({path.resolve() for path in paths}) < len(paths):
        raise ConfigError("--output and --decision name the same file")
    for path in paths:
        if not path.parent.is_dir():
            raise ConfigError(f"{path}: there is no folder {path.parent}")
        if path.exists() and not replace:
            raise ConfigError(f"{path} exists; pass --replace to overwrite it")


def _next_step(workspace: Workspace, report: Report, artifact: Path) -> str:
    if not report.eligible:
        return f"Not eligible. The decision artifact is {artifact}"
    mandate = report.mandate
    task, scope, to = mandate.declaration.task, mandate.scope, mandate.promotion["to"]
    if position(workspace, task, scope).current == to:
        return f"Eligible, and at {to} already. The decision artifact is {artifact}"
    words = ["paa", "propose", task, "--to", to, *(["--scope", scope] if scope else [])]
    operators = chain(*cast(Hooks, workspace.hooks).scout_operators(workspace=workspace))
    actor = ["--actor", "YOUR_NAME"] if any(operators) else []
    line = shlex.join([*words, "--evidence", str(artifact), *actor])
    return f"Eligible. To propose the promotion:\n  {workspace.command} {line}"
