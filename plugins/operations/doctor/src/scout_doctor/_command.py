"""`scout doctor`."""

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

import click
from attrs import asdict

from scout_core import (
    Check,
    Query,
    Scan,
    ScoutError,
    Status,
    Workspace,
    json_option,
    kinds,
    pass_workspace,
    plural,
    say,
    say_json,
)

from ._errors import guarded
from ._sources import try_sources


@click.command()
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=30,
    metavar="SECONDS",
    show_default=True,
    help="How long to try the sources for.",
)
@json_option
@pass_workspace
def doctor(workspace: Workspace, timeout: float, as_json: bool) -> None:
    """Check the plugins, config, dossiers, store, models and sources, and say how to fix them.

    Each source is really read, but nothing is stored and no cursor moves. Exits with 1 if any check
    finds an error.
    """
    workspace.require()
    errors = 0
    for check in _checks(workspace, timeout):
        errors += check.outcome == "error"
        if as_json:
            say_json(asdict(check))
        else:
            say(
                f"{check.outcome:<8} {check.subject}: {check.message}".replace("\n", "\n" + " " * 9)
            )
    if errors:
        raise ScoutError(f"{plural(errors, 'check')} failed")


def _checks(workspace: Workspace, timeout: float) -> Iterator[Check]:
    for failure in workspace.registry.failures:
        yield Check("plugins", "error", f"{failure}. Reinstall it, or uninstall it.")
    [config] = guarded("scout.yaml", lambda: _config(workspace))
    yield config
    [dossiers] = guarded("dossiers", lambda: _dossiers(workspace))
    yield dossiers
    if config.outcome == "error":
        return  # Every other check needs it.
    store = guarded("store", lambda: _store(workspace))
    yield from store
    projects = list(workspace.dossiers().values()) if dossiers.outcome == "ok" else []
    if projects:
        yield from guarded("pipeline", lambda: _pipeline(workspace))
    reported = {check.message for check in (dossiers, *store)}
    yield from (check for check in _from_plugins(workspace) if check.message not in reported)
    if not workspace.config.sources:
        yield Check("sources", "warning", f"None yet. Add one: `{workspace.command} source add`.")
    elif not projects:
        yield Check("sources", "warning", "Not tried, since their searches come from the dossiers.")
    else:
        yield from try_sources(workspace, projects, timeout)


def _from_plugins(workspace: Workspace) -> Iterator[Check]:
    """Call each plugin on its own, because pluggy would stop at the first one that raises."""
    for each in cast(Any, workspace.hooks.scout_checks).get_hookimpls():
        arguments = [workspace] * len(each.argnames)
        yield from guarded(each.plugin_name, partial(each.function, *arguments))


def _config(workspace: Workspace) -> Iterator[Check]:
    yield Check(
        "scout.yaml", "ok", f"Valid, with {plural(len(workspace.config.sources), 'source')}."
    )


def _dossiers(workspace: Workspace) -> Iterator[Check]:
    if projects := workspace.dossiers():
        yield Check("dossiers", "ok", f"Valid: {', '.join(projects)}.")
    else:
        yield Check("dossiers", "warning", f"None yet. Add one: `{workspace.command} project add`.")


def _store(workspace: Workspace) -> Iterator[Check]:
    with workspace.store.transaction():
        relevant = workspace.store.count(Query())
    yield Check("store", "ok", f"It can be written, and has {plural(relevant, 'relevant post')}.")
    failures = Query(statuses=[Status.FAILED, Status.DRAFTING_FAILED], relevant_only=False)
    if failed := workspace.store.count(failures):
        listing = f"{workspace.command} list --status failed --status drafting_failed"
        advice = f"See `{listing}`, then `why ID`."
        yield Check("store", "warning", f"{plural(failed, 'evaluation')} failed. {advice}")


def _pipeline(workspace: Workspace) -> Iterator[Check]:
    config = workspace.config
    Scan(workspace, config.sources)
    yield Check("pipeline", "ok", f"Judged by {config.relevance}, drafted by {config.drafter}.")
    for gate in config.required_gates:
        if gate not in workspace.registry.names(kinds.GATE):
            advice = "Install its plugin, or take it out of `required_gates`."
            yield Check("pipeline", "error", f"The gate {gate} is missing. {advice}")
