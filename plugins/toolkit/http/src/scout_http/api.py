"""What other plugins may use: the client, and the parts of a source that polls with it."""

from ._background import Stopped
from ._client import Client
from ._conversations import deletions_in, gather, in_conversation, with_parent
from ._following import ThreadReader, refuses_all
from ._html import plain_text
from ._items import MALFORMED, read_items
from ._network import proxy_for, tls_context
from ._polling import Poll, PolledSource, api_root
from ._replies import Failure, Reply
from ._secrets import secret_from
from ._sweep import Listing, pages_by_time, sweep

__all__ = [
    "MALFORMED", "Client", "Failure", "Listing", "Poll", "PolledSource", "Reply", "Stopped",
    "ThreadReader", "api_root", "deletions_in", "gather", "in_conversation", "pages_by_time",
    "plain_text", "proxy_for", "read_items", "refuses_all", "secret_from", "sweep", "tls_context",
    "with_parent",
]  # fmt: skip
