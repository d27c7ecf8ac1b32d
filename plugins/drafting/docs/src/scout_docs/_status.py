"""How each entry of a dossier's `docs` stood when it was last read."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import asdict, frozen
from peewee import fn

from scout_core import Dossier, Workspace, plural
from scout_store_sql.api import sql_store

from ._origins import name_of
from ._tables import DocsOrigins, DocsPages, pages_of

_NAMED = 10


@frozen(kw_only=True)
class Status:
    project: str
    name: str
    """The entry's path, or else its address."""
    pages: int
    passages: int
    skipped: Mapping[str, str]
    """Why, by source."""
    problem: str
    """Why it could not be read at all."""

    def __str__(self) -> str:
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        return f"{plural(self.passages, 'passage')} in {plural(self.pages, 'page')}{skipped}"

    @property
    def was_read(self) -> bool:
        return bool(self.pages or self.skipped)

    @property
    def skips(self) -> str:
        named = [f"{source} ({problem})" for source, problem in self.skipped.items()]
        more = f", and {len(named) - _NAMED:,} more" if len(named) > _NAMED else ""
        return f"skipped {', '.join(named[:_NAMED])}{more}"

    def row(self) -> dict[str, Any]:
        return asdict(self) | {"problem": self.problem or None}


def statuses(workspace: Workspace, dossier: Dossier) -> list[Status]:
    db, pages, project = sql_store(workspace).db, DocsPages, dossier.project
    origins = db.rows(DocsOrigins.select().where(DocsOrigins.project == project))
    problems = {row.name: row.problem for row in origins}
    found = []
    for name in dict.fromkeys(map(name_of, dossier.docs)):
        totals = pages.select(fn.COUNT(pages.id), fn.SUM(pages.passage_count))
        count, passages = db.first(totals.where(pages_of(project, name), pages.problem == ""))
        faults = pages.select(pages.source, pages.problem)
        skipped = db.rows(faults.where(pages_of(project, name), pages.problem != ""))
        found.append(
            Status(
                project=project,
                name=name,
                pages=count,
                passages=passages or 0,
                skipped=dict(sorted(skipped)),
                problem=problems.get(name, ""),
            )
        )
    return found


def has_pages(workspace: Workspace, project: str) -> bool:
    query = DocsPages.select(DocsPages.id).where(DocsPages.project == project)
    return bool(sql_store(workspace).db.first(query.where(DocsPages.passage_count > 0)))


def drop_unnamed(workspace: Workspace, dossiers: Iterable[Dossier]) -> None:
    """Delete the pages of each entry that no dossier has any more."""
    db = sql_store(workspace).db
    named = {(dossier.project, name_of(docs)) for dossier in dossiers for docs in dossier.docs}
    for row in db.rows(DocsOrigins.select()):
        if (row.project, row.name) not in named:
            with db.transaction():
                db.execute(DocsPages.delete().where(pages_of(row.project, row.name)))
                db.execute(DocsOrigins.delete().where(DocsOrigins.id == row.id))
