"""What other plugins may use: the client, and the parts of a source that polls with it."""

from ._client import Client, Stopped
from ._html import plain_text
from ._items import MALFORMED, read_items
from ._polling import Poll, PolledSource, api_root
from ._replies import Failure, Reply
from ._secrets import secret_from
from ._sweep import Listing, sweep

__all__ = [
    "MALFORMED", "Client", "Failure", "Listing", "Poll", "PolledSource", "Reply", "Stopped",
    "api_root", "plain_text", "read_items", "secret_from", "sweep",
]  # fmt: skip
