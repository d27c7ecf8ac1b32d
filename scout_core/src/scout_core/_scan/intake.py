"""Reads one source into the store, each batch in one transaction with its cursor."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from attrs import evolve

from .. import _kinds as kinds
from .._config import SourceSettings
from .._errors import ConfigError, SourceError, StoreError
from .._protocols import Fetch, Matcher
from .._records.dossier import Dossier
from .._records.posts import Batch, Post, Thread, canonical_json, sha256, storable
from .._store import Arrival, SourceState, ThreadStore
from .._terminal import log
from .._workspace import Workspace
from .admission import Admission
from .early_replies import EarlyReplies

_NEVER = datetime.max.replace(tzinfo=UTC)
_GAPS_KEPT = 20
_SKIPS_SHOWN = 100


class Intake:
    """Reads one source. One without a name is read once, and has no cursor or record of health."""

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
        request = self._request(stop)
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

    def _request(self, stop: Event) -> Fetch:
        return Fetch(
            dossiers=self._dossiers,
            since=self._workspace.now() - timedelta(days=self.settings.look_back_days),
            may_match=self._matcher.may_match if self.settings.prefilter else None,
            stop=stop,
            threads=self._threads,
        )

    def rehearse(self) -> Callable[[], None]:
        """Fetch what a run would, and return a function that adds it to the store.

        A dry run calls that in a transaction which it undoes. The cursor stays where it is.
        """
        cursor = self._workspace.store.source_state(self.settings.name).cursor
        fetched = list(self._admitted(evolve(self._request(Event()), cursor=cursor)))
        for message in (message for batch, _ in fetched for message in batch.skipped):
            log.warning("would skip %s", message)

        def add() -> None:
            for batch, admitted in fetched:
                self._add(batch, admitted, None)

        return add

    def _catch_up(self, request: Fetch, on_batch: Callable[[int], None]) -> None:
        cursor, searched = self._state.cursor, self._state.searched
        first_run = bool(self.settings.name) and not searched
        # A partly failed first run is repeated, and posts written in between are not backfill.
        old_until = (self._state.last_success or _NEVER) if first_run else None
        self._read(evolve(request, cursor=cursor), on_batch, old_until=old_until)
        widened = [each for each in self._dossiers if not _searches(each) <= searched]
        if widened and cursor is not None and not first_run and not request.stop.is_set():
            look_back = evolve(request, dossiers=widened, threads=tuple)
            self._read(look_back, on_batch, old_until=_NEVER, aside=True)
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
        """Fetch and commit each batch.

        Posts written up to `old_until` are marked as backfill. With `aside`, the source's cursor is
        left as it was.
        """
        workspace = self._workspace
        for batch, admitted in self._admitted(request):
            now = workspace.now()
            with workspace.store.transaction():
                new = self._add(batch, admitted, old_until)
                if cases := admitted.naming_rivals:
                    workspace.hooks.scout_rivals_named(workspace=workspace, cases=cases)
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

    def _admitted(self, request: Fetch) -> Iterator[tuple[Batch, Admission]]:
        workspace, prefilter = self._workspace, self.settings.prefilter
        # A live source follows a thread instead, and so reads its replies again.
        holds_replies = not self._source.live and any(each.team for each in request.dossiers)
        early = EarlyReplies()
        for fetched in self._source.fetch(request):
            batch = self._identified(fetched)
            posts = (*early.recall(batch.posts), *batch.posts)
            admitted = Admission(
                workspace, self._matcher, request.dossiers, posts, prefilter=prefilter
            )
            if holds_replies:
                early.hold(admitted.dropped)
                early.forget(batch.deletions)
            yield batch, admitted

    def _add(self, batch: Batch, admitted: Admission, old_until: datetime | None) -> int:
        source, live = self.settings.name or self.settings.plugin, self._source.live
        arrivals = [
            Arrival(post, projects, source, live, _is_old(post, batch, old_until))
            for post, projects in zip(admitted.posts, admitted.projects, strict=True)
            if projects
        ]
        new = self._workspace.store.add_posts(arrivals, self._workspace.now())
        self._mark_replies(admitted.posts)
        return new

    def _threads(self) -> list[Thread]:
        store, dossiers = self._workspace.store, [each for each in self._dossiers if each.team]
        if not (dossiers and isinstance(store, ThreadStore)):
            return []
        since = self._workspace.now() - timedelta(days=self.settings.follow_days)
        return store.threads_to_follow(dossiers, since)

    def _identified(self, batch: Batch) -> Batch:
        """Two files may use one id, and a reply must not be taken to answer the other's post."""
        store, has_replies = self._workspace.store, any(post.parent_id for post in batch.posts)
        if has_replies and not self._source.live and isinstance(store, ThreadStore):
            return evolve(batch, posts=tuple(store.identify(batch.posts)))
        return batch

    def _mark_replies(self, posts: Sequence[Post]) -> None:
        store = self._workspace.store
        for dossier in (dossier for dossier in self._dossiers if dossier.team):
            for post in posts:
                if post.parent_id and dossier.is_from_team(post):
                    store.mark_answered(dossier.project, post.platform, post.parent_id)
            if isinstance(store, ThreadStore):
                store.mark_replies(dossier, posts, relevant=False)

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


def _is_old(post: Post, batch: Batch, until: datetime | None) -> bool:
    if post.created_at and batch.backfill_until and post.created_at < batch.backfill_until:
        return True
    return until is not None and (post.created_at or until) <= until


def _searches(dossier: Dossier) -> set[str]:
    words = ["", *(keyword.text for keyword in dossier.search_keywords)]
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
