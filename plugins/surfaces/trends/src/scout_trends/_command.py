"""`scout trends`."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import click

from scout_core import Moment, Workspace, json_option, pass_workspace, plural, say, say_json

from . import _trends
from ._trends import Change, Theme, Trends
from ._wording import difference, share

_MOST_LINES = 8
_NAME_WIDTH = 22


@click.command()
@click.option("--project", metavar="P", help="Only this project.")
@click.option(
    "--days",
    metavar="N",
    type=click.IntRange(1, _trends.MOST_DAYS),
    default=7,
    show_default=True,
    help="The length of the period.",
)
@click.option("--until", type=Moment(), help="The end of the period. [default: now]")
@json_option
@pass_workspace
def trends(
    workspace: Workspace, project: str | None, days: int, until: datetime | None, as_json: bool
) -> None:
    """Show what is changing for each project, against the period before.

    Posts are counted by intent and platform, and mentions against rivals. Each of the week's
    themes, and each burst of reports, is named by one of its posts.
    """
    if not (projects := [project] if project else list(workspace.dossiers())) and not as_json:
        say(f"There is no project yet. Add one with `{workspace.command} project add`.")
    for name in projects:
        found = _trends.trends(workspace, name, days=days, until=until)
        if as_json:
            say_json(found.as_json())
        else:
            _show(found, days)


def _show(found: Trends, days: int) -> None:
    say(
        f"{found.dossier.title}: {plural(found.posts.now, 'relevant post')} in the "
        f"{plural(days, 'day')} to {found.until:%Y-%m-%d}, and {found.posts.before:,} before that\n"
    )
    if not any(found.posts):
        say("Posts count on the day when they were written. Try more --days, or --until.\n")
    _show_themes("Bursts of reports", found.bursts)
    _show_changes("Intent", found.intents, {})
    _show_changes("Platform", found.platforms, {})
    shares = {name: share(*both) for name, both in found.shares.items()}
    _show_changes("Mentions", found.mentions, shares)
    _show_themes("The week's themes", found.themes)


def _show_changes(title: str, changes: Mapping[str, Change], notes: Mapping[str, str]) -> None:
    if not changes:
        return
    say(f"  {title:<{_NAME_WIDTH}}{'now':>7}{'before':>8}")
    for name, each in list(changes.items())[:_MOST_LINES]:
        shown = " ".join(name.split())[:_NAME_WIDTH]
        figures = f"{each.now:>7,}{each.before:>8,}{difference(each):>8}"
        say(f"  {shown:<{_NAME_WIDTH}}{figures}  {notes.get(name, '')}".rstrip())
    if len(changes) > _MOST_LINES:
        say(f"  and {len(changes) - _MOST_LINES:,} more, which --json has")
    say()


def _show_themes(title: str, themes: Sequence[Theme]) -> None:
    if not themes:
        return
    say(f"  {title}")
    for theme in themes:
        ids = ", ".join(str(each.id) for each in theme.posts[:5]) + ", ..." * (len(theme.posts) > 5)
        say(f"  - {theme.name}")
        intent = f"{theme.intent}, " if theme.intent else ""
        say(f"    {intent}{plural(theme.authors, 'author')}; ids {ids}")
    say()
