"""The options by which a command selects posts."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from .._records.evaluations import Status
from .._records.rows import VIEWS
from .._search import make_search
from .options import Moment


def _label(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise click.BadParameter("write it as NAME=VALUE, such as intent=question")
    return name, value


_PASSED_ON = ("text", "project", "platform", "status", "intent", "since")
_OPTIONS = [
    click.option("--project", metavar="P", help="Only this project, even if it is archived."),
    click.option("--all", "everything", is_flag=True, help="Include posts that are not relevant."),
    click.option(
        "--view",
        metavar="VIEW",
        type=click.Choice(list(VIEWS), case_sensitive=False),
        help=" ".join(f"{name}: {meaning}." for name, meaning in VIEWS.items()),
    ),
    click.option(
        "--search",
        "text",
        metavar="TEXT",
        default="",
        help='Words, a "phrase", a prefix*, a -word to leave out, or an id.',
    ),
    click.option(
        "--status",
        multiple=True,
        type=click.Choice([status.value for status in Status]),
        help="Only this status. Repeat for more.",
    ),
    click.option("--platform", metavar="NAME", help="Only this platform."),
    click.option("--intent", metavar="I", multiple=True, help="Only this intent. Repeat for more."),
    click.option(
        "--label",
        "labels",
        metavar="NAME=VALUE",
        multiple=True,
        type=_label,
        help="Only posts with this label. Repeat for more.",
    ),
    click.option(
        "--since",
        metavar="T",
        type=Moment(),
        help="Only posts found since this date or time (UTC unless it says), or age such as 7d.",
    ),
]


def search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `scout list`. It takes them as one argument, `search`."""

    @wraps(command)
    def with_search(
        *arguments: Any,
        everything: bool,
        view: str | None,
        labels: Sequence[tuple[str, str]],
        **others: Any,
    ) -> None:
        if everything and view not in (None, "all"):
            raise click.UsageError("give either --all or --view")
        asked = {name: others.pop(name) for name in _PASSED_ON}
        wanted: dict[str, list[str]] = {}
        for name, value in labels:
            wanted.setdefault(name, []).append(value)
        workspace, view = click.get_current_context().obj, "all" if everything else view
        search = make_search(workspace, view=view, labels=wanted, **asked)
        command(*arguments, search=search, **others)

    for option in reversed(_OPTIONS):
        with_search = option(with_search)
    return with_search
