"""Changes YAML text by splicing, so that every character outside the change stays as it was.

A round-trip library would indent the whole file its own way, drop comments inside brackets, and
refuse some text that Scout's reader accepts.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import yaml
from attrs import define, evolve, field, frozen

from ._data import aligned, usual_key
from ._syntax import BREAKS, Document, Entry, Node
from ._writing import Writer

type Addition = tuple[str | None, Any]
"""A key, which is None in a list, and a value."""


@frozen(order=True)
class _Splice:
    start: int
    end: int
    text: str = field(order=False)


@define
class _Plan:
    """What becomes of one collection's entries, which are named by their places."""

    kept: dict[int, tuple[Any, Any]] = field(factory=dict)
    """The old value and the new one."""
    removed: set[int] = field(factory=set)
    added: dict[int, list[Addition]] = field(factory=dict)
    """By the entry that they follow, which is -1 if they come first."""


def patched(text: str, old: Any, new: Any, comments: Mapping[str, str]) -> str:
    """`text` reads as the mapping `old`. Return text that is meant to read as `new`."""
    document = Document(text)
    is_json = bool(re.match(r'\{\s*"', text[document.root.start :]))
    splices = sorted(_Patcher(document, Writer(comments, is_json)).root(old, new))
    splices = sorted([*splices, *_for_lost_anchors(document, splices)])
    newline = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    pieces: list[str] = []
    at = 0
    for splice in splices:
        pieces += text[at : splice.start], splice.text.replace("\n", newline)
        at = splice.end
    return "".join(pieces) + text[at:]


def _for_lost_anchors(document: Document, splices: Sequence[_Splice]) -> Iterator[_Splice]:
    """An alias of what is cut out gets a stand-in, which the next pass fills."""

    def is_cut(node: Node) -> bool:
        return any(each.start <= node.start < each.end for each in splices)

    for alias, target in document.aliases:
        if is_cut(target) and not is_cut(alias):
            value = getattr(target.event, "value", {})
            yield _Splice(alias.start, alias.end, Writer({}, is_json=True).inline(value))


def _respelt(entry: Entry, old: Any) -> Entry:
    """The data lacks a key that has no value, so a new value comes under its usual spelling."""
    if entry.key is None or entry.key in old or usual_key(entry.key) in old:
        return entry
    return evolve(entry, key=usual_key(entry.key))


def _plan(node: Node, old: Any, new: Any) -> _Plan:
    plan, last = _Plan(), -1
    if isinstance(old, list):
        for was, now in aligned(old, new):
            if was is not None and now is not None:
                plan.kept[last := was] = old[was], new[now]
            elif was is not None:
                plan.removed.add(was)
            elif now is not None:
                plan.added.setdefault(last, []).append((None, new[now]))
        return plan
    places = {entry.key: place for place, entry in enumerate(node.entries)}
    for key, place in places.items():
        if key in old and key not in new:
            plan.removed.add(place)
        else:
            plan.kept[place] = old.get(key), new.get(key)
    last = max(plan.kept, default=-1)
    for key in new | old:
        if key in places:
            last = places[key] if key in new else last
        elif old.get(key) != new.get(key):  # A null hides what a merge key brings in.
            plan.added.setdefault(last, []).append((key, new.get(key)))
    return plan


