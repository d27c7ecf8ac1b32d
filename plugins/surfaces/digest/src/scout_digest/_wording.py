"""Holds the phrases that every format uses."""

from collections.abc import Sequence

from scout_core import Status, plural

from ._records import Digest, Entry, Project

NOTHING_FOUND = "No relevant posts were found."
NO_PROJECTS = "There is no project yet."

OUTCOMES = {
    Status.ABSTAINED: "No draft",
    Status.CRITIC_REJECTED: "Draft rejected by the critic",
    Status.GATE_BLOCKED: "Draft blocked by a gate",
    Status.DRAFTING_FAILED: "Drafting failed",
    Status.DECLINED: "Declined",
}


def summary(digest: Digest) -> str:
    ready = sum(len(project.ready) for project in digest.projects)
    pending = sum(len(project.pending) for project in digest.projects)
    held = f"; {pending:,} waiting for approval" if pending else ""
    drafts = f"{plural(ready, 'draft')} ready below" if ready else "No draft is ready"
    return f"{plural(digest.total, 'relevant post')}. {drafts}{held}."


def groups(project: Project) -> list[tuple[str, tuple[Entry, ...]]]:
    """Each entry is in one group."""
    by_status = [
        ("Drafts ready", project.ready),
        ("Waiting for approval", project.pending),
        ("Relevant, with no draft", project.undrafted),
    ]
    needing = (entry for entry in project.entries if entry.reply_rank is not None)
    urgent_first = tuple(sorted(needing, key=lambda entry: entry.reply_rank or 0))
    titled = [("Needs a reply", urgent_first)] + [
        (title, tuple(entry for entry in entries if entry.reply_rank is None))
        for title, entries in by_status
    ]
    return [(title, entries) for title, entries in titled if entries]


def shared_outcome(entries: Sequence[Entry]) -> str:
    """Return the reason that several entries share for having no draft, so that it is said once."""
    outcomes = {(entry.status, entry.why_no_draft) for entry in entries}
    is_shared = len(entries) > 2 and len(outcomes) == 1 and entries[0].status is Status.ABSTAINED
    return entries[0].why_no_draft if is_shared else ""


def marks(entry: Entry) -> list[str]:
    applies = {
        "pending approval": entry.status is Status.PENDING,
        "reply to the team": entry.follow_up,
        f"rival: {entry.rival}": bool(entry.rival),
        "answered by the team": entry.answered,
        "edited": entry.edited,
    }
    return [mark for mark in applies if applies[mark]]


def draft_label(entry: Entry) -> str:
    if entry.status is Status.PENDING:
        return "Not approved: do not post yet"
    return "Corrected reply" if entry.corrected else "Draft reply"


def posted(entry: Entry) -> str:
    moment = entry.created_at
    return f"{moment.day} {moment:%b %Y, %H:%M}" if moment else ""


def copies(entry: Entry) -> str:
    return f"Posted {plural(entry.copy_count, 'more time')}"
