"""Defines what a chat model is asked, and what it returns."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, Protocol

from attrs import field, frozen, validators

_COUNT = [validators.instance_of(int), validators.ge(0), validators.lt(2**31)]


@frozen
class Prompt:
    system: str
    """Many calls share this part, so a provider may cache it."""
    user: str
    schema: Mapping[str, Any]
    """This is the answer's JSON Schema. Its objects are closed and require every property."""


@frozen
class Tokens:
    input: int = field(default=0, validator=_COUNT)
    """This counts the whole prompt, including tokens read from the cache or written to it."""
    output: int = field(default=0, validator=_COUNT)
    cached: int = field(default=0, validator=_COUNT)
    cache_written: int = field(default=0, validator=_COUNT)


class Outcome(StrEnum):
    ANSWERED = auto()
    MALFORMED = auto()
    """The answer was not the JSON that was asked for."""
    CUT_OFF = auto()
    REFUSED = auto()
    TOO_LONG = auto()
    """The prompt did not fit, and a shorter one might."""
    ERROR = auto()
    """This call went wrong, and another might not."""
    UNAVAILABLE = auto()
    """The server is down or overloaded, even after backing off."""
    DENIED = auto()
    """No call can succeed until the operator fixes a key, a quota or a setting."""


@frozen
class Reply:
    outcome: Outcome
    text: str = ""
    """This is the answer, or the server's reason for giving none. It holds no secret."""
    tokens: Tokens | None = None
    """This is None if the usage is unknown."""


class ChatModel(Protocol):
    def complete(self, prompt: Prompt) -> Reply:
        """Make one call, from any thread. Trouble is an `Outcome`, and is not raised."""

    def probe(self) -> str:
        """Try the server and the key at no cost. Return what is wrong, or else nothing."""

    def close(self) -> None: ...
