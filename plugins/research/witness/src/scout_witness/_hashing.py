"""Serialises each JSON value in one canonical way, and hashes it."""

import hashlib
import json
from datetime import date
from pathlib import Path

import cattrs

from scout_core import sha256

_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False)

# The core's converter is lenient about what people type, but records must read back exactly.
RECORDS = cattrs.Converter(forbid_extra_keys=True)
RECORDS.register_unstructure_hook(date, date.isoformat)
RECORDS.register_structure_hook(date, lambda text, _: date.fromisoformat(text))


@RECORDS.register_structure_hook
def _flag(value: object, _: type) -> bool:
    if not isinstance(value, bool):  # Otherwise "false" would be read as true.
        raise ValueError(value)
    return value


def _words(value: object, _: object) -> tuple[str, ...]:
    # Otherwise a word would be read as a list of its letters.
    if not isinstance(value, list | tuple):
        raise ValueError(value)
    return tuple(map(str, value))


RECORDS.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _words)


def canonical(value: object) -> str:
    """Serialise a value in ASCII, because an answer may hold half of a surrogate pair."""
    return _ENCODER.encode(value)


def digest(value: object) -> str:
    return sha256(canonical(value))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seed_from(*parts: object) -> int:
    """Derive a seed that fits any language's JSON numbers, and reveals nothing of other seeds."""
    return int(digest(parts)[:13], 16)
