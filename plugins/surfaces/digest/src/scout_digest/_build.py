"""Chooses what a digest shows, from the store or from given evaluations."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from attrs import evolve

from scout_core import Evaluation, Row, Search, Status, Workspace
from scout_keywords.api import fold

from ._entries import one_line, reviewed_entry, shown_status, web_address
from ._passages import passages_for
from ._records import Digest, Project
from ._settings import DigestSettings

_COPIES_NAMED = 10
_READ_WHOLE = 100
"""Reading so few posts costs less than asking the store for each group's best."""
_UNDRAFTED = [s for s in Status if s.relevant and s not in (Status.SURFACED, Status.PENDING)]
_GROUPS = ([Status.SURFACED], [Status.PENDING], _UNDRAFTED)


def digest_of(workspace: Workspace, evaluations: Iterable[Evaluation], *, period: str) -> Digest:
    """Return a digest of those evaluations that are in the view `open`.

    To render it, call `workspace.get(RENDERER, "html").render(digest)`.
    """
    ordered = sorted(evaluations, key=lambda each: (each.project, -each.score, each.id))
    by_project: dict[str, list[Row]] = {}
    for row in workspace.reader.rows(ordered):
        if row.is_open:
            by_project.setdefault(row.evaluation.project, []).append(row)
    projects = []
    for slug, some in by_project.items():
        title = some[0].evaluation.dossier.title
        projects.append(_project(workspace, slug, title, _ranked(some), len(some)))
    return Digest(period=one_line(period), projects=tuple(projects), notices=notices(workspace))


def stored_projects(
    workspace: Workspace, titles: Mapping[str, str], search: Search
) -> tuple[Project, ...]:
    """Return what the search selects of each project in `titles`, reading only what fits."""
    projects = []
    for slug, title in titles.items():
        own = evolve(search, project=slug)
        if (total := workspace.reader.count(own)) > _READ_WHOLE:
            ranked = _once(
                workspace.reader.find(evolve(own, view="reply")), _by_status(workspace, own)
            )
        else:
            ranked = _ranked(list(workspace.reader.find(own)) if total else [])
        projects.append(_project(workspace, slug, title, ranked, total))
    return tuple(sorted(projects, key=lambda project: not project.entries))


def _ranked(rows: Sequence[Row]) -> Iterator[Row]:
    """Yield the posts that need a reply first, and then the others by their status."""
    by_status = (row for statuses in _GROUPS for row in rows if shown_status(row) in statuses)
    return _once(Row.needing_a_reply(rows), by_status)


def _once(*parts: Iterable[Row]) -> Iterator[Row]:
    seen = set()
    for row in chain(*parts):
        if row.evaluation.id not in seen:
            seen.add(row.evaluation.id)
            yield row


def _by_status(workspace: Workspace, search: Search) -> Iterator[Row]:
    """Yield posts with a ready draft first. A draft that an operator failed counts as none."""
    failed = []
    for statuses in _GROUPS:
        for row in workspace.reader.find(evolve(search, statuses=statuses)):
            if statuses is not _UNDRAFTED and shown_status(row) in _UNDRAFTED:
                failed.append(row)
            else:
                yield row
    yield from failed


def notices(workspace: Workspace) -> tuple[str, ...]:
    answers = workspace.hooks.scout_digest_notices(workspace=workspace)  # type: ignore[attr-defined]
    return tuple(one_line(line) for lines in answers for line in lines)


def _project(
    workspace: Workspace, slug: str, title: str, ranked: Iterable[Row], total: int
) -> Project:
    settings = workspace.section(DigestSettings)
    folded = _group_copies(ranked, settings.per_project)
    link = workspace.hooks.scout_digest_link(workspace=workspace)  # type: ignore[attr-defined]
    needing = Row.needing_a_reply(copies[0] for copies, _ in folded)
    ranks = {row.evaluation.id: rank for rank, row in enumerate(needing)}
    entries = [
        evolve(
            reviewed_entry(copies, count, settings.zone),
            reply_rank=ranks.get(copies[0].evaluation.id),
            attribution=one_line(copies[0].attribution or ""),
            reply_warning=one_line(copies[0].reply_warning or ""),
            scout_url=web_address(f"{link}{copies[0].id}") if link and copies[0].id else "",
        )
        for copies, count in folded
    ]
    shown = zip(folded, entries, strict=True)
    found = passages_for(workspace, [rows[0].evaluation for (rows, _), e in shown if not e.draft])
    entries = [evolve(entry, passages=found.get(entry.id, ())) for entry in entries]
    entries.sort(key=lambda entry: (-entry.score, entry.id))
    ready, pending, undrafted = (tuple(e for e in entries if e.status in s) for s in _GROUPS)
    return Project(
        slug=slug,
        title=one_line(title),
        ready=ready,
        pending=pending,
        undrafted=undrafted,
        more=max(0, total - sum(count for _, count in folded)),
    )


def _group_copies(ranked: Iterable[Row], room: int) -> list[tuple[list[Row], int]]:
    """Return the first few copies of each text, and their number, for at most `room` texts."""
    groups: dict[str, list[Row]] = {}
    counts = Counter[str]()
    for row in ranked:
        # Posts that are only a link or a picture are no copies of each other.
        key = fold(row.evaluation.post.text).strip() or f"\0{row.evaluation.id}"
        if key not in groups and len(groups) == room:
            break
        counts[key] += 1
        if counts[key] <= _COPIES_NAMED:
            groups.setdefault(key, []).append(row)
    return [(copies, counts[key]) for key, copies in groups.items()]
