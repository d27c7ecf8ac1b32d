"""`scout scan`."""

from collections.abc import Sequence

import click
from attrs import evolve

from .. import _kinds as kinds
from .._components import resolve
from .._config import SourceSettings
from .._scan.scan import Scan
from .._terminal import log, plural, say, say_json
from .._workspace import Workspace
from .options import json_option, pass_workspace


@click.command()
@click.option(
    "--from",
    "files",
    metavar="FILE",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Read this file of posts, and not the configured sources. - is standard input.",
)
@click.option("--evaluator", metavar="NAME", help="The judge of relevance, for this scan.")
@click.option("--prefilter", is_flag=True, help="Keep only the posts that have a keyword.")
@json_option
@pass_workspace
def scan(
    workspace: Workspace,
    files: Sequence[str],
    evaluator: str | None,
    prefilter: bool,
    as_json: bool,
) -> None:
    """Fetch posts, judge them, draft replies, gate the drafts and write the digest.

    A scan also finishes whatever an earlier one left undone.
    """
    scan = prepare_scan(workspace, files, evaluator=evaluator, prefilter=prefilter)
    scan.run()
    if not scan.intakes:
        log.warning("no source is configured; add one with `scout source add`, or use --from FILE")
    click.get_current_context().exit(finish_scan(scan, as_json=as_json))


def prepare_scan(
    workspace: Workspace,
    files: Sequence[str] = (),
    *,
    evaluator: str | None = None,
    prefilter: bool = False,
) -> Scan:
    """The scan that these arguments of `scout scan` ask for, not yet begun."""
    if evaluator:
        workspace.override(relevance=evaluator)
    sources: Sequence[SourceSettings] = workspace.config.sources
    if files:
        settings = resolve(workspace.find(kinds.SOURCE, "file").settings or SourceSettings)
        sources = [settings(plugin="file", url=file) for file in files]
    return Scan(workspace, [evolve(s, prefilter=True) for s in sources] if prefilter else sources)


def finish_scan(scan: Scan, *, as_json: bool = False) -> int:
    """Finish a scan, tell the user how it went, and return the exit status that says so."""
    notes, counts, command = scan.finish(), scan.counts, scan.workspace.command
    for error in scan.source_errors:
        log.error("%s", error)
    for postponed in scan.postponed:
        (log.error if postponed.fault else log.warning)("%s", postponed.reason)
    if counts["failed"]:
        log.warning(
            "%s failed. See `%s list --status failed --status drafting_failed`, then `why ID`.",
            plural(counts["failed"], "evaluation"),
            command,
        )
    if as_json:
        say_json(counts)
    else:
        skipped = f", {counts['skipped']:,} skipped" if counts["skipped"] else ""
        waiting = f" {counts['postponed']:,} wait for the next scan." if scan.postponed else ""
        drafts = counts["surfaced"] + counts.get("pending", 0)
        say(
            f"Read {plural(counts['read'], 'post')}: {counts['new']:,} new{skipped}. "
            f"{counts['relevant']:,} relevant, {drafts:,} with a draft.{waiting}"
        )
        for note in notes:
            say(note)
        listing = "list" if counts["relevant"] or not counts["new"] else "list --all"
        say(f"Next: `{command} {listing}` for the best posts, `{command} why ID` for the reasons.")
    if any(postponed.fault for postponed in scan.postponed):
        return 1
    return 3 if scan.source_errors or counts["skipped"] or counts["failed"] else 0
