"""`scout evidence`, which is also `scout phase1 bundle`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from scout_core import (
    ConfigError,
    Moment,
    ScoutError,
    Workspace,
    log,
    pass_workspace,
    plural,
    say_json,
)

from . import _disclosure, _files, _verify
from ._bundle import PRODUCTION, REFERENCE, gather, render
from ._choosing import Choices
from ._verify import Rejected, Verified

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ID = click.IntRange(1, 2**63 - 1)
_STATED = ("code_revision", "model_id", "prompt_revision")

_json_option = click.option("--json", "one_line", is_flag=True, help="Print it on one line.")
_bundle_option = click.option(
    "--bundle",
    "folder",
    metavar="DIR",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)


def _db_path_option(help: str) -> Callable[[Any], Any]:
    file = click.Path(exists=True, dir_okay=False, resolve_path=True)
    return click.option("--db-path", metavar="FILE", type=file, help=help)


def _emit(document: object, one_line: bool) -> None:
    if one_line:
        say_json(document)
    else:
        click.echo(_files.json_text(document), nl=False)


def _refuse(rejected: Rejected, one_line: bool) -> None:
    if one_line:
        say_json({"ok": False, "problems": rejected.problems})
    for problem in rejected.problems:
        log.error("%s", problem)
    click.get_current_context().exit(1)


def _outcome(passed: bool) -> str:
    return "Its audit passed." if passed else "Its audit FAILED; audit.md says why."


class _Evidence(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ScoutError, OSError) as error:  # Status 1 is kept for a bundle that is rejected.
            raise ConfigError(str(error)) from error


@click.group(cls=_Evidence)
def evidence() -> None:
    """Hand over evidence of how Scout behaved, without handing over anyone's posts."""


@click.command()
@click.option(
    "--output",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder.",
)
@click.option("--force", is_flag=True, help="Replace the bundle that is there.")
@click.option("--from", "start", type=Moment(), help="The start of the audit's window.")
@click.option("--to", "end", type=Moment(), help="Its end. [default: now]")
@click.option("--scope", metavar="S", help="The scope, if the task declares any.")
@click.option("--report", metavar="FILE", type=_FILE, help="Make this JSON audit again.")
@click.option("--evaluation-id", metavar="ID", type=_ID, help="The evaluation to show.")
@click.option("--gate-block-id", metavar="ID", type=_ID, help="The blocked evaluation to show.")
@click.option("--before", metavar="FILE", type=_FILE, help="A file to commit to, by hash alone.")
@click.option("--code-revision", help="Recorded as you give it. [default: Scout's version]")
@click.option("--model-id", help="Likewise. [default: the evaluation's models]")
@click.option("--prompt-revision", help="Likewise. [default: its prompts' versions]")
@click.option("--reference", is_flag=True, help="Label it as made from sample data.")
@_db_path_option("A SQLite file to read in place of the workspace's store.")
@_json_option
@pass_workspace
def create(
    workspace: Workspace,
    /,
    output: Path,
    force: bool,
    reference: bool,
    db_path: str | None,
    one_line: bool,
    **options: Any,
) -> None:
    """Write the audit, and a post, its parent, an evaluation, a grade and a gate block.

    Redaction is always on. The database is only read. A failing audit is bundled as such.
    """
    replacing = _files.check_free(output, force=force)
    if db_path:
        workspace.override(store=f"sqlite:///{db_path}")
    stated = {name: options.pop(name) for name in _STATED}
    label = REFERENCE if reference else PRODUCTION
    made = gather(workspace, Choices(**options), stated, label=label, force_replacement=replacing)
    _files.write_folder(output, files := render(workspace, made), force=force)

    sha256, passed = _files.sha256_of(files[_files.MANIFEST]), made.manifest["audit_passed"]
    result = {"bundle": str(output), "force": force, "audit_passed": passed}
    _emit(result | {"manifest_sha256": sha256}, one_line)
    for name, why in made.manifest["absent"].items():
        log.info("Absent: %s. %s", name, why)
    stripped = plural(len(made.redactions), "field")
    log.info("Stripped %s. %s Open %s", stripped, _outcome(passed), output / "bundle.html")


@click.command()
@_bundle_option
@click.option("--sha256", metavar="HASH", help="The manifest's hash, as its maker gave it to you.")
@click.option(
    "--disclosure",
    "disclosures",
    metavar="FILE",
    multiple=True,
    type=_FILE,
    help="Check a disclosed field too. Repeat it for more.",
)
@click.option("--against-store", is_flag=True, help="Check the markers against this workspace.")
@_db_path_option("Likewise, with this SQLite file in place of its store.")
@_json_option
@pass_workspace
def verify(
    workspace: Workspace,
    folder: Path,
    sha256: str | None,
    disclosures: Sequence[Path],
    against_store: bool,
    db_path: str | None,
    one_line: bool,
) -> None:
    """Reject a changed, missing or extra file, or a marker that differs from its record.

    It needs no workspace. The exit status is 0 for an intact bundle, even of a failed audit.
    """
    if db_path:
        workspace.override(store=f"sqlite:///{db_path}")
    try:
        found = _verify.verify(folder)
        if sha256 is not None and sha256.strip().lower() != found.sha256:
            raise Rejected(f"{_files.MANIFEST}: its hash is {found.sha256}, not the one given")
        disclosed = [_disclosure.check_disclosure(found, file) for file in disclosures]
        if against_store or db_path:
            _check_against_store(workspace, found)
    except Rejected as rejected:
        return _refuse(rejected, one_line)
    result = {"ok": True, "manifest": found.manifest, "manifest_sha256": found.sha256}
    _emit(result | {"disclosed": disclosed}, one_line)
    files, markers = len(found.manifest["artifacts"]) + 2, len(found.redactions)
    outcome = _outcome(found.manifest["audit_passed"])
    log.info("Intact: %s and %s. %s", plural(files, "file"), plural(markers, "marker"), outcome)
    for each in disclosed:
        log.info("Proved: %s:%s held %r", each["artifact"], each["path"], each["value"])
    return None


def _check_against_store(workspace: Workspace, found: Verified) -> None:
    if problems := list(_disclosure.differences_from_store(workspace, found)):
        raise Rejected(*problems)


@click.command()
@click.argument("field", metavar="FILE:PATH")
@_bundle_option
@click.option("--value", help="What it held, if the store no longer has that.")
@_json_option
@pass_workspace
def disclose(
    workspace: Workspace, field: str, folder: Path, value: str | None, one_line: bool
) -> None:
    """Print the value and the salt of one stripped field, such as source.json:text.

    Whoever has the bundle can check them with `verify --disclosure`, and learns no other field.
    """
    try:
        _emit(_disclosure.disclose(workspace, _verify.verify(folder), field, value), one_line)
    except Rejected as rejected:
        _refuse(rejected, one_line)
