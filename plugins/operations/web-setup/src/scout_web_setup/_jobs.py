"""A scan and a rescore, each with an account of it for the operator."""

from collections.abc import Sequence

from attrs import frozen

from scout_core import Scan, SourceSettings, Workspace, plural
from scout_rescore.api import rescore


@frozen
class Report:
    summary: str
    problems: Sequence[str] = ()
    changed_inbox: bool = False
    gained: Sequence[int] = ()
    """The ids of the evaluations whose posts became relevant."""
    lost: Sequence[int] = ()


def scan_sources(workspace: Workspace, sources: Sequence[SourceSettings]) -> Report:
    scan = Scan(workspace, sources)
    scan.run()
    scan.finish()
    counts = scan.counts
    problems = [each.reason for each in scan.postponed]
    if failed := len(scan.source_errors):
        problems.append(f"{plural(failed, 'source')} could not be read.")
    if counts["failed"]:
        problems.append(f"{plural(counts['failed'], 'post')} could not be judged or answered.")
    return Report(
        f"Read {plural(counts['read'], 'post')}: {counts['new']:,} new, {counts['relevant']:,} "
        f"relevant, {counts['surfaced'] + counts.get('pending', 0):,} with a draft.",
        problems,
        changed_inbox=bool(counts["relevant"]),
    )


def apply_changes(workspace: Workspace, edited: Sequence[str], *, graded: bool) -> Report:
    done = rescore(workspace, project=edited[0] if len(edited) == 1 and not graded else None)
    gained, lost = done.now_relevant, done.no_longer_relevant
    moves = {
        "now relevant": len(gained),
        "no longer relevant": len(lost),
        "with another draft or status": len(done.changed) - len(gained) - len(lost),
    }
    moved = ", ".join(f"{count:,} {how}" for how, count in moves.items() if count)
    causes = " and ".join(["the edit"] * bool(edited) + ["the grades"] * graded)
    return Report(
        f"Applied {causes} to {plural(done.counts['rescored'], 'stored post')}: "
        f"{moved or 'none moved'}.",
        [each.reason for each in done.postponed],
        bool(done.changed),
        gained,
        lost,
    )
