"""Adds a source to the text of scout.yaml, and leaves every other byte as it was."""

import math
from collections.abc import Mapping
from typing import Any

import yaml


def with_source(content: bytes, entry: Mapping[str, Any]) -> bytes:
    """`content` must be a valid config. A layout that this does not foresee may come out wrong, so
    read the result before trusting it."""
    encoding = yaml.reader.Reader(content).encoding or "utf-8"
    text = content.decode(encoding)
    newline = "\r\n" if "\r\n" in text else "\n"
    if text.lstrip("\ufeff") and not text.endswith("\n"):
        text += newline
    start, end, addition = _edit(text, one_line(entry))
    return (text[:start] + addition.replace("\n", newline) + text[end:]).encode(encoding)


def one_line(entry: Mapping[str, Any]) -> str:
    return yaml.safe_dump(
        dict(entry), default_flow_style=True, sort_keys=False, allow_unicode=True, width=math.inf
    ).strip()


def _edit(text: str, item: str) -> tuple[int, int, str]:
    """The span of the text to replace, and what to put there."""
    root = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode):
        return len(text), len(text), f"sources:\n  - {item}\n"
    margin = " " * root.start_mark.column
    key, value = next(
        ((key, value) for key, value in root.value if key.value.strip().lower() == "sources"),
        (None, None),
    )
    if isinstance(value, yaml.SequenceNode) and value.flow_style:
        return _into_brackets(value, item)
    if isinstance(value, yaml.SequenceNode):
        first = text.rindex("-", 0, value.value[0].start_mark.index)
        indent = text[text.rindex("\n", 0, first) + 1 : first]
        at = _next_line(text, _end(value))
        return at, at, f"{indent}- {item}\n"
    if key is None or value is None:
        if root.flow_style and root.value:
            return _into_brackets(root, f"sources: [{item}]")
        if root.flow_style:
            return root.start_mark.index, root.end_mark.index, f"sources:\n  - {item}"
        at = root.end_mark.index
        return at, at, f"{margin}sources:\n{margin}  - {item}\n"
    start, end = value.start_mark.index, _end(value)
    if start == end:
        at = _next_line(text, key.end_mark.index)
        return at, at, f"{margin}  - {item}\n"
    # What is left is one source written without a list, or a spelling of null.
    if isinstance(value, yaml.MappingNode) and not value.flow_style:
        indent, end = " " * value.start_mark.column, _next_line(text, end)
        only = "  ".join(text[start:end].splitlines(keepends=True)).replace("\r\n", "\n")
        return start, end, f"- {only}{indent}- {item}\n"
    kept = [text[start:end]] if yaml.safe_load(text[start:end]) else []
    return start, end, f"[{', '.join([*kept, item])}]"


def _into_brackets(node: Any, item: str) -> tuple[int, int, str]:
    if not node.value:
        return node.end_mark.index - 1, node.end_mark.index - 1, item
    at = _end(_last(node))
    return at, at, f", {item}"


def _last(node: Any) -> Any:
    return node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]


def _end(node: Any) -> int:
    """Where a node's own text ends. A block's end mark lies beyond the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = _last(node)
    return int(node.end_mark.index)


def _next_line(text: str, index: int) -> int:
    return text.index("\n", index - 1) + 1
