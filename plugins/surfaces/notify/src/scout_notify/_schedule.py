"""Decides when a notifier may send, from its state and the time alone."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from attrs import evolve, frozen

from ._notifier import DeliveryError
from ._settings import NotifierSettings

LEASE = timedelta(minutes=5)
"""After this long, a process that is sending is assumed to have died."""
_FIRST_PAUSE = timedelta(seconds=30)
_LONGEST_PAUSE = timedelta(hours=1)
_LONGEST_HOLD = timedelta(days=1)


@frozen
class State:
    """A notifier has at most one message under way. Later alerts wait for the next."""

    name: str
    message: str | None = None
    gathered_at: datetime | None = None
    """This is when alerts were last gathered into a message, or the daily hour found none."""
    tried_at: datetime | None = None
    held_until: datetime | None = None
    """Nobody sends before this: some process is sending, or the service asked for a pause."""
    sent_at: datetime | None = None
    failures: int = 0
    """This counts consecutive failures."""
    error: str = ""
    stopped: bool = False

    def may_try(self, settings: NotifierSettings, now: datetime, *, eager: bool) -> bool:
        """An eager attempt skips Scout's own pauses, but never one that the service asked for."""
        # A hold or an attempt in the far future was recorded by a clock that has been put back.
        if self.stopped or (self.held_until and now < self.held_until <= now + _LONGEST_HOLD):
            return False
        if eager or not self.tried_at:
            return True
        pause = timedelta(seconds=settings.interval_seconds)
        if self.message:
            pause = min(_FIRST_PAUSE * 2 ** min(self.failures - 1, 10), _LONGEST_PAUSE)
        return abs(now - self.tried_at) >= pause

    def hour_has_come(self, hour: time, zone: tzinfo | None, now: datetime) -> bool:
        """Say whether the daily hour has passed since alerts were last gathered."""
        return _last_due(self.gathered_at or now, hour, zone) != _last_due(now, hour, zone)

    def without_error(self) -> "State":
        return evolve(self, failures=0, error="", stopped=False)

    def sent(self, now: datetime) -> "State":
        return evolve(self.without_error(), message=None, held_until=None, sent_at=now)

    def failed(self, error: DeliveryError, now: datetime) -> "State":
        wait = timedelta(seconds=min(error.wait, _LONGEST_HOLD.total_seconds()))
        return evolve(
            self,
            held_until=now + wait if wait else None,
            failures=self.failures + 1,
            error=str(error),
            stopped=error.final,
        )


def _last_due(moment: datetime, hour: time, zone: tzinfo | None) -> date:
    """Return the last day whose hour has passed. Local time can repeat, so this compares UTC."""
    day = moment.astimezone(zone).date()
    has_come = datetime.combine(day, hour, zone).astimezone(UTC) <= moment
    return day if has_come else day - timedelta(days=1)
