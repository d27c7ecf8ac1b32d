"""Turns what someone asks for into a `Search`, and refuses a name that is misspelt."""

from collections.abc import Collection, Mapping
from datetime import date, datetime, timedelta

from . import _kinds as kinds
from ._cli.options import parse_moment
from ._errors import ConfigError
from ._records.posts import storable
from ._records.rows import Search
from ._store import Query
from ._workspace import Workspace

type OneOrMore = str | Collection[str]


def make_search(
    workspace: Workspace,
    text: str = "",
    *,
    view: str | None = None,
    project: str | None = None,
    platform: str | None = None,
    status: OneOrMore = (),
    intent: OneOrMore = (),
    labels: Mapping[str, OneOrMore] | None = None,
    since: date | timedelta | str | None = None,
) -> Search:
    """With no view, it selects the relevant posts or, given a status, any that have it."""
    any_post = Query(project=project, relevant_only=False, limit=1)
    if project and not any(workspace.store.latest(any_post)):
        workspace.dossier(project)  # An archived project has posts, and no dossier.
    wanted = {**(labels or {}), **({"intent": intent} if intent else {})}
    return Search(
        view=view or ("all" if status else "relevant"),
        text=storable(text).strip(),
        project=project or None,
        platform=storable(platform).strip().lower() if platform else None,
        statuses=_several(status),
        labels={name: _known(workspace, name, _several(some)) for name, some in wanted.items()},
        since=_moment(workspace, since) if since else None,
    )


def _several(values: OneOrMore) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _known(workspace: Workspace, name: str, values: list[str]) -> list[str]:
    """A judge may give a label that no annotator does, and then any value may be right."""
    if name in workspace.registry.names(kinds.ANNOTATOR):
        known = workspace.get(kinds.ANNOTATOR, name).values
        if known and (unknown := set(values) - set(known)):
            raise ConfigError(f"{name}: expected one of {', '.join(known)}, not {min(unknown)!r}")
    return values


def _moment(workspace: Workspace, since: date | timedelta | str) -> datetime:
    try:
        if isinstance(since, timedelta):
            return workspace.now() - since
        return parse_moment(str(since), workspace.now())
    except (ValueError, OverflowError) as error:
        raise ConfigError(f"since: {error}, or give an age such as 36h or 7d") from error
