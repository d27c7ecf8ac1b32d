"""An HTTP client that retries transient failures, times out, and keeps secrets out of messages."""

import logging
import math
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from threading import Event
from typing import Any, Self

import httpx
import stamina

from scout_core import ConfigError, log

from ._background import Stopped, in_background
from ._exchange import exchange
from ._network import Router
from ._replies import Failure, OverLimit, Reply, error_message, retry_after
from ._secrets import redacted

# httpx logs each address, which for a webhook is the secret. Retries are logged here instead.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("stamina").addHandler(logging.NullHandler())

_HEADERS = {"User-Agent": "Scout/0.1", "Accept-Encoding": "gzip"}


class OutOfRequests(Exception):
    """The requests that `Client.at_most` allowed have all been made."""


class _Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


class Client:
    """Talks to one service, from any number of threads.

    408, 429, 5xx, time-outs, broken connections and replies that should be JSON and are not are
    tried again. Under `stamina.set_testing`, nothing is waited for.

    Args:
        service: Its name in messages, which add its host and never the rest of an address.
        url: What the paths of requests are relative to.
        error: Makes the exception to raise from a `Failure`. Any exception class will do.
        secrets: Strings to remove from messages, in case the service repeats them.
        advice: What to tell the user for a status, such as which credential a 401 means.
        timeout: Seconds for one attempt, from connecting to the last byte.
        retry_timeouts: False where a request that timed out may still have been carried out.
        longest_wait: A request that is told to wait more seconds than this fails at once.
        is_final: Picks out replies not to retry whatever their status, such as a spent quota.
        is_throttle: Picks out replies that mean what a 429 does, under another status.
        wait_for: Reads the seconds to wait, for a service that has its own way to say so.
        name_host: False where even the host may be a secret, as a webhook's is.
        follow_redirects: False where the caller must decide on each. `accept` their statuses.
        stop: Once set, requests and waits end with `Stopped`.
    """

    def __init__(
        self,
        service: str,
        url: str = "",
        *,
        error: Callable[[Failure], Exception],
        headers: Mapping[str, str] | None = None,
        secrets: Collection[str] = (),
        advice: Mapping[int, str] | None = None,
        timeout: float = 30,
        attempts: int = 4,
        retry_timeouts: bool = True,
        longest_wait: float = 120,
        is_final: Callable[[Reply], bool] = lambda _: False,
        wait_for: Callable[[Reply], float | None] = lambda _: None,
        name_host: bool = True,
        stop: Event | None = None,
        is_throttle: Callable[[Reply], bool] = lambda _: False,
        follow_redirects: bool = True,
    ) -> None:
        self._service, self._url, self._error = service, url, error
        self._secrets, self._advice, self._retry_timeouts = secrets, advice or {}, retry_timeouts
        self._timeout, self._attempts, self._longest_wait = timeout, attempts, longest_wait
        self._is_final, self._wait_for, self._stop = is_final, wait_for, stop or Event()
        self._name_host, self._is_throttle = name_host, is_throttle
        self._exchange = partial(exchange, follow=follow_redirects)
        self._requests_left = math.inf
        self._http = httpx.Client(headers=_HEADERS, timeout=timeout, transport=Router())
        self._http.headers.update(headers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def get(self, path: str = "", **options: Any) -> Reply:
        return self.request("GET", path, **options)

    def post(self, path: str = "", **options: Any) -> Reply:
        return self.request("POST", path, **options)

    def request(
        self,
        method: str,
        path: str = "",
        *,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        json: object = None,
        content: bytes | None = None,
        expect_json: bool = True,
        accept: Collection[int] = (),
    ) -> Reply:
        """Return a 2xx reply, or one whose status is in `accept`. `path` may be a whole address.

        Parameters that are None are left out.
        """
        url = self._address(path, params or {})
        request = self._http.build_request(method, url, headers=headers, json=json, content=content)
        retrying = stamina.RetryingCaller(
            self._attempts, timeout=None, wait_initial=1, wait_max=min(30, self._longest_wait)
        ).on(self._backoff)
        attempt = partial(self._reply_to, request, expect_json, accept)
        try:
            # stamina's sleep cannot be interrupted, so it happens on another thread.
            return in_background(lambda abandoned: retrying(attempt, abandoned), self._stop)
        except _Failed as failed:
            raise self._error(failed.failure) from None

    @contextmanager
    def at_most(self, requests: int) -> Iterator[None]:
        """Inside this, any attempt beyond that many raises `OutOfRequests` and is not sent."""
        self._requests_left = requests
        try:
            yield
        finally:
            self._requests_left = math.inf

    def pause(self, seconds: float) -> None:
        """Wait between two requests, as a service's rate limit may ask."""
        if self._stop.wait(0 if stamina.is_testing() else min(seconds, self._longest_wait)):
            raise Stopped

    def _backoff(self, error: BaseException) -> float | bool:
        """Tell stamina not to retry, to back off as usual, or to wait as the service asked."""
        if not (isinstance(error, _Failed) and error.failure.transient):
            return False
        if wait := error.failure.wait:
            return float(wait) if wait <= self._longest_wait else False
        return True

    def _address(self, path: str, params: Mapping[str, Any]) -> httpx.URL:
        try:
            url = httpx.URL(path if "://" in path else self._url)
            if path and "://" not in path:
                url = url.copy_with(path=f"{url.path.rstrip('/')}/{path.lstrip('/')}")
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            problem = f"the address of {self._service} must be a URL that starts with http(s)://"
            raise self._error(Failure(problem))
        given = {name: value for name, value in params.items() if value is not None}
        return url.copy_merge_params(given) if given else url

    def _reply_to(
        self, request: httpx.Request, expect_json: bool, accept: Collection[int], stop: Event
    ) -> Reply:
        if self._requests_left < 1:
            raise OutOfRequests
        self._requests_left -= 1
        if isinstance(outcome := self._attempt(request, expect_json, accept, stop), Reply):
            return outcome
        log.debug("an attempt failed: %s", outcome)
        raise _Failed(outcome)

    def _attempt(
        self, request: httpx.Request, expect_json: bool, accept: Collection[int], stop: Event
    ) -> Reply | Failure:
        who = self._service + f" ({request.url.netloc.decode()})" * self._name_host
        try:
            # httpx's timeout applies to each read, and not to the whole attempt.
            reply = in_background(partial(self._exchange, self._http, request), stop, self._timeout)
        except OverLimit as error:
            return Failure(f"{who} {error}")
        except ConfigError as error:
            return Failure(str(error))
        except (TimeoutError, httpx.TimeoutException):
            late = Failure(f"{who} did not answer within {self._timeout:g} s", transient=True)
            if self._retry_timeouts:
                return late
            raise self._error(late) from None
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            # httpx's message would quote the header, which may hold a key.
            why = "a header is malformed" if isinstance(error, httpx.LocalProtocolError) else error
            return Failure(f"{who} could not be read: {self._quoted(str(why))}", transient=True)
        if reply.status in accept:
            return reply
        if not httpx.codes.is_success(reply.status):
            return self._error_status(who, reply)
        if expect_json and reply.data is None:
            problem = f"{who} sent a reply that is not JSON; check its address"
            return Failure(problem, reply.status, transient=True, reply=reply)
        return reply

    def _error_status(self, who: str, reply: Reply) -> Failure:
        status = 429 if self._is_throttle(reply) else reply.status
        transient = (status in (408, 429) or status >= 500) and not self._is_final(reply)
        told = (retry_after(reply) or self._wait_for(reply)) if transient else None
        phrase = httpx.codes.get_reason_phrase(reply.status)
        message = f"{who} answered {reply.status} {phrase}".rstrip()
        if reason := self._quoted(error_message(reply)):
            message += f": {reason.rstrip('.')}"
        if told:
            message += f". It asks for a wait of {told:,.0f} s"
        if status in self._advice:
            message += f". {self._advice[status]}"
        return Failure(message, status, transient, told, reply)

    def _quoted(self, text: str) -> str:
        return " ".join(redacted(text, self._secrets)[:300].split())
