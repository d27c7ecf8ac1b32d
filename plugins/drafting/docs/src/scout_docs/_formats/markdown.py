"""Markdown, with the common extensions of site generators. It is read as the HTML that it makes."""

import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from .._passages import Block, Heading
from .html import html_blocks

_PARSER = MarkdownIt("commonmark").enable("table")
_PARSER.use(admon_plugin).use(deflist_plugin).use(front_matter_plugin)

_TITLE = re.compile(r"(?m)^title: *[\"']?(.{1,200}?)[\"']?$")
_OWN_ANCHOR = re.compile(r"\{:? ?#([\w.:-]{1,200}) ?\}$")
# Containers, includes, templates, MyST's targets and MDX's imports are for the site's generator.
_INSTRUCTION = re.compile(r"(?m)^(?::::|--8<--|\{[%!]|\{\{[#<%]|\(\S+\)=$|import .* from [\"']).*")
_MYST_CODE = re.compile(r"\{code")


def markdown_blocks(text: str, *, on_github: bool) -> Iterator[Block]:
    tokens = _PARSER.parse(_INSTRUCTION.sub("", text))
    if tokens and tokens[0].type == "front_matter" and (title := _TITLE.search(tokens[0].content)):
        yield Heading(0, title[1])
    shown = [t for t in tokens if not t.info.startswith("{") or _MYST_CODE.match(t.info)]
    seen = Counter[str]()
    for block in html_blocks(_PARSER.renderer.render(shown, _PARSER.options, {})):
        if not isinstance(block, Heading) or block.anchor:
            yield block
        elif own := _OWN_ANCHOR.search(block.text):
            yield Heading(block.level, block.text[: own.start()], own[1])
        else:
            slug = _slug(block.text, on_github)
            repeat = f"{'-' if on_github else '_'}{seen[slug]}" if seen[slug] else ""
            seen[slug] += 1
            yield Heading(block.level, block.text, slug + repeat)


def _slug(heading: str, on_github: bool) -> str:
    """As GitHub makes it, or else as MkDocs does."""
    if on_github:
        return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    plain = normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return re.sub(r"[- ]+", "-", re.sub(r"[^\w -]", "", plain).strip().lower())
