"""A project's period against the one before. It is computed afresh, so erasure needs no step."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from attrs import frozen

from scout_core import ConfigError, Dossier, Evaluation, Search, Workspace
from scout_gaps.api import group_by_subject, headline
from scout_inbox.api import inbox
from scout_store_sql.api import sql_store

from ._posts import count_authors, read_posts, written_at
from ._tables import BurstReports

MOST_DAYS = 3650
_WEEK = timedelta(days=7)
_MOST_THEMES = 5
_NO_INTENT = "unlabelled"


class Change(NamedTuple):
    """A count of posts in the period, and in the period before it."""

    now: int
    before: int


@frozen
class Theme:
    """Posts on one subject. The one that it is named by comes first."""

    posts: Sequence[Evaluation]

    @property
    def name(self) -> str:
        """The start of a real post, so it is hostile text."""
        return headline(self.posts)

    @property
    def authors(self) -> int:
        return count_authors(self.posts)

    @property
    def intent(self) -> str | None:
        """The commonest among its posts."""
        return Counter(each.intent for each in self.posts).most_common(1)[0][0]

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "intent": self.intent,
            "posts": len(self.posts),
            "authors": self.authors,
            "evaluation_ids": [each.id for each in self.posts],
        }


@frozen(kw_only=True)
class Trends:
    """Each mapping has its largest count first."""

    dossier: Dossier
    since: datetime
    until: datetime
    posts: Change
    intents: Mapping[str, Change]
    platforms: Mapping[str, Change]
    mentions: Mapping[str, Change]
    """Of the project, by its title, and of each rival. It is empty if there are no rivals."""
    themes: Sequence[Theme]
    """Those of the period's last seven days."""
    bursts: Sequence[Theme]
    """Those found in the period, the latest first."""

    @property
    def shares(self) -> dict[str, tuple[float | None, float | None]]:
        """Each name's share of `mentions`, now and before. It is None where there were none."""
        now, before = (sum(each[period] for each in self.mentions.values()) for period in (0, 1))
        return {
            name: (each.now / now if now else None, each.before / before if before else None)
            for name, each in self.mentions.items()
        }

    def as_json(self) -> dict[str, Any]:
        """The form that `trends --json` prints."""
        shares = self.shares
        return {
            "project": self.dossier.project,
            "since": self.since.isoformat().replace("+00:00", "Z"),
            "until": self.until.isoformat().replace("+00:00", "Z"),
            "posts": self.posts._asdict(),
            "intents": {name: each._asdict() for name, each in self.intents.items()},
            "platforms": {name: each._asdict() for name, each in self.platforms.items()},
            "mentions": {
                name: each._asdict() | {"share": shares[name][0], "share_before": shares[name][1]}
                for name, each in self.mentions.items()
            },
            "themes": [each.as_json() for each in self.themes],
            "bursts": [each.as_json() for each in self.bursts],
        }


def trends(
    workspace: Workspace, project: str, *, days: int = 7, until: datetime | None = None
) -> Trends:
    """What changed in the `days` up to `until`, or to now. Raises `ConfigError` for bad input."""
    if not 1 <= days <= MOST_DAYS:
        raise ConfigError(f"days: expected 1 to {MOST_DAYS:,}")
    if until and (until.tzinfo is None or not 1970 <= until.year < 9000):
        raise ConfigError("until: give a time of this era, with its time zone")
    return trends_of(workspace, workspace.dossier(project), days, until)


def trends_of(
    workspace: Workspace, dossier: Dossier, days: int, until: datetime | None = None
) -> Trends:
    project = dossier.project
    until = until or workspace.now() + timedelta(microseconds=1)  # The present is included.
    since = until - timedelta(days=days)
    periods = [(since, until), (since - timedelta(days=days), since)]
    intents, platforms = [Counter[str](), Counter[str]()], [Counter[str](), Counter[str]()]
    for place, period in enumerate(periods):
        for (platform, intent), count in (
            inbox(workspace).volume(project, "intent", *period).items()
        ):
            intents[place][intent or _NO_INTENT] += count
            platforms[place][platform] += count
    return Trends(
        dossier=dossier,
        since=since,
        until=until,
        posts=Change(*(each.total() for each in intents)),
        intents=_changes(*intents),
        platforms=_changes(*platforms),
        mentions=_changes(*(_mentions(workspace, dossier, *period) for period in periods)),
        themes=_themes(workspace, dossier, max(since, until - _WEEK), until),
        bursts=_bursts(workspace, project, since, until),
    )


def _changes(now: Mapping[str, int], before: Mapping[str, int]) -> dict[str, Change]:
    changes = {
        name: Change(now.get(name, 0), before.get(name, 0)) for name in sorted({*now, *before})
    }
    return dict(sorted(changes.items(), key=lambda item: item[1], reverse=True))


def _mentions(
    workspace: Workspace, dossier: Dossier, since: datetime, until: datetime
) -> dict[str, int]:
    hooks: Any = workspace.hooks
    asked = {"project": dossier.project, "since": since, "until": until}
    if not (rivals := hooks.scout_rival_mentions(workspace=workspace, **asked)):
        return {}
    by_rival = inbox(workspace).volume(dossier.project, "rival", since, until)
    return {**rivals, dossier.title: sum(n for (_, rival), n in by_rival.items() if not rival)}


def _themes(
    workspace: Workspace, dossier: Dossier, since: datetime, until: datetime
) -> list[Theme]:
    found = read_posts(workspace, Search(project=dossier.project, since=since))
    posts = [each for each in found if since <= written_at(each) < until]
    themes = map(Theme, group_by_subject(workspace, dossier, posts))
    shared = [theme for theme in themes if theme.authors > 1]
    return sorted(shared, key=lambda theme: (-theme.authors, -len(theme.posts)))[:_MOST_THEMES]


def _bursts(workspace: Workspace, project: str, since: datetime, until: datetime) -> list[Theme]:
    store, table = sql_store(workspace), BurstReports
    query = table.select().where(table.found_at >= since, table.found_at < until)
    query = query.where(table.project == project).order_by(
        table.found_at.desc(), table.candidate_id
    )
    bursts = {row.candidate_id: row.burst for row in store.db.rows(query)}
    latest = [each.evaluation_id for each in store.candidates(list(bursts)) if each.evaluation_id]
    reports = defaultdict(list)
    for each in store.evaluations(latest):
        reports[bursts[each.candidate_id]].append(each)
    # A burst is named by its first plain report of a problem.
    return [
        Theme(sorted(posts, key=lambda each: (each.intent != "problem", written_at(each))))
        for posts in reports.values()
    ]
