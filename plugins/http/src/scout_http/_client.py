"""Requests that are retried on purpose, end in bounded time, and give no secret away."""

import logging
import random
import time
import zlib
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, wait
from functools import cache
from threading import Event, Thread
from typing import Any, Self

import httpx
import stamina

from scout_core import log

from ._exchange import exchange
from ._replies import Failure, OverLimit, Reply, complaint_in, told_to_wait
from ._secrets import redacted

# httpx logs each address, which for a webhook is the secret. Retries are logged here instead.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("stamina").addHandler(logging.NullHandler())

_HEADERS = {"User-Agent": "Scout/0.1", "Accept-Encoding": "gzip"}
_SECONDS_TO_NOTICE_STOP = 0.1
_ssl_context = cache(httpx.create_ssl_context)


class Stopped(Exception):
    """The `stop` event was set before the request had ended."""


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
        secrets: Strings to strike from messages, should the service repeat them.
        advice: What to tell the user for a status, such as which credential a 401 means.
        timeout: Seconds for one attempt, from connecting to the last byte.
        retry_timeouts: False where a request that timed out may still have been carried out.
        longest_wait: Told to wait more seconds than this, a request fails at once.
        is_final: Picks out replies not to retry whatever their status, such as a spent quota.
        wait_for: Reads the seconds to wait, for a service that has its own way to say so.
        name_host: False where even the host may be a secret, as a webhook's is.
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
    ) -> None:
        self._service, self._url, self._error = service, url, error
        self._secrets, self._advice, self._retry_timeouts = secrets, advice or {}, retry_timeouts
        self._timeout, self._attempts, self._longest_wait = timeout, attempts, longest_wait
        self._is_final, self._wait_for, self._stop = is_final, wait_for, stop or Event()
        self._name_host = name_host
        unlimited = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self._http = httpx.Client(
            headers=_HEADERS, timeout=timeout, limits=unlimited, verify=_ssl_context()
        )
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
        pause = 0.0
        try:
            # stamina's own sleep cannot be interrupted, so it is told to wait for no time.
            for attempt in stamina.retry_context(
                self._retry_in, self._attempts, timeout=None, wait_initial=1, wait_max=30
            ):
                self.pause(pause)
                with attempt:
                    outcome = self._attempt(request, expect_json, accept)
                    if isinstance(outcome, Reply):
                        return outcome
                    pause = outcome.wait or attempt.next_wait * random.uniform(1, 1.5)
                    log.debug("attempt %d: %s", attempt.num, outcome)
                    raise _Failed(outcome)
        except _Failed as failed:
            raise self._error(failed.failure) from None
        raise AssertionError("stamina raises the last attempt's error")

    def pause(self, seconds: float) -> None:
        if self._stop.wait(0 if stamina.is_testing() else min(seconds, self._longest_wait)):
            raise Stopped

    def _retry_in(self, error: BaseException) -> float | bool:
        if not (isinstance(error, _Failed) and error.failure.transient):
            return False
        return 0.0 if (error.failure.wait or 0) <= self._longest_wait else False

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

    def _attempt(
        self, request: httpx.Request, expect_json: bool, accept: Collection[int]
    ) -> Reply | Failure:
        who = self._service + f" ({request.url.netloc.decode()})" * self._name_host
        try:
            reply = self._exchange(request)
        except OverLimit as error:
            return Failure(f"{who} {error}")
        except (TimeoutError, httpx.TimeoutException):
            late = Failure(f"{who} did not answer within {self._timeout:g} s", transient=True)
            if self._retry_timeouts:
                return late
            raise self._error(late) from None
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            # Its message would quote the header, which may be a key.
            why = "a header is malformed" if isinstance(error, httpx.LocalProtocolError) else error
            return Failure(f"{who} could not be read: {self._quoted(str(why))}", transient=True)
        if reply.status in accept:
            return reply
        if not httpx.codes.is_success(reply.status):
            return self._refusal(who, reply)
        if expect_json and reply.data is None:
            problem = f"{who} sent a reply that is not JSON; check its address"
            return Failure(problem, reply.status, transient=True, reply=reply)
        return reply

    def _refusal(self, who: str, reply: Reply) -> Failure:
        status = reply.status
        transient = (status in (408, 429) or status >= 500) and not self._is_final(reply)
        told = (told_to_wait(reply) or self._wait_for(reply)) if transient else None
        message = f"{who} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        if complaint := self._quoted(complaint_in(reply)):
            message += f": {complaint.rstrip('.')}"
        if told:
            message += f". It asks for a wait of {told:,.0f} s"
        if status in self._advice:
            message += f". {self._advice[status]}"
        return Failure(message, status, transient, told, reply)

    def _quoted(self, text: str) -> str:
        return " ".join(redacted(text, self._secrets)[:300].split())

    def _exchange(self, request: httpx.Request) -> Reply:
        """httpx times each read alone, and cannot be interrupted. So it gets its own thread."""
        outcome, abandoned = Future[Reply](), Event()

        def work() -> None:
            try:
                outcome.set_result(exchange(self._http, request, abandoned))
            except Exception as error:
                outcome.set_exception(error)

        deadline = time.monotonic() + self._timeout
        Thread(target=work, name="scout-http", daemon=True).start()
        try:
            while not wait([outcome], _SECONDS_TO_NOTICE_STOP).done:
                if self._stop.is_set():
                    raise Stopped
                if time.monotonic() > deadline:
                    raise TimeoutError
        finally:
            abandoned.set()
        return outcome.result()
