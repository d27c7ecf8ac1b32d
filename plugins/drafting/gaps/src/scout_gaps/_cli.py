"""`scout gaps`."""

from datetime import datetime

import click

from scout_core import Moment, Workspace, json_option, log, pass_workspace, plural, say, say_json

from . import _gaps

_GROUPS, _EXAMPLES = 10, 3


@click.command()
@click.option("--project", metavar="P", help="Only this project.")
@click.option("--since", type=Moment(), help="Only posts found from this time on.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    help=f"The most groups for a project. [default: {_GROUPS}, and all in JSON]",
)
@json_option
@pass_workspace
def gaps(
    workspace: Workspace,
    project: str | None,
    since: datetime | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """Group the relevant posts that no fact answered, to show which fact to write next."""
    total = 0
    for name in [project] if project else workspace.dossiers():
        found = _gaps.gaps(workspace, name, since=since)
        total += (posts := sum(len(each.posts) for each in found))
        if posts == _gaps.MOST_POSTS:
            log.warning("%s: only the newest %s are grouped", name, plural(posts, "post"))
        if as_json:
            for gap in found[:limit]:
                say_json(gap.as_json())
        elif found:
            say(f"{name}: {plural(posts, 'unanswered post')}, in {plural(len(found), 'group')}\n")
            for rank, gap in enumerate(found[: limit or _GROUPS], 1):
                _show(rank, gap)
    advice = (
        "Write a fact for a group, with a few of its posts' questions in your own words. Then "
        f"`{workspace.command} rescore` drafts replies to those posts."
    )
    log.info("%s", advice if total else "No relevant post went unanswered for want of a fact.")


def _show(rank: int, gap: _gaps.Gap) -> None:
    size = f"{plural(len(gap.posts), 'post')} by {plural(gap.authors, 'author')}"
    say(f"{rank:>2}. {gap.label} ({size})")
    for each in gap.posts[:_EXAMPLES]:
        text = " ".join(each.post.text.split())
        say(f"    {each.id:>6}  {text if len(text) <= 86 else f'{text[:83]}...'}")
    if gap.nearest_fact:
        say(f"    The fact {gap.nearest_fact!r} came close. It may only need more questions.")
    say()
