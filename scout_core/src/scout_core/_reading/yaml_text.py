"""Reads YAML with every scalar left as it was typed: `no` is a word, and `1.10` is not `1.1`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from .._errors import ConfigError

MAX_SIZE = 10_000_000
MAX_DEPTH = 64

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"
_NULLS = {"", "~", "null", "Null", "NULL"}


def read_yaml(path: Path) -> Any:
    """Read a file as nested dicts, lists and strings.

    A key with no value is left out, and an empty file is `{}`.
    """
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SIZE + 1)
        if len(content) > MAX_SIZE:
            raise ConfigError(f"{path}: larger than the limit of 10 MB")
        return _Builder(yaml.parse(content, yaml.CBaseLoader)).document()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from error
    except yaml.reader.ReaderError as error:
        where = f"{error.reason} at byte {error.position}"
        raise ConfigError(f"{path}: not UTF-8 text ({where}); save it as UTF-8") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "nesting depth" in str(error.problem):  # The scanner reads ahead to a limit of its own.
            raise ConfigError(f"{path}, line {line}: {_TOO_DEEP}") from error
        advice = "" if isinstance(error, _Refusal) else _syntax_advice(content)
        raise ConfigError(f"{path}, line {line}: {error.problem}{advice}") from error


def _syntax_advice(content: bytes) -> str:
    if re.search(rb"(?m)^```", content):
        return ". Remove the Markdown code fence (```) around the file."
    if re.search(rb"(?m)(:|^ *-?)\xc2\xa0", content):
        return ". The file has no-break spaces, as text from a web page may; make them plain."
    return (
        ". Indent with spaces, not tabs, and put straight quotes around text "
        "that holds ': ' or starts with a symbol."
    )


class _Refusal(yaml.MarkedYAMLError):
    def __init__(self, problem: str, event: Any) -> None:
        super().__init__(problem=problem, problem_mark=event.start_mark)


class _Builder:
    """Builds values from parser events, so that limits are checked before the work is done."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def document(self) -> Any:
        found: Any = {}
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and not _is_null(event):
                if found:
                    raise _Refusal("a second document starts here; keep one to a file", event)
                found = self._node(event, 1)
        return found

    def _node(self, event: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise _Refusal(_TOO_DEEP, event)
        start = self._size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _Refusal(f"*{event.anchor} names no anchor; quote it if it is text", event)
            value, size = self._anchors[event.anchor]
        elif event.tag and not event.tag.startswith("tag:yaml.org"):
            raise _Refusal(f"{event.tag} reads as a YAML tag; quote it if it is text", event)
        elif isinstance(event, yaml.ScalarEvent):
            value, size = event.value, len(event.value) + 1
        elif isinstance(event, yaml.SequenceStartEvent):
            value, size = [self._node(item, depth + 1) for item in self._children()], 1
        else:
            value, size = self._mapping(depth + 1), 1
        self._size += size
        if self._size > MAX_SIZE:
            raise _Refusal("larger than the limit of 10 MB once its aliases are expanded", event)
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._size - start
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_event in self._children():
            key = self._node(key_event, depth)
            value = self._node(value_event := next(self._events), depth)
            if not isinstance(key, str):
                raise _Refusal("a key must be plain text", key_event)
            if key in own:
                raise _Refusal(f"the key {key!r} is given twice", key_event)
            parents = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    merged = parent | merged
            else:
                own[key] = None if _is_null(value_event) else value
        return {key: value for key, value in (merged | own).items() if value is not None}


def _is_null(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style and event.value in _NULLS
