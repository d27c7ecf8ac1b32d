"""A page of the inbox, as a query string asks for it. The page and the API share this."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from attrs import evolve, field, frozen, validators

from scout_core import ConfigError, Search, Status, make_search, structure
from scout_digest.api import DigestSettings

from ._cards import Card, cards_from
from ._site import Site

_MOST_COUNTED = 99


@frozen(kw_only=True)
class Asked:
    view: str = "review"
    q: str = field(default="", validator=validators.max_len(500))
    project: str = ""
    platform: str = ""
    status: str = ""
    intent: str = ""
    since: date | None = None
    until: date | None = None
    """This day is included."""
    after: str = ""
    limit: int = field(default=25, validator=[validators.gt(0), validators.le(200)])

    def __attrs_post_init__(self) -> None:
        if self.status and self.status not in Status:
            raise ValueError(f"status: expected one of {', '.join(Status)}")
        if "\0" in self.project + self.platform + self.intent:
            raise ValueError("a name cannot hold a NUL")
        if any(day and not 1900 < day.year < 9000 for day in (self.since, self.until)):
            raise ValueError("give a date of this era, such as 2026-03-01")

    @classmethod
    def of(cls, arguments: Mapping[str, str], view: str = "review") -> "Asked":
        """With no view named, a search looks everywhere, and anything else in `view`."""
        given = {key: value.strip() for key, value in arguments.items() if value.strip()}
        return structure({"view": "all" if "q" in given else view} | given, cls, "the address")

    @property
    def filtered(self) -> bool:
        return any([self.project, self.platform, self.status, self.intent, self.since, self.until])

    @property
    def narrowed(self) -> bool:
        return self.filtered or bool(self.q)


@frozen
class Inbox:
    cards: list[Card]
    next: str | None
    """The `after` of the next page."""
    complete: bool
    """False if the search index has yet to reach the newest posts."""


def read_inbox(site: Site, asked: Asked) -> Inbox:
    try:
        page = site.inbox.page(_search(site, asked), asked.limit, asked.after)
    except ConfigError as error:
        raise ConfigError(f"the address: {error}") from error
    return Inbox(cards_from(site, page.rows), page.next, page.complete)


def counts(site: Site, asked: Asked) -> dict[str, str]:
    """How many posts wait in each of the views that are meant to be emptied.

    Like a mailbox's, these are not narrowed by a search, or by any filter but the project.
    """

    def count(view: str) -> str:
        search = Search(view=view, project=asked.project or None)
        found = site.inbox.count(search, _MOST_COUNTED + 1)
        return f"{_MOST_COUNTED}+" if found > _MOST_COUNTED else str(found or "")

    return {view: count(view) for view in ("reply", "review", "answer")}


def _search(site: Site, asked: Asked) -> Search:
    zone = site.workspace.section(DigestSettings).zone

    def start_of(day: date) -> datetime:
        return datetime.combine(day, time(), zone).astimezone(zone)

    search = make_search(
        site.workspace, asked.q, view=asked.view, status=asked.status or (), intent=asked.intent
    )
    return evolve(
        search,
        project=asked.project or None,
        platform=asked.platform or None,
        since=start_of(asked.since) if asked.since else None,
        until=start_of(asked.until + timedelta(days=1)) if asked.until else None,
    )
