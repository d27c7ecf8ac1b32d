"""How each source is doing, from what its reads have recorded."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, Literal

from attrs import frozen

from scout_core import Check, SourceSettings, SourceState, Workspace

from ._settings import WatchSettings
from ._titles import title_of

type Condition = Literal["ok", "new", "failing", "quiet", "stale"]

_QUIET_STREAM = timedelta(minutes=10)
_GAPS_SHOWN_FOR = timedelta(days=7)


@frozen(kw_only=True)
class Health:
    plugin: str
    state: SourceState
    condition: Condition
    summary: str
    """A sentence that follows the source's name. It may quote a server, so do not trust it."""
    gaps: tuple[str, ...]
    """The intervals that were found to be lost in the last week."""
    title: str = ""
    """The source as its owner wrote it in scout.yaml, less any secret."""

    @property
    def name(self) -> str:
        return self.state.name

    @property
    def troubled(self) -> bool:
        return self.condition not in ("ok", "new")

    def row(self) -> dict[str, Any]:
        """The form that `source list --json` prints."""
        state = self.state
        return {
            "name": self.name,
            "plugin": self.plugin,
            "condition": self.condition,
            "summary": self.summary,
            "last_success": _iso(state.last_success),
            "last_post": _iso(state.last_post),
            "last_error": state.last_error or None,
            "last_error_at": _iso(state.last_error_at),
            "lag_seconds": state.lag_seconds,
            "gaps": list(self.gaps),
        }


def source_health(workspace: Workspace) -> list[Health]:
    """The health of each configured source. It asks the store, and no service."""
    quiet_after = timedelta(hours=workspace.section(WatchSettings).quiet_hours)
    return [
        diagnose(
            settings, workspace.store.source_state(settings.name), quiet_after, workspace.now()
        )
        for settings in workspace.config.sources
    ]


def notices(workspace: Workspace) -> list[str]:
    """What an operator should know before trusting that the digest has everything."""
    lines = []
    for health in source_health(workspace):
        if health.troubled:
            lines.append(f"The source {health.title} {health.summary}")
        lines += (f"The source {health.title} has a gap: {gap}" for gap in health.gaps)
    return lines


def checks(workspace: Workspace) -> Iterator[Check]:
    """Warn `scout doctor` of the trouble that earlier reads recorded."""
    for health in source_health(workspace):
        subject = f"source {health.name}"
        if health.troubled:
            yield Check(subject, "warning", f"By its record, it {health.summary}")
        yield from (Check(subject, "warning", f"It has a gap: {gap}") for gap in health.gaps)


def diagnose(
    settings: SourceSettings, state: SourceState, quiet_after: timedelta, now: datetime
) -> Health:
    condition, summary = _condition(settings, state, quiet_after, now)
    gaps = tuple(dict.fromkeys(gap for found, gap in state.gaps if now - found < _GAPS_SHOWN_FOR))
    return Health(
        plugin=settings.plugin,
        title=title_of(settings),
        state=state,
        condition=condition,
        summary=summary,
        gaps=gaps,
    )


def _condition(
    settings: SourceSettings, state: SourceState, quiet_after: timedelta, now: datetime
) -> tuple[Condition, str]:
    read, post = state.last_success, state.last_post
    if state.last_error:
        since = f"last read {_when(read)}" if read else "never read"
        return "failing", f"is failing ({since}): {state.last_error}"
    if read is None:
        return "new", "has not been read yet."
    if (now - read).total_seconds() > max(
        quiet_after.total_seconds(), 2 * settings.interval_seconds
    ):
        return "stale", f"has not been read since {_when(read)}. Is Scout still watching?"
    advice = "Check its settings and your keywords."
    if post is None:
        return "quiet", f"is quiet: it answers, but has never given a post. {advice}"
    # Silence is measured up to the last read, so time when Scout was off does not count.
    if read - post > (_QUIET_STREAM if settings.streams else quiet_after):
        return "quiet", f"has gone quiet: its last post came {_when(post)}. {advice}"
    lag = "" if state.lag_seconds is None else f", with a lag of {_span(state.lag_seconds)}"
    return "ok", f"was read {_when(read)}{lag}."


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _span(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None
