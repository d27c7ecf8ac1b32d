"""`scout witness` and its commands."""

import json
import shutil
from importlib.resources import as_file, files
from pathlib import Path

import attrs
import click

from scout_core import ConfigError, Workspace, json_option, log, pass_workspace, say, say_json

from . import _run, _verify
from . import _wording as wording
from ._html import html
from ._journal import Journal, Note
from ._ledger import Ledger
from ._markdown import markdown
from ._regime import read_declaration, regime_of
from ._report import report_of

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_RENDERERS = {"markdown": markdown, "json": lambda r: json.dumps(r, indent=2) + "\n", "html": html}
_SUFFIXES = {".json": "json", ".html": "html", ".htm": "html"}

_run_argument = click.argument("wanted", metavar="[RUN]", required=False)


@click.group()
def witness() -> None:
    """Test whether a system really learns, under a regime that is declared beforehand."""


@witness.command()
@click.argument("file", type=_FILE)
@json_option
@pass_workspace
def declare(workspace: Workspace, file: Path, as_json: bool) -> None:
    """Check a declaration, and freeze it under its sha256."""
    journal = Journal(workspace)
    note = _declare(journal, file)
    path = journal.frozen(note.declaration)
    if as_json:
        say_json({"name": note.name, "sha256": note.declaration, "path": str(path)})
    else:
        say(f"Declared {note.name} as {note.declaration}")
        log.info("Commit or publish %s, then: %s witness run", path, workspace.command)


@witness.command()
@click.argument("wanted", metavar="[DECLARATION]", default="")
@click.option("--pause-after", metavar="N", type=click.IntRange(1), help="Pause after round N.")
@json_option
@pass_workspace
def run(workspace: Workspace, wanted: str, pause_after: int | None, as_json: bool) -> None:
    """Run a declaration, or resume its unfinished run.

    DECLARATION is its name, its file or the start of its hash; left out, the latest. The exit
    status is 0 whatever the verdicts are.
    """
    journal = Journal(workspace)
    with journal.writing():
        ledger = _run.run(journal, journal.declared(wanted), pause_after)
    _show(ledger, as_json)
    log.info("Next: %s witness %s", workspace.command, "report" if ledger.end else "run")


@witness.command()
@_run_argument
@click.option("--reason", required=True, help="Why. Later reports give it.")
@pass_workspace
def abandon(workspace: Workspace, wanted: str | None, reason: str) -> None:
    """End an unfinished run. It stays listed."""
    journal = Journal(workspace)
    with journal.writing():
        ledger = journal.find(wanted)
        if ledger.end or ledger.folder != journal.folder(ledger.start.run):
            raise ConfigError(f"{ledger.folder} is no unfinished run of this workspace")
        _run.end(journal, ledger, "abandoned", reason)
    _show(ledger, as_json=False)


@witness.command("list")
@json_option
@pass_workspace
def list_(workspace: Workspace, as_json: bool) -> None:
    """List every run, and each declaration that has none."""
    attempts = Journal(workspace).attempts()
    for each in map(attrs.asdict, attempts):
        if as_json:
            say_json(each)
        else:
            named = f"{each['declaration'][:12]}  {each['name']} ({each['label']})"
            say(f"{each['run'] or '-':>3}  {named}: {wording.result(each)}")
    if not attempts:
        log.info("Nothing is declared here. Try `%s witness demo`.", workspace.command)


@witness.command()
@_run_argument
@click.option("--report", "file", type=_FILE, help="Check this JSON report against the run too.")
@json_option
@pass_workspace
def verify(workspace: Workspace, wanted: str | None, file: Path | None, as_json: bool) -> None:
    """Recompute every verdict from the declaration and ledger. Exit 1 on a mismatch.

    RUN is a number, or a folder with declaration.json and ledger.jsonl; left out, the latest.
    """
    journal = Journal(workspace)
    given = _verify.read_report(file) if file else {}
    ledger = journal.find(wanted or (str(given["run"]) if given else None))
    _verify.verify(journal, ledger)
    if file:
        _verify.check_report(file, given, ledger)
    _show(ledger, as_json)
    if not as_json:
        say(f"Verified {ledger.head.lines:,} lines, which end at {ledger.head.sha256}")


@witness.command()
@_run_argument
@click.option(
    "--format",
    type=click.Choice(list(_RENDERERS)),
    help="[default: by the output's suffix, else markdown]",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write there, and not to standard output.",
)
@json_option
@pass_workspace
def report(
    workspace: Workspace, wanted: str | None, format: str | None, output: Path | None, as_json: bool
) -> None:
    """Show a run's verdicts, evidence and learning curves.

    RUN is as for verify. The JSON holds no request and no answer, and can be a motion's evidence.
    """
    ledger = Journal(workspace).find(wanted)
    _verify.check_verdicts(ledger)
    found = report_of(ledger)
    format = format or _SUFFIXES.get(output.suffix.lower() if output else "", "markdown")
    text = json.dumps(found) + "\n" if as_json else _RENDERERS[format](found)
    if output:
        output.write_text(text, encoding="utf-8")
        log.info("Wrote %s", output)
    else:
        click.echo(text, nl=False)


@witness.command()
@json_option
@pass_workspace
def demo(workspace: Workspace, as_json: bool) -> None:
    """Declare, run, verify and report on a small fixture."""
    journal = Journal(workspace)
    if not (folder := journal.root / "demo").exists():
        with as_file(files("scout_witness") / "demo") as shipped:
            shutil.copytree(shipped, folder, ignore=shutil.ignore_patterns("__pycache__"))
    declared = _declare(journal, folder / "declaration.yaml")
    with journal.writing():
        number = _run.run(journal, declared).start.run
    _verify.verify(journal, ledger := journal.ledger(number))
    (page := ledger.folder / "report.html").write_text(html(report_of(ledger)), encoding="utf-8")
    _show(ledger, as_json)
    if not as_json:
        say(f"Verified. The report is {page}\nTo test a house of your own, start from {folder}")


def _declare(journal: Journal, file: Path) -> Note:
    declared = read_declaration(file)
    with regime_of(journal.workspace, declared, file.parent) as regime:
        frozen = regime.frozen()
    with journal.writing():
        return journal.freeze(declared, frozen, file)


def _show(ledger: Ledger, as_json: bool) -> None:
    found = report_of(ledger)
    if as_json:
        say_json(found)
    else:
        say("\n".join(wording.summary(found)))
