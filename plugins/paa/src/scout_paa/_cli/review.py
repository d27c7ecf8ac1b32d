"""`scout review`."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import click

from scout_core import Workspace, json_option, log, pass_workspace, plural, printable, say, say_json

from .._records import AutonomyError
from .._review import Review, approve_draft, decline_draft, review_queue
from .group import actor_option

_MOST_CHARACTERS = 1500
_DECISIONS = {"a": ("approved", approve_draft), "d": ("declined", decline_draft)}
_KINDS = {"pending": "waits for approval", "sample": "has surfaced; declining it demotes"}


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

    At hitl the queue has every draft, and one surfaces only when you approve it. At hotl it has a
    sample of those that surfaced, and declining one brings back hitl.
    """
    if ctx.invoked_subcommand:
        if project or actor:
            ctx.fail(f"put options after the {ctx.invoked_subcommand}, not before it")
        return
    workspace: Workspace = ctx.obj
    seen, done = set[int](), Counter[str]()
    with suppress(EOFError, KeyboardInterrupt):
        # Asked afresh each time, since a scan or another operator may be at work.
        while items := review_queue(workspace, project=project, limit=1, skip=seen):
            seen.add(id := items[0].evaluation.id)
            _show(items[0])
            say("[a] approve  [d] decline  [s] skip  [q] quit")
            if (key := _read_key()) in _DECISIONS:
                outcome, decide = _DECISIONS[key]
                try:
                    decide(workspace, id, actor=actor)
                except AutonomyError as refusal:
                    log.warning("%s", refusal)
                else:
                    done[outcome] += 1
                    say(f"{outcome.capitalize()}.")
        say("\nNothing is left to review.")
    if done:
        say(f"Approved {done['approved']:,}, and declined {done['declined']:,}.")
        say(f"Autonomy is earned on grades: {workspace.command} grade --drafts")


def _read_key() -> str:
    while (
        key := (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
    ) not in "q":
        if key in (*_DECISIONS, "s"):
            return key
    raise EOFError


def _show(item: Review) -> None:
    evaluation, post = item.evaluation, item.evaluation.post
    click.secho(f"\n#{evaluation.id} · {evaluation.project} · {_KINDS[item.kind]}", bold=True)
    width = max(20, min(100, shutil.get_terminal_size().columns - 11))
    for label, text in (
        ("by", f"{post.author} on {post.platform}"),
        ("link", post.url),
        ("parent", _cut(post.parent_text)),
        ("post", _cut(post.text)),
        ("draft", evaluation.reply or ""),
    ):
        # Indented, so that no line of a post can pass for one of Scout's.
        for paragraph in printable(text).splitlines():
            for line in textwrap.wrap(paragraph, width, break_on_hyphens=False):
                say(f"  {label:<7} {line}")
                label = ""


def _cut(text: str) -> str:
    if len(text) <= _MOST_CHARACTERS:
        return text
    return f"{text[:_MOST_CHARACTERS]}… (`scout why` has the rest)"


@click.command()
@_project_option
@click.option("--limit", metavar="N", type=click.IntRange(1, 2**31), help="At most this many.")
@json_option
@pass_workspace
def list_(workspace: Workspace, project: str | None, limit: int | None, as_json: bool) -> None:
    """List the review queue. In JSON, a row of `scout list` gains `review`: pending or sample."""
    items = review_queue(workspace, project=project, limit=limit)
    for item in items:
        if as_json:
            say_json({**item.evaluation.row(), "review": item.kind})
        else:
            _show(item)
    if not items and not as_json:
        say("Nothing waits for review.")


@click.command()
@_ids_argument
@actor_option
@pass_workspace
def approve(workspace: Workspace, ids: Sequence[int], actor: str | None) -> None:
    """Approve these evaluations' drafts: all of them, or none. The gates run again first."""
    _decide_all(workspace, "a", ids, actor)


@click.command()
@_ids_argument
@actor_option
@pass_workspace
def decline(workspace: Workspace, ids: Sequence[int], actor: str | None) -> None:
    """Decline these evaluations' drafts: all of them, or none."""
    _decide_all(workspace, "d", ids, actor)


def _decide_all(workspace: Workspace, key: str, ids: Sequence[int], actor: str | None) -> None:
    outcome, decide = _DECISIONS[key]
    with workspace.store.transaction():
        for id in ids:
            decide(workspace, id, actor=actor)
    say(f"{outcome.capitalize()} {plural(len(set(ids)), 'draft')}.")
