"""Carries a change over to a file's data, which may spell the same thing in many ways.

Data is what `read_yaml` returns: dicts, lists and strings.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import attrs

from scout_core import canonical_json, unstructure


def as_data(value: Any) -> Any:
    """Return a value as it would be read back. A record omits defaults, and uses its shorthand."""
    if attrs.has(type(value)):
        names, fields = list(unstructure(value)), attrs.fields_dict(type(value))
        if len(names) == 1 and fields[names[0]].metadata.get("shorthand"):
            return as_data(getattr(value, names[0]))
        return as_data({name: getattr(value, name) for name in names})
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def normalized(data: Any, record: Any) -> Any:
    """Copy the data that `record` was read from, with its keys and lists in their usual form."""
    if isinstance(record, tuple):
        return [normalized(*pair) for pair in zip(_listed(data), record, strict=True)]
    if not attrs.has(type(record)):
        return as_data(data)
    if isinstance(data, str):  # The shorthand for a record gives its first field.
        return {attrs.fields(type(record))[0].name: data}
    items = ((usual_key(key), item) for key, item in data.items())
    return {key: normalized(item, getattr(record, key, None)) for key, item in items}


def as_typed(data: Any, old: Any, new: Any) -> Any:
    """`data` means `old`. Return data that means `new`, and is spelt as before where it can be."""
    if old == new:
        return data
    if isinstance(old, list) and isinstance(new, list):
        items = _listed(data)
        return [
            new[now] if was is None else as_typed(items[was], old[was], new[now])
            for was, now in aligned(old, new)
            if now is not None
        ]
    if all(isinstance(each, dict) for each in (data, old, new)):
        spelt = {usual_key(key): key for key in data} | {key: key for key in data}
        result = {}
        for name, value in new.items():
            key = spelt.get(name, name)
            result[key] = as_typed(data[key], old.get(name), value) if key in data else value
        # These keys give their default value, so neither `old` nor `new` has them.
        known = {spelt.get(name) for name in old | new}
        return result | {key: value for key, value in data.items() if key not in known}
    return new


def aligned(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Each item's place before and after, in order. An added or removed item has only one place."""
    matcher = SequenceMatcher(None, list(map(_identity, old)), list(map(_identity, new)))
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(range(start, end), range(new_start, new_end))


def _identity(item: Any) -> str:
    return canonical_json(item.get("id", item) if isinstance(item, dict) else item)


def _listed(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [data]


def usual_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())
