"""A page of the inbox, as a query string asks for it. The page and the API share this."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from attrs import field, frozen, validators

from scout_core import ConfigError, Status, structure
from scout_digest.api import DigestSettings
from scout_grading.api import queue

from ._cards import Card, cards_of
from ._desk import Desk
from ._listing import listed, searched
from ._selection import Place, Selection, View

_MOST_COUNTED = 99
_SECONDS_FOR_THE_INDEX = 3


@frozen(kw_only=True)
class Asked:
    view: View = "review"
    q: str = field(default="", validator=validators.max_len(500))
    project: str = ""
    platform: str = ""
    status: str = ""
    since: date | None = None
    until: date | None = None
    """This day is included."""
    after: str = ""
    limit: int = field(default=25, validator=[validators.gt(0), validators.le(200)])

    def __attrs_post_init__(self) -> None:
        if self.status and self.status not in Status:
            raise ValueError(f"status: expected one of {', '.join(Status)}")
        if "\0" in self.project + self.platform:
            raise ValueError("a name cannot hold a NUL")
        if any(day and not 1900 < day.year < 9000 for day in (self.since, self.until)):
            raise ValueError("give a date of this era, such as 2026-03-01")

    @classmethod
    def of(cls, arguments: Mapping[str, str]) -> "Asked":
        """A search looks everywhere, unless it names a view."""
        given = {key: value.strip() for key, value in arguments.items() if value.strip()}
        everywhere = {"view": "all"} if "q" in given else {}
        return structure(everywhere | given, cls, "the address")

    @property
    def filtered(self) -> bool:
        return any([self.project, self.platform, self.status, self.since, self.until])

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


def read_inbox(desk: Desk, asked: Asked) -> Inbox:
    if asked.view == "teach":
        queued = queue(desk.workspace, asked.limit, project=asked.project or None)
        drawn = {each.evaluation.id for each in queued if each.drawn}
        return Inbox(cards_of(desk, [each.evaluation for each in queued], drawn), None, True)
    complete = not asked.q or desk.index.catch_up(_SECONDS_FOR_THE_INDEX)
    selection = _selection(desk, asked)
    db, limit = desk.store.db, asked.limit + 1
    with db.snapshot():
        if asked.q:
            rows = searched(db, selection, desk.index, asked.q, limit)
        else:
            rows = listed(db, selection, limit)
        page = rows[: asked.limit]
        cards = cards_of(desk, desk.store.evaluations([row.evaluation_id for row in page]))
    return Inbox(cards, str(page[-1].place) if rows != page else None, complete)


def counts(desk: Desk, asked: Asked) -> dict[str, str]:
    """How many posts wait in each of the two views that are meant to be emptied.

    Like a mailbox's, these are not narrowed by a search, or by any filter but the project.
    """

    def count(view: View) -> str:
        whole = _selection(desk, Asked(view=view, project=asked.project))
        found = len(listed(desk.store.db, whole, _MOST_COUNTED + 1))
        return f"{_MOST_COUNTED}+" if found > _MOST_COUNTED else str(found or "")

    return {"review": count("review"), "answer": count("answer")}


def _selection(desk: Desk, asked: Asked) -> Selection:
    zone = desk.workspace.section(DigestSettings).zone

    def start_of(day: date) -> datetime:
        return datetime.combine(day, time(), zone).astimezone(zone)

    try:
        after = Place.parse(asked.after) if asked.after else None
    except ValueError:
        raise ConfigError("the address: after: give the `next` of the page before") from None
    return Selection(
        view=asked.view,
        dossiers=desk.dossiers.by_project,
        project=asked.project or None,
        platform=asked.platform or None,
        status=Status(asked.status) if asked.status else None,
        since=start_of(asked.since) if asked.since else None,
        until=start_of(asked.until + timedelta(days=1)) if asked.until else None,
        after=after,
    )
