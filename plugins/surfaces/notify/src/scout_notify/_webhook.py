"""Posts to an address that is itself a secret."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from scout_core import ConfigError
from scout_http.api import Client, Failure, secret_from

from ._notifier import DeliveryError

_ADDRESS = re.compile(r"(?i)https?://(?:[^/?#]*@)?(?P<host>[^/?#\s]+)\S*")
_ABOUT_CONTENT = (400, 413, 422)
_SHORTEST_TOKEN = 6
_TIMEOUT_SECONDS = 20
_LONGEST_WAIT_SECONDS = 5


class SecretAddress:
    """A webhook's URL, read from the environment. No error repeats any part of it.

    Args:
        final: The statuses that mean that it is gone for good.
        attempts: How often to try before the outbox takes over, with its longer pauses.
    """

    def __init__(
        self, service: str, variable: str, *, final: Collection[int], attempts: int = 3
    ) -> None:
        self._url = secret_from(variable, "the webhook's URL")
        if not (parts := _ADDRESS.fullmatch(self._url)):
            raise ConfigError(f"{variable} must hold just a URL, which starts with https://")
        self._host = parts["host"]
        self._service, self._variable = service, variable
        self._final, self._attempts = final, attempts

    def post(self, **options: Any) -> None:
        """Send `json` or `content`, with `headers` and `params`. A refusal is a `DeliveryError`."""
        tokens = [t for t in re.split("[/?&=@:]", self._url) if len(t) >= _SHORTEST_TOKEN]
        with Client(
            self._service,
            self._url,
            error=self._error,
            secrets=[self._url, self._host, *tokens],
            advice=self._advice(),
            timeout=_TIMEOUT_SECONDS,
            attempts=self._attempts,
            retry_timeouts=False,
            longest_wait=_LONGEST_WAIT_SECONDS,
            name_host=False,
        ) as client:
            client.post(expect_json=False, **options)

    def _advice(self) -> Mapping[int, str]:
        moved = dict.fromkeys(range(300, 400), f"Set {self._variable} to its new address")
        return moved | dict.fromkeys([404, *self._final], f"Check the URL in {self._variable}")

    def _error(self, failure: Failure) -> DeliveryError:
        return DeliveryError(
            failure.message,
            wait=failure.wait or 0,
            content=failure.status in _ABOUT_CONTENT,
            final=failure.status in self._final,
        )
