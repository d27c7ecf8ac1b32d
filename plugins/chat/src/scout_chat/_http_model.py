"""The base of a chat model behind an HTTP API: its key, its back-off, and what its errors mean."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from attrs import evolve

from scout_core import ConfigError, Workspace
from scout_http import api as http

from ._protocol import Outcome, Prompt, Reply, Tokens
from ._settings import ModelSettings

_OVERLOADED = (408, 429, 502, 503, 504, 529)
_MISCONFIGURED = (301, 302, 307, 308, 401, 402, 403, 404, 405)
_ADVICE = {
    401: "Check model.key_env in scout.yaml, and the key in that variable",
    404: "Check model.name, and that model.url is the API's root, which usually ends in /v1",
}


class _GivenUp(Exception):
    def __init__(self, failure: http.Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class HttpModel(ABC):
    """A subclass says how to write a request and how to read a reply."""

    default_url: ClassVar[str]
    default_key_env: ClassVar[str]
    """Read only for the default address, so that no other server is ever sent that key."""
    path: ClassVar[str]
    models_path: ClassVar[str]

    def __init__(self, workspace: Workspace, settings: ModelSettings) -> None:
        self.settings = settings
        self.url = (settings.url or self.default_url).rstrip("/").removesuffix(self.path)
        own_service = self.url == self.default_url
        self.key_env = settings.key_env or (self.default_key_env if own_service else "")

    @abstractmethod
    def headers(self, key: str) -> dict[str, str]:
        """The key is empty for a server that needs none."""

    @abstractmethod
    def body(self, prompt: Prompt) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, data: Any) -> Reply:
        """Read a reply that has no `error`. It may raise whatever a surprising shape causes."""

    @abstractmethod
    def tokens(self, usage: Any) -> Tokens:
        """Read a reply's `usage`, on the same terms."""

    @abstractmethod
    def diagnose(self, error: Mapping[str, Any]) -> Outcome | None:
        """What an `error` object means, where that is more than its status says."""

    @cached_property
    def _key(self) -> str:
        return http.secret_from(self.key_env, "the model's API key") if self.key_env else ""

    @cached_property
    def _client(self) -> http.Client:
        return http.Client(
            "the server",
            self.url,
            error=_GivenUp,
            headers=self.headers(self._key),
            secrets=[self._key],
            advice=_ADVICE,
            timeout=self.settings.timeout_seconds,
            attempts=5,
            retry_timeouts=False,
            is_final=lambda reply: self.diagnose(_error_in(reply.data)) is not None,
        )

    def complete(self, prompt: Prompt) -> Reply:
        started = time.monotonic()
        try:
            data = self._client.post(self.path, json=self.body(prompt), expect_json=False).data
        except ConfigError as error:
            return Reply(Outcome.DENIED, str(error), Tokens())
        except _GivenUp as given_up:
            timed_out = time.monotonic() - started >= self.settings.timeout_seconds
            return self._turned_away(given_up.failure, timed_out=timed_out)
        reply = self._received(data)
        text = reply.text.replace(self._key, "[secret]") if len(self._key) > 7 else reply.text
        if reply.outcome is not Outcome.ANSWERED:
            text = " ".join(text[:300].split()).encode(errors="replace").decode()
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            reply = evolve(reply, tokens=self.tokens(data["usage"]))
        return evolve(reply, text=text)

    def _received(self, data: Any) -> Reply:
        if error := _error_in(data):
            denied = error.get("code") in (401, 402)
            outcome = self.diagnose(error) or (Outcome.DENIED if denied else Outcome.ERROR)
            return Reply(outcome, str(error.get("message", "")))
        with suppress(AttributeError, LookupError, TypeError):
            if isinstance((reply := self.read(data)).text, str):
                return reply
        return Reply(Outcome.ERROR, "the reply is not a chat completion; check model.url")

    def _turned_away(self, failure: http.Failure, *, timed_out: bool) -> Reply:
        if failure.reply is None:
            if failure.transient and not timed_out:
                return Reply(Outcome.UNAVAILABLE, str(failure), Tokens())
            return Reply(Outcome.ERROR, str(failure))  # The work may have been done, and billed.
        outcome = self.diagnose(_error_in(failure.reply.data)) or _outcome_of(failure.reply.status)
        return Reply(outcome, str(failure), Tokens())

    def probe(self) -> str:
        try:
            self._client.get(self.models_path)
        except (ConfigError, _GivenUp) as error:
            return str(error)
        return ""

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()


def _error_in(data: Any) -> Mapping[str, Any]:
    error = data.get("error") if isinstance(data, dict) else None
    return error if isinstance(error, dict) else {"message": error} if error else {}


def _outcome_of(status: int) -> Outcome:
    if status in _OVERLOADED:
        return Outcome.UNAVAILABLE
    if status in _MISCONFIGURED:
        return Outcome.DENIED
    return Outcome.TOO_LONG if status == 413 else Outcome.ERROR
