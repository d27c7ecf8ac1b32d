"""Finds the unquoted texts that YAML ends early, at a `#` or at a comma inside brackets."""

import codecs
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

_NOT_TEXT = re.compile(r"(?i)project|version|id|mute|team|resources|last.reviewed|.*url|case.*")
_FINISHED = re.compile(r"""[.!?…。！？]["'”’)]*$""")
_DANGLING = re.compile(r"(?i) (?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|use|with)$")
# These end in a dangling word and are still whole, as "It is free to use" is.
_WHOLE = re.compile(r"(?i)\b(?:(?:easy|free|ready|safe|simple) to use|built in|opt in|and so on)$")
_COMMENT = re.compile(r"([ \t]*|[ \t]*[\r\n]+[ \t]+)#([^\r\n]*)")


def cut_short(content: bytes) -> Iterator[str]:
    """Name each as `line N: problem`. The content must be valid YAML."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig")
    for document in yaml.compose_all(text, yaml.CBaseLoader):
        yield from _within(document, "", text, set())


def _within(node: Any, key: str, text: str, seen: set[int]) -> Iterator[str]:
    if id(node) in seen:  # An alias leads to a node that was looked at before.
        return
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        for (_, before), (stray, value) in pairwise(node.value if node.flow_style else ()):
            has_no_colon = ":" not in text[stray.end_mark.index : value.end_mark.index]
            if _is_plain(before) and _is_plain(value) and has_no_colon:
                yield _problem(before, "a comma", f"{before.value}, {stray.value}")
        for name, value in node.value:
            yield from _within(value, name.value, text, seen)
    elif isinstance(node, yaml.SequenceNode):
        if node.flow_style and not re.search("(?i)keywords|exclude|rivals|docs", key):
            yield from _split_sentences(node.value)
        for item in node.value:
            yield from _within(item, key, text, seen)
    elif _is_plain(node) and not _NOT_TEXT.fullmatch(key):
        comment = _COMMENT.match(text, node.end_mark.index)
        if comment and _goes_on(node.value, key, *comment.groups()):
            yield _problem(node, "'#'", f"{node.value} #{comment[2]}".strip())


def _goes_on(value: str, key: str, space: str, comment: str) -> bool:
    """Whether what YAML takes for a comment reads as the rest of the text, as `#42` does."""
    if not value and not re.fullmatch("text|description|name|label|question|disclosure", key):
        return False
    if comment[:1].isdigit():
        return not ("\n" in space and _FINISHED.search(value))
    if space != " " or comment.startswith("#") or (_WHOLE.search(value) and comment[:1] == " "):
        return False
    if comment[:1].strip():
        return " " in value or not value or key in ("text", "phrase", "regex", "disclosure")
    ends_the_sentence = _FINISHED.search(comment.rstrip()) and comment.lstrip()[:1].islower()
    return bool(" " in value and not _FINISHED.search(value) and ends_the_sentence) or bool(
        _DANGLING.search(value)
    )


def _split_sentences(items: list[Any]) -> Iterator[str]:
    """In `[It is small, and fast.]`, only the last of the items ends as a sentence does."""
    pieces: list[Any] = []
    for item in items:
        pieces = [*pieces[:20], item] if _is_plain(item) else []
        if pieces and _FINISHED.search(item.value):
            if len(pieces) > 1 and (" " in pieces[0].value or item.value[0].islower()):
                yield _problem(pieces[0], "a comma", ", ".join(each.value for each in pieces))
            pieces = []


def _is_plain(node: Any) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _problem(node: Any, cause: str, whole: str) -> str:
    example = whole if len(whole) <= 100 else f"{whole[:40]} ... {whole[-40:]}"
    other = "put two spaces before the '#' and one after it" if "#" in cause else "quote each"
    return (
        f"line {node.end_mark.line + 1}: {cause} cuts the text short, to {node.value[-60:]!r}. "
        f'Quote it: "{example}". If that is not one text, {other}.'
    )
