"""`scout grade-corpus`."""

import json
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from scout_core import ConfigError, ScoutError, Workspace, log, pass_workspace, plural, say
from scout_grading.api import Graded, StateManager, read_grades

from . import _repairs
from ._findings import Findings, convergence, corruption
from ._manifests import manifest_of, read_findings, read_replacements
from ._reports import convergence_report, corruption_report
from ._targets import file_of, opened, schema_version, without_mode

type Command = Callable[..., None]

_REPORTS = "grade-reports"
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_OLD_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ScoutError, OSError) as error:  # Every error of these commands exits 2.
            raise ConfigError(str(error)) from error


@click.group(cls=_Group)
def group() -> None:
    """Audit and repair the grades in a database. These commands need no workspace."""


def _audit_options(name: str) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        command = click.option("--replace", is_flag=True, help="Overwrite those files.")(command)
        for flag, suffix in (("--report-output", "md"), ("--manifest-output", "json")):
            default = f"[default: {_REPORTS}/{name}.{suffix}, which git ignores]"
            command = click.option(flag, metavar="F", type=_NEW_FILE, help=default)(command)
        example = "'file:scout.db?mode=ro', or a server's URL. Either is only read."
        return click.option("--db-uri", metavar="URI", required=True, help=example)(command)

    return add


_db_path = click.option("--db-path", metavar="P", required=True, help="A file, or a server's URL.")
_manifest = click.option(
    "--manifest", metavar="F", required=True, type=_OLD_FILE, help="What the audit wrote."
)
_apply = click.option("--apply", is_flag=True, help="Commit. Without it, all is rolled back.")


@click.command()
@_audit_options("audit")
@pass_workspace
def audit(workspace: Workspace, /, **options: Any) -> None:
    """Classify corrupt grades, and write a JSON manifest and a Markdown report."""
    found = _audit(workspace, "audit", corruption, corruption_report, **options)
    total = plural(found["total_eligible_grades"], "unflagged grade")
    say(f"Affected: {found['affected_total']:,} of {total}.")


@click.command()
@_audit_options("convergence-audit")
@pass_workspace
def convergence_audit(workspace: Workspace, /, **options: Any) -> None:
    """Find the grades that differ from their latest revision, or have none."""
    found = _audit(workspace, "convergence-audit", convergence, convergence_report, **options)
    states = ("converged", "missing_revision", "divergent_revision")
    say(", ".join(f"{state}: {found[f'{state}_count']:,}" for state in states))


@click.command()
@_db_path
@_manifest
@click.option(
    "--replacement-manifest", metavar="F", type=_OLD_FILE, help="Reviewed grades, by grade id."
)
@_apply
@pass_workspace
def remediate(
    workspace: Workspace,
    db_path: str,
    manifest: Path,
    replacement_manifest: Path | None,
    apply: bool,
) -> None:
    """Flag the grades that an audit found, and replace those that you have reviewed.

    It refuses a manifest that was edited, or that the grades have moved on from.
    """
    replacements = read_replacements(replacement_manifest) if replacement_manifest else {}
    with opened(workspace, db_path, read_only=False) as db:
        audited = read_findings(manifest, "audit", "classes", schema_version(workspace, db))
        writer = StateManager(db, workspace.now)
        say(_json(_repairs.remediate(db, writer, audited, replacements, apply=apply)))


@click.command()
@_db_path
@_manifest
@_apply
@pass_workspace
def convergence_repair(workspace: Workspace, db_path: str, manifest: Path, apply: bool) -> None:
    """Append a revision for each grade in the manifest that still lacks its own."""
    with opened(workspace, db_path, read_only=False) as db:
        version = schema_version(workspace, db)
        audited = read_findings(manifest, "convergence-audit", "mismatches", version)
        say(_json(_repairs.converge(db, StateManager(db, workspace.now), audited, apply=apply)))


def _audit(
    workspace: Workspace,
    name: str,
    examine: Callable[[Iterable[Graded]], Findings],
    render: Callable[[Mapping[str, Any]], str],
    *,
    db_uri: str,
    manifest_output: Path | None,
    report_output: Path | None,
    replace: bool,
) -> Findings:
    target, folder = without_mode(db_uri), workspace.root / _REPORTS
    outputs = [manifest_output or folder / f"{name}.json", report_output or folder / f"{name}.md"]
    _check_outputs(outputs, file_of(target), replace=replace)
    with opened(workspace, target, read_only=True) as db, db.snapshot():
        version = schema_version(workspace, db)
        manifest = manifest_of(examine(read_grades(db)), workspace.now(), db.name, version)
    files = dict(zip(outputs, (_json(manifest) + "\n", render(manifest)), strict=True))
    if not (manifest_output and report_output):
        files[folder / ".gitignore"] = "*\n"
    _write(files)
    log.info("Wrote %s and %s", *outputs)
    return manifest


def _check_outputs(outputs: list[Path], database: Path | None, *, replace: bool) -> None:
    if outputs[0].resolve() == outputs[1].resolve():
        raise ScoutError("--manifest-output and --report-output name the same file")
    for path in outputs:
        if database and str(path.resolve()).removesuffix("-wal") == str(database.resolve()):
            raise ScoutError(f"{path} is the database; choose another name for the output")
        if path.exists() and not replace:
            raise ScoutError(f"{path} exists; add --replace, or choose another name")


def _write(files: Mapping[Path, str]) -> None:
    """Write the files. None is replaced until all have been written."""
    with ExitStack() as stack:
        staged = {}
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staging = stack.enter_context(tempfile.TemporaryDirectory(dir=path.parent))
            staged[path] = Path(staging, path.name)
            staged[path].write_text(text, encoding="utf-8", newline="\n")
        for path, written in staged.items():
            written.replace(path)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, sort_keys=True)
