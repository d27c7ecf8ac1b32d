"""Chooses what a digest shows, from the store or from given evaluations."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain

from attrs import evolve

from scout_core import Evaluation, Query, Status, Workspace
from scout_keywords.internal import fold

from ._entries import entry_of, one_line
from ._records import Digest, Project
from ._settings import DigestSettings

_COPIES_NAMED = 10
_UNDRAFTED = [s for s in Status if s.relevant and s not in (Status.SURFACED, Status.PENDING)]
_GROUPS = ([Status.SURFACED], [Status.PENDING], _UNDRAFTED)


def digest_of(workspace: Workspace, evaluations: Iterable[Evaluation], *, period: str) -> Digest:
    """A digest of these evaluations, less any that are erased or not relevant.

    To render it: `workspace.get(RENDERER, "html").render(digest)`.
    """
    by_project: dict[str, list[Evaluation]] = {}
    for each in sorted(evaluations, key=lambda each: (each.project, -each.score, each.id)):
        if each.relevant and not each.erased:
            by_project.setdefault(each.project, []).append(each)
    projects = []
    for slug, some in by_project.items():
        ranked = (each for statuses in _GROUPS for each in some if each.status in statuses)
        projects.append(_project(workspace, slug, some[0].dossier.title, ranked, len(some)))
    return Digest(period=one_line(period), projects=tuple(projects), notices=notices(workspace))


def stored_projects(
    workspace: Workspace, titles: Mapping[str, str], query: Query
) -> tuple[Project, ...]:
    """What the query selects of each project in `titles`. Reading stops when there is no room."""
    store, projects = workspace.store, []
    for slug, title in titles.items():
        own = evolve(query, project=slug)
        ranked = chain.from_iterable(store.latest(evolve(own, statuses=s)) for s in _GROUPS)
        projects.append(_project(workspace, slug, title, ranked, store.count(own)))
    return tuple(sorted(projects, key=lambda project: not project.entries))


def notices(workspace: Workspace) -> tuple[str, ...]:
    answers = workspace.hooks.scout_digest_notices(workspace=workspace)  # type: ignore[attr-defined]
    return tuple(one_line(line) for lines in answers for line in lines)


def _project(
    workspace: Workspace, slug: str, title: str, ranked: Iterable[Evaluation], total: int
) -> Project:
    settings = workspace.section(DigestSettings)
    folded = _group_copies(ranked, settings.per_project)
    entries = [entry_of(copies, count, settings.zone) for copies, count in folded]
    ready, pending, undrafted = (tuple(e for e in entries if e.status in s) for s in _GROUPS)
    return Project(
        slug=slug,
        title=one_line(title),
        ready=ready,
        pending=pending,
        undrafted=undrafted,
        more=max(0, total - sum(count for _, count in folded)),
    )


def _group_copies(ranked: Iterable[Evaluation], room: int) -> list[tuple[list[Evaluation], int]]:
    """The first few copies of each text, and their number. Stops at a text that has no room."""
    groups: dict[str, list[Evaluation]] = {}
    counts = Counter[str]()
    for evaluation in ranked:
        # Posts that are only a link or a picture are no copies of each other.
        key = fold(evaluation.post.text).strip() or f"\0{evaluation.id}"
        if key not in groups and len(groups) == room:
            break
        counts[key] += 1
        if counts[key] <= _COPIES_NAMED:
            groups.setdefault(key, []).append(evaluation)
    return [(copies, counts[key]) for key, copies in groups.items()]
