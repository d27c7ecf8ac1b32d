"""Records from JSON Lines, and from JSON that is laid out freely."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, TextIO

import msgspec

from scout_core import SourceError

from ._lines import TOO_LONG, UNDECODABLE, Read, blocks_of_lines, has_undecodable, size_of
from ._rows import Record, describe

MAX_DOCUMENT = 50_000_000
MAX_DEPTH = 64

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"
_NOT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^][{}"]++)++', re.DOTALL)
_GAP = re.compile(r"[\s,;\ufeff]*")

# Unlike msgspec, this reads what Python and JavaScript write: NaN, and half of a cut-off emoji.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


type Sift = Callable[[Sequence[bytes | None]], Iterable[int]]
"""Is given some lines, and returns the places of those that must be read."""


def json_lines(read: Read, sift: Sift | None) -> Iterator[Record]:
    decode, first = msgspec.json.Decoder(dict[str, Any]).decode, 1
    for lines in blocks_of_lines(read):
        for place in sift(lines) if sift else range(len(lines)):
            if (encoded := lines[place]) is None:
                yield first + place, TOO_LONG
            elif _too_deep(line := encoded.decode(errors="surrogateescape")):
                yield first + place, _TOO_DEEP
            else:
                try:
                    record = decode(encoded)
                except ValueError:
                    if line := line.lstrip("\ufeff").strip():
                        yield first + place, _read_leniently(line)
                else:
                    yield first + place, record
        first += len(lines)


def _read_leniently(line: str) -> dict[str, Any] | str:
    try:
        return _checked(_LENIENT.decode(line.removesuffix(",")), line)
    except ValueError as error:
        return _syntax(error)


def json_document(file: TextIO, name: str) -> Iterator[Record]:
    """Each object that stands alone or in an array. Nothing after a syntax error can be trusted."""
    text = _whole(file, name)
    line, counted, end, in_array = 1, 0, 0, False
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if text[start] == ("]" if in_array else "["):
            in_array, end = not in_array, start + 1
            continue
        try:
            value, end = _LENIENT.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = _syntax(error) if isinstance(error, ValueError) else _TOO_DEEP
            where = f"{name}, line {getattr(error, 'lineno', line)}"
            raise SourceError(f"{where}: {problem}. Reading stopped there.") from error
        item = text[start:end]
        yield line, _TOO_DEEP if _too_deep(item, in_array) else _checked(value, item)
    if in_array:
        raise SourceError(f"{name}, line {line}: the array is never closed; is the file cut short?")


def _whole(file: TextIO, name: str) -> str:
    pieces, size = [], 0
    while piece := file.read(1 << 20):
        pieces.append(piece)
        if (size := size + size_of(piece)) > MAX_DOCUMENT:
            raise SourceError(
                f"{name}: larger than the limit of 50 MB for a JSON array or object. "
                "JSON Lines, with one post a line, has no limit."
            )
    return "".join(pieces)


def _checked(value: object, text: str) -> dict[str, Any] | str:
    if has_undecodable(text):
        return UNDECODABLE
    if not isinstance(value, dict):
        return f"expected a JSON object, in braces, not {describe(value)}"
    return value


def _syntax(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "has a number with too many digits"


def _too_deep(text: str, depth: int = 0) -> bool:
    if depth + text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", text))
    return any(level > MAX_DEPTH for level in accumulate(steps, initial=depth))
