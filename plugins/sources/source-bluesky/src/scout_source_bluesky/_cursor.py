"""Where a stream has been read to."""

import json
from datetime import datetime
from typing import Any, Self

from attrs import frozen

from scout_core import sha256

from ._events import time_of
from ._posts import dig


@frozen
class Cursor:
    """A time holds on every server, but v2 starts up to an hour before it. So v2's sequence number
    is kept too, with the one server on which it means anything."""

    time: datetime | None = None
    seq: int | None = None

    @classmethod
    def load(cls, saved: str | None, url: str) -> Self:
        if not saved:
            return cls()
        found: dict[str, Any] = json.loads(saved) if saved.startswith("{") else {"time": saved}
        seq = found["seq"] if found.get("server") == _server(url) else None
        return cls(datetime.fromisoformat(found["time"]), seq)

    def dump(self, url: str) -> str | None:
        if not self.time:
            return None
        return json.dumps({"time": self.time.isoformat(), "seq": self.seq, "server": _server(url)})

    def after(self, frame: Any) -> "Cursor":
        """It never moves back, whatever is replayed."""
        at, seq = time_of(frame), dig(frame, "payload", "seq")
        if not at or (self.time and at < self.time):
            return self
        return Cursor(at, seq if isinstance(seq, int) else None)


def _server(url: str) -> str:
    return sha256(url)[:12]
