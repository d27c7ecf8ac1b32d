"""Redaction by allow-list: whatever no rule keeps becomes a marker. Nothing here does I/O."""

import hashlib
import hmac
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from attrs import frozen

from scout_core import canonical_json

SCHEMA = "reference-redaction/v1"
FLAG = "__redacted__"

type Rule = Callable[[Any], object] | list[Rule] | dict[str, Rule]
"""A test that a plain value must pass, a list of the rule for every item, or an object of the rules
for its fields. There, `*` stands for any field that is not named."""

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")


@frozen
class Redaction:
    """The record of one stripped field."""

    artifact: str
    path: str
    sha256: str
    length: int
    kind: str = "hash_length"

    def marker(self) -> dict[str, Any]:
        """What stands in the field's place."""
        return {FLAG: True, "kind": self.kind, "sha256": self.sha256, "length": self.length}


def redact(artifact: str, document: Any, rule: Rule, secret: bytes) -> tuple[Any, list[Redaction]]:
    """A copy of a JSON document with only what the rule keeps, and a record of all the rest."""
    records = []

    def strip(value: Any, path: str) -> Any:
        text = text_of(value)
        salted = digest(salt_for(secret, artifact, path), text)
        records.append(record := Redaction(artifact, path, salted, len(text)))
        return record.marker()

    return _filtered(document, rule, "", strip), sorted(records, key=lambda each: each.path)


def _filtered(value: Any, rule: Rule | None, path: str, strip: Callable[[Any, str], Any]) -> Any:
    match value, rule:
        case _ if value in (None, "", [], {}):
            return value
        # A key that is no field's name may be anybody's words, so its whole object goes.
        case dict(), dict() if all(map(_FIELD_NAME.fullmatch, value)):
            return {
                key: _filtered(item, rule.get(key, rule.get("*")), _step(path, key), strip)
                for key, item in value.items()
            }
        case list(), [each]:
            return [_filtered(item, each, _step(path, n), strip) for n, item in enumerate(value)]
        case str() | int() | float(), _ if callable(rule) and rule(value):
            return value
    return strip(value, path)


def _step(path: str, key: str | int) -> str:
    return f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}".removeprefix(".")


def is_marker(value: Any) -> bool:
    return isinstance(value, Mapping) and FLAG in value


def fields_of(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every value in a document, however deep, with its path. A marker has no fields."""
    yield path, value
    if isinstance(value, dict | list) and not is_marker(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from fields_of(item, _step(path, key))


def text_of(value: Any) -> str:
    """What is hashed and measured: text as it is, and anything else as compact JSON."""
    return value if isinstance(value, str) else canonical_json(value).removesuffix("\n")


def salt_for(secret: bytes, artifact: str, path: str) -> str:
    """Each field has its own salt, so that disclosing one helps nobody to guess another."""
    return hmac.new(secret, f"{artifact}:{path}".encode(), "sha256").hexdigest()


def digest(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode(errors="surrogatepass")).hexdigest()
