"""Renders the digest as CommonMark, escaped for GitHub's extensions too."""

import re
from collections.abc import Iterator

from scout_core import Workspace, plural

from . import _wording as wording
from ._records import Copy, Digest, Entry, Excerpt, Project

_ENTITY = re.compile(r"&(?=#?\w+;)")
# The last two would begin a bare link, inside which a backslash is not an escape.
_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]~|$#]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_BLOCK_SYNTAX = re.compile(r"^(?:(?=[-+=>:])|\d+(?=[.)]))")


def escape(line: str) -> str:
    """Make one line of text render as its own characters."""
    line = _INLINE_SYNTAX.sub(r"\\\g<0>", line.strip())
    line = _BLOCK_SYNTAX.sub(r"\g<0>\\", line)
    return _ENTITY.sub("&amp;", line).replace("<", "&lt;")


class Markdown:
    suffix = ".md"

    def __init__(self, _: Workspace) -> None:
        pass

    def render(self, digest: Digest) -> str:
        return "\n\n".join(_blocks(digest)) + "\n"


def _blocks(digest: Digest) -> Iterator[str]:
    yield f"# Scout digest: {escape(digest.period)}"
    for notice in digest.notices:
        yield f"> **Notice:** {escape(notice)}"
    if not digest.projects:
        yield f"{wording.NO_PROJECTS} Add one with `scout project add`."
    elif not digest.total:
        yield f"{wording.NOTHING_FOUND} `scout list --all` shows what was judged and dropped."
    else:
        yield wording.summary(digest)
        for project in digest.projects:
            yield from _project(project)


def _project(project: Project) -> Iterator[str]:
    yield f"## {escape(project.title)}"
    if not project.entries:
        yield wording.NOTHING_FOUND
    for title, entries in wording.groups(project):
        yield f"### {title}"
        if shared := wording.shared_outcome(entries):
            yield escape(shared)
        for entry in entries:
            yield from _entry(entry, with_outcome=not shared)
    if project.more:
        listing = f"scout list --project {project.slug} --limit {project.total}"
        yield f"**And {project.more:,} more.** See `{listing}`."


def _entry(entry: Entry, *, with_outcome: bool) -> Iterator[str]:
    yield f"#### {_byline(entry)}"
    about = [
        *(f"**{escape(mark)}**" for mark in wording.marks(entry)),
        wording.posted(entry),
        f"score {entry.score:.2f}",
        entry.url and _link("Open the post", entry.url),
        entry.scout_url and _link("Open in Scout", entry.scout_url),
        f"`scout why {entry.id}`",
    ]
    yield " · ".join(filter(None, about))
    if entry.parent:
        yield from ("In reply to:", _quote(entry.parent), "They wrote:")
    yield _quote(entry.post)
    if entry.attribution:
        yield escape(entry.attribution)
    if entry.copies:
        names = [_link(_byline(copy), copy.url) for copy in entry.copies]
        rest = ", …" if entry.copy_count > len(names) else ""
        yield f"**{wording.copies(entry)}:** {', '.join(names)}{rest}"
    yield f"**Why it matched:** {escape(entry.why_matched)}"
    if entry.reply_warning:
        yield f"**Before you reply:** {escape(entry.reply_warning)}"
    if entry.draft is None:
        if with_outcome:
            yield f"**{wording.OUTCOMES[entry.status]}.** {escape(entry.why_no_draft)}".rstrip()
        for passage in entry.passages:
            label = "From the docs, and likely the answer" if passage.likely else "From the docs"
            yield f"**{label}:** {_link(escape(passage.title), passage.url)}"
            yield _quote(passage.text)
        return
    yield f"**{wording.draft_label(entry)}**"
    yield _fenced(entry.draft.text)
    grounds = [f"- Fact {escape(fact.id)}: {escape(fact.text)}" for fact in entry.facts]
    for words, model_written in entry.draft.runs():
        if model_written:
            grounds.append(f"- **Model-written, so check it:** {escape(' '.join(words.split()))}")
    if grounds:
        yield "\n".join(grounds)


def _byline(post: Entry | Copy) -> str:
    return f"{escape(post.author)} on {escape(post.platform)}"


def _quote(excerpt: Excerpt) -> str:
    # Two spaces end a line without ending its paragraph.
    quoted = "  \n".join(f"> {escape(line)}" for line in excerpt.text.split("\n"))
    if excerpt.omitted:
        return f"{quoted}\n\n*… and {plural(excerpt.omitted, 'more character')}.*"
    return quoted


def _link(label: str, url: str) -> str:
    return f"[{label}]({_ENTITY.sub('&amp;', url)})" if url else label


def _fenced(text: str) -> str:
    """A code block needs no escapes, so a draft is the same whether copied raw or rendered."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
