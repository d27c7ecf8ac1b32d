"""One spelling for each JSON value, and the hashes that are taken of it."""

import hashlib
import json
from datetime import date
from pathlib import Path

import cattrs

from scout_core import sha256

_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)

# Not the core's converter: that one forgives what people type, and records must come back exactly.
RECORDS = cattrs.Converter(forbid_extra_keys=True)
RECORDS.register_unstructure_hook(date, date.isoformat)
RECORDS.register_structure_hook(date, lambda text, _: date.fromisoformat(text))


@RECORDS.register_structure_hook
def _flag(value: object, _: type) -> bool:
    if not isinstance(value, bool):  # Or "false" would be true.
        raise ValueError(value)
    return value


def _words(value: object, _: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):  # Or a word would be a list of its letters.
        raise ValueError(value)
    return tuple(map(str, value))


RECORDS.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _words)


def canonical(value: object) -> str:
    """In ASCII, since an answer may hold half of a surrogate pair."""
    return _ENCODER.encode(value)


def digest(value: object) -> str:
    return sha256(canonical(value))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seed_from(*parts: object) -> int:
    """Small enough for any language's JSON. One such seed tells nothing of another."""
    return int(digest(parts)[:13], 16)
