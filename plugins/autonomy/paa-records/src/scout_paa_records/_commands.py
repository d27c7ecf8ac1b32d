"""`scout paa export` and `scout paa validate`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click
from attrs import asdict

from scout_core import (
    ConfigError,
    Moment,
    Workspace,
    canonical_json,
    json_option,
    log,
    pass_workspace,
    plural,
    say,
    say_json,
)

if TYPE_CHECKING:  # Every `scout paa` command loads this module, and jsonschema is slow to import.
    from ._validation import Checked

_KINDS = ("evidence", "decision", "operating", "event")
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SHOWN = 100


@click.command()
@click.option(
    "--kind", "kinds", multiple=True, type=click.Choice(_KINDS), help="Repeat it. [default: all]"
)
@click.option("--since", type=Moment(), help="Only from this time on.")
@click.option(
    "--output", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help="A new file."
)
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@pass_workspace
def export(
    workspace: Workspace, kinds: Sequence[str], since: datetime | None, output: Path | None
) -> None:
    """Write verdicts, decisions, model calls and events as PAA documents, in JSON Lines.

    None holds a post's text, author or address.
    """
    from scout_store_sql.api import sql_store

    from ._export import EXPORTS

    if output and output.exists():
        raise ConfigError(f"{output} exists; name a new file")
    counts = Counter[str]()
    with (
        sql_store(workspace).db.snapshot(),
        click.open_file(output or "-", "wb", atomic=bool(output)) as file,
    ):
        for kind in dict.fromkeys(kinds or _KINDS):
            for document in EXPORTS[kind](workspace, since):
                file.write(canonical_json(document).encode())
                counts[kind] += 1
    log.info("Exported %s.", _counted(counts))


@click.command()
@click.argument(
    "paths",
    metavar="[PATH]...",
    nargs=-1,
    type=click.Path(exists=True, allow_dash=True, path_type=Path),
)
@click.option(
    "--declarations",
    "folders",
    metavar="DIR",
    multiple=True,
    type=_FOLDER,
    help="Task declarations to check against, before the workspace's. Repeat for more.",
)
@click.option(
    "--evidence-root",
    "roots",
    metavar="DIR",
    multiple=True,
    type=_FOLDER,
    help="Another folder that holds an evidence/paa/. Repeat for more.",
)
@click.option("--conformance", is_flag=True, help="Test the validator on paa-contracts' fixtures.")
@json_option
@pass_workspace
def validate(
    workspace: Workspace,
    paths: Sequence[Path],
    folders: Sequence[Path],
    roots: Sequence[Path],
    conformance: bool,
    as_json: bool,
) -> None:
    """Check PAA documents and event histories, structurally and semantically.

    A PATH is a JSON, JSON Lines or YAML file, a folder of them, or `-` for JSON Lines on standard
    input. With none, check the workspace's declarations, evidence and history. The exit status is
    1 if anything is invalid.
    """
    if conformance and (paths or folders or roots):
        raise click.UsageError("--conformance takes no files of yours")
    if conformance:
        valid = _show_conformance(as_json)
    else:
        valid = _show(_check(workspace, paths, folders, roots), as_json)
    click.get_current_context().exit(0 if valid else 1)


def _check(
    workspace: Workspace, paths: Sequence[Path], folders: Sequence[Path], roots: Sequence[Path]
) -> Iterator["Checked"]:
    from ._export import autonomy_events
    from ._rules import rules_for
    from ._validation import check_history, check_path

    rules = rules_for(workspace, paths, folders, roots)
    if not paths:
        if history := list(autonomy_events(workspace, None)):
            yield check_history("the store's history", history, rules)
        own = (workspace.root / name / "paa" for name in ("contracts", "evidence"))
        paths = [each for each in own if any(each.glob("*"))]
    for path in paths:
        yield from check_path(path, rules)


def _show(results: Iterable["Checked"], as_json: bool) -> bool:
    kinds, invalid, problems = Counter[str](), 0, list[dict[str, str]]()
    for checked in results:
        kinds[checked.kind] += 1
        invalid += bool(checked.problems)
        room = _SHOWN - len(problems)
        problems += ({"where": checked.where, **asdict(each)} for each in checked.problems[:room])
    if as_json:
        say_json({"valid": not invalid, "checked": kinds, "invalid": invalid, "problems": problems})
        return not invalid
    for each in problems:
        at = f" at {each['path']}" * bool(each["path"])
        say(f"{each['where']}: {each['stage']}: {each['code']}{at}: {each['message']}")
    if len(problems) == _SHOWN:
        say(f"Only the first {_SHOWN} problems are shown.")
    say(f"Checked {_counted(kinds)}: {f'{invalid:,} invalid' if invalid else 'all valid'}.")
    return not invalid


def _show_conformance(as_json: bool) -> bool:
    from paa_contracts import __version__

    from ._conformance import PINNED, trials

    found = list(trials())
    totals = Counter(each.stage for each in found if each.passed is not None)
    passed = Counter(each.stage for each in found if each.passed)
    failed = [each.name for each in found if each.passed is False]
    left_out = [each.name for each in found if each.passed is None]
    if as_json:
        stages = {stage: {"passed": passed[stage], "of": totals[stage]} for stage in totals}
        report = {"stages": stages, "failed": failed, "not_applicable": left_out}
        say_json({"paa_contracts": __version__, **report})
        return not failed
    say(f"paa-contracts {__version__}")
    for stage, total in totals.items():
        outcome = "valid fixtures accepted" if stage == "valid" else f"rejected at {stage}"
        say(f"{passed[stage]:>4} of {total:<4} {outcome}")
    for title, names in (("FAILED", failed), (f"Not applicable, since {PINNED}", left_out)):
        if names:
            say("\n  ".join([f"{title} ({len(names)}):", *names]))
    return not failed


def _counted(kinds: Counter[str]) -> str:
    each = ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items()))
    return plural(kinds.total(), "document") + f" ({each})" * bool(each)
