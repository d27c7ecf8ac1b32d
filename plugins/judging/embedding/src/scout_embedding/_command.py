"""`scout project senses`."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import shorten
from typing import Any

import click

from scout_core import Workspace, json_option, operator_name, pass_workspace, plural, say, say_json
from scout_rescore.api import rescore

from ._choices import Action, choose
from ._groups import Group, groups_of

_KEYS: dict[str, Action] = {"k": "keep", "d": "drop", "u": "undo"}


@click.command()
@click.argument("project", metavar="SLUG")
@click.option("--choose", "ask", is_flag=True, help="Keep or drop each group with one key.")
@click.option("--keep", metavar="GROUP", multiple=True, help="Keep this group, and its like.")
@click.option("--drop", metavar="GROUP", multiple=True, help="Drop this group, and its like.")
@click.option("--undo", metavar="GROUP", multiple=True, help="Leave this group to Scout again.")
@json_option
@pass_workspace
def senses(
    workspace: Workspace,
    project: str,
    ask: bool,
    keep: Sequence[str],
    drop: Sequence[str],
    undo: Sequence[str],
    as_json: bool,
) -> None:
    """Show the groups that each keyword's hits fall into, and which of them Scout keeps.

    A choice is applied at once to the posts of the last 30 days, and to later posts like the
    group's. It grades no post.
    """
    named: dict[Action, Sequence[str]] = {"keep": keep, "drop": drop, "undo": undo}
    choices = [(id, action) for action, ids in named.items() for id in ids]
    if ask and (choices or as_json):
        raise click.UsageError("--choose goes with no other choice, and not with --json")
    if len(dict(choices)) < len(choices):
        raise click.UsageError("name each group once")
    dossier = workspace.dossier(project)
    groups = groups_of(workspace, dossier)
    if choices := list(_asked(groups)) if ask else choices:
        with workspace.store.transaction():
            for id, action in choices:
                choose(workspace, dossier, groups, id, action, operator_name() or "operator")
        counts = rescore(workspace, project=project).counts
        if not as_json:
            gained, lost = plural(counts["now_relevant"], "post"), counts["no_longer_relevant"]
            saved = plural(len(choices), "choice")
            say(f"Saved {saved}: {gained} now relevant, {lost:,} no longer.")
            return
        groups = groups_of(workspace, dossier)
    if as_json:
        for group in groups:
            say_json(_row(group))
    elif not groups:
        say(f"{dossier.title} has no senses to show. Scout learns them from the keyword hits that")
        say("a scan with the embedding judge finds.")
    elif not ask:
        for group in _headed(groups):
            _show(group)
        say(f"To keep or drop groups: `{workspace.command} project senses {project} --choose`.")


def _headed(groups: Sequence[Group]) -> Iterator[Group]:
    """Yield each group, after printing a heading if it is its keyword's first."""
    for keyword, found in groupby(groups, lambda each: each.keyword):
        some = list(found)
        hits = plural(sum(len(each.hits) for each in some), "recent hit")
        say(f"{keyword}: {hits} in {plural(len(some), 'group')}\n")
        yield from some


def _show(group: Group) -> None:
    state = "kept" if group.kept else "dropped"
    if choice := group.choice:
        state += f" by {choice.actor} on {choice.at:%Y-%m-%d}"
    if 0 < group.relevant < len(group.hits):
        state += f" ({group.relevant:,} relevant)"
    say(f"  {group.id}  {plural(len(group.hits), 'post')}, {state}: {', '.join(group.words)}")
    for text in group.samples:
        say(f"      {shorten(text, 92, placeholder=' ...')}")
    say()


def _asked(groups: Sequence[Group]) -> Iterator[tuple[str, Action]]:
    for group in _headed(groups):
        _show(group)
        keys = "kdu" if group.choice else "kd"
        say(f"  {'  '.join(f'[{key}] {_KEYS[key]}' for key in keys)}  [s] skip  [q] finish\n")
        key = None
        while key not in (*keys, "s", "q", ""):
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower()
        if key in ("q", ""):
            return
        if key in _KEYS:
            yield group.id, _KEYS[key]


def _row(group: Group) -> dict[str, Any]:
    choice = group.choice
    return {
        "id": group.id,
        "keyword": group.keyword,
        "size": len(group.hits),
        "words": group.words,
        "samples": group.samples,
        "kept": group.kept,
        "relevant": group.relevant,
        "chosen_by": choice and choice.actor,
        "chosen_at": choice and choice.at.isoformat(),
    }
