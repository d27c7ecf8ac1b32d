"""Converts between plain data and attrs records, reporting every bad key with its path."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory
from cattrs.literals import is_literal

from .._errors import ConfigError
from .times import parse_day, parse_time

type Hook = Callable[[Any, Any], Any]

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _wrong(expected: str, value: object) -> ValueError:
    shape: dict[type, str] = {dict: "keys and values (quote text that holds ': ')", list: "a list"}
    return ValueError(f"expected {expected}, not {shape.get(type(value)) or repr(value)[:60]}")


def _text(value: object, _: object) -> str:
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise _wrong("text", value)
    return str(value)


def _flag(value: object, _: object) -> bool:
    if (flag := _FLAGS.get(str(value).lower())) is None:
        raise _wrong("true or false", value)
    return flag


def _number(value: object, kind: type[float]) -> float:
    try:
        number = kind(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise _wrong("a whole number" if kind is int else "a number", value)
    return number


def _choice(value: object, kind: object) -> object:
    for choice in get_args(kind):
        if str(choice).lower() == str(value).lower():
            return choice
    raise _wrong(f"one of {', '.join(map(str, get_args(kind)))}", value)


def _is_list(kind: Any) -> bool:
    return get_origin(kind) is tuple and get_args(kind)[-1] is ...


def _list_hook(kind: Any, converter: cattrs.Converter) -> Hook:
    structure_items = homogenous_tuple_structure_factory(kind, converter)

    def hook(value: Any, _: object) -> Any:
        if isinstance(value, str) and "," in value:
            raise ValueError(f"expected a list, such as [{value[:60]}]")
        items = value if isinstance(value, list | tuple) else [value]
        if "" in items:
            raise ValueError("an item is empty; quote any that starts with '#'")
        return structure_items(items, kind)

    return hook


def _record_hook(cls: type, converter: cattrs.Converter) -> Hook:
    structure_fields: Hook = cattrs.gen.make_dict_structure_fn(cls, converter)
    shorthand = next((f.name for f in attrs.fields(cls) if f.metadata.get("shorthand")), None)

    def hook(value: Any, _: object) -> Any:
        if shorthand and isinstance(value, str):
            value = {shorthand: value}
        return structure_fields(with_plain_keys(value), cls)

    return hook


def with_plain_keys(value: object) -> dict[str, Any]:
    """Drop a mapping's nulls, and turn keys such as `Weak keywords` into `weak_keywords`."""
    if not isinstance(value, Mapping):
        raise _wrong("keys and values", value)
    plain = {re.sub(r"[\s-]+", "_", key.strip().lower()): item for key, item in value.items()}
    if len(plain) < len(value):
        raise ValueError("a key is given twice, in different spellings")
    return {key: item for key, item in plain.items() if item is not None}


def make_converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True, omit_if_default=True)
    converter.register_structure_hook_factory(attrs.has, _record_hook)
    converter.register_structure_hook_factory(_is_list, lambda kind: _list_hook(kind, converter))
    converter.register_structure_hook_func(is_literal, _choice)
    converter.register_structure_hook(str, _text)
    converter.register_structure_hook(int, _number)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(bool, _flag)
    converter.register_structure_hook(date, lambda value, _: parse_day(str(value)))
    converter.register_structure_hook(datetime, lambda value, _: parse_time(str(value)))
    converter.register_unstructure_hook(date, lambda value: value.isoformat())
    return converter


_CONVERTER = make_converter()


def structure[T](
    data: object, cls: type[T], origin: object, *, converter: cattrs.Converter = _CONVERTER
) -> T:
    """Build a record, or raise a `ConfigError` that names `origin` and lists every problem."""
    try:
        return converter.structure(data, cls)
    except (cattrs.BaseValidationError, ValueError) as error:
        problems = []
        for problem in cattrs.transform_error(error, "$", _describe):
            messages, _, path = problem.rpartition(" @ $")
            for message in messages.splitlines():
                joined = path + (message if message.startswith(".") else f": {message}")
                problems.append(joined.lstrip(".: "))
        raise ConfigError("\n".join(f"{origin}: {problem}" for problem in problems)) from error


def unstructure(record: object) -> Any:
    """A record as plain data, without the fields that have their default."""
    return _CONVERTER.unstructure(record)


def _describe(error: BaseException, _: object) -> str:
    if isinstance(error, cattrs.ForbiddenExtraKeysError):
        known = list(attrs.fields_dict(error.cl))
        return "\n".join(
            f".{key}: unknown key; the nearest is {get_close_matches(key, known, 1, 0)[0]!r}"
            for key in sorted(error.extra_fields)
        )
    if isinstance(error, KeyError):
        return "required, but missing"
    # attrs' validators pass further arguments after the message.
    return str(error.args[0] if error.args else error)
