"""Handles the key, the retries and the errors of a chat model behind an HTTP API."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any, ClassVar

from attrs import evolve

from scout_core import ConfigError, Workspace, log
from scout_http import api as http

from ._protocol import Outcome, Prompt, Reply, Tokens
from ._settings import ModelSettings

_OVERLOADED = (408, 429, 502, 503, 504, 529)
_MISCONFIGURED = (301, 302, 307, 308, 401, 402, 403, 404, 405)
_BAD_REQUEST = (400, 422)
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
    """This is read only for the default address, so that no other server is sent that key."""
    path: ClassVar[str]
    models_path: ClassVar[str]

    def __init__(self, workspace: Workspace, settings: ModelSettings) -> None:
        self.settings = settings
        self.url = (settings.url or self.default_url).rstrip("/").removesuffix(self.path)
        own_service = self.url == self.default_url
        self.key_env = settings.key_env or (self.default_key_env if own_service else "")
        self._objections: dict[str, list[str]] = {}
        """This keeps the errors that came before each schema's first answer, to avoid them."""

    @abstractmethod
    def headers(self, key: str) -> dict[str, str]:
        """Return a request's headers. The key is empty for a server that needs none."""

    @abstractmethod
    def body(self, prompt: Prompt) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, data: Any) -> Reply:
        """Read a reply that has no `error`. It may raise whatever a surprising shape causes."""

    @abstractmethod
    def tokens(self, usage: Any) -> Tokens:
        """Read a reply's `usage`. Like `read`, it may raise if the shape is unexpected."""

    @abstractmethod
    def diagnose(self, error: Mapping[str, Any]) -> Outcome | None:
        """Return what an `error` object means, or None if its HTTP status should decide."""

    def simplified(self, body: dict[str, Any], objection: str) -> dict[str, Any] | None:
        """Return a simpler request to try after this 400 or 422, or None if there is none."""
        return None

    @cached_property
    def _key(self) -> str:
        return http.secret_from(self.key_env, "the model's API key") if self.key_env else ""

    @cached_property
    def _client(self) -> http.Client:
        return http.Client(
            "the server",
            self.url,
            error=_GivenUp,
            headers=self.headers(self._key) | self.settings.headers,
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
            data = self._post(prompt)
        except ConfigError as error:
            return Reply(Outcome.DENIED, str(error), Tokens())
        except _GivenUp as given_up:
            timed_out = time.monotonic() - started >= self.settings.timeout_seconds
            return self._failed(given_up.failure, timed_out=timed_out)
        reply = self._received(data)
        text = reply.text.replace(self._key, "[secret]") if len(self._key) > 7 else reply.text
        if reply.outcome is not Outcome.ANSWERED:
            text = " ".join(text[:300].split()).encode(errors="replace").decode()
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            reply = evolve(reply, tokens=self.tokens(data["usage"]))
        return evolve(reply, text=text)

    def _post(self, prompt: Prompt) -> Any:
        """Find a form of the request that the server accepts. Rejected requests are not billed."""
        schema = json.dumps(prompt.schema)
        known = self._objections.get(schema)
        objections = list(known or ())
        body = reduce(lambda b, said: self.simplified(b, said) or b, objections, self.body(prompt))
        while True:
            try:
                data = self._client.post(self.path, json=body, expect_json=False).data
            except _GivenUp as given_up:
                objection = "" if known is not None else self._objection(given_up.failure.reply)
                if not (plainer := objection and self.simplified(body, objection)):
                    raise
                log.debug("trying a plainer request, since %s", given_up.failure)
                body, objections = plainer, [*objections, objection]
            else:
                if not _error_in(data):
                    self._objections.setdefault(schema, objections)
                return data

    def _objection(self, reply: http.Reply | None) -> str:
        if not reply or reply.status not in _BAD_REQUEST or self.diagnose(_error_in(reply.data)):
            return ""
        return reply.content[:5000].decode(errors="replace") or "Bad request"

    def _received(self, data: Any) -> Reply:
        if error := _error_in(data):
            denied = error.get("code") in (401, 402)
            outcome = self.diagnose(error) or (Outcome.DENIED if denied else Outcome.ERROR)
            return Reply(outcome, str(error.get("message", "")))
        with suppress(AttributeError, LookupError, TypeError):
            if isinstance((reply := self.read(data)).text, str):
                return reply
        return Reply(Outcome.ERROR, "the reply is not a chat completion; check model.url")

    def _failed(self, failure: http.Failure, *, timed_out: bool) -> Reply:
        if failure.reply is None:
            if failure.transient and not timed_out:
                return Reply(Outcome.UNAVAILABLE, str(failure), Tokens())
            return Reply(Outcome.ERROR, str(failure))  # The work may have been done, and billed.
        outcome = self.diagnose(_error_in(failure.reply.data)) or _outcome_of(failure.reply.status)
        # A server that turns down its own model's answer has done the work.
        return Reply(outcome, str(failure), None if outcome is Outcome.MALFORMED else Tokens())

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
    """Gemini puts the usual object in a list. Mistral and older vLLM send the error bare."""
    data = data[0] if isinstance(data, list) and data else data
    if isinstance(data, dict) and data.get("object") == "error":
        return data
    error = data.get("error") if isinstance(data, dict) else None
    return error if isinstance(error, dict) else {"message": error} if error else {}


def _outcome_of(status: int) -> Outcome:
    if status in _OVERLOADED:
        return Outcome.UNAVAILABLE
    if status in _MISCONFIGURED:
        return Outcome.DENIED
    return Outcome.TOO_LONG if status == 413 else Outcome.ERROR
