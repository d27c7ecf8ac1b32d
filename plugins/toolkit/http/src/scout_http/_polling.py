"""A source made of parts, such as channels or searches, each with its position in one cursor."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from attrs import evolve, frozen

from scout_core import (
    Batch,
    ConfigError,
    Fetch,
    Post,
    SourceError,
    SourceSettings,
    Thread,
    Workspace,
    log,
)

from ._background import Stopped
from ._client import Client
from ._following import ThreadReader, follow
from ._items import MALFORMED
from ._replies import Failure, shuts_out

_LONGEST_PAUSE_SECONDS = 86_400
_THREADS = "followed threads"


def api_root(url: str, default: str) -> str:
    """The API's address for a source's `url`. A URL with no path gets the default's path."""
    if not url:
        return default
    return url if urlsplit(url).path.strip("/") else url.rstrip("/") + urlsplit(default).path


@frozen(kw_only=True)
class Poll:
    """One fetch. Times are in Unix seconds."""

    client: Client
    request: Fetch
    now: float
    since: float
    """A part that has no mark yet is read from this time."""
    marks: dict[str, Any]
    """Each part's position, as JSON, by name. Update it just before yielding the part's batch."""
    established: bool
    """Whether the first look-back is complete."""
    threads: Callable[[], Sequence[Thread]] = tuple
    """Gives the threads that this source follows."""
    leave_alone: Callable[[float], None] = lambda _: None
    """Keeps later polls from the service for so many seconds, once the next batch commits."""

    @property
    def keywords(self) -> list[str]:
        """What to search for, in lower case."""
        found = (k for each in self.request.dossiers for k in each.search_keywords)
        return sorted({" ".join(keyword.text.lower().split()) for keyword in found})

    @property
    def team(self) -> list[str]:
        return sorted({name.lstrip("@") for each in self.request.dossiers for name in each.team})

    def is_from_team(self, post: Post) -> bool:
        return any(dossier.is_from_team(post) for dossier in self.request.dossiers)


class PolledSource[Settings: SourceSettings](ABC):
    """Reads each part in turn. If one fails, the rest are still read before the fetch fails."""

    live = True

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        if settings.url and not settings.url.lower().startswith(("http://", "https://")):
            name = settings.name or settings.plugin
            raise ConfigError(f"source {name}: url must start with https:// or http://")
        self.settings = settings
        self._now = workspace.now

    @abstractmethod
    def connect(self, stop: Event) -> Client:
        """A client whose `error` is `SourceError`."""

    @abstractmethod
    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        """A generator for each part, under a name that the user will know."""

    def follows(self, thread: Thread) -> bool:
        """Whether the thread is on this service. A source that says so has a `thread_reader`."""
        return False

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        """It will be given these threads in turn, for as long as `follow_requests` last."""
        raise NotImplementedError

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        saved, now = json.loads(request.cursor or "{}"), self._now().timestamp()
        if now < saved.get("not_before", 0):
            until = datetime.fromtimestamp(saved["not_before"], UTC)
            raise SourceError(f"the service asked to be left alone until {until:%F %T} UTC")
        state = {"marks": saved.get("marks", {}), "established": saved.get("established", False)}
        state["first"] = saved.get("first")
        if not state["established"]:
            state["since"] = saved.get("since", request.since.timestamp())
        with self.connect(request.stop) as client, suppress(Stopped):
            poll = Poll(
                client=client,
                request=request,
                now=now,
                since=state.get("since", request.since.timestamp()),
                marks=state["marks"],
                established=state["established"],
                threads=partial(self._threads, request, now),
                leave_alone=partial(self._leave_alone, state),
            )
            for batch in self._read(poll, state):
                yield evolve(batch, cursor=json.dumps(state, separators=(",", ":")))

    def _threads(self, request: Fetch, now: float) -> list[Thread]:
        start = now - self.settings.follow_days * 86_400
        return [t for t in request.threads() if t.active_at.timestamp() > start and self.follows(t)]

    def _leave_alone(self, state: dict[str, Any], seconds: float) -> None:
        state["not_before"] = self._now().timestamp() + min(seconds, _LONGEST_PAUSE_SECONDS)

    def _follow(self, poll: Poll) -> Iterator[Batch]:
        if not (threads := poll.threads()):
            poll.marks.pop(_THREADS, None)
            return
        yield from follow(
            poll.client,
            threads,
            partial(self.thread_reader, poll),
            poll.marks.setdefault(_THREADS, {}),
            now=poll.now,
            requests=self.settings.follow_requests,
        )

    def _read(self, poll: Poll, state: dict[str, Any]) -> Iterator[Batch]:
        # Threads come last, so that they include those which this poll has found.
        parts = {**self.parts(poll), _THREADS: self._follow(poll)}
        for retired in poll.marks.keys() - parts.keys():
            del poll.marks[retired]
        problems: dict[str, list[str]] = {}
        outages = 0
        names = list(parts)
        start = names.index(state["first"]) if state["first"] in names else 0
        for name in names[start:] + names[:start]:
            failure = yield from _until_failure(parts[name])
            outages = outages + 1 if failure and failure.transient else 0
            if not failure:
                continue
            problems.setdefault(failure.message, []).append(name)
            if failure.wait or failure.status == 429:
                poll.leave_alone(failure.wait or 0)
                # The next poll starts with the next part, so that a busy one starves no other.
                state["first"] = names[(names.index(name) + 1) % len(names)]
                yield Batch()
            if shuts_out(failure) or outages > 1:
                break
        if problems:
            lines = (f"{', '.join(names)}: {problem}" for problem, names in problems.items())
            raise SourceError("\n".join(lines))
        state.update(established=True, first=None)
        yield Batch()


def _until_failure(batches: Iterator[Batch]) -> Generator[Batch, None, Failure | None]:
    try:
        yield from batches
    except SourceError as error:
        return next((a for a in error.args if isinstance(a, Failure)), Failure(str(error)))
    except MALFORMED as error:
        log.debug("unexpected reply", exc_info=True)
        return Failure(f"the reply is not what this API sends ({error!r}); check `url`")
    return None
