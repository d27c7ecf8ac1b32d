"""Reads one source into the store, each batch in one transaction with its cursor."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from attrs import evolve

from .. import _kinds as kinds
from .._config import SourceSettings
from .._errors import ConfigError, SourceError, StoreError
from .._protocols import Fetch, Matcher
from .._records.dossier import Dossier
from .._records.posts import Batch, Post, canonical_json, sha256, storable
from .._store import Arrival, SourceState
from .._terminal import log
from .._workspace import Workspace

_NEVER = datetime.max.replace(tzinfo=UTC)
_GAPS_KEPT = 20
_SKIPS_SHOWN = 100


class Intake:
    """A source without a name is read once: it has no cursor, and no record of its health."""

    def __init__(
        self,
        workspace: Workspace,
        settings: SourceSettings,
        dossiers: Mapping[str, Dossier],
        matcher: Matcher,
    ) -> None:
        if unknown := set(settings.projects) - set(dossiers):
            raise ConfigError(f"source {settings.name}: projects: no dossier for {min(unknown)!r}")
        self.settings = settings
        self.error = ""
        """Why the last `run` failed, if it did."""
        self._workspace = workspace
        self._dossiers = [dossiers[project] for project in settings.projects or dossiers]
        self._matcher = matcher
        self._source = workspace.build(kinds.SOURCE, settings.plugin, settings)
        self._state = SourceState(settings.name)
        self._skipped = 0

    def run(self, stop: Event, on_batch: Callable[[int], None], *, follow: bool = False) -> None:
        """Read until the source has caught up or, following a stream, until `stop` is set.

        `on_batch` is told how many posts each committed batch had read.
        """
        if self.settings.name:
            self._state = self._workspace.store.source_state(self.settings.name)
        self.error = ""
        since = self._workspace.now() - timedelta(days=self.settings.look_back_days)
        may_match = self._matcher.may_match if self.settings.prefilter else None
        request = Fetch(dossiers=self._dossiers, since=since, may_match=may_match, stop=stop)
        try:
            self._catch_up(request, on_batch)
            if follow and not stop.is_set():
                self._read(evolve(request, cursor=self._state.cursor, follow=True), on_batch)
        except StoreError:
            raise
        except Exception as error:
            log.debug("source %s", self.settings.name, exc_info=True)
            self.error = storable(str(error) if isinstance(error, SourceError) else repr(error))
            self._save(last_error=self.error, last_error_at=self._workspace.now())

    def _catch_up(self, request: Fetch, on_batch: Callable[[int], None]) -> None:
        cursor, searched = self._state.cursor, self._state.searched
        first_run = bool(self.settings.name) and not searched
        # A source that fails in part repeats its first run, and what is written meanwhile is news.
        old_until = (self._state.last_success or _NEVER) if first_run else None
        self._read(evolve(request, cursor=cursor), on_batch, old_until=old_until)
        widened = [each for each in self._dossiers if not _searches(each) <= searched]
        if widened and cursor is not None and not first_run and not request.stop.is_set():
            self._read(evolve(request, dossiers=widened), on_batch, old_until=_NEVER, aside=True)
        if not request.stop.is_set():
            searched = frozenset[str]().union(*map(_searches, self._dossiers))
            self._save(searched=searched, last_success=self._workspace.now(), last_error="")

    def _read(
        self,
        request: Fetch,
        on_batch: Callable[[int], None],
        *,
        old_until: datetime | None = None,
        aside: bool = False,
    ) -> None:
        """Commit each batch. In a look-back, posts are backfill up to `old_until`, and one that is
        `aside` leaves the source's cursor alone."""
        workspace, source = self._workspace, self.settings.name or self.settings.plugin
        for batch in self._source.fetch(request):
            now = workspace.now()
            arrivals = [
                Arrival(post, projects, source, self._source.live, _is_old(post, old_until))
                for post in batch.posts
                if (projects := self._projects_for(post, request.dossiers))
            ]
            with workspace.store.transaction():
                new = workspace.store.add_posts(arrivals, now)
                self._mark_answered(batch.posts)
                if batch.deletions:
                    workspace.erase(*batch.deletions)
                state = self._state if aside else _advanced(self._state, batch, now)
                if self.settings.name:
                    workspace.store.save_source_state(state)
            self._state = state
            read = len(batch.posts) + batch.passed_over
            workspace.count(read=read, new=new, skipped=len(batch.skipped))
            self._report(batch)
            on_batch(read)
            if request.stop.is_set():
                break

    def _projects_for(self, post: Post, dossiers: Sequence[Dossier]) -> list[str]:
        if not self.settings.prefilter:
            return [dossier.project for dossier in dossiers]
        hits = self._matcher.match(post)
        return [d.project for d in dossiers if d.project in hits and hits[d.project].matched]

    def _mark_answered(self, posts: Sequence[Post]) -> None:
        for dossier in (dossier for dossier in self._dossiers if dossier.team):
            for post in posts:
                if post.parent_id and dossier.is_from_team(post):
                    store = self._workspace.store
                    store.mark_answered(dossier.project, post.platform, post.parent_id)

    def _report(self, batch: Batch) -> None:
        for gap in batch.gaps:
            log.warning("source %s: %s", self.settings.name, gap)
        for message in batch.skipped:
            self._skipped += 1
            if self._skipped <= _SKIPS_SHOWN:
                log.warning("skipped %s", message)
            elif self._skipped == _SKIPS_SHOWN + 1:
                log.warning("further skipped items are counted, but not listed")

    def _save(self, **changes: Any) -> None:
        self._state = evolve(self._state, **changes)
        if self.settings.name:
            self._workspace.store.save_source_state(self._state)


def _is_old(post: Post, until: datetime | None) -> bool:
    return until is not None and (post.created_at or until) <= until


def _searches(dossier: Dossier) -> set[str]:
    words = ["", *(keyword.text for keyword in dossier.keywords + dossier.weak_keywords)]
    return {sha256(canonical_json([dossier.project, word]))[:12] for word in words}


def _advanced(state: SourceState, batch: Batch, now: datetime) -> SourceState:
    newest = max((post.created_at for post in batch.posts if post.created_at), default=None)
    return evolve(
        state,
        cursor=state.cursor if batch.cursor is None else batch.cursor,
        last_success=now,
        last_error="",
        last_post=now if batch.posts or batch.passed_over else state.last_post,
        lag_seconds=max(0, (now - newest).total_seconds()) if newest else state.lag_seconds,
        gaps=(*state.gaps, *((now, gap) for gap in batch.gaps))[-_GAPS_KEPT:],
    )
