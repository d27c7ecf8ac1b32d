"""Edits the `mute` list in a dossier's file, and leaves every other byte as it was."""

import json
import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any

import yaml
from attrs import evolve

from scout_core import ConfigError, Dossier, Post, ScoutError, read_yaml, structure
from scout_digest.internal import one_line

_editing = threading.Lock()


def set_muted(path: Path, post: Post, *, muted: bool) -> None:
    """Add the post's author to the list, by the id that never changes, or take them off it."""
    path = path.resolve()  # A link stays a link.
    with _editing, tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        content, before = path.read_bytes(), _read(path)
        if before.mutes(post) == muted:
            return
        encoding = yaml.reader.Reader(content).encoding or "utf-8"
        text = content.decode(encoding)
        if muted:
            text, wanted = _with_author(text, post), (*before.mute, post.author_id)
        else:
            names = [each for each in before.mute if evolve(before, mute=(each,)).mutes(post)]
            wanted = tuple(each for each in before.mute if each not in names)
            for name in names:
                text = _without_author(text, name)
        edited = Path(folder, path.name)
        edited.write_bytes(text.encode(encoding))
        try:
            is_right = _read(edited) == evolve(before, mute=wanted)
        except ConfigError:
            is_right = False
        if not is_right:
            raise ScoutError(f"{path}: its `mute` list is laid out unusually; edit it by hand")
        shutil.copymode(path, edited)
        edited.replace(path)


def _read(path: Path) -> Dossier:
    return structure(read_yaml(path), Dossier, path)


def _find(text: str) -> tuple[Any, Any, Any]:
    """The nodes of the whole dossier, of the key `mute` and of its value."""
    root: Any = yaml.compose(text, yaml.BaseLoader)
    pairs = (pair for pair in root.value if pair[0].value.strip().lower() == "mute")
    key, value = next(pairs, (None, None))
    return root, key, value


def _with_author(text: str, post: Post) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text += "" if text.endswith("\n") else newline
    item = _quoted(post.author_id)
    name = "".join(filter(str.isprintable, one_line(post.author, 60)))
    line = item + (f"  # {name}" if post.author != post.author_id else "") + newline
    root, key, value = _find(text)

    def put(at: int, addition: str, end: int | None = None) -> str:
        return text[:at] + addition + text[end or at :]

    if key is None and root.flow_style:
        return put(root.value[-1][1].end_mark.index, f', "mute": [{item}]')
    margin = " " * root.start_mark.column
    if key is None:
        return put(root.end_mark.index, f"{margin}mute:{newline}{margin}  - {line}")
    start, end = value.start_mark.index, value.end_mark.index
    if start == end:
        return put(_next_line(text, key.end_mark.index), f"{margin}  - {line}")
    if not isinstance(value, yaml.SequenceNode):  # One author without a list, or a null.
        kept = f"{text[start:end]}, " if yaml.safe_load(text[start:end]) is not None else ""
        return put(start, f"[{kept}{item}]", end)
    if not value.value:
        return put(end - 1, item)
    last = value.value[-1]
    if value.flow_style:
        return put(last.end_mark.index, f", {item}")
    dash = text.rindex("-", 0, last.start_mark.index)
    indent = text[text.rfind("\n", 0, dash) + 1 : dash]
    return put(_next_line(text, last.end_mark.index), f"{indent}- {line}")


def _without_author(text: str, name: str) -> str:
    _, key, value = _find(text)
    if not isinstance(value, yaml.SequenceNode):
        return text[: value.start_mark.index] + "[]" + text[value.end_mark.index :] if key else text
    items = value.value
    place = [item.value for item in items].index(name)
    start, end = items[place].start_mark.index, items[place].end_mark.index
    if not value.flow_style:
        start, end = text.rfind("\n", 0, start) + 1, _next_line(text, end)
    elif (after := text[end:].lstrip(" ")).startswith(","):
        end = len(text) - len(after[1:].lstrip(" "))
    elif (before := text[:start].rstrip(" ")).endswith(","):
        start = len(before) - 1
    return text[:start] + text[end:]


def _quoted(name: str) -> str:
    """In double quotes, with whatever YAML would not read back spelt out."""
    if name.isprintable():
        return json.dumps(name, ensure_ascii=False)
    return yaml.safe_dump(name, default_style='"', width=2**31).strip()


def _next_line(text: str, index: int) -> int:
    return text.find("\n", index - 1) + 1 or len(text)
