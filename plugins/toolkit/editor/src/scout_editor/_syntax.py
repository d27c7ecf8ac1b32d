"""Finds where each value and comment lies in YAML text, with the parser that Scout reads by."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

import yaml
from attrs import frozen

BREAKS = "\r\n\x85\u2028\u2029"
_COMMENT = re.compile(f"#[^{BREAKS}]*")
_LINE_BREAK = re.compile(f"\r\n|[{BREAKS}]")
_COLON = re.compile(r"(?:(?:\s|#.*)*+:)?")


@frozen
class Node:
    event: Any
    start: int
    end: int
    """Just after its last character, whatever comments follow."""
    entries: Sequence["Entry"] = ()

    @property
    def is_flow(self) -> bool:
        return bool(getattr(self.event, "flow_style", False))


@frozen
class Entry:
    """An item of a list from its dash, or a key with its value."""

    start: int
    key: str | None
    value: Node

    @property
    def end(self) -> int:
        return self.value.end


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        breaks = list(_LINE_BREAK.finditer(text))
        self._line_starts = [0, *(each.end() for each in breaks)]
        self._line_ends = [*(each.start() for each in breaks), len(text)]
        self._comments: list[int] = []
        self._entry_starts: list[int] = []
        self._scan()
        self._anchors: dict[str, Node] = {}
        self.aliases: list[tuple[Node, Node]] = []
        """Each alias, with the node that it stands for."""
        events = yaml.parse(text, yaml.CBaseLoader)
        roots = [self._node(each, events) for each in events if isinstance(each, yaml.NodeEvent)]
        nothing = Node(None, len(text), len(text))
        self.root = max(reversed(roots), key=_precedence, default=nothing)

    def line_start(self, at: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, at) - 1]

    def line_end(self, at: int) -> int:
        return self._line_ends[bisect_left(self._line_ends, at)]

    def with_line_break(self, start: int, end: int, *, before: bool) -> tuple[int, int]:
        """The span of some whole lines, with the line break before them or the one after them."""
        first, last = (bisect_right(self._line_starts, at) - 1 for at in (start, end))
        if before:
            return self._line_ends[first - 1], self._line_ends[last]
        return self._line_starts[first], self._line_starts[last + 1]

    def column(self, at: int) -> int:
        return at - self.line_start(at)

    def starts_line(self, at: int) -> bool:
        return not self.text[self.line_start(at) : at].strip()

    def comments(self, start: int, end: int) -> list[str]:
        within = slice(bisect_left(self._comments, start), bisect_left(self._comments, end))
        return [self.text[at : self.line_end(at)] for at in self._comments[within]]

    def _scan(self) -> None:
        """A comment lies between two tokens, or on the line that opens a block of text."""
        end = 0
        for token in yaml.scan(self.text, yaml.CBaseLoader):
            start = token.start_mark.index
            until = self.line_end(start) if getattr(token, "style", "") in ("|", ">") else start
            self._comments += (each.start() for each in _COMMENT.finditer(self.text, end, until))
            end = max(end, token.end_mark.index)
            if isinstance(token, yaml.BlockEntryToken | yaml.KeyToken):
                self._entry_starts.append(start)

    def _node(self, event: Any, events: Iterator[Any]) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionStartEvent):
            node = self._collection(event, events)
        else:
            node = Node(event, start, start + len(self.text[start:end].rstrip(" " + BREAKS)))
        if isinstance(event, yaml.AliasEvent):
            self.aliases.append((node, self._anchors[str(event.anchor)]))
        elif event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _collection(self, opening: Any, events: Iterator[Any]) -> Node:
        entries = []
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            first = self._node(event, events)
            if isinstance(opening, yaml.MappingStartEvent):
                entries.append(self._pair(first, self._node(next(events), events), opening))
            elif opening.flow_style:
                entries.append(Entry(first.start, None, first))
            else:
                dash = self._entry_starts[bisect_left(self._entry_starts, first.start) - 1]
                entries.append(Entry(dash, None, first))
        closing: Any = event
        end = closing.end_mark.index if self.has_brackets(opening) else entries[-1].end
        return Node(opening, opening.start_mark.index, end, entries)

    def _pair(self, key: Node, value: Node, opening: Any) -> Entry:
        is_alias = isinstance(key.event, yaml.AliasEvent)
        name = (self._anchors[key.event.anchor] if is_alias else key).event.value
        if value.start == value.end:  # The parser puts a missing value wherever it noticed that.
            colon = _COLON.match(self.text, key.end, value.end)
            end = colon.end() if colon else key.end
            value = Node(value.event, end, end)
        # A key may follow a question mark, and then its entry starts there.
        before = self._entry_starts[bisect_right(self._entry_starts, key.start) - 1]
        is_explicit = self.text[before] == "?" and _is_blank(self.text[before + 1 : key.start])
        return Entry(before if is_explicit else key.start, name, value)

    def has_brackets(self, opening: Any) -> bool:
        """The mapping in `[id: a]` is in flow style, but has no brackets of its own."""
        start, end = opening.start_mark.index, opening.end_mark.index
        return bool(opening.flow_style) and self.text[start:end].endswith(("[", "{"))


def _is_blank(text: str) -> bool:
    return not _COMMENT.sub("", text).strip()


def _precedence(root: Node) -> tuple[bool, bool]:
    """Scout reads the one document that has keys, and passes over empty ones."""
    return bool(root.entries), root.is_flow
