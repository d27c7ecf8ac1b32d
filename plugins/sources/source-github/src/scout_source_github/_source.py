"""Searches for each keyword, and reads each chosen repository."""

import re
from collections.abc import Iterator, Mapping, Sequence
from threading import Event

from scout_core import Batch, Thread
from scout_http.api import Client, Listing, Poll, PolledSource, ThreadReader, sweep

from ._api import Api, connect, host_of
from ._discussions import DiscussionSearch, follow_discussion
from ._repos import Repository
from ._search import COMMENTS, Search, matched_comments
from ._settings import Settings
from ._threads import Issues

_REPOSITORY_OVERLAP_SECONDS = 600


class GitHub(PolledSource[Settings]):
    def connect(self, stop: Event) -> Client:
        return connect(self.settings, stop)

    def parts(self, poll: Poll) -> Mapping[str, Iterator[Batch]]:
        settings, api = self.settings, Api(poll.client, self.settings)
        issues, parts = Issues(api, poll, settings), {}
        for repo in settings.repos:
            each = Repository(api, poll, settings, issues, repo)
            for name, listing in {
                f"{repo} issues": each.issues,
                f"{repo} comments": each.comments,
            }.items():
                parts[name] = sweep(poll, name, listing, overlap=_REPOSITORY_OVERLAP_SECONDS)
        for word in poll.keywords if settings.search else ():
            for name, search in self._searches(api, poll, word).items():
                overlap = settings.overlap_minutes * 60
                parts[name] = sweep(poll, name, search, overlap=overlap, is_search=True)
        return parts | {COMMENTS: matched_comments(api, poll, issues)}

    def _searches(self, api: Api, poll: Poll, word: str) -> dict[str, Listing]:
        """Some tokens may not ask for issues and pull requests in one search."""
        settings, name = self.settings, f"keyword {word!r}"
        together = settings.pull_requests and not settings.token_env
        searches: dict[str, Listing] = {
            name: Search(api, poll, settings, word, "" if together else "is:issue")
        }
        if settings.token_env:
            if settings.pull_requests:
                pulls = Search(api, poll, settings, word, "is:pull-request")
                searches[f"{name} in pull requests"] = pulls
            searches[f"{name} in discussions"] = DiscussionSearch(api, poll, settings, word)
        return searches

    def follows(self, thread: Thread) -> bool:
        kinds = "issues|discussions" if self.settings.token_env else "issues"
        pattern = rf"{re.escape(host_of(self.settings))}/[\w-]+/[\w.-]+/({kinds})/\d+"
        return thread.platform == "github" and bool(re.fullmatch(pattern, thread.id))

    def thread_reader(self, poll: Poll, threads: Sequence[Thread]) -> ThreadReader:
        api = Api(poll.client, self.settings)
        issues = Issues(api, poll, self.settings)

        def read(thread: Thread) -> Iterator[Batch]:
            is_issue = thread.id.split("/")[3] == "issues"
            return issues.follow(thread) if is_issue else follow_discussion(api, poll, thread)

        return read
