"""`scout review`."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import click

from scout_core import Workspace, json_option, log, pass_workspace, plural, say, say_field, say_json

from .._queue import Review, review_queue
from .._records import AutonomyError
from .._review import approve_draft, decline_draft
from .._unattended import would_demote
from .._wording import DEMOTION_WARNING
from .group import actor_option

_OUTCOMES = {"a": "approved", "d": "declined"}
_KINDS = {"pending": "waits for approval", "sample": "has surfaced, and is in the sample"}


def _known(ctx: click.Context, _: click.Parameter, project: str | None) -> str | None:
    return project and ctx.obj.dossier(project).project


_project_option = click.option("--project", metavar="P", callback=_known, help="Only this project.")
_ids_argument = click.argument(
    "ids", metavar="ID...", nargs=-1, required=True, type=click.IntRange(1, 2**63 - 1)
)


@click.group(invoke_without_command=True)
@_project_option
@actor_option
@click.pass_context
def review(ctx: click.Context, project: str | None, actor: str | None) -> None:
    """Go through the review queue with single keys. Each decision is saved as you make it.

    While you approve each reply (hitl), a draft surfaces only when you approve it. While you
    review a sample (hotl), declining one is a demotion. Each decision is also the draft's grade.
    """
    if ctx.invoked_subcommand:
        if project or actor:
            ctx.fail(f"put options after the {ctx.invoked_subcommand}, not before it")
        return
    workspace: Workspace = ctx.obj
    seen, done = set[int](), Counter[str]()
    with suppress(EOFError, KeyboardInterrupt):
        # The queue is read each time, since a scan or another operator may have changed it.
        while items := review_queue(workspace, project=project, limit=1, skip=seen):
            seen.add(id := items[0].evaluation.id)
            _show(workspace, items[0])
            say("[a] approve  [d] decline  [s] skip  [q] quit")
            if (key := _read_key()) in _OUTCOMES:
                outcome = _OUTCOMES[key]
                try:
                    if key == "a":
                        approve_draft(workspace, id, actor=actor, text_sha256=items[0].text_sha256)
                    else:
                        decline_draft(workspace, id, actor=actor)
                except AutonomyError as refusal:
                    log.warning("%s", refusal)
                else:
                    done[outcome] += 1
                    say(f"{outcome.capitalize()}.")
        say("\nNothing is left to review.")
    if done:
        say(f"Approved {done['approved']:,}, and declined {done['declined']:,}.")
        say(f"Each decision is a grade too. `{workspace.command} grade ID` adds a cause.")


def _read_key() -> str:
    while (
        key := (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
    ) not in "q":
        if key in (*_OUTCOMES, "s"):
            return key
    raise EOFError


def _show(workspace: Workspace, item: Review) -> None:
    evaluation, post = item.evaluation, item.evaluation.post
    click.secho(f"\n#{evaluation.id} · {evaluation.project} · {_KINDS[item.kind]}", bold=True)
    say_field("by", f"{post.author} on {post.platform}")
    say_field("link", post.url)
    say_field("parent", post.parent_text)
    say_field("post", post.text)
    say_field("edited" if item.correction else "draft", item.text, whole=True)
    if would_demote(workspace, [evaluation.id]):
        say_field("warning", DEMOTION_WARNING)


@click.command()
@_project_option
@click.option("--limit", metavar="N", type=click.IntRange(1, 2**31), help="At most this many.")
@json_option
@pass_workspace
def list_(workspace: Workspace, project: str | None, limit: int | None, as_json: bool) -> None:
    """List the review queue.

    In JSON, a row of `scout list` gains `review` (pending or sample), `correction`, and
    `text_sha256`, which names the text that an approval would approve.
    """
    items = review_queue(workspace, project=project, limit=limit)
    for item in items:
        if as_json:
            say_json(
                {
                    **item.evaluation.row(),
                    "review": item.kind,
                    "correction": item.correction,
                    "text_sha256": item.text_sha256,
                }
            )
        else:
            _show(workspace, item)
    if not items and not as_json:
        say("Nothing waits for review.")


@click.command()
@_ids_argument
@actor_option
@click.option("--text-sha256", metavar="HASH", help="Refuse unless the reply has this hash.")
@pass_workspace
def approve(
    workspace: Workspace, ids: Sequence[int], actor: str | None, text_sha256: str | None
) -> None:
    """Approve these evaluations' drafts, and grade them as accepted: all of them, or none.

    The gates run again first. If a draft was edited, it is the correction that is approved.
    """
    with workspace.store.transaction():
        for id in ids:
            approve_draft(workspace, id, actor=actor, text_sha256=text_sha256)
    say(f"Approved {plural(len(set(ids)), 'draft')}.")


@click.command()
@_ids_argument
@actor_option
@pass_workspace
def decline(workspace: Workspace, ids: Sequence[int], actor: str | None) -> None:
    """Decline these evaluations' drafts, and grade them as failed: all of them, or none.

    To decline a draft that surfaced without approval is a demotion.
    """
    with workspace.store.transaction():
        for id in ids:
            decline_draft(workspace, id, actor=actor)
    say(f"Declined {plural(len(set(ids)), 'draft')}.")
