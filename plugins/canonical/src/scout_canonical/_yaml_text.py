"""Edits YAML by splicing its text, so that every byte outside the change stays as it was.

A round-trip library would indent and wrap the whole file its own way, and move the comment that
follows a list's last item.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import yaml
from attrs import frozen

type Path = Sequence[str | int]


@frozen
class _Node:
    event: Any
    end: int
    """Of its last character, whatever comments follow."""
    children: Sequence["_Node"] = ()
    """A list's items, or a mapping's keys and values in turn."""

    @property
    def start(self) -> int:
        return int(self.event.start_mark.index)

    @property
    def is_flow(self) -> bool:
        return bool(getattr(self.event, "flow_style", False))

    def entry(self, name: str) -> "tuple[_Node, _Node] | None":
        for key, value in zip(self.children[::2], self.children[1::2], strict=True):
            if re.sub(r"[\s-]+", "_", key.event.value.strip().lower()) == name:
                return key, value
        return None


class YamlText:
    """A path is the keys and indexes that lead to a node. Lines end in a line feed."""

    def __init__(self, text: str) -> None:
        self.text = text

    def set(self, key: str, value: str, *, after: str) -> None:
        """Give a top-level key a value, in the style of quotes that it had."""
        root = self._at(())
        if not (entry := root.entry(key)):
            spelt = value if value.isdecimal() and value[0] != "0" else _flow(value)
            self._add_entry(root, key, f" {spelt}", after=self._at([after]))
        elif (old := entry[1]).start == old.end:
            self._splice(old.start, old.end, f" {value}")
        else:
            quote = old.event.style or ""
            self._splice(old.start, old.end, f"{quote}{value}{quote}")

    def append(self, path: Path, key: str, items: Sequence[Any], comment: str = "") -> None:
        """Add the last of `items` to a mapping's list, which holds the others or is absent."""
        parent, new = self._at(path), items[-1]
        name, old = parent.entry(key) or (None, None)
        is_list = old and isinstance(old.event, yaml.SequenceStartEvent) and old.children
        if old and is_list and old.is_flow:
            last = old.children[-1]
            lead = self.text[self._line_start(last.start) : last.start]
            self._splice(last.end, last.end, (", " if lead.strip() else f",\n{lead}") + _flow(new))
            self._comment(last.end + 2, comment)
        elif old and is_list:
            indent = self._column(self._dash(old.children[0]))
            self._after_line(old.end, _block([new], indent, comment))
        elif name and old and parent.is_flow:
            self._splice(old.start, old.end, _flow(items))
        elif name and old:
            self._after_line(old.end, _block(items, self._column(name.start) + 2, comment))
            self._splice(len(self.text[: old.start].rstrip(" ")), old.end, "")
        elif parent.is_flow:
            self._add_entry(parent, key, f" {_flow(items)}")
            self._comment(parent.children[-1].end, comment)
        else:
            indent = self._column(parent.children[0].start) + 2
            self._add_entry(parent, key, _block(items, indent, comment))

    def remove(self, path: Path, key: str, index: int) -> None:
        """Take an item out of a mapping's list. Comments in a block item stay behind."""
        holder = self._at([*path, key])
        if not isinstance(holder.event, yaml.SequenceStartEvent):  # One item can stand for a list.
            raise LookupError(key)
        item = holder.children[index]
        if holder.is_flow:
            start, end = item.start, item.end
            if comma := re.compile(r"\s*, *").match(self.text, end):
                end = comma.end()
            else:
                start = len(re.sub(r", *$", "", self.text[:start]))
            self._splice(start, end, "")
            return
        dash, end = self._dash(item), self._line_end(item.end)
        bare, indent = self.text[:end], " " * self._column(dash)
        for leaf in _leaves(item):
            bare = bare[: leaf.start] + " " * (leaf.end - leaf.start) + bare[leaf.end :]
        kept = "".join(f"\n{indent}{each}" for each in re.findall("#.*", bare[dash:]))
        self._splice(self._line_start(dash) - 1, end, kept)

    def _at(self, path: Path) -> _Node:
        events = yaml.parse(self.text, yaml.CBaseLoader)
        node = self._node(next(each for each in events if isinstance(each, yaml.NodeEvent)), events)
        for step in path:
            if isinstance(step, int):
                node = node.children[step]
            elif entry := node.entry(step):
                node = entry[1]
            else:
                raise LookupError(step)
        return node

    def _node(self, event: Any, events: Iterator[Any]) -> _Node:
        start, end = event.start_mark.index, event.end_mark.index
        if not isinstance(event, yaml.CollectionStartEvent):
            return _Node(event, start + len(self.text[start:end].rstrip()))
        children = []
        for each in events:
            end = each.end_mark.index
            if isinstance(each, yaml.CollectionEndEvent):
                break
            children.append(self._node(each, events))
        return _Node(event, end if event.flow_style else children[-1].end, children)

    def _add_entry(self, mapping: _Node, key: str, value: str, after: _Node | None = None) -> None:
        end = (after or mapping.children[-1]).end
        if mapping.is_flow:
            self._splice(end, end, f", {_flow(key)}:{value}")
        else:
            self._after_line(end, f"\n{' ' * self._column(mapping.children[0].start)}{key}:{value}")

    def _comment(self, at: int, comment: str) -> None:
        """On the line where a flow list grew, unless the file is JSON, which has no comments."""
        if comment and not self._at(()).is_flow:
            self._after_line(at, f"  # {comment}")

    def _dash(self, item: _Node) -> int:
        return self.text.rindex("-", 0, item.start)

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _line_end(self, at: int) -> int:
        return (self.text + "\n").index("\n", at)

    def _column(self, at: int) -> int:
        return at - self._line_start(at)

    def _after_line(self, at: int, text: str) -> None:
        self._splice(self._line_end(at), self._line_end(at), text)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _leaves(node: _Node) -> Iterator[_Node]:
    if not node.children:
        yield node
    for child in node.children:
        yield from _leaves(child)


def _flow(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _block(items: Sequence[Any], indent: int, comment: str) -> str:
    """Lines, each after a line feed."""
    text = yaml.safe_dump(list(items), sort_keys=False, allow_unicode=True, width=sys.maxsize)
    lines = "".join(f"\n{' ' * indent}{line}" for line in text.rstrip("\n").split("\n"))
    return f"{lines}  # {comment}" if comment else lines
