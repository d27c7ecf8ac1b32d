"""The calls that Scout makes to GitHub's REST and GraphQL APIs."""

import math
import time
from collections.abc import Collection
from datetime import UTC, datetime
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from scout_core import SourceError
from scout_http.api import Client, Failure, Reply, secret_from

from ._settings import Settings

PAGE_SIZE = 100

_API = "https://api.github.com"
_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}


def root_of(settings: Settings) -> str:
    """People paste the site's address, which for GitHub itself is not the API's."""
    is_github = urlsplit(settings.url).hostname in (None, "github.com", "www.github.com")
    return _API if is_github else settings.url.rstrip("/")


def host_of(settings: Settings) -> str:
    """It begins every id, since two servers number their posts alike."""
    return urlsplit(root_of(settings)).netloc.rpartition("@")[2].lower().removeprefix("api.")


def iso(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def connect(settings: Settings, stop: Event) -> Client:
    variable = settings.token_env
    token = secret_from(variable, "a GitHub token", error=SourceError) if variable else ""
    credential = f"Check the token in {variable}." if token else "Set `token_env`, or check `url`."
    return Client(
        "GitHub",
        root_of(settings),
        error=SourceError,
        headers=_HEADERS | ({"Authorization": f"Bearer {token}"} if token else {}),
        secrets=[token],
        advice={
            401: credential,
            403: credential,
            404: "Check the name, and `url`. A private repository needs a token that may read it.",
            422: "Check the keyword, and the names in `exclude_repos`.",
            **({} if token else {429: "A token raises the limit: set `token_env`."}),
        },
        is_throttle=_is_throttle,
        wait_for=_until_reset,
        stop=stop,
    )


def _is_throttle(reply: Reply) -> bool:
    return reply.status == 403 and (
        "retry-after" in reply.headers
        or reply.headers.get("x-ratelimit-remaining") == "0"
        or b"rate limit" in reply.content.lower()
    )


def _until_reset(reply: Reply) -> float | None:
    if reply.status >= 500:
        return None
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(1, int(reset) - time.time() + 1)
    return 60


class Api:
    """One poll's view of a server."""

    def __init__(self, client: Client, settings: Settings) -> None:
        self.host = host_of(settings)
        self.remaining = math.inf
        """What is left of this hour's requests, as of the last that was no search."""
        self._client = client
        self._graphql = root_of(settings).removesuffix("/v3") + "/graphql"

    def get(self, path: str, *, accept: Collection[int] = (), **params: object) -> Reply:
        reply = self._client.get(path, params=params, accept=accept)
        if (remaining := reply.headers.get("x-ratelimit-remaining", "")).isdecimal():
            self.remaining = int(remaining)
        return reply

    def search(self, query: str, page: int) -> Any:
        """A search that times out still answers, but the cursor must not pass what it left out."""
        params = {
            "q": query,
            "sort": "updated",
            "order": "desc",
            "per_page": PAGE_SIZE,
            "page": page,
        }
        headers = {"Accept": "application/vnd.github.text-match+json"}
        for _ in range(3):
            found = self._client.get("search/issues", params=params, headers=headers).data
            if not found.get("incomplete_results"):
                return found
        raise SourceError("GitHub's search keeps timing out. The next poll will try again.")

    def graphql(self, query: str, /, **variables: object) -> Any:
        """Errors come in a 200. Those about one node leave it null, and the rest usable."""
        reply = self._client.post(self._graphql, json={"query": query, "variables": variables})
        errors = reply.data.get("errors") or []
        if any(str(error.get("type")).startswith("RATE_LIMIT") for error in errors):
            problem = "GitHub's limit on GraphQL queries is spent"
            raise SourceError(Failure(problem, 429, True, _until_reset(reply)))
        data = reply.data.get("data")
        is_empty = not any((data or {}).values())
        if is_empty and (refusals := [e for e in errors if e.get("type") != "NOT_FOUND"]):
            raise SourceError(f"GitHub refused the query: {str(refusals[0]['message'])[:300]}")
        return data
