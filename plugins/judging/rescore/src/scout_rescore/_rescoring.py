"""Judges stored posts again, and finds out which outcomes changed."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from attrs import frozen

from scout_core import Postponed, Scan, Workspace
from scout_store_sql.api import latest_outcomes, latest_scan, sql_store

_PURPOSE = "rescore"
RECENT = timedelta(days=30)
_COUNTS = ("rescored", "now_relevant", "no_longer_relevant", "failed", "postponed", "model_calls")


@frozen(kw_only=True)
class Rescored:
    changed: Sequence[int]
    """The ids of the new evaluations. There is one wherever the status or the draft changed."""
    now_relevant: Sequence[int]
    """The ids in `changed` whose posts were not relevant before."""
    no_longer_relevant: Sequence[int]
    """The ids in `changed` whose posts were relevant before, and are not now."""
    counts: Mapping[str, int]
    """The figures that `scout rescore --json` prints."""
    postponed: Sequence[Postponed]
    """Each reason for which some posts were left as they were."""
    notes: Sequence[str]
    """The lines that plugins add to a scan's summary."""


def rescore(
    workspace: Workspace,
    *,
    since: datetime | None = None,
    project: str | None = None,
    only: Collection[int] | None = None,
) -> Rescored:
    """Judge again the posts stored since a time, which is 30 days ago by default.

    `only` narrows them to some, by their evaluations' `candidate_id`.
    """
    if project:
        workspace.dossier(project)  # This refuses an unknown project.
    scan, store = Scan(workspace, purpose=_PURPOSE), sql_store(workspace)
    projects = [project] if project else list(scan.dossiers)
    since = since or workspace.now() - RECENT

    scan.begin()
    before = latest_outcomes(store, projects, since)
    if only is not None:
        before = {id: before[id] for id in sorted(before.keys() & only)}
    scan.assess(list(before), again=True)
    changed, gained, lost = [], list[int](), list[int]()
    for candidate, (evaluation_id, relevant) in latest_outcomes(store, projects, since).items():
        if not evaluation_id or candidate not in before:
            continue
        earlier_id, was_relevant = before[candidate]
        if evaluation_id != earlier_id:
            changed.append(evaluation_id)
            if relevant != was_relevant:
                (gained if relevant else lost).append(evaluation_id)
    workspace.count(
        rescored=len(before) - scan.counts.get("postponed", 0),
        now_relevant=len(gained),
        no_longer_relevant=len(lost),
    )
    notes, counts = scan.finish(), scan.counts

    return Rescored(
        changed=changed,
        now_relevant=gained,
        no_longer_relevant=lost,
        counts={name: counts.get(name, 0) for name in _COUNTS} | {"changed": len(changed)},
        postponed=scan.postponed,
        notes=notes,
    )


def latest_rescore(workspace: Workspace) -> int | None:
    """The id of the scan that last refreshed the listed scores, if any did."""
    return latest_scan(sql_store(workspace), _PURPOSE)
