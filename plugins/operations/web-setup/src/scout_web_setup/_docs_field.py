"""A dossier's `docs` as a field of its form. A browser may name a site, or the workspace's pages.

Scout shows passages of whatever is named, so a path must not lead to a secret.
"""

import os
import re
from pathlib import Path
from typing import Any

from scout_core import ConfigError, Docs, Dossier, unstructure
from scout_live.api import shown_address

from ._forms import Field, as_lines, from_lines

_PAGES = (".htm", ".html", ".markdown", ".md", ".mdx", ".rst", ".txt")
_PATH_THEN_ADDRESS = re.compile(r"(?:(.*) )?(https?://\S+)")
_HINT = "A site's address, or a path in the workspace and then where it is published."


def docs_field(dossier: Dossier) -> Field:
    return Field("docs", "Docs", as_lines(map(_line, dossier.docs)), "lines", _HINT)


def typed_docs(root: Path, dossier: Dossier, typed: str) -> list[Any]:
    """The entries as data. One that the file has already stays as it is, wherever it leads."""
    lines = from_lines(typed, {_line(each): each for each in dossier.docs})
    return [unstructure(each) if isinstance(each, Docs) else _entry(root, each) for each in lines]


def _line(docs: Docs) -> str:
    return f"{docs.path} {shown_address(docs.url)}"


def _entry(root: Path, line: str) -> dict[str, str]:
    path, url = found.groups("") if (found := _PATH_THEN_ADDRESS.fullmatch(line)) else (line, "")
    if "…" in url:
        raise ConfigError("docs: a part of it is hidden, so type the whole of it to change it")
    if path:
        _check(root.resolve(), path)
    return {"path": path, "url": url}


def _check(root: Path, path: str) -> None:
    leaves = not path.isprintable() or path.startswith("~")
    if leaves or not (target := Path(os.path.realpath(root / path))).is_relative_to(root):
        raise ConfigError("docs: only the dossier's file can name a path outside the workspace")
    is_hidden = any(part.startswith(".") for part in target.relative_to(root).parts)
    # Unlike Path's own methods, these do not raise for a name that is too long.
    is_page = target.suffix.lower() in _PAGES and os.path.isfile(target)  # noqa: PTH113
    if is_hidden or not (is_page or os.path.isdir(target)):  # noqa: PTH112
        raise ConfigError(
            "docs: give an address that starts with https://, or a folder in the workspace, "
            "or a file there of Markdown, reStructuredText, HTML or text"
        )
