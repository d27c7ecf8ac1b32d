"""`scout demo`."""

from pathlib import Path

import click

from scout_core import (
    Query,
    ScoutError,
    Status,
    Workspace,
    finish_scan,
    kinds,
    pass_workspace,
    prepare_scan,
    say,
)

from ._sample import DISCLAIMER, POSTS, write_sample

_TOUR = {
    Status.SURFACED: "a draft, and the fact behind it",
    Status.ABSTAINED: "a post that the dossier does not answer",
    Status.GATE_BLOCKED: "a draft that a gate blocked",
}


@click.command()
@click.option("--offline", is_flag=True, help="Judge by keywords, and download nothing.")
@pass_workspace
def demo(given: Workspace, offline: bool) -> None:
    """Make a sample workspace, scan it and print the digest's path.

    The workspace is scout-demo/, or the folder given as `scout -C DIR demo`. Its posts were written
    for it. Running it again is harmless, and it refuses a workspace of your own.
    """
    context = click.get_current_context()
    named = context.find_root().params.get("directory")
    with given.at(named or Path("scout-demo")) as workspace:
        write_sample(workspace, offline=offline)
        workspace.create()
        say(f"The sample workspace is {workspace.root.absolute()}")
        say(f"{DISCLAIMER}\n")
        status = _scan(workspace, offline)
        _suggest(workspace)
    context.exit(status)


def _scan(workspace: Workspace, offline: bool) -> int:
    evaluator = "keywords" if offline else None
    try:
        scan = prepare_scan(workspace, [str(workspace.root / POSTS)], evaluator=evaluator)
        scan.begin()
        scan.fetch()
        scan.assess()
    except ScoutError as error:
        if not offline:
            advice = f"To try the demo without a model, run `{workspace.command} demo --offline`."
            error.args = (f"{error}\n{advice}",)
        raise
    return finish_scan(scan)


def _suggest(workspace: Workspace) -> None:
    command, page = workspace.command, workspace.root.absolute() / "digests/latest.html"
    say(f"\nOpen the digest in a browser:\n  {page.as_uri()}")
    say("\nAsk for the reasons:")
    for status, lesson in _TOUR.items():
        for evaluation in workspace.store.latest(Query(statuses=[status], limit=1)):
            say(f"  {command} why {evaluation.id:<3}  # {lesson}")
    say("\nStart on a project of your own:\n  scout -C my-scout init")
    if "web" in workspace.registry.names(kinds.COMMAND):
        say(f"\nBrowse and grade the demo's posts in the web UI:\n  {command} web")