@frozen
class _Patcher:
    document: Document
    writer: Writer

    def root(self, old: Any, new: Any) -> Iterator[_Splice]:
        root, text = self.document.root, self.document.text
        if (inside := self._inside(root, old, new)) is not None:
            yield from inside
            return
        lines = [*self.document.comments(root.start, root.end), *self.writer.block(new)]
        before = "\n" if self.document.column(root.start) else ""
        after = "" if text[root.end :].startswith(tuple(BREAKS)) else "\n"
        yield _Splice(root.start, root.end, before + "\n".join(lines) + after)

    def _inside(self, node: Node, old: Any, new: Any) -> list[_Splice] | None:
        """The changes to a collection's entries, or None if it must be written afresh."""
        if not node.entries or type(old) is not type(new) or not new:
            return None
        node = evolve(node, entries=[_respelt(entry, old) for entry in node.entries])
        plan = _plan(node, old, new)
        if not plan.kept or (node.is_flow and not self.document.has_brackets(node.event)):
            return None
        splices: list[_Splice] = []
        for place, (was, now) in plan.kept.items():
            if was != now:
                inside = self._inside(node.entries[place].value, was, now)
                splices += inside or self._replace(node.entries[place], now, node.is_flow)
        return [*splices, *(self._in_flow if node.is_flow else self._in_block)(node.entries, plan)]

    def _replace(self, entry: Entry, new: Any, in_flow: bool) -> Iterator[_Splice]:
        document, old = self.document, entry.value
        is_text = isinstance(old.event, yaml.ScalarEvent) and old.start < old.end
        if is_text and isinstance(new, str) and old.event.style not in ("|", ">"):
            # Before a comment, only quotes make it plain where the text ends.
            is_commented = document.comments(old.end, document.line_end(old.end))
            quote = old.event.style or ('"' if is_commented and " " in new else None)
            text = self.writer.inline(new, in_flow=in_flow, quote=quote)
            kept = self._kept_comments(old.start, old.end)
            yield _Splice(old.start, old.end, self._before(old.start, kept) + text)
            return
        kept = self._kept_comments(entry.start, entry.end)
        if in_flow:
            text = self._before(entry.start, kept) + self.writer.flow_entry(entry.key, new)
            yield _Splice(entry.start, entry.end, text)
            return
        first, *rest = self.writer.block_entry(entry.key, new)
        end = document.line_end(entry.end)
        lines = [*kept, first + document.text[entry.end : end].rstrip(), *rest]
        yield _Splice(entry.start, end, self._break(entry.start).join(lines))

    def _in_block(self, entries: Sequence[Entry], plan: _Plan) -> Iterator[_Splice]:
        document, start, first = self.document, entries[0].start, min(plan.kept)
        for place, additions in plan.added.items():
            lines = [line for each in additions for line in self.writer.block_entry(*each)]
            if place < 0:
                yield _Splice(start, start, self._break(start).join([*lines, ""]))
            else:
                end = document.line_end(entries[place].end)
                yield _Splice(end, end, self._break(start).join(["", *lines]))
        for place in plan.removed:
            entry = entries[place]
            end = self._end_with_comments(entry)
            kept = self._kept_comments(entry.start, end)
            if kept or not document.starts_line(entry.start):
                yield _Splice(entry.start, end, self._break(start).join(kept))
            else:
                yield _Splice(*document.with_line_break(entry.start, end, before=place > first), "")

    def _in_flow(self, entries: Sequence[Entry], plan: _Plan) -> Iterator[_Splice]:
        document, last = self.document, max(plan.kept)
        for place, additions in plan.added.items():
            beside = entries[max(place, 0)]
            comma = "," + (self._break(beside.start) if document.starts_line(beside.start) else " ")
            texts = [self.writer.flow_entry(*each) for each in additions]
            if place < 0:
                yield _Splice(beside.start, beside.start, comma.join([*texts, ""]))
            else:
                yield _Splice(beside.end, beside.end, comma.join(["", *texts]))
        # An entry goes with the comma after it, unless no entry would follow.
        for place, (entry, following) in enumerate(pairwise(entries)):
            if place in plan.removed and place < last:
                kept = self._kept_comments(entry.start, following.start)
                yield _Splice(entry.start, following.start, self._before(entry.start, kept))
            elif place >= last:
                kept = self._kept_comments(entry.end, following.end)
                yield _Splice(entry.end, following.end, self._before(entry.start, kept))

    def _end_with_comments(self, entry: Entry) -> int:
        """Comments that are indented under an entry could become part of a text above it."""
        document, column = self.document, self.document.column(entry.start)
        indented = re.compile(rf"(?:\s*[{BREAKS}][ \t]{{{column + 1},}}#[^{BREAKS}]*)*")
        found = indented.match(document.text, end := document.line_end(entry.end))
        return found.end() if found else end

    def _kept_comments(self, start: int, end: int) -> list[str]:
        """The comments in text that is cut out stay behind, but for those that the caller owns."""
        owned = set(map(self.writer.comment, self.writer.comments))
        return [each for each in self.document.comments(start, end) if each not in owned]

    def _before(self, at: int, comments: Sequence[str]) -> str:
        return "".join(f" {comment}{self._break(at)}" for comment in comments)

    def _break(self, at: int) -> str:
        """A line break, and the indent that leads back to the column of `at`."""
        return "\n" + " " * self.document.column(at)
