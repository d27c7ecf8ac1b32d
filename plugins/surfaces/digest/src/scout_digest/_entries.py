"""Turns evaluations into entries that are safe to show."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import lru_cache
from urllib.parse import quote

from attrs import evolve

from scout_core import Dossier, Draft, Evaluation, Row, Status, printable
from scout_keywords.api import Finder

from ._records import Copy, Entry, Excerpt

_POST_CHARACTERS, _POST_LINES = 1200, 20
_PARENT_CHARACTERS, _PARENT_LINES = 400, 6
_NAME_CHARACTERS = 80
_REASON_CHARACTERS = 600
_WEB_ADDRESS = re.compile(r"(?ai)https?://[^\s/\\?#]\S{0,2000}")


def shown_status(row: Row) -> Status:
    """A corrected reply counts as a draft that is ready, and a failed draft as a declined one."""
    status = row.evaluation.status
    if status.passed_gates:
        return Status.DECLINED if row.draft_failed and not row.correction else status
    return Status.SURFACED if row.correction else status


def reviewed_entry(copies: Sequence[Row], count: int, zone: tzinfo | None) -> Entry:
    """Return the entry for the first of `count` copies, as operators have left its draft.

    Only the copies that are given are named.
    """
    row, *others = copies
    named = tuple(_copy(each.evaluation) for each in others)
    entry = evolve(entry_of(row.evaluation, zone), copies=named, copy_count=count - 1)
    if (status := shown_status(row)) is not Status.DECLINED and row.correction:
        draft = Excerpt(printable(row.correction))
        return evolve(entry, status=status, draft=draft, facts=(), why_no_draft="", corrected=True)
    if status is not entry.status:
        reason = "An operator failed its draft."
        return evolve(entry, status=status, draft=None, facts=(), why_no_draft=reason)
    return entry


def entry_of(evaluation: Evaluation, zone: tzinfo | None) -> Entry:
    """Return the entry for an evaluation as Scout made it, with its times in this zone."""
    post, dossier, draft = evaluation.post, evaluation.dossier, evaluation.usable_draft
    text = excerpt(post.text, _POST_CHARACTERS, _POST_LINES)
    parent = excerpt(post.parent_text, _PARENT_CHARACTERS, _PARENT_LINES)
    declined = "An operator declined its draft." if evaluation.status is Status.DECLINED else ""
    facts = map(dossier.fact, draft.fact_ids if draft else ())
    return Entry(
        id=evaluation.id,
        status=evaluation.status,
        score=evaluation.score,
        author=one_line(post.author, _NAME_CHARACTERS),
        platform=one_line(post.platform, _NAME_CHARACTERS),
        created_at=local_time(post.created_at, zone),
        url=web_address(post.url),
        post=evolve(text, marks=tuple(_finder(dossier).spans(text.text))),
        parent=parent if parent.text else None,
        keywords=tuple(one_line(word, _NAME_CHARACTERS) for word in evaluation.keywords),
        why_matched=one_line(_why_matched(evaluation)),
        draft=_reply(draft, dossier) if draft else None,
        facts=tuple(evolve(f, id=one_line(f.id), text=one_line(f.text)) for f in facts if f),
        why_no_draft=one_line(declined or evaluation.why_no_draft),
        edited=evaluation.edited,
        answered=evaluation.answered,
        copies=(),
        copy_count=0,
        follow_up=evaluation.follow_up,
        rival=one_line(evaluation.labels.get("rival", ""), _NAME_CHARACTERS),
    )


def excerpt(text: str, characters: int, lines: int) -> Excerpt:
    """Return the start of a text, with its control characters spelt out."""
    text = text.strip()
    shown = "\n".join(text[:characters].split("\n")[:lines])
    return Excerpt(printable(shown.rstrip()), len(text) - len(shown))


def one_line(text: str, characters: int = _REASON_CHARACTERS) -> str:
    """Return the start of a text, on one line and with its control characters spelt out."""
    return " ".join(printable(text[:characters]).split()) + "…" * (len(text) > characters)


def web_address(url: str) -> str:
    """Return an http(s) address, escaped so that no format ends the link early, or nothing."""
    url = url.strip()
    return quote(url, safe="%/:?#&=@+,;!$~") if _WEB_ADDRESS.fullmatch(url) else ""


def _why_matched(evaluation: Evaluation) -> str:
    """Return the judge's own reason, and any keywords that it leaves out."""
    judged = [verdict for verdict in evaluation.verdicts if verdict.step == "relevance"]
    reason = " ".join(verdict.reason for verdict in judged).strip()
    if unnamed := [word for word in evaluation.keywords if word not in reason]:
        return f"{reason} It mentions {', '.join(unnamed)}."
    return reason or f"The {judged[0].by.name} evaluator found it relevant, with no keyword."


@lru_cache(maxsize=64)
def _finder(dossier: Dossier) -> Finder:
    return Finder(dossier.keywords + dossier.weak_keywords)


def _reply(draft: Draft, dossier: Dossier) -> Excerpt:
    text, marks = "", []
    for segment in draft.disclosed(dossier):
        if words := printable(segment.render(dossier)):
            text = f"{text} {words}" if text else words
            if segment.type == "question":
                marks.append((len(text) - len(words), len(text)))
    return Excerpt(text, marks=tuple(marks))


def _copy(evaluation: Evaluation) -> Copy:
    post = evaluation.post
    return Copy(
        id=evaluation.id,
        author=one_line(post.author, _NAME_CHARACTERS),
        platform=one_line(post.platform, _NAME_CHARACTERS),
        url=web_address(post.url),
    )


def local_time(moment: datetime | None, zone: tzinfo | None) -> datetime | None:
    try:
        return moment and moment.astimezone(zone)
    except (OverflowError, ValueError, OSError):  # Authors claim the years 1 and 9999.
        return None
