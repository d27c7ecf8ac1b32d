"""A source made of parts, such as channels or searches, each with its own place in one cursor."""

import json
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from attrs import evolve, frozen

from scout_core import Batch, ConfigError, Fetch, SourceError, SourceSettings, Workspace, log

from ._client import Client, Stopped
from ._items import MALFORMED
from ._replies import Failure

_LONGEST_PAUSE_SECONDS = 86_400
_REFUSALS_OF_EVERYTHING = (401, 402, 429)


def api_root(url: str, default: str) -> str:
    """Where the API is, given a source's `url`. A bare server has it at the usual path."""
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
    """Where a part that has no mark begins."""
    marks: dict[str, Any]
    """Each part's place, as JSON, under its name. Move it just before yielding its batch."""
    established: bool
    """Whether the first look-back is complete."""

    @property
    def keywords(self) -> list[str]:
        """What to search for, in lower case."""
        found = (k for each in self.request.dossiers for k in each.keywords + each.weak_keywords)
        return sorted({" ".join(keyword.text.lower().split()) for keyword in found})

    @property
    def team(self) -> list[str]:
        return sorted({name.lstrip("@") for each in self.request.dossiers for name in each.team})


class PolledSource[Settings: SourceSettings](ABC):
    """A part that fails holds back no other. The fetch fails once the rest have been read."""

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

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        saved, now = json.loads(request.cursor or "{}"), self._now().timestamp()
        if now < saved.get("not_before", 0):
            until = datetime.fromtimestamp(saved["not_before"], UTC)
            raise SourceError(f"the service asked to be left alone until {until:%F %T} UTC")
        state = {"marks": saved.get("marks", {}), "established": saved.get("established", False)}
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
            )
            for batch in self._read(poll, state):
                yield evolve(batch, cursor=json.dumps(state, separators=(",", ":")))

    def _read(self, poll: Poll, state: dict[str, Any]) -> Iterator[Batch]:
        parts = self.parts(poll)
        for retired in poll.marks.keys() - parts.keys():
            del poll.marks[retired]
        problems: dict[str, list[str]] = {}
        outages = 0
        for name, batches in parts.items():
            failure = yield from _until_failure(batches)
            outages = outages + 1 if failure and failure.transient else 0
            if not failure:
                continue
            problems.setdefault(failure.message, []).append(name)
            if failure.wait:
                pause = min(failure.wait, _LONGEST_PAUSE_SECONDS)
                state["not_before"] = self._now().timestamp() + pause
                yield Batch()
            if failure.wait or failure.status in _REFUSALS_OF_EVERYTHING or outages > 1:
                break
        if problems:
            lines = (f"{', '.join(names)}: {problem}" for problem, names in problems.items())
            raise SourceError("\n".join(lines))
        state["established"] = True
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
