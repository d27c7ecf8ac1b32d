"""Reads the `model` section of scout.yaml."""

import re
from typing import Any
from urllib.parse import urlsplit

from attrs import asdict, field, frozen, validators

from scout_core import ConfigError

from ._protocol import Tokens

_POSITIVE = validators.optional(validators.gt(0))
_RATE = validators.optional(validators.ge(0))
_OF_THE_SERVER = ("url", "key_env", "legacy_max_tokens", "headers")
_OF_THE_MODEL = ("price", "reasoning_effort")


# No message here repeats the value, which may be a secret in the wrong place.
def _variable(_: object, __: object, value: str | None) -> None:
    if value and not re.fullmatch(r"[A-Za-z_]\w*", value):
        raise ValueError("key_env is the name of an environment variable, and not the key itself")


def _address(_: object, __: object, value: str | None) -> None:
    if value is None:
        return
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("url must be an http(s) address, such as http://127.0.0.1:8080/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("url must hold no password or query; give a key through key_env")


def _headers(_: object, __: object, headers: dict[str, str] | None) -> None:
    for name, value in (headers or {}).items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not re.fullmatch(r"[!-~][ -~]*", value):
            raise ValueError("headers must have plain names, and values of one line in ASCII")
        if re.search(r"authorization|api-?key", name, re.IGNORECASE):
            raise ValueError("headers must hold no key; give it through key_env")


@frozen
class Price:
    """Prices are in US dollars for a million tokens."""

    input: float = field(validator=validators.ge(0))
    output: float = field(validator=validators.ge(0))
    cached_input: float | None = field(default=None, validator=_RATE)
    cache_write: float | None = field(default=None, validator=_RATE)

    def of(self, tokens: Tokens) -> float:
        fresh = max(0, tokens.input - tokens.cached - tokens.cache_written)
        read = self.input if self.cached_input is None else self.cached_input
        write = self.input if self.cache_write is None else self.cache_write
        prompt = fresh * self.input + tokens.cached * read + tokens.cache_written * write
        return (prompt + tokens.output * self.output) / 1_000_000


@frozen(kw_only=True)
class ModelSettings:
    """These are the settings of one phase's model, with every default filled in."""

    name: str
    plugin: str = "openai"
    url: str = ""
    """An empty address means the plugin's own service."""
    key_env: str = ""
    concurrency: int = 4
    timeout_seconds: float = 120
    max_prompt_tokens: int = 3000
    max_output_tokens: int = 2048
    legacy_max_tokens: bool | None = None
    price: Price | None = None
    reasoning_effort: str = ""
    headers: dict[str, str] = field(factory=dict, hash=False)


@frozen(kw_only=True)
class _Keys:
    """These are the `ModelSettings` as the file gives them. A key that is left out is None."""

    name: str | None = field(default=None, metadata={"shorthand": True})
    plugin: str | None = None
    url: str | None = field(default=None, validator=_address)
    key_env: str | None = field(default=None, validator=_variable)
    concurrency: int | None = field(
        default=None, validator=validators.optional([validators.gt(0), validators.le(256)])
    )
    timeout_seconds: float | None = field(default=None, validator=_POSITIVE)
    max_prompt_tokens: int | None = field(default=None, validator=_POSITIVE)
    max_output_tokens: int | None = field(
        default=None, validator=validators.optional([validators.gt(0), validators.le(1_000_000)])
    )
    legacy_max_tokens: bool | None = None
    price: Price | None = None
    reasoning_effort: str | None = None
    headers: dict[str, str] | None = field(default=None, validator=_headers, hash=False)


def _given(keys: _Keys) -> dict[str, Any]:
    return asdict(keys, recurse=False, filter=lambda _, v: not isinstance(v, _Keys | None))


@frozen(kw_only=True)
class Models(_Keys):
    """Holds the keys that all phases share, and those that each phase overrides."""

    relevance: _Keys = _Keys()
    draft: _Keys = _Keys()
    critic: _Keys = _Keys()

    def of(self, phase: str) -> ModelSettings:
        """Return a phase's settings.

        Another server never inherits the API key, and another model never inherits the price.
        """
        shared, own = _given(self), _given(getattr(self, phase))
        shared.setdefault("plugin", "openai")
        changed = {key for key in own if key in shared and own[key] != shared[key]}
        if "plugin" in changed or own.get("url", self.url) != self.url:
            shared = {key: value for key, value in shared.items() if key not in _OF_THE_SERVER}
        if "name" in changed:
            shared = {key: value for key, value in shared.items() if key not in _OF_THE_MODEL}
        if not (shared | own).get("name"):
            raise ConfigError(
                f"scout.yaml: model.name: the {phase} phase needs a language model. Name one, as "
                "in `model: {url: http://127.0.0.1:8080/v1, name: my-model}`, or do without: "
                "`relevance: embedding` or `keywords`, and `drafter: facts`."
            )
        return ModelSettings(**shared | own)
