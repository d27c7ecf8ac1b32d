"""Reads documents from JSON, JSON Lines and YAML files, with their types as they were written."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import click
import yaml

from scout_core import ConfigError, read_yaml, unique_keys

YAML = (".yaml", ".yml")
SUFFIXES = (".json", ".jsonl", ".ndjson", *YAML)

_MOST_A_FILE = 50_000_000
_MOST_A_LINE = 2_000_000
_MAX_DEPTH = 64


def read_documents(path: Path) -> Iterator[tuple[int | None, Any]]:
    """Each value in a file, with its line in JSON Lines. Raises `ConfigError`."""
    try:
        if path == Path("-"):
            yield from _numbered(click.open_file("-", encoding="utf-8-sig"), path)
        elif path.suffix.lower() in YAML:
            read_yaml(path)  # For its limits and its messages. It leaves numbers as text.
            yield None, yaml.safe_load(path.read_bytes())
        elif path.suffix.lower() in (".jsonl", ".ndjson"):
            yield from _lines(path)
        elif path.stat().st_size > _MOST_A_FILE:
            raise ConfigError(f"{path}: larger than the limit of 50 MB; save it as .jsonl")
        else:
            yield None, _parsed(path.read_bytes(), path)
    except UnicodeError as error:
        raise ConfigError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(f"{path}: {error}") from error


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as head:
        encoding = json.detect_encoding(head.read(4))
    with path.open(encoding=encoding) as file:
        yield from _numbered(file, path)


def _numbered(file: IO[str], path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(iter(lambda: file.readline(_MOST_A_LINE + 1), ""), 1):
        if len(line) > _MOST_A_LINE:
            raise ConfigError(f"{path}, line {number}: longer than the limit of 2 MB")
        if line.strip():
            yield number, _parsed(line, path, number)


def _parsed(text: str | bytes, path: Path, line: int | None = None) -> Any:
    too_deep = ConfigError(f"{path}: nested deeper than the limit of {_MAX_DEPTH}")
    try:
        value = json.loads(text, object_pairs_hook=unique_keys, parse_constant=_refuse)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        advice = "; name a file of JSON Lines .jsonl" * (error.msg == "Extra data" and not line)
        where = f"line {line or error.lineno}, column {error.colno}"
        raise ConfigError(f"{path}, {where}: not JSON ({error.msg}){advice}") from error
    level = [value]
    for _ in range(_MAX_DEPTH + 1):
        if not (level := [child for each in level for child in _children(each)]):
            return value
    raise too_deep


def _children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")
