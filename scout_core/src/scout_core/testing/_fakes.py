"""Stand-ins for the outside world."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from attrs import evolve

from .. import _kinds as kinds
from .._components import Component, hookimpl
from .._protocols import Fetch
from .._records.posts import Batch, Post


class Clock:
    """A clock that stands still until it is moved."""

    def __init__(self, now: datetime = datetime(2026, 3, 1, 12, tzinfo=UTC)) -> None:
        self.now = now

    def __call__(self) -> datetime:
        return self.now

    def advance(self, **duration: float) -> None:
        self.now += timedelta(**duration)


class Plugin:
    """A throwaway plugin that offers these components."""

    def __init__(self, *components: Component) -> None:
        self._components = components

    @hookimpl
    def scout_components(self) -> tuple[Component, ...]:
        return self._components


class FakeSource(Plugin):
    """A plugin with one source, which plays its `script`: it yields posts and batches, and raises
    exceptions. Its cursor is its place in the script, so the script can grow between scans."""

    live = True

    def __init__(self, *script: Post | Batch | Exception, name: str = "fake") -> None:
        super().__init__(Component(kinds.SOURCE, name, "1", lambda *_: self))
        self.script = list(script)
        self.requests: list[Fetch] = []

    def fetch(self, request: Fetch) -> Iterator[Batch]:
        self.requests.append(request)
        start = int(request.cursor or 0)
        for place, item in enumerate(self.script[start:], start + 1):
            if isinstance(item, Exception):
                raise item
            yield evolve(item if isinstance(item, Batch) else Batch((item,)), cursor=str(place))
