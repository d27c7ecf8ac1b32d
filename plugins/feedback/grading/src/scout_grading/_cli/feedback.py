"""`scout feedback`."""

from collections import Counter
from itertools import batched
from typing import Any

import click

from scout_core import ScoutError, Workspace, json_option, pass_workspace, plural, say, say_json
from scout_store_sql.api import sql_store

from .._pinned import Selection, Snapshot, pinned, read_snapshots
from .._records import stamp
from .._tables import FeedbackSnapshots
from .options import ID, number, project_option

_ROWS_SHOWN = 20
_NEWEST_FIRST = FeedbackSnapshots.select().order_by(FeedbackSnapshots.id.desc())


@click.group()
def feedback() -> None:
    """See what each scan was told of your grades."""


@click.command("list")
@click.option(
    "--limit",
    metavar="N",
    type=number,
    help=f"At most this many. [default: {_ROWS_SHOWN}, or all with --json]",
)
@json_option
@pass_workspace
def list_(workspace: Workspace, limit: int | None, as_json: bool) -> None:
    """List the snapshots, newest first. A scan that finds nothing changed shares the last one."""
    db, table = sql_store(workspace).db, FeedbackSnapshots
    limit = _ROWS_SHOWN if limit is None and not as_json else limit
    ids = db.column(_NEWEST_FIRST.select(table.id).limit(limit))
    if not as_json:
        heading = f"{'ID':<7}{'SCAN':<7}{'AS OF (UTC)':<18}{'MODE':<8}GRADES USED"
        say(heading if ids else f"No snapshots yet. `{workspace.command} scan` takes the first.")
    for page in batched(ids, 500):
        for each in read_snapshots(db, _NEWEST_FIRST.where(table.id.in_(page))):
            used = Counter[str]()
            for phases in each.phases.values():
                used.update({name: given.count for name, given in phases.items()})
            if as_json:
                say_json(_heading(each) | {"grades_used": used})
            else:
                counts = ", ".join(f"{name} {count:,}" for name, count in used.items())
                when = f"{each.as_of:%Y-%m-%d %H:%M}"
                say(f"{each.id:<7}{each.scan_id:<7}{when:<18}{each.mode:<8}{counts}")


@click.command()
@click.argument("id", type=ID, required=False)
@project_option
@json_option
@pass_workspace
def show(workspace: Workspace, id: int | None, project: str | None, as_json: bool) -> None:
    """Show snapshot ID, or the newest, as it was taken. Later grades change nothing here.

    JSON has every item, with the revision that it pins.
    """
    query = _NEWEST_FIRST.where(FeedbackSnapshots.id == id) if id else _NEWEST_FIRST
    if not (found := read_snapshots(sql_store(workspace).db, query.limit(1))):
        raise ScoutError(
            f"there is no snapshot {id or 'yet'}; `{workspace.command} feedback list` shows them"
        )
    [taken] = found
    phases = [
        {"project": name, "phase": phase, **_contents(workspace, given)}
        for name, selections in taken.phases.items()
        for phase, given in selections.items()
        if project in (None, name)
    ]
    if as_json:
        say_json(_heading(taken) | {"limits": taken.limits, "phases": phases})
        return
    say(f"Snapshot {taken.id}, of scan {taken.scan_id}, as of {taken.as_of:%Y-%m-%d %H:%M} UTC")
    told = "were" if taken.mode == "active" else "would have been"
    say(f"Mode {taken.mode}: prompts {told} told of grades since {taken.lookback_started_at:%F}")
    for each in phases:
        _show_phase(**each)


def _heading(taken: Snapshot) -> dict[str, Any]:
    return {
        "id": taken.id,
        "scan_id": taken.scan_id,
        "policy_version": taken.policy_version,
        "mode": taken.mode,
        "as_of": stamp(taken.as_of),
        "lookback_started_at": stamp(taken.lookback_started_at),
    }


def _contents(workspace: Workspace, given: Selection) -> dict[str, Any]:
    items = [
        item._asdict() | {"payload": graded and {**graded.row, **graded.grade}}
        for item, graded in pinned(workspace, given)
    ]
    return {
        "sha256": given.sha256,
        "count": given.count,
        "rendered_text": given.rendered_text,
        "rendered_sha256": given.rendered_sha256,
        "items": items,
    }


def _show_phase(project: str, phase: str, count: int, items: list[Any], **rest: Any) -> None:
    say(f"\n{project}, {phase}: {plural(count, 'grade')} used")
    excluded = Counter(item["selection_reason"] for item in items if item["role"] == "excluded")
    for reason, times in excluded.most_common():
        say(f"  excluded, {reason}: {times:,}")
    for item in sorted((item for item in items if item["rank"]), key=lambda item: item["rank"]):
        pin = f"grade {item['grade_id']}, grade_revision_id {item['grade_revision_id']}"
        say(f"  example {item['rank']}: evaluation {item['payload']['evaluation_id']} ({pin})")
    if count and rest["rendered_sha256"]:
        for line in (rest["rendered_text"] or "(The text has been erased.)").splitlines():
            say(f"  | {line}")
