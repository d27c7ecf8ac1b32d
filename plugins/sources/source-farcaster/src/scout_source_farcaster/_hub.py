"""A hub's HTTP API: the casts in each channel, and the replies of each team."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from threading import Event

from scout_core import Batch, SourceError, Thread
from scout_http.api import Client, Listing, Poll, PolledSource, ThreadReader, api_root, sweep

from ._casts import usernames
from ._channels import parent_urls
from ._hub_casts import Channel, Conversation, Replies, username_of
from ._settings import HubSettings


class Hub(PolledSource[HubSettings]):
    def connect(self, stop: Event) -> Client:
        refused = "This hub wants a credential; use an open one, or the farcaster source."
        return Client(
            "the hub",
            api_root(self.settings.url, "/v1"),
            error=SourceError,
            advice={401: refused, 403: refused},
            stop=stop,
        )

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        client = poll.client
        name_of = cache(lambda fid: username_of(client, fid))
        listings: dict[str, Listing] = {}
        for channel in self.settings.channels:
            urls = parent_urls(channel)
            is_guess = len(urls) == 1 and ":" not in channel
            for name, url in urls.items():
                listings[name] = Channel(client, name_of, url, is_guess=is_guess)
        for name in usernames(poll.team):
            listings[f"replies by {name}"] = Replies(client, name_of, name)
        overlap = self.settings.overlap_minutes * 60
        return {name: sweep(poll, name, each, overlap=overlap) for name, each in listings.items()}

    def follows(self, thread: Thread) -> bool:
        """A hub finds a cast only by its author and its hash, so its threads are `FID/HASH`."""
        return thread.platform == "farcaster" and "/" in thread.id

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        name_of = cache(lambda fid: username_of(poll.client, fid))
        return lambda thread: Conversation(poll.client, name_of, thread.id).read(poll)
