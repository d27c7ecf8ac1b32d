"""Writes the plain text around a post, for every notifier that a person reads."""

from scout_digest.api import Entry, Excerpt, Project, wording


def shown(excerpt: Excerpt) -> str:
    return excerpt.text + "…" * bool(excerpt.omitted) or "(no text)"


def byline(entry: Entry) -> str:
    return " · ".join([f"{entry.author} on {entry.platform}", *wording.marks(entry)])


def footnote(project: Project, entry: Entry) -> str:
    copies = [wording.copies(entry).lower()] if entry.copy_count else []
    about = [project.title, f"score {entry.score:.2f}", *copies, f"scout why {entry.id}"]
    return " · ".join(filter(None, [entry.reply_warning, entry.attribution, *about]))
