"""The Jetstream source."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from typing import Any

import msgspec
from websockets import ConnectionClosed, ConnectionClosedError
from websockets.sync.client import ClientConnection

from scout_core import Batch, Deletion, Fetch, Post, SourceError, Workspace, log
from scout_http.api import Stopped

from ._appview import AppView
from ._cursor import Cursor
from ._events import Nothing, read_event, team_of, time_of
from ._followed import Followed
from ._posts import text_at
from ._settings import StreamSettings
from ._socket import SeqRefused, server_name, subscribe

_REWIND = timedelta(seconds=5)
"""Instances see an event at slightly different times, so a little is always read twice."""
_NO_GAP = timedelta(minutes=1)
_BEAT_SECONDS = 0.2
_IDLE_COMMIT_SECONDS = 2
_CATCH_UP_SILENCE_SECONDS = 3
_FIRST_EVENT_SECONDS = 20
"""A server may take a while to find where to start."""
_NO_NEWS = timedelta(days=1)
"""When an account is resynced, all its old posts arrive as if they were new."""
_MOST_KEPT = 500


class StreamSource:
    live = True

    def __init__(self, workspace: Workspace, settings: StreamSettings) -> None:
        self._now = workspace.now
        self._settings = settings

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        appview = AppView(self._settings.appview, team_of(request.dossiers), request.stop)
        with closing(appview), suppress(Stopped):
            yield from _Reading(self._settings, request, appview, self._now).batches()


class _Reading:
    """One fetch, over as many connections as it takes."""

    def __init__(
        self,
        settings: StreamSettings,
        request: Fetch,
        appview: AppView,
        now: Callable[[], datetime],
    ) -> None:
        self._settings, self._request, self._appview = settings, request, appview
        self._name = server_name(settings.jetstream)
        self._goal = None if request.follow else now()
        self._cursor = Cursor.load(request.cursor, settings.jetstream)
        self._reached = self._cursor.time or request.since
        self._followed = Followed(request, now, settings.follow_days)
        self._skip_until: datetime | None = None
        self._silence = settings.silence_seconds
        if not request.follow:
            self._silence = min(self._silence, _CATCH_UP_SILENCE_SECONDS)
        self._fault = ""
        self._outdated = False
        self._unconfirmed = True
        self._kept: list[Post | Deletion] = []
        self._misses = 0
        self._skipped: list[str] = []
        self._gaps: list[str] = []

    def batches(self) -> Iterator[Batch]:
        settings, request = self._settings, self._request
        self._appview.resolve_team()
        while not request.stop.is_set():
            before, seq = self._cursor.time, self._cursor.seq
            start = self._skip_until = before - _REWIND if before else request.since
            self._fault, self._outdated, self._unconfirmed = "", False, True
            try:
                with subscribe(
                    settings.jetstream, seq or start, settings.interval_seconds, request.stop
                ) as socket:
                    yield from self._listen(socket)
                if seq and self._unconfirmed and not self._fault:
                    raise SeqRefused
            except SeqRefused:
                self._cursor = Cursor(before)
                continue
            if self._caught_up():
                return
            if self._cursor.time == before:  # Nothing new, so this is no connection that stalled.
                if self._fault:
                    raise SourceError(f"{self._name} {self._fault}")
                if self._unconfirmed and not request.stop.is_set():
                    log.warning("%s sent no event. Check its `url`.", self._name)
                if not request.follow:
                    return
                request.stop.wait(settings.interval_seconds)

    def _caught_up(self) -> bool:
        return bool(self._goal and self._cursor.time and self._cursor.time >= self._goal)

    def _listen(self, socket: ClientConnection) -> Iterator[Batch]:
        """Until the connection closes or goes silent, or there is no more to read."""
        heard_at = committed_at = time.monotonic()
        while not self._request.stop.is_set():
            try:
                heard = self._gather(socket)
            except ConnectionClosed as closed:
                if isinstance(closed, ConnectionClosedError):
                    self._fault = self._fault or f"dropped the connection: {closed}"
                break
            now = time.monotonic()
            patience = self._silence
            if self._unconfirmed:
                patience = max(patience, min(self._settings.silence_seconds, _FIRST_EVENT_SECONDS))
            if self._caught_up() or (not heard and now - heard_at > patience):
                break
            # A post is committed at once. Deletes and a cursor alone can spare the disk a while.
            urgent = any(isinstance(each, Post) for each in self._kept)
            if urgent or len(self._kept) >= _MOST_KEPT or now - committed_at > _IDLE_COMMIT_SECONDS:
                yield self._batch()
                committed_at = time.monotonic()
            if heard:
                heard_at = time.monotonic()
        if self._kept or self._misses or self._skipped or self._gaps or not self._fault:
            yield self._batch()

    def _gather(self, socket: ClientConnection) -> bool:
        """Read events for one beat, and say whether there were any."""
        may_match, team, kept = self._request.may_match, self._appview.team, self._kept
        self._followed.refresh()
        threads = self._followed.ids
        deadline, heard, last = time.monotonic() + _BEAT_SECONDS, False, None
        try:
            while len(kept) < _MOST_KEPT and (left := deadline - time.monotonic()) > 0:
                message, heard = socket.recv(left, decode=False), True
                try:
                    frame = msgspec.json.decode(message)
                    if self._skip_until and self._is_replay(frame):
                        continue
                    found = read_event(frame, may_match, team, threads)
                except (ValueError, RecursionError, msgspec.DecodeError) as error:
                    self._skipped.append(f"an event from {self._name}: {error}")
                    continue
                if found is Nothing.MISS:
                    self._misses += 1
                elif found is not Nothing.OTHER:
                    kept.append(found)
                    if may_match and isinstance(found, Post) and found.author_id not in team:
                        self._followed.add(found.thread_id)
                elif not time_of(frame):
                    self._take_notice(frame)
                    continue
                last = frame
        except TimeoutError:
            pass
        finally:
            self._cursor = self._cursor.after(last)
        return heard

    def _take_notice(self, frame: Any) -> None:
        if text_at(frame, "$type") == "error":
            self._fault = f"ended the stream with {text_at(frame, 'error')[:100]}"
        self._outdated |= text_at(frame, "payload", "name") == "OutdatedCursor"

    def _is_replay(self, frame: Any) -> bool:
        """Whether it is from before the time that was asked for."""
        if not (at := time_of(frame)):
            return False
        if self._unconfirmed:
            self._check_for_gap(at)
        if self._skip_until and at >= self._skip_until:
            self._skip_until = None
        return self._skip_until is not None

    def _check_for_gap(self, given: datetime) -> None:
        """A server that still had the last event read would have begun by sending it again."""
        asked = self._cursor.time or self._request.since
        if self._cursor.seq and given > asked:  # Another instance may have the same address.
            raise SeqRefused
        self._unconfirmed = False
        if given - asked > _NO_GAP and (self._cursor.time or self._outdated):
            self._gaps.append(
                f"posts from {asked:%F %H:%M} to {given:%F %H:%M} UTC were not read, "
                f"because {self._name} no longer has them."
            )

    def _batch(self) -> Batch:
        self._appview.resolve_team()
        read = [each for each in self._kept if isinstance(each, Post)]
        posts = self._appview.complete(read, self._settings.skip_labels)
        batch = Batch(
            tuple(posts),
            self._cursor.dump(self._settings.jetstream),
            passed_over=self._misses + len(read) - len(posts),
            skipped=tuple(self._skipped),
            deletions=tuple(each for each in self._kept if isinstance(each, Deletion)),
            gaps=tuple(self._gaps),
            backfill_until=self._reached - _NO_NEWS,
        )
        self._kept, self._misses, self._skipped, self._gaps = [], 0, [], []
        self._reached = self._cursor.time or self._reached
        return batch
